"""From the page to the fix, in Chromium and on a real API server."""

import re
import shlex
import subprocess

from playwright.sync_api import expect

from exporter.demo import objects as make
from tests.support import EVERYONE, gatekeeper_fleet
from tests.tables import TABLES
from tools.rig.crds import crd
from tools.rig.process import clean_environment, eventually
from tools.setup.programs import program


def kubectl(cluster, folder, words):
    config = cluster.server.kubeconfig(folder / "admin", "admin")
    command = [program("kubectl"), "--kubeconfig", config, f"--cache-dir={folder}", *words[1:]]
    return subprocess.run(command, capture_output=True, text=True, env=clean_environment())


def test_by_keyboard_from_the_list_to_a_command_that_mends_it(
    page, cluster, kubeconfig, serve, tmp_path
):
    cluster.replay([*gatekeeper_fleet(), make.constraint("NeedsLabel", "p", EVERYONE[:-1])])
    exporter = serve(kubeconfig, "--system=gatekeeper").ready()
    page.context.grant_permissions(["clipboard-read"])
    page.goto(exporter.url)
    expect(page.locator("article .since")).to_contain_text("for at least")
    for key in ("Tab", "Enter", "Tab", "Enter"):  # Skip to the content, then open the first row.
        page.keyboard.press(key)
    expect(page.locator(".parts tbody tr").first).to_contain_text(
        "webhook-c webhook no: it has not"
    )

    page.get_by_role("button", name="replace it").press("Enter")
    copied = page.evaluate("navigator.clipboard.readText()").strip()
    assert copied == "kubectl delete pod webhook-c -n gatekeeper-system"
    assert kubectl(cluster, tmp_path, shlex.split(copied)).returncode == 0
    expect(page.locator("#changes li")).to_contain_text(["converged", "when it was first read"])
    eventually(lambda: exporter.log.count("NeedsLabel p went from degraded to converged") == 1)

    cluster.set_status(make.constraint("NeedsLabel", "p", EVERYONE[:2]))
    expect(page.locator("article.degraded .since")).to_have_text(re.compile(r"^for \d+ s$"))
    page.get_by_role("link", name="Runbook: ").press("Enter")
    expect(page.get_by_role("heading", name="GatekeeperUnderEnforced")).to_be_in_viewport()


def test_kubectl_accepts_every_suggested_command(cluster, tmp_path):
    """The objects are not there, so the server's NotFound is as good as a success."""
    forms = {}
    cluster.install([crd("cr.kanister.io", "v1alpha1", "Blueprint", namespaced=True)])
    for case in (case for name, cases in TABLES.items() if name != "custom" for case in cases):
        store = case.load()
        row = next(row for row in store.answer().rows if row.name == case.name)
        for command in store.explain(row).commands[:-1]:
            verb, what, *_ = *command.words[1:], ""
            forms[verb, what.partition("/")[0], len(command.words)] = command
    verbs = set()
    for (verb, *_), command in forms.items():
        if verb != "kudo":  # That plugin is KUDO's own.
            result = kubectl(cluster, tmp_path, command.words)
            is_absent = re.search("NotFound|not found|no objects passed", result.stderr)
            assert result.returncode == 0 or is_absent, (command.line, result.stderr)
            verbs.add(verb)
    assert verbs >= {"get", "describe", "logs", "delete", "annotate", "patch", "scale"}
