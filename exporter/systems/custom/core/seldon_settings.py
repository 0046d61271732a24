"""A SeldonRuntime, for which the conventions are wrong. Seldon's workloads show its faults too."""

from exporter.model import Verdict, View, converged, progressing, quoting
from exporter.systems.custom.core.control import Conditioned
from exporter.systems.custom.core.related import Related


def decide_runtime(runtime: Conditioned, view: View, related: Related) -> Verdict:
    """Its `Ready` is Unknown whenever a component is disabled."""
    components = [each for each in runtime.status.conditions if each.type != "Ready"]
    if not components:
        return progressing("NoStatus", "the operator has not reported on it: see its SeldonConfig")
    if unready := [f"{each.type} is False" for each in components if each.status == "False"]:
        return progressing("PodsUnavailable", quoting("a component is not ready", *unready))
    return converged("Available", "every component that it runs is ready")
