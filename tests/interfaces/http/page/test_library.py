import pytest

from tests.interfaces.http.serving import key_for

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def file(name, text):
    return {"name": name, "mimeType": "text/markdown", "buffer": text.encode()}


def test_browsing_by_words_labels_and_dates(visit, expect, library):
    page = visit("#library")
    rows, labels = page.locator(".source"), page.locator("#labels")
    expect(rows).to_have_count(len(library.list()))
    notes = len(library.list(filter={"folders": "notes"}))
    labels.get_by_role("link", name=f"notes {notes}", exact=True).click()
    expect(rows).to_have_count(notes)
    page.get_by_label("Words").fill("FASTLANE certificates")
    labels.get_by_role("link", name="decision 1", exact=True).click()
    expect(rows).to_contain_text(["Adopt Fastlane"])
    page.reload()
    expect(rows).to_have_count(1)
    page.locator("#library").get_by_label("Since").fill("2026-01-01")
    page.get_by_role("link", name="Show everything").click()
    expect(rows).to_have_count(len(library.list()))


def test_forgetting_many_across_pages_after_a_preview(visit, expect, library, group):
    records = [{"id": f"n{n}", "text": "Old." if n else "Kept."} for n in range(53)]
    library.add(records, group=group, quick=True)
    page = visit("#library?words=old", group)
    page.get_by_label("Select this page").check()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".source")).to_have_count(2)
    expect(page.locator(".selection")).to_contain_text("50 selected")
    page.get_by_role("button", name="All 52").click()
    expect(page.locator(".selection")).to_contain_text("52 selected")
    for choice, left in (("Cancel", 53), ("Forget", 1)):
        page.get_by_role("button", name="Forget…").click()
        preview = page.get_by_role("dialog", name="Forget 52 items?")
        expect(preview.locator("li")).to_have_count(52)
        preview.get_by_role("button", name=choice).click()
        expect(preview).to_have_count(0)
        assert len(library.list(group=group)) == left
    expect(page.locator("#sources")).to_contain_text("Nothing matches")
    page.goto("/#about")
    page.get_by_role("button", name="Forget everything").dblclick()
    page.get_by_role("dialog", name="Forget 1 item?").get_by_text("Forget", exact=True).click()
    expect(page.locator("#toast")).to_have_text("Forgot 1 item.")
    assert library.list(group=group) == []


def test_what_a_user_said_is_seen_corrected_and_forgotten(visit, expect, library):
    said = [
        ("user", "I always take the train to Olso."),
        ("user", "My locker code is quokka77."),
        ("assistant", "Noted."),
        ("user", "Does quokka77 open the shed too?"),
    ]
    library.remember(said, group="user:ada", thread="t")
    page = visit("#about")
    page.get_by_role("button", name="ada", exact=True).click()
    page.locator("#about li", has_text="Olso").get_by_role("button", name="Correct").click()
    dialog = page.locator(".modal")
    dialog.get_by_label("Text").fill(" ")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("The new text is empty")
    dialog.get_by_label("Text").fill("I always take the train to Oslo.")
    dialog.get_by_label("Tags").fill("travel, habits")
    before = library.list(group="user:ada")[0]
    dialog.get_by_role("button", name="Save").click()
    expect(page.locator("#about")).to_contain_text("Oslo")
    after = library.get(before.source, group="user:ada")
    assert (after.tags, after.time, after.speaker) == (("travel", "habits"), before.time, "user")

    page.locator("#about li", has_text="locker").get_by_role("button", name="Forget").click()
    expect(page.get_by_role("dialog", name="Forget 2 items?")).to_contain_text("Noted.")
    page.get_by_role("button", name="Include those").click()
    page.get_by_role("dialog", name="Forget 3 items?").get_by_text("Forget", exact=True).click()
    expect(page.locator("#about")).not_to_contain_text("locker")
    assert [source.source for source in library.list(group="user:ada")] == [before.source]

    page.locator("#about .title").click()
    page.locator("#reader").get_by_role("button", name="Forget").click()
    dialog.get_by_role("button", name="Forget").click()
    expect(page.locator("#about")).to_contain_text("Nobody has told")
    expect(page.locator("#reader")).to_be_hidden()


