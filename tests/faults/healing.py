"""The promise: during a fault the exporter says so, and after it equals a fresh `check`."""

from tools.rig.exporter import fresh_check
from tools.rig.process import eventually

MODELS = "/apis/mlops.seldon.io/v1alpha1/models"
SELDON = "--system=seldon"


def assert_heals(exporter, kubeconfig, *flags, seconds=40):
    truth = fresh_check(kubeconfig, *flags).about_objects
    assert truth

    def equal():
        found = exporter.scrape()
        assert found.about_objects == truth
        return found.healthy

    eventually(equal, seconds)


def models_down(exporter):
    return exporter.scrape().value("watch_up", resource="models") == 0


def watching_models(relay):
    return [each for each in relay.requests if each.path == MODELS and each.is_watch]


def status(code, message=""):
    return {
        "kind": "Status",
        "apiVersion": "v1",
        "status": "Failure",
        "code": code,
        "message": message,
    }
