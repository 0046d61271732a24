"""The lists that show what verdicts refer to: the narrowest, so that Roles are enough."""

from collections.abc import Collection, Iterator
from typing import Any

from exporter.model import Resource, limits
from exporter.model.resources import Reference


def places_by_resource(
    references: Collection[Reference],
) -> Iterator[tuple[Resource[Any], list[tuple[str, str]]]]:
    """The namespace and name of each list, with "" for any. No two hold the same object."""
    grouped: dict[Resource[Any], list[Reference]] = {}
    for each in references:
        grouped.setdefault(each.resource, []).append(each)
    for resource in sorted(grouped, key=lambda each: (each.group, *each.kinds)):
        yield resource, sorted(_places(grouped[resource]))


def _places(references: list[Reference]) -> set[tuple[str, str]]:
    asked = {each[1:] for each in references}
    places = {each[1:] for each in references if each.covering_places & asked == {each[1:]}}
    do_overlap = any(not namespace for namespace, _ in places) and any(not n for _, n in places)
    if do_overlap or len(places) > limits.REFERENCED_PLACES:
        places = {(namespace, "") for namespace, _ in places}
    return {("", "")} if ("", "") in places or len(places) > limits.REFERENCED_PLACES else places
