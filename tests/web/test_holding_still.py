"""That nothing moves under a reader, in Chromium."""

import itertools

import pytest
from playwright.sync_api import expect

from exporter.demo import Demo
from exporter.demo import objects as make
from exporter.model.health import Health
from tests.store.fed import Fed
from tests.tables import seldon


def short(name, error="no room"):
    return make.model(f"ml/{name}", 1, 2, "ScheduleFailed", error)


def failed(name):
    return make.model(f"ml/{name}", 0, 2, "ModelFailed")


def refresh(page):
    """As when the tab comes into view. It saves waiting for the timer."""
    with page.expect_response(lambda response: response.request.resource_type == "fetch"):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


@pytest.fixture
def fed():
    fed = Fed([seldon.WELL])
    fed.relist([short(f"m{n:02}", f"room {n}") for n in range(100)])
    return fed


@pytest.mark.parametrize("number", [0, 99])
def test_a_reader_keeps_the_place_the_focus_and_the_selection(page, listen, fed, number):
    """The first row gets worse, with other words. The last is pushed to the next page."""
    page.goto(listen(fed.store).url)
    row = page.locator("article", has_text=f"ml/m{number:02}")
    row.get_by_role("link", name="Runbook").focus()
    row.locator(".cause").evaluate("node => getSelection().selectAllChildren(node)")
    top = row.bounding_box()["y"]
    for name in ("a1", "a2", "m00"):
        fed.apply(failed(name))
    bar = page.locator("#held")
    expect(bar).to_contain_text("5 changes while you read. Now: 102 of 102 objects")
    expect(bar).to_be_in_viewport()
    expect(page.locator("#pulse")).to_be_visible()
    mark = "no longer listed here" if number else "now failed (ModelFailed)"
    expect(row).to_have_attribute("data-outdated", mark)
    assert page.evaluate("getSelection().toString()").strip().endswith(f"room {number}")
    expect(row.get_by_role("link", name="Runbook")).to_be_focused()
    assert row.bounding_box()["y"] == pytest.approx(top, abs=1)

    bar.get_by_role("button", name="Show").click()
    expect(page.locator("article.failed")).to_have_count(3)
    expect(bar).to_be_hidden()


def test_the_demos_backup_row_stays_under_the_reader(page, listen):
    demo = Demo()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(listen(demo.store).url)
    row = page.get_by_role("region", name="Backup targets").locator("tbody tr").first
    row.evaluate("node => scrollBy(0, node.getBoundingClientRect().top - 400)")
    top = row.bounding_box()["y"]
    for scene in (3, 6, 9):
        demo.play(scene)
        refresh(page)
        expect(page.locator("#held")).to_be_visible()
        assert row.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_restart_shows_no_half_list_and_a_warning_is_never_held_back(page, listen, fed):
    health = [Health()]
    page.goto(listen(fed.store, lambda: health[0]).url)
    row = page.locator("article", has_text="ml/m50")
    row.scroll_into_view_if_needed()
    top = row.bounding_box()["y"]
    health[0] = Health(ready=False)
    fed.relist([short("m00")])
    expect(page.get_by_role("alert")).to_contain_text("has restarted, and is still reading")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator("article")).to_have_count(100)
    assert row.bounding_box()["y"] == pytest.approx(top, abs=1)

    page.route("**/", lambda route: route.fulfill(status=401))
    refresh(page)
    expect(page.get_by_role("alert")).to_contain_text("no longer signed in (401)")


def test_a_duration_does_not_flip_between_two_replicas(page, listen):
    urls = []
    for started in (0, 7000):
        fed = Fed([seldon.HALF])
        fed.apply(seldon.HALF)
        fed.store.keep_history()
        fed.store.set_time(1_700_000_000 + started)
        fed.store.answer()
        fed.store.set_time(1_700_007_200)
        urls.append(listen(fed.store).url)
    turns = itertools.cycle(urls)
    page.route(urls[0], lambda route: route.fulfill(response=route.fetch(url=next(turns))))
    page.goto(urls[0])
    for _ in range(3):
        refresh(page)
        page.wait_for_timeout(200)
        assert page.locator("article .since").inner_text() == "for at least 2 h 0 min"
    page.unroute_all(behavior="ignoreErrors")
