"""That each page leads to the next, in Chromium."""

import pytest
from playwright.sync_api import expect

from exporter.demo import Demo
from exporter.demo import objects as make
from exporter.model.health import Health
from tests.store.fed import Fed
from tests.support import edit, load
from tests.tables import controllers, seldon


@pytest.mark.parametrize(
    ("path", "first", "second", "error"),
    [
        ("seldon/Pipeline/checkout", "fraud/checkout", "scorer", "memory"),
        ("mco/MachineConfigPool/worker", "worker", "worker-1", ""),
    ],
)
def test_related_objects_link_both_ways(page, listen, path, first, second, error):
    page.goto(f"{listen(Demo().store).url}objects/{path}")
    row = page.locator(".parts tr", has=page.locator(f"a[href*='/{second}']")).first
    expect(row).to_contain_text(error)
    row.get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text(second)
    page.locator(f".parts a[href*='{path}']").first.click()
    expect(page.locator("h1")).to_have_text(first)


def test_an_object_and_its_dead_controller_link_both_ways(page, listen):
    page.goto(f"{listen(load([seldon.WELL, controllers.operator(0)])).url}?state=converged")
    page.locator("article").get_by_role("link", name="Deployment seldon/operator").click()
    expect(page.locator("h1")).to_have_text("seldon/operator")
    page.locator(".parts").get_by_role("link").click()
    expect(page.locator("article")).to_contain_text("may be frozen")


def test_what_is_folded_opens_under_its_cause(page, listen):
    page.goto(f"{listen(Demo().store).url}?system=custom")
    cause = page.locator("article", has_text="shop/ca")
    cause.get_by_text("It is the cause of").click()
    cause.locator("details a").first.click()
    expect(page.locator("article")).to_contain_text("Its cause is Issuer.cert-manager.io shop/ca")


def test_a_paused_pools_runbook_is_about_a_paused_pool(page, listen):
    paused = edit(make.pool("worker", 1, 3, "new"), {"spec.paused": True})
    page.goto(listen(load([paused])).url)
    page.locator("article").get_by_role("link", name="Runbook").click()
    expect(page.locator(":target ~ p", has_text="Fix").first).to_contain_text("If it is paused")
    expect(page.locator("main")).not_to_contain_text("The pool is not paused")


@pytest.mark.parametrize("path", ["a/b/c", "objects/seldon/Model/none", "?state=x", "objects/x"])
def test_an_error_page_leads_back_under_a_prefix(page, listen, path):
    url = listen(Demo().store).url

    def proxy(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("/behind/", "/")))

    page.route("**/behind/**", proxy)
    assert page.goto(f"{url}behind/{path}").status in (400, 404)
    page.get_by_role("link", name="status page").or_(page.locator(".brand")).click()
    expect(page.locator("h1")).to_contain_text("not fully in effect")
    assert page.url == f"{url}behind/"
    page.unroute_all(behavior="ignoreErrors")


def test_the_runbooks_have_an_index_and_commands_that_the_keyboard_copies(page, listen):
    page.context.grant_permissions(["clipboard-read"])
    page.goto(f"{listen(load([])).url}runbooks")
    page.get_by_role("navigation", name="Alerts").get_by_text("KudoPlanFailed").press("Enter")
    expect(page.get_by_role("heading", name="KudoPlanFailed")).to_be_in_viewport()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("navigator.clipboard.readText()").startswith("kubectl ")


def test_a_new_reason_has_its_own_time_and_a_deleted_object_keeps_its_history(page, listen):
    began, model = 1_700_000_000, make.model("ml/a", 0, 2, "ScheduleFailed", "no room")
    fed = Fed([model])
    fed.apply(model)
    fed.store.keep_history()
    fed.store.set_time(began)
    page.goto(f"{listen(fed.store).url}objects/seldon/Model/a?namespace=ml")
    fed.store.set_time(began + 7200)
    fed.apply(make.model("ml/a", 0, 2, "ModelFailed"))
    expect(page.locator("#changes li")).to_contain_text(["(ModelFailed)", "(ScheduleFailed)"])
    expect(page.locator("article .since")).to_have_text("for 0 s")

    fed.apply(model, deleted=True)
    expect(page.locator("h1")).to_have_text("Model ml/a is gone")
    expect(page.locator("#changes li")).to_contain_text(["gone", "ModelFailed", "ScheduleFailed"])


def test_an_object_that_is_not_read_yet_is_not_called_deleted(page, listen):
    fed, health = Fed([seldon.HALF]), [Health(ready=False)]
    page.goto(f"{listen(fed.store, lambda: health[0]).url}objects/seldon/Model/b")
    expect(page.locator("h1")).to_contain_text("has not been read yet")
    expect(page.locator("main")).not_to_contain_text("deleted")
    fed.apply(seldon.HALF)
    health[0] = Health()
    expect(page.locator("article")).to_contain_text("degraded")
