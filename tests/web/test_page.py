"""The status page and the demo, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from exporter.demo import Demo
from exporter.demo import objects as make
from exporter.demo.story import SCENES
from exporter.model.health import Health
from exporter.systems import SYSTEMS
from tests.store.fed import Fed
from tests.support import edit, load, scenario, verdict_of, watch_of
from tests.tables import controllers, seldon


def names(page):
    return [text.split()[1] for text in page.locator("article h3").all_inner_texts()]


def test_the_demo_shows_five_systems_and_trouble_at_once_and_loads_nothing_else(page, start):
    demo, requested, complaints = start("demo"), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.goto(demo.url)
    expect(page.locator("header")).to_contain_text("This is a demo")
    for system in ("gatekeeper", "seldon", "kudo", "kanister", "mco"):
        assert page.locator(f"[data-system={system}] .state:not(.converged)").count()
    expect(page.locator("#objects")).to_contain_text("the Config excludes the namespace")
    first = page.locator("article", has_text="backup-orders-4")
    expect(first).to_contain_text("AccessDenied")
    command = "kubectl get actionsets.cr.kanister.io/backup-orders-4 -n kanister -o yaml"
    expect(first.locator("code")).to_have_text(command)
    assert first.locator("progress").get_attribute("value") == "0.5"
    assert not re.search("of custom|Other kinds is", page.locator("body").inner_text())
    assert all(url.startswith(demo.url) for url in requested)
    assert complaints == []
    assert "default-src 'self'" in demo.get("/").headers["Content-Security-Policy"]


def test_the_story_falls_behind_recovers_and_loops():
    demo, seen = Demo(), {}
    for number in range(SCENES + 1):
        demo.play(number)
        for name in ("must-have-owner", "scorer", "kafka", "backup-catalog-4", "worker-1"):
            seen.setdefault(name, []).append(verdict_of(demo.store, name).state)
        assert "unknown" not in demo.store.answer().counts()
    for states in seen.values():
        assert states[0] == states[-1] != "converged"
        assert "converged" in states


def test_the_matrix_marks_the_gap_in_words(page, listen):
    page.goto(listen(load(scenario("gatekeeper/two-of-three").items)).url)
    headings = [
        " ".join(text.split())
        for text in page.locator("#matrix th[scope=col]").all_inner_texts()[1:]
    ]
    cells = (
        page.locator("#matrix tr", has_text="pods-need-cost-center").locator("td").all_inner_texts()
    )
    assert headings == ["webhook …tl6vd", "audit …k2x7p", "webhook …4hq9z", "webhook …9mwtc"]
    assert cells == ["✖ no", *["✔ yes"] * 3]
    page.set_viewport_size({"width": 375, "height": 667})
    gap = page.locator("td.gap").first.bounding_box()
    assert gap["x"] + gap["width"] <= 375


@pytest.mark.parametrize("name", ["webhook-unregistered", "no-ready-webhook"])
def test_the_matrix_shows_nothing_as_enforced_that_has_failed(page, listen, name):
    store = load(scenario(f"gatekeeper/{name}").items)
    page.goto(listen(store).url)
    failed = page.locator("#matrix tbody tr", has=page.locator(".failed"))
    assert failed.count() == store.answer().counts()["failed"] > 0
    assert failed.locator("td.converged").count() == 0


def test_an_object_says_that_its_status_may_be_frozen(page, listen):
    page.goto(listen(load([seldon.WELL, controllers.operator(0)])).url + "?state=converged")
    expect(page.locator("article")).to_contain_text(
        "may be frozen: Deployment seldon/operator is down"
    )


def test_the_filter_lives_in_the_url(page, listen):
    url = listen(Demo().store).url
    page.goto(url)
    page.get_by_label("System").select_option("seldon")
    page.get_by_label("Filter").press_sequentially("MEMORY")
    expect(page.locator("article")).to_have_count(1)
    assert page.url == f"{url}?q=MEMORY&system=seldon"
    page.go_back()
    expect(page.get_by_label("Filter")).to_have_value("")
    expect(page.locator("#objects")).to_contain_text("checkout")
    page.go_forward()
    expect(page.locator("article")).to_have_count(1)
    expect(page.get_by_label("Filter")).to_be_focused()
    page.reload()
    assert names(page) == ["fraud/scorer"]
    page.locator("[data-system=kudo] .converged").click()
    expect(page.locator("article", has_text="zookeeper")).to_have_count(1)


def test_it_refreshes_itself_and_says_when_a_watch_or_the_exporter_is_down(page, listen):
    fed, health = Fed([make.model("ml/a", 1, 1)]), [Health()]
    fed.apply(make.model("ml/a", 2, 2))
    server = listen(fed.store, lambda: health[0])
    page.goto(server.url)
    expect(page.locator("h1")).to_have_text("The one object is in effect")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("#objects")).to_contain_text("All is well")

    health[0] = Health(watches=[watch_of("seldon", "models", up=False, fault="it is forbidden")])
    expect(page.get_by_role("alert")).to_contain_text("models.mlops.seldon.io: it is forbidden")
    expect(page.locator("h1")).to_contain_text("not known")
    assert page.title().startswith("Stale: ")

    health[0] = Health()
    fed.apply(make.model("ml/a", 1, 2))
    expect(page.locator("article")).to_contain_text("1 of 2 replicas available")
    assert page.title() == "(1) Convergence"

    server.shutdown()
    server.server_close()
    expect(page.get_by_role("alert")).to_contain_text("The exporter does not answer")
    assert page.title() == "Stale: (1) Convergence"


def test_cluster_text_stays_text(page, listen):
    markup = (
        """"><img src=x onerror=document.title='run'><script>document.title='run'</script>{{7*7}}"""
    )
    model = edit(make.model("ml/a", 0, 1, "ModelFailed", markup), {"metadata.name": "$(id) <b>"})
    health = Health(discovery_fault=markup)
    page.goto(listen(load([model]), lambda: health).url + "?q=%22%3E%3Cimg")
    with page.expect_response(lambda response: "q=" in response.url):  # the refresh, too
        pass
    expect(page.locator("article p")).to_contain_text(markup)
    expect(page.get_by_role("alert")).to_contain_text(markup)
    expect(page.locator("article code")).to_contain_text("'models.mlops.seldon.io/$(id) <b>'")
    assert page.locator("main img, main script, main b").count() == 0
    page.locator("article h3 a").click()
    expect(page.locator("h1")).to_have_text("ml/$(id) <b>")
    assert page.locator("main img, main script, main b").count() == 0