def test_a_vote_and_a_review_are_taken_back(visit, expect, library, kiln):
    hit = library.search("cones", group=kiln, profile="fast").hits[0]
    library.review(hit.source, "hard", note="mixed up the cones", group=kiln)
    library.feedback(hit.id, query="cones", group=kiln)
    [vote] = library.events(kinds="helpful", group=kiln)
    page = visit("#activity", kiln)
    rows = page.locator("#activity li")
    expect(rows).to_contain_text(["for “cones”", "mixed up the cones"])
    rows.first.get_by_role("button", name="Take back").click()
    expect(rows).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(rows).to_have_count(2)
    assert library.events(kinds="helpful", group=kiln) == [vote]
    for left in (1, 0):
        rows.first.get_by_role("button", name="Take back").click()
        expect(rows).to_have_count(left)
    assert library.card(hit.source, group=kiln) is None


def test_an_upload_refreshes_the_results_and_asks_before_it_replaces(visit, expect, library, group):
    library.add({"id": "cups", "text": "Tea cups."}, group=group)
    page = visit("#search?q=tea&profile=fast", group)
    hits, files = page.locator("#hits"), page.locator("#files")
    expect(hits).to_contain_text("cups")
    page.evaluate(DROP, ["tea.md", "Jasmine tea."])
    expect(hits).to_contain_text("Jasmine")
    for choice, kind in (("Cancel", "Green"), ("Keep both", "Oolong"), ("Replace", "White")):
        files.set_input_files(file("tea.md", f"{kind} tea."))
        expect(page.locator(".modal")).to_contain_text("uploads/tea.md")
        page.get_by_role("button", name=choice).click()
        expect(hits).to_contain_text("Jasmine" if choice == "Cancel" else kind)
    texts = {s.source: s.opening for s in library.list(group=group, filter={"folders": "uploads"})}
    assert texts == {"uploads/tea.md": "White tea.", "uploads/tea (2).md": "Oolong tea."}


def test_stored_markup_stays_text_in_every_view(visit, expect, library):
    links = "[run](javascript:alert(1)) ![far](http://127.0.0.1:9/x.png)"
    text = f"I always say 🙂🙂 {MARKUP} {links} 同意隐私政策。"
    record = {"id": MARKUP, "title": MARKUP, "text": text, "speaker": "Ada", "tags": [MARKUP]}
    library.add([record, {"subject": "Ada", "predicate": MARKUP, "object": MARKUP}], group=MARKUP)
    library.review(MARKUP, "again", at="2025-01-01", note=MARKUP, group=MARKUP)
    page = visit("#search?q=隐私政策&profile=fast", MARKUP)
    expect(page.locator(".hit mark")).to_have_text(["隐私政策"])
    page.locator(".hit .title").first.click()
    expect(page.locator("#reader-text")).to_contain_text(MARKUP)
    page.locator("#reader").get_by_role("button", name="Forget").click()
    expect(page.locator(".modal")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Cancel").click()
    for view in ("graph?entity=Ada", "library", "about", "activity", "review", "board", "status"):
        page.goto(f"/#{view}")
        expect(page.locator(f"#{view.partition('?')[0]}")).to_contain_text(MARKUP)
    assert page.locator("main img, body script, dialog img, [href^=javascript]").count() == 0
    assert page.title() != "ran"


def test_signing_in_with_a_key_that_only_reads(visit, expect, http, memory):
    memory.add({"id": "plan", "text": "Sail to Lisbon."}, group="ada", quick=True)
    secret = key_for(memory, "ada", ["ada"])["Authorization"].split()[1]
    page = visit("#library", http=http)
    field = page.get_by_label("API key")
    field.fill("wrong")
    field.press("Enter")
    expect(field).to_have_attribute("placeholder", "That key was refused")
    field.fill(secret)
    field.press("Enter")
    page.get_by_role("button", name="Sail to Lisbon.").click()
    expect(page.locator("#reader-text")).to_have_text("Sail to Lisbon.")
    expect(page.locator("button:visible")).not_to_contain_text(["Forget"])
    expect(page.locator("#add-files")).to_be_hidden()
