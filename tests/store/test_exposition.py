"""The compressed runs give what a plain dictionary of lines would."""

import random

import pytest

from exporter.exposition.blocks import as_text
from exporter.exposition.runs import Exposition
from exporter.model.families import IGNORED, PROGRESS, STATE

FAMILIES = (STATE, PROGRESS, IGNORED)


@pytest.mark.parametrize("scrapes_a_thousand_changes", [0, 5, 200])
def test_after_any_changes_each_family_has_its_objects_lines_in_order(scrapes_a_thousand_changes):
    chance, exposition, held = random.Random(1), Exposition(), {}

    def compare():
        found = {f: b"".join(as_text(blocks)) for f, blocks in exposition.blocks().items()}
        wanted = {f: b"".join(held[key].get(f, b"") for key in sorted(held)) for f in FAMILIES}
        assert found == {family: text for family, text in wanted.items() if text}

    # The objects grow to many runs, and then nearly all go.
    for share_deleted in (0.1, 0.5, 0.98):
        for _ in range(1500):
            key = (f"{chance.randrange(400):03}",)
            families = chance.sample(FAMILIES, chance.randint(1, 3))
            lines = {f: f"{key[0]} {'x' * chance.randrange(3)}\n".encode() for f in families}
            held[key] = {} if chance.random() < share_deleted else lines
            exposition.set_lines(key, held[key])
            if chance.randrange(1000) < scrapes_a_thousand_changes:
                compare()
        compare()
