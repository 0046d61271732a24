"""What was written against a release keeps working."""

import json
import shutil
from pathlib import Path

from exporter.demo import objects as make
from tests.release.surface import surface
from tests.support import edit, sample_system
from tools.rig.exporter import run
from tools.setup import ROOT

HERE = Path(__file__).parent


def test_nothing_that_was_released_is_lost():
    assert sorted(set((HERE / "names.txt").read_text().splitlines()) - surface()) == []


def test_a_new_system_is_one_module_and_one_line(tmp_path):
    systems = shutil.copytree(ROOT / "exporter", tmp_path / "exporter") / "systems"
    (systems / "certs.py").write_text(sample_system((ROOT / "docs/architecture.md").read_text()))
    listing = (systems / "__init__.py").read_text()
    (systems / "__init__.py").write_text(listing.replace('"mco",', '"mco", "certs",'))
    waiting = make.kube("cert-manager.io/v1", "Certificate", "web/waiting")
    certificates = [
        waiting,
        edit(waiting, {"metadata.name": "ok", "status.conditions": [make.condition("Ready")]}),
        edit(waiting, {"metadata.name": "broken", "status": 7}),
    ]
    arguments = ("check", "--system=certs", "-f-", "-ojson")
    result = run(*arguments, input=json.dumps(certificates), cwd=tmp_path)
    found = {each["name"]: each["reason"] for each in json.loads(result.stdout)["objects"]}
    assert found == {"waiting": "Issuing", "ok": "Issued", "broken": "Unreadable"}
