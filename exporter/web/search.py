"""What the words of a search find."""

import re
from collections.abc import Iterable, Mapping

from exporter.model import Part, System
from exporter.store import JudgedObject, Store

FIELDS = ("system", "kind", "namespace", "name", "state", "reason", "target")


class Search:
    """Every word must be found. One such as `namespace=shop` is compared whole."""

    def __init__(self, text: str) -> None:
        self.words = text.casefold().split()
        self._patterns = list(map(_pattern, self.words))

    def finds_object(self, row: JudgedObject, store: Store) -> bool:
        system, verdict = store.system_named(row.system), row.verdict
        texts = (system.title, f"{row.kind}/{row.name}", row.path, verdict.detail)
        fields = [("kind", row.kind), ("kind", row.api_kind), ("name", row.name)]
        fields += [("state", verdict.state), ("reason", verdict.reason)]
        fields += [("state", "ignored")] * row.ignored + [("state", "superseded")] * row.superseded
        fields += _place(system, row.namespace, row.labels)
        return self._finds(texts, fields, store.keywords(row))

    def finds_part(self, part: Part, system: System, labels: Mapping[str, str]) -> bool:
        fields = _place(system, part.about.namespace if part.about else "", labels)
        return self._finds(map(str, part.cells), fields, part.keywords)

    def unknown_keys(self, labels: Iterable[str]) -> list[str]:
        known = {*FIELDS, *map(str.casefold, labels)}
        keys = (word.partition("=")[0] for word in self.words if "=" in word[1:])
        return [key for key in keys if key not in known]

    def _finds(self, texts: Iterable[str], fields: list[tuple[str, str]], keywords: str) -> bool:
        whole = {f"{key}={value}".casefold() for key, value in fields}
        whole.update(word for word in keywords.casefold().split() if "=" in word)
        keys = {each.partition("=")[0] for each in whole}
        text = " ".join((*texts, *(value for _, value in fields), keywords)).casefold()
        return all(
            word in whole
            if "=" in word and word.partition("=")[0] in keys
            else pattern.search(text)
            for word, pattern in zip(self.words, self._patterns, strict=True)
        )


def _place(system: System, namespace: str, labels: Mapping[str, str]) -> list[tuple[str, str]]:
    return [("system", system.name), ("namespace", namespace), *labels.items()]


def _pattern(word: str) -> re.Pattern[str]:
    """Any part of a name will do, but a number is matched whole: `team-1` is not in `team-10`."""
    before, after = r"(?<!\d)" * word[0].isdigit(), r"(?!\d)" * word[-1].isdigit()
    return re.compile(before + re.escape(word) + after)
