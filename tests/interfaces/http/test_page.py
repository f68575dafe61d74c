"""The page in a real browser. Any script error, CSP report or outside request fails a test."""

import re
import shutil

import pytest

from tests.interfaces.http.serving import key_for

pytestmark = pytest.mark.browser

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    assert path, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def visit(browser):
    faults, pages = [], []

    def open_page(http, address="", **options):
        root = str(http.base_url)
        page = browser.new_page(base_url=root, **options)
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith(root) or faults.append(r.url))
        page.goto(f"/{address}")
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def test_a_search_by_keyboard_alone(visit, expect, api, library):
    page = visit(api, permissions=["clipboard-read", "clipboard-write"])
    expect(page.get_by_label("Query")).to_be_focused()
    page.keyboard.type("why did we pick Fastlane\n")
    expect(page.locator(".hit mark", has_text="Fastlane").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("j")
    hit = page.locator(".hit").nth(1)
    expect(hit).to_be_focused()
    expect(page.locator(".ranks")).to_have_attribute(
        "aria-label", re.compile(r"documents rank \d+.*fuse rank \d+.*final rank 2$")
    )
    expect(page.locator("#why .row", has_text="rerank")).to_contain_text(re.compile("ms|skipped"))
    page.keyboard.press("c")
    expect(page.locator("#toast")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("[1]")

    events = library.status().events
    page.keyboard.press("+")
    expect(hit.get_by_text("Helpful", exact=True)).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("o")
    expect(page.locator("#reader .passage-found")).to_be_visible()
    page.keyboard.press("Escape")
    page.wait_for_event("requestfinished", lambda request: request.url.endswith("events"))
    assert library.status().events == events + 2
    assert library.events(kinds="helpful")[-1].chunk  # On the passage, not on its whole file.

    page.keyboard.press("i")
    expect(page.locator("#progress")).to_contain_text("up to date")
    page.keyboard.press("/")
    expect(page.get_by_label("Query")).to_be_focused()
    expect(page.get_by_label("Query")).to_have_value("why did we pick Fastlane")


def test_filters_budget_and_surrounding_text(visit, expect, api):
    page = visit(api, "#search?q=Fastlane&k=1&budget=100&profile=fast")
    expect(page.locator(".hit")).to_have_count(1)
    assert 0 < int(re.search(r"(\d+) tokens", page.inner_text("#summary"))[1]) <= 100
    page.get_by_role("button", name="Surrounding text").click()
    expect(page.locator(".around").first).to_be_visible()
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Kind").select_option("fact")
    expect(page.locator(".hit .text.fact")).to_have_count(1)
    page.reload()
    expect(page.locator(".hit .text.fact")).to_have_count(1)


@pytest.mark.parametrize("options", ["fusion=cascade", "fusion=rrf", "profile=precise"])
def test_why_is_drawn_for_every_way_of_searching(visit, expect, api, options):
    page = visit(api, f"#search?q=who sells the supplier of forecasts&{options}")
    for hit in range(3):
        page.locator(".hit .place").nth(hit).click()
        label = re.compile(f"final rank {hit + 1}$")
        expect(page.locator(".ranks")).to_have_attribute("aria-label", label)
        assert "NaN" not in page.inner_html("#why")


def test_an_answers_citation_leads_to_its_hit(visit, expect, api):
    page = visit(api, "#search?q=why did we pick Fastlane")
    expect(page.locator(".hit").first).to_be_visible()
    page.get_by_role("button", name="Ask").click()
    citation = page.locator("#answer .citation").last
    citation.click()
    expect(page.locator(".hit:focus")).to_contain_text(f"cited as [{citation.inner_text()}]")


def test_the_slider_shows_what_held_on_a_day(visit, expect, api):
    page = visit(api, "#graph?entity=Puddle")
    managers = page.locator("#facts li:not(.ended)", has_text="has release manager")
    expect(managers).to_have_count(3)
    page.locator("#date").fill("20270")
    expect(page.locator("#date-shown")).to_have_text("2025-07-01")
    expect(managers).to_have_text([re.compile("Tomas")])
    expect(page.locator(".node.ended", has_text="Drizzlecast")).to_have_count(1)
    page.locator(".node", has_text="Tomas").locator("circle").click()
    expect(page.locator("#entity")).to_contain_text("Tomas")
    page.goto("/#graph?entity=no such thing")
    expect(page.locator("#graph-notes")).to_contain_text("Nothing is called")


def test_a_review_leaves_the_queue(visit, expect, api, library):
    library.review("notes/Nimbus.md", "good", at="2025-01-01")
    page = visit(api, "#review")
    expect(page.locator("#due-count")).to_have_text("1")
    expect(page.locator(".prompt .text")).to_be_hidden()
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".prompt .text")).to_contain_text("hourly forecast")
    page.keyboard.press("4")
    expect(page.locator("#review")).to_contain_text("Nothing is due")
    assert library.due() == []


def test_a_phone_needs_no_sideways_scrolling(visit, expect, api):
    page = visit(api, viewport={"width": 360, "height": 740}, color_scheme="dark")
    views = {"search?q=ForecastCache": ".hit", "graph?entity=Puddle": ".web", "status": ".tiles"}
    for address, part in views.items():
        page.goto(f"/#{address}")
        expect(page.locator(part).first).to_be_visible()
        if part == ".hit":
            page.get_by_role("button", name="Why").first.click()
            expect(page.locator(".hit .ranks")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.locator("#theme").click()
    page.reload()
    expect(page.locator("body")).not_to_have_css("background-color", dark)


def test_indexed_markup_stays_text_and_chinese_is_marked(visit, expect, http, memory):
    record = {"id": MARKUP, "title": MARKUP, "text": f"🙂🙂 {MARKUP} 同意隐私政策。"}
    memory.add([record, {"subject": "Ada", "predicate": MARKUP, "object": MARKUP}], group=MARKUP)
    memory.review(MARKUP, "good", at="2025-01-01", group=MARKUP)
    page = visit(http, "#search?q=隐私政策")
    expect(page.locator(".hit mark")).to_have_text(["隐私政策"])
    page.locator(".hit .title").first.click()
    expect(page.locator("#reader-text")).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    for view in ("search?q=隐私政策", "graph?entity=Ada", "review", "status"):
        page.goto(f"/#{view}")
        expect(page.locator("section:visible")).to_contain_text(MARKUP)
    assert page.locator("main img, body script, dialog img").count() == 0
    assert page.title() != "ran"


def test_signing_in_and_adding_a_file(visit, expect, http, memory):
    secret = key_for(memory, "ada", ["ada"], write=True)["Authorization"].split()[1]
    page = visit(http, "#status")
    field = page.get_by_label("API key")
    field.fill("wrong")
    field.press("Enter")
    expect(field).to_have_attribute("placeholder", "That key was refused")
    field.fill(secret)
    field.press("Enter")
    expect(page.locator("#drop")).to_be_visible()
    file = {"name": "tea.md", "mimeType": "text/markdown", "buffer": b"Jasmine tea."}
    page.locator("#files").set_input_files(file)
    expect(page.locator("#upload-notes")).to_contain_text("1 added")
    assert [s.source for s in memory.list(group="ada")] == ["uploads/tea.md"]
    page.locator("#files").set_input_files(file | {"buffer": b"Oolong tea."})
    page.get_by_role("button", name="Keep both").click()
    expect(page.locator("#upload-notes")).to_contain_text("1 added")
    assert {s.source for s in memory.list(group="ada")} == {"uploads/tea.md", "uploads/tea (2).md"}