CONTRASTS = """() => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((part) => (part /= 255) <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = (node) => {
    const own = getComputedStyle(node).backgroundColor;
    return own.startsWith("rgba") ? ground(node.parentElement) : own;
  };
  return [...document.querySelectorAll("h1, h2, p, td, code, .state, .quiet")].map((node) => {
    const ratio = light(getComputedStyle(node).color) / light(ground(node));
    return Math.max(ratio, 1 / ratio);
  });
}"""  # noqa: E501


def test_it_reads_in_light_and_dark_and_on_a_phone(page, listen):
    page.goto(listen(Demo().store).url + "?state=all")
    grounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert min(page.evaluate(CONTRASTS)) >= 4.5
        grounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(grounds) == 2
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    expect(page.locator("article .cause").first).to_be_in_viewport(ratio=1)


def test_ten_thousand_objects_make_a_small_page_that_can_reach_any_of_them(page, listen):
    store = load([make.model(f"ml/m{number:05}", 1, 2) for number in range(10_000)])
    page.goto(listen(store, lambda: Health(installed=dict.fromkeys(SYSTEMS, True))).url)
    expect(page.locator("h1")).to_contain_text("10000 of 10000")
    assert page.evaluate("document.querySelectorAll('*').length") < 2500
    page.get_by_role("link", name="Next").click()
    expect(page.locator("article").first).to_contain_text("m00100")
    page.get_by_label("Filter").fill("m09999")
    expect(page.locator("article")).to_have_count(1)


def test_a_phone_on_its_side_shows_a_problem_and_hides_no_error_text(page, listen):
    url = listen(Demo().store).url
    page.set_viewport_size({"width": 667, "height": 375})
    page.goto(url)
    expect(page.locator("article .cause").first).to_be_in_viewport()
    assert page.locator("[data-copy]").first.bounding_box()["height"] >= 32

    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(f"{url}objects/seldon/Pipeline/checkout")
    error = page.locator(".parts td", has_text="memory").first.bounding_box()
    assert error["x"] + error["width"] <= 375
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_tab_comes_to_the_search_box_without_visiting_the_foot_of_the_page(page, listen):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(listen(Demo().store).url)
    for _ in range(8):
        page.keyboard.press("Tab")
        assert page.evaluate("scrollY") == 0
        if page.evaluate("document.activeElement.name") == "q":
            break
    expect(page.get_by_label("Filter")).to_be_focused()
