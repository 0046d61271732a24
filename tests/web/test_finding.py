"""That no filter, search or order of the status page misleads, in Chromium."""

import time

import pytest
from playwright.sync_api import expect

from exporter.demo import Demo
from exporter.demo import objects as make
from tests.support import edit, load, scenario
from tests.tables import controllers

DAY = 86400


def of_team(item, team):
    return edit(item, {"metadata.labels": {"team": team}})


def daily(name, newest):
    days = range(newest, newest + 3)
    return [make.action_set(f"k/{name}-{n}", name, time.time() - n * DAY, 4) for n in days]


def listed(page):
    return page.locator("article h3 a")


@pytest.mark.parametrize("query", ["system=Gatekeeper", "system=gatekeper", "state=faild"])
def test_a_filter_that_is_spelt_otherwise_never_says_that_all_is_well(page, listen, query):
    response = page.goto(f"{listen(load(scenario('gatekeeper/two-of-three').items)).url}?{query}")
    if query.endswith("Gatekeeper"):
        expect(page.locator("article.degraded").first).to_be_visible()
    else:
        assert response.status == 400
        expect(page.locator("#error")).to_contain_text("choose one of")


def test_what_each_search_finds(page, listen):
    models = [
        of_team(make.model("team-1/a", 1, 2, "ScheduleFailed"), "mobile"),
        of_team(make.model("team-1/b", 2, 2), "mobile"),
        of_team(make.model("team-10/c", 0, 2, "ModelFailed"), "mobile-web"),
    ]
    url = listen(load(models, labels=("team",))).url
    searches = {
        "q=team%3Dmobile": ["team-1/a", "team-1/b"],
        "q=namespace%3Dteam-1": ["team-1/a", "team-1/b"],
        "q=team-1": ["team-1/a", "team-1/b"],
        "namespace=team-10": ["team-10/c"],
        "q=degraded": ["team-1/a"],
        "q=team%3Dmobile&state=problems": ["team-1/a"],
    }
    for query, found in searches.items():
        page.goto(f"{url}?{query}")
        expect(listed(page)).to_have_text(found)
        objects = page.request.get(f"{url}api/v1/objects?{query}").json()["objects"]
        assert [f"{each['namespace']}/{each['name']}" for each in objects] == found
    expect(page.locator("article .label")).to_have_text("team=mobile")
    page.goto(f"{url}?q=owner%3Dme")
    expect(page.locator("#objects")).to_contain_text("--object-label owner")


def test_a_search_finds_a_healthy_object_and_a_backups_target(page, listen):
    page.goto(listen(Demo().store).url)
    page.get_by_label("Filter").fill("zookeeper")
    expect(page.locator("article")).to_have_count(1)
    page.get_by_label("Filter").fill("shop/orders")
    expect(page.locator("article").first).to_contain_text("backup-orders-4")
    expect(page.get_by_role("region", name="Backup targets").locator("tbody tr")).to_have_count(1)


def test_an_overdue_backup_is_named_and_linked_and_nothing_hides_it(page, listen):
    failing = [make.action_set(f"k/f{n}", f"a{n}", time.time(), 1, "full") for n in range(35)]
    late = [of_team(run, "mobile") for run in daily("late", 9)]
    url = listen(load([*failing, *daily("late-too", 0), *late], labels=("team",))).url
    targets = page.locator(".parts tbody tr")
    page.goto(url)
    expect(page.get_by_role("alert")).to_contain_text("statefulset shop/late is overdue")
    expect(targets.first).to_contain_text("late overdue 9 d 0 h ago")

    page.get_by_role("link", name="Open it").click()
    expect(targets).to_have_count(1)
    expect(page.locator("#objects")).not_to_contain_text("late-too")

    page.goto(f"{url}?q=team%3Dmobile")
    expect(targets).to_contain_text(["late overdue"])


def test_an_overdue_backup_alone_is_not_all_well(page, listen):
    page.goto(listen(load(daily("archive", 0) + daily("late", 9))).url)
    expect(page.locator("h1")).to_contain_text("differs from what was declared")
    expect(page.locator("main")).not_to_contain_text("All is well")


def test_a_backup_that_has_never_succeeded_in_days_is_a_fault_dated_by_its_start(page, listen):
    page.goto(listen(load([make.action_set("k/run", "db", time.time() - 3 * DAY, 1)])).url)
    expect(page.locator(".parts tbody tr.failed")).to_contain_text("no success in over a day")
    expect(page.locator("article .since")).to_have_text("began 3 d 0 h ago")


def test_a_dead_operator_is_first_and_an_ignored_object_last(page, listen):
    accepted = {"metadata.annotations": {"convergence-exporter/ignore": "true"}}
    items = [make.model(f"ml/m{n:03}", 0, 2, "ModelFailed") for n in range(120)]
    items += [edit(make.model("a/accepted", 0, 2, "ModelFailed"), accepted)]
    items += [make.model("a/loading", 1, 4), controllers.manager(0), controllers.INSTANCE]
    page.goto(listen(load(items)).url)
    expect(listed(page).first).to_have_text("kudo/manager")
    page.get_by_role("link", name="Next").click()
    expect(listed(page).last).to_have_text("a/accepted")
