import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.browser

NOTES = {
    "Bayes.md": "The **posterior** follows from a [[Prior]] and the evidence.",
    "Prior.md": "A prior is the belief held before any data is seen.",
    "Median.md": "The median is the middle value.",
}


@pytest.fixture
def learner(library, folder, group):
    library.index(folder(NOTES), group=group)
    return library


def test_learn_twice_makes_one_card_and_no_rating(visit, expect, learner, group):
    page = visit("#library?open=notes/Bayes.md", group)
    page.get_by_role("button", name="Learn").dblclick()
    expect(page.locator("#due-count")).to_have_text("1")
    page.reload()
    expect(page.locator("#reader-actions")).to_contain_text("Due for review")
    assert [(card.name, card.reviews) for card in learner.due(group=group)] == [
        ("notes/Bayes.md", 0)
    ]
    assert [event.kind for event in learner.events(group=group)] == ["queued"]
    page.get_by_text("Similar sources").click()
    expect(page.locator("#reader li", has_text="Median")).to_contain_text("not linked yet")
    page.get_by_role("link", name="Due for review").click()
    expect(page.locator(".prompt")).to_contain_text("new")
    expect(page.locator("#reader")).to_be_hidden()


def test_a_session_with_a_failure_an_undo_and_an_early_review(visit, expect, learner, group):
    learner.review("notes/Bayes.md", "hard", at="2025-01-01", group=group)
    learner.review("notes/Prior.md", "good", at="2025-06-01", group=group)
    learner.review("notes/Median.md", "easy", group=group)
    page = visit("#review", group)
    title, upcoming = page.locator(".prompt h2"), page.locator(".card", has_text="Upcoming")
    expect(title).to_have_text("Bayes")
    expect(page.locator("#due-count")).to_have_text("2")
    expect(upcoming).to_contain_text("Median")
    expect(page.locator(".back")).to_be_hidden()
    page.keyboard.press("Space")
    expect(page.locator(".back strong")).to_have_text("posterior")
    page.get_by_role("button", name="Open the whole source").click()
    expect(page.locator("#reader-text")).to_contain_text("the evidence")
    page.go_back()
    page.get_by_label("Note").fill("forgot the evidence")
    page.get_by_role("button", name="Again").click()
    expect(title).to_have_text("Prior")
    expect(upcoming.locator("li").first).to_contain_text("rated Again just now")
    expect(upcoming).not_to_contain_text("recall")

    for keys, then in ((" 33", "Done: 2 reviews"), ("u", "1 done"), (" 4", "Easy 1")):
        page.keyboard.type(keys)
        expect(page.locator("#review")).to_contain_text(then)
    upcoming.locator("li", has_text="Median").get_by_role("link", name="Review early").click()
    expect(page.locator(".prompt")).to_contain_text("early")
    page.keyboard.type(" 2")
    expect(page.locator("#review")).to_contain_text("Done: 3 reviews")
    assert [(e.source, e.rating, e.note) for e in learner.events(kinds="reviewed", group=group)][
        3:
    ] == [
        ("notes/Bayes.md", "again", "forgot the evidence"),
        ("notes/Prior.md", "easy", None),
        ("notes/Median.md", "hard", None),
    ]


def test_a_board_is_previewed_and_downloaded(visit, expect, learner, group):
    for name in NOTES:
        learner.review(f"notes/{name}", "again", note=f"lost *{name}*", group=group)
    page = visit("#board", group)
    expect(page.locator(".face")).to_have_count(3)
    expect(page.locator(".sheet path.head")).to_have_count(1)
    expect(page.locator(".face blockquote", has_text="Prior")).to_have_text("lost *Prior.md*")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename.endswith(".canvas")
    saved = json.loads(Path(download.value.path()).read_text(encoding="utf-8"))
    assert len(saved["nodes"]) == len(learner.board(group=group).canvas["nodes"])
    page.get_by_label("Topic").fill("middle value")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".face")).to_have_count(1)
    page.locator(".face").get_by_role("link", name="Review").click()
    expect(page.locator(".prompt h2")).to_have_text("Median")
