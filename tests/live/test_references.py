import pytest

from exporter.kube.hook_standing import SERVICES
from exporter.live.references import places_by_resource
from exporter.model import limits
from exporter.model.resources import Reference

MANY = range(limits.REFERENCED_PLACES + 1)


@pytest.mark.parametrize(
    ("asked", "lists"),
    [
        (["a/x", "b/x"], ["a/x", "b/x"]),
        (["a/x", "a/", "b/y"], ["a/", "b/y"]),
        (["a/x", "/x", "b/y"], ["/x", "b/y"]),
        (["/x", "a/"], ["/"]),
        ([f"a/{n}" for n in MANY], ["a/"]),
        ([f"{n}/x" for n in MANY], ["/"]),
    ],
)
def test_the_lists_are_narrow_few_and_disjoint(asked, lists):
    ((_, places),) = places_by_resource([Reference(SERVICES, *each.split("/")) for each in asked])
    assert list(map("/".join, places)) == lists
