import re

import pytest

from sennit.interfaces.http.app import create_app
from tests.interfaces.http.serving import served
from tests.waiting import eventually

pytestmark = pytest.mark.browser


def test_a_search_by_keyboard_alone(visit, expect, library):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    expect(page.get_by_label("Query")).to_be_focused()
    page.keyboard.type("who keeps the Fastlane passphrase\n")
    expect(page.locator(".hit mark", has_text="passphrase").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("j")
    hit = page.locator(".hit").nth(1)
    expect(hit).to_be_focused()
    expect(page.locator(".ranks")).to_have_attribute(
        "aria-label", re.compile(r"documents rank \d+.*merged rank \d+.*final rank 2$")
    )
    page.keyboard.press("c")
    expect(page.locator("#toast")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("[1]")

    viewed = len(library.events(kinds="viewed"))
    page.keyboard.press("+")
    expect(hit.get_by_text("Helpful", exact=True)).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("o")
    expect(page.locator("#reader [data-found]").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("open="))
    eventually(lambda: len(library.events(kinds="viewed")) == viewed + 1)
    library.retract(*(event.id for event in library.events()))


def test_back_finds_each_search_and_slash_selects_the_current_one(visit, expect):
    page = visit("#search?q=Teapot&profile=fast")
    query, first = page.get_by_label("Query"), page.locator(".hit").first
    expect(first).to_contain_text("Teapot")
    page.keyboard.press("i")
    expect(page.locator("#progress")).to_contain_text("up to date")
    page.keyboard.press("/")
    page.keyboard.type("Nim")
    expect(page).to_have_url(re.compile("q=Nim&"))
    page.keyboard.type("bus")  # Never entered, and still worth going back to.
    expect(page).to_have_url(re.compile("q=Nimbus&"))
    for typed in ("Odile", "Harbour"):
        page.keyboard.press("Escape")
        page.keyboard.press("/")
        page.keyboard.type(typed)
        expect(page).to_have_url(re.compile(f"q={typed}&"))
        page.keyboard.press("Enter")
        expect(query).to_have_value(typed)
    for earlier in ("Odile", "Nimbus", "Teapot"):
        page.go_back()
        expect(query).to_have_value(earlier)
        expect(first).to_contain_text(earlier)


def test_filters_budget_and_a_refused_input(visit, expect):
    page = visit("#search?q=Fastlane&k=1&budget=100&profile=fast")
    expect(page.locator(".hit")).to_have_count(1)
    assert 0 < int(re.search(r"(\d+) tokens", page.inner_text("#summary"))[1]) <= 100
    page.get_by_role("button", name="More").click()
    expect(page.locator(".around").first).to_be_visible()
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Kind").select_option("fact")
    expect(page.locator(".hit.fact")).to_have_count(1)
    page.reload()
    expect(page.locator(".hit.fact")).to_have_count(1)
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Hits").fill("999")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("“Hits” must be at most 200.")
    expect(page.locator(".hit")).to_be_hidden()


def test_why_is_in_plain_words_for_every_way_of_searching(visit, expect):
    page = visit()
    for k, options in enumerate(("fusion=cascade", "fusion=rrf", "profile=precise"), 3):
        page.goto(f"/#search?q=who sells the supplier of forecasts&k={k}&{options}")
        expect(page.locator(".hit")).to_have_count(k)
        for hit in range(3):
            page.locator(".hit .rank").nth(hit).click()
            label = re.compile(f"final rank {hit + 1}$")
            expect(page.locator(".ranks")).to_have_attribute("aria-label", label)
            assert "NaN" not in page.inner_html("#why")
            assert page.inner_text(".gist").startswith("It is here mainly because it ")
            assert not re.search("vectors|encoder|rrf|rerank", page.text_content("#why"))


def test_markdown_is_rendered_and_a_wikilink_opens_its_note(visit, expect):
    page = visit("#search?q=Xcode Cloud or Fastlane&profile=fast")
    hit = page.locator(".hit", has_text="Xcode Cloud")
    hit.get_by_role("button", name="More").click()
    expect(hit.get_by_role("cell", name="Does nothing for Android")).to_be_visible()
    expect(hit.locator("code").first).to_have_text("match")
    assert not re.search(r"`|\|---|\[\[|##", page.inner_text("#hits"))
    page.get_by_role("link", name="signing › On a new laptop").first.click()
    expect(page.locator("#reader-title")).to_have_text("Signing")
    page.locator("#reader").get_by_role("link", name="release-checklist").click()
    expect(page.locator("#reader-title")).to_have_text("Release checklist")
    page.get_by_role("button", name="Close").click()
    expect(page).not_to_have_url(re.compile("open="))
    expect(hit.get_by_role("button", name="Less")).to_be_visible()


def test_a_vote_moves_only_its_passage_and_shows_later(visit, expect, library, kiln):
    page = visit("#search?q=kiln&k=2&profile=fast", kiln)
    places = page.locator(".hit .facts")
    expect(places).to_have_count(2)
    best, voted = (text.split(" · ")[0] for text in places.all_inner_texts())
    page.locator(".hit").nth(1).get_by_role("button", name="Unhelpful").click()
    expect(page.locator(".hit [aria-pressed=true]")).to_have_text(["Unhelpful"])
    page.reload()
    expect(page.locator("#voted-down")).to_contain_text(voted)
    expect(places.first).to_contain_text(best)
    expect(page.locator("#hits")).not_to_contain_text(voted)
    page.goto("/#search?q=Kiln&k=3&profile=fast")
    pressed = page.locator(".hit", has=page.locator("[aria-pressed=true]"))
    expect(pressed).to_contain_text([voted])
    pressed.get_by_role("button", name="Unhelpful").click()
    expect(pressed).to_have_count(0)
    assert library.events(group=kiln, kinds="unhelpful") == []


def test_a_long_source_keeps_its_head_and_its_place_in_the_history(visit, expect, library, group):
    filler = "Nothing at all happened on this day, or on the next.\n\n" * 600
    text = f"{filler * 2}A heron landed.\n\n{filler}Another heron."
    library.add({"id": "diary", "title": "Diary", "text": text}, group=group, quick=True)
    page = visit("#search?q=heron landed&profile=fast", group)
    page.locator(".hit .title").first.click()
    body = page.locator("#reader-body")
    expect(body.locator("[data-found] mark")).to_have_text(["heron", "landed"])
    expect(body.locator(".pager").first).to_contain_text("Part 2 of 2")
    top = body.evaluate("e => e.scrollTop")
    assert top > 0
    page.keyboard.press("Space")
    eventually(lambda: body.evaluate("e => e.scrollTop") > top)
    for _ in range(3):
        page.get_by_title("Go to the next match").click()
    expect(body.locator("mark").last).to_be_in_viewport()
    expect(page.locator("#reader-title")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Close")).to_be_in_viewport()
    page.get_by_role("button", name="Earlier").last.click()
    expect(body.locator(".pager").first).to_contain_text("Part 1 of 2")
    page.go_back()
    expect(body).to_be_hidden()
    expect(page.locator(".hit").first).to_be_visible()
    library.forget(group=group, all=True)  # Or the next write would embed it.


def test_a_stopped_server_is_said_to_be_so(visit, expect, library):
    with served(create_app(library)) as http:
        page = visit(http=http)
        expect(page.get_by_text("What are you looking for?")).to_be_visible()
    page.keyboard.type("Fastlane\n")
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")
    expect(page.locator(".empty")).to_have_count(0)
    for view in ("library", "review", "graph"):
        page.goto(f"/#{view}")
        expect(page.locator(f"#{view}").get_by_role("alert")).to_contain_text("cannot be reached")


def test_the_slider_shows_what_held_on_a_day(visit, expect):
    page = visit("#graph?entity=Puddle")
    managers = page.locator("#facts li:not(.ended)", has_text="has release manager")
    expect(managers).to_have_count(3)
    page.locator("#date").fill("20270")
    expect(page.locator("#date-shown")).to_have_text("2025-07-01")
    expect(managers).to_have_text([re.compile("Tomas")])
    expect(page.locator(".node.ended", has_text="Drizzlecast")).to_have_count(1)
    page.locator(".node", has_text="Tomas").click()
    expect(page.locator("#entity")).to_contain_text("Tomas")
    page.goto("/#graph?entity=no such thing")
    expect(page.locator("#graph-notes")).to_contain_text("Nothing is called")
