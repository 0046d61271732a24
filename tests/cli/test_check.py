"""`check -f`, as a user runs it."""

import json
import os
import subprocess

import pytest

from exporter.demo import objects as make
from tests.cli.in_process import invoke
from tests.support import SCENARIOS, dump_index, edit, ignoring, outline, scenario
from tools.rig.exporter import run
from tools.rig.scrape import Scrape
from tools.setup import ROOT
from tools.setup.programs import program

GOLDEN = ROOT / "tests/cli/golden.prom"
TWO_OF_THREE = scenario("gatekeeper/two-of-three")
WELL, HALF = make.model("ml/well", 2, 2), make.model("ml/half", 1, 2, "ScheduleFailed", "no room")


@pytest.mark.parametrize("scenario", SCENARIOS, ids=str)
def test_scenario(scenario):
    result = invoke("check", "-f", scenario.file, "-o", "json", "--system", scenario.system)
    expected = outline(scenario.expected["objects"])
    assert outline(json.loads(result.stdout)["objects"]) == expected
    well = all(state == "converged" or superseded for state, _, superseded in expected.values())
    # These files say nothing of when they were saved, so their backups are long overdue.
    problems = {each["reason"] for each in json.loads(result.stdout)["problems"]}
    assert problems <= {"BackupOverdue"} and (not problems or scenario.system == "kanister")
    assert result.returncode == (0 if well and not problems else 1)


def test_golden_scrape():
    """After a deliberate change, run with UPDATE_GOLDEN=1 and read the diff."""
    names = "gatekeeper/two-of-three seldon/one-of-two-serving kudo/step-error-retried"
    names += " kanister/failure-then-success mco/drain-blocked"
    files = [f"--file={scenario(name).file}" for name in names.split()]
    text = run("check", *files, "-o", "prometheus").stdout
    if os.environ.get("UPDATE_GOLDEN"):
        GOLDEN.write_text(text)
    assert text == GOLDEN.read_text()
    assert Scrape(text).value("gatekeeper_enforcing_replicas", name="always-pull") == 2


@pytest.mark.programs
def test_the_golden_scrape_passes_promtool():
    with GOLDEN.open() as text:
        subprocess.run([program("promtool"), "check", "metrics"], stdin=text, check=True)


def test_the_table_has_problems_first_and_ends_in_a_summary(saved):
    result = invoke("check", "-f", saved([WELL, HALF]))
    assert result.stdout.splitlines() == [
        "STATE      KIND   NAMESPACE  NAME  PROGRESS  REASON",
        "degraded   Model  ml         half  50%       ScheduleFailed",
        "  └ 1 of 2 replicas available: no room",
        "converged  Model  ml         well  100%      Available",
        "",
        "1 of 2 objects converged; 1 degraded",
    ]


def test_json_fields(saved):
    assert json.loads(invoke("check", "-f", "-", "-o", "json", input=json.dumps(HALF)).stdout) == {
        "objects": [
            {
                "system": "seldon",
                "kind": "Model",
                "group": "mlops.seldon.io",
                "namespace": "ml",
                "name": "half",
                "state": "degraded",
                "reason": "ScheduleFailed",
                "progress": 0.5,
                "superseded": False,
                "ignored": False,
                "detail": "1 of 2 replicas available: no room",
                "since": None,
                "labels": {},
                "replicas": None,
                "context": None,
                "cause": None,
            }
        ],
        "problems": [],
        "notCovered": [],
        "warnings": [
            "Seldon Core 2: the dump does not show deployments.apps, statefulsets.apps, so these "
            "checks were skipped: whether its operator runs; whether Envoy runs; whether the "
            "Servers' pods run. `convergence-exporter dump` saves everything"
        ],
    }


@pytest.mark.parametrize(
    ("names", "code"),
    [
        (["Model/well"], 0),
        (["MODELS/well"], 0),
        (["models.mlops.seldon.io/well"], 0),
        (["model/well", "model/half"], 1),
        (["model/well", "model/absent"], 1),
        (["server/well"], 1),
        (["models.other.io/well"], 1),
    ],
)
def test_named_objects_alone_decide(saved, names, code):
    assert invoke("check", "-f", saved([WELL, HALF]), *names).returncode == code


def test_a_named_run_is_judged_as_itself_though_it_was_superseded(saved):
    file = saved(
        [
            dump_index(),
            make.action_set("k/bad", "db", 1, 1, "full"),
            make.action_set("k/ok", "db", 2, 4),
        ]
    )
    assert invoke("check", "-f", file).returncode == 0
    named = invoke("check", "-f", file, "ActionSet/bad")
    assert named.returncode == 1
    assert named.stdout.endswith("\n0 of 1 object converged; 1 failed\n")


def test_flags_narrow_a_dump_and_have_environment_variables(saved):
    file = saved([WELL, edit(HALF, {"metadata.namespace": "other"}), make.instance("ml/new")])
    assert invoke("check", "-f", file, "--namespace=ml").returncode == 1
    variables = {"CONVERGENCE_NAMESPACE": "ml,unused", "CONVERGENCE_SYSTEM": "seldon mco"}
    assert invoke("check", env=variables | {"CONVERGENCE_FILE": str(file)}).returncode == 0


def test_policies_without_their_pods_are_unknown_and_the_warning_gives_the_command(saved):
    file = saved([item for item in TWO_OF_THREE.items if item["kind"] != "Pod"])
    answer = json.loads(invoke("check", "-f", file, "-o", "json").stdout)
    assert {each["reason"] for each in answer["objects"]} == {"ReplicasUnreadable"}
    assert "gatekeeper-controller-manager-58b7d9c64f-4hq9z" in answer["objects"][0]["detail"]
    assert " pods, " in answer["warnings"][-1]
    assert "`convergence-exporter dump` saves everything" in answer["warnings"][-1]


@pytest.mark.parametrize(
    ("annotation", "names", "code"),
    [
        ("true", [], 0),
        ("Loading, schedulefailed", [], 0),
        ("ModelFailed", [], 1),
        ("false", [], 1),
        ("true", ["Model/half"], 1),
    ],
)
def test_an_ignored_object_keeps_its_verdict_and_fails_only_when_named(
    saved, annotation, names, code
):
    file = saved([WELL, ignoring(HALF, annotation)])
    result = invoke("check", "-f", file, "-o", "json", *names)
    first = json.loads(result.stdout)["objects"][0]
    assert (result.returncode, first["state"]) == (code, "degraded")
    assert first["ignored"] == (code == 0 or bool(names))


@pytest.mark.parametrize("form", ["table", "json"])
def test_control_characters_never_reach_the_terminal(saved, form):
    hostile = "\x1b]0;title\x07\x9b2J\u202e\r\n"
    result = invoke(
        "check",
        "-o",
        form,
        "-f",
        saved([make.model(f"ml/{hostile}", 0, 1, "ModelFailed", hostile)]),
    )
    assert "title" in result.stdout
    assert all(line.isprintable() for line in result.stdout.split("\n"))
    if form == "json":
        assert json.loads(result.stdout)["objects"][0]["name"] == hostile
