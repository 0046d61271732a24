"""A scrape as prometheus-client's parser reads it. Making one checks it for duplicate series."""

from collections import Counter

from prometheus_client.parser import text_string_to_metric_families

from exporter.web.own_metrics import FAMILIES

Series = tuple[str, frozenset[tuple[str, str]]]

_OWN = ("process_", *(family.name for family in FAMILIES))


class Scrape:
    def __init__(self, text: str) -> None:
        self.text = text
        families = list(text_string_to_metric_families(text))
        samples = [sample for family in families for sample in family.samples]
        keys = [(sample.name, frozenset(sample.labels.items())) for sample in samples]
        self.series: dict[Series, float] = {k: s.value for k, s in zip(keys, samples, strict=True)}
        # Not an AssertionError, which `eventually` would take for "not yet".
        for what, found in (("series", keys), ("families", [family.name for family in families])):
            if repeated := [each for each, times in Counter(found).items() if times > 1]:
                raise ValueError(f"duplicate {what}: {repeated[:3]}")

    def select(self, family: str, /, **labels: str) -> list[tuple[dict[str, str], float]]:
        return [
            (dict(held), value)
            for (name, held), value in self.series.items()
            if name == f"convergence_{family}" and labels.items() <= held
        ]

    def value(self, family: str, /, **labels: str) -> float | None:
        found = self.select(family, **labels)
        assert len(found) <= 1, found
        return found[0][1] if found else None

    def labels(self, family: str, label: str, /, **labels: str) -> list[str]:
        return sorted(held[label] for held, _ in self.select(family, **labels))

    @property
    def about_objects(self) -> dict[Series, float]:
        """The part that `check -o prometheus` prints too."""
        return {key: value for key, value in self.series.items() if not key[0].startswith(_OWN)}

    @property
    def healthy(self) -> bool:
        return all(value for _, value in self.select("watch_up") + self.select("discovery_up"))
