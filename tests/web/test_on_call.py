"""From the page to the fix, in Chromium and on a real API server."""

import re
import shlex

from playwright.sync_api import expect

from exporter.demo import objects as make
from tests.support import EVERYONE, gatekeeper_fleet
from tests.web.kubectl import kubectl
from tools.rig.process import eventually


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

    button = page.get_by_role("button", name="replace it")
    button.focus()
    # Focus scrolls, the event comes a frame later, and a scroll after the copy holds the page.
    page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")
    button.press("Enter")
    copied = page.evaluate("navigator.clipboard.readText()").strip()
    assert copied == f"kubectl delete pod webhook-c -n gatekeeper-system --kubeconfig={kubeconfig}"
    assert kubectl(cluster, tmp_path, shlex.split(copied)[:-1]).returncode == 0
    expect(page.locator("#changes li")).to_contain_text(["converged", "when it was first read"])
    eventually(lambda: exporter.log.count("NeedsLabel p went from degraded to converged") == 1)

    cluster.set_status(make.constraint("NeedsLabel", "p", EVERYONE[:2]))
    eventually(lambda: "went from converged to degraded" in exporter.log)
    page.reload()
    expect(page.locator("article.degraded .since")).to_have_text(re.compile(r"^for \d+ s$"))
    page.get_by_role("link", name="Runbook: ").press("Enter")
    expect(page.get_by_role("heading", name="GatekeeperUnderEnforced")).to_be_in_viewport()
