import pytest

from sennit import Sennit
from sennit.interfaces.http.app import create_app
from tests.interfaces.http.serving import served
from tests.models.providers import DROP, Providers

pytestmark = pytest.mark.browser

ANSWER = (
    "Put the **tallest pots** at the back [1]. Opened hot, the glaze will craze [1]. See `a[1]`."
)
SEARCH = "#search?q=kiln&profile=fast"
WATCH = """() => {
  window.pieces = [];
  const record = () => pieces.push(document.querySelector(".writing")?.textContent);
  const answer = document.getElementById("answer");
  new MutationObserver(record).observe(answer, { childList: true, subtree: true });
}"""


@pytest.fixture(scope="module")
def llm(library):
    with pytest.MonkeyPatch.context() as patch, Providers(lambda request: ANSWER) as provider:
        provider.set_keys(patch)
        settings = {"base_urls": provider.base_urls, "prices": {"openai:test": (1, 1)}}
        with (
            Sennit(library.home, llm="openai:test", llm_search=False, **settings) as memory,
            served(create_app(memory)) as provider.http,
        ):
            yield provider


def test_a_streamed_answer_cites_the_passage_and_outlives_a_reload(visit, expect, llm, kiln):
    page = visit(SEARCH, kiln, llm.http)
    expect(page.locator(".hit", has_text="cited as [1]")).to_have_count(3)
    page.evaluate(WATCH)
    page.get_by_role("button", name="Ask").click()
    expect(page.locator("#answer strong")).to_have_text("tallest pots")
    assert any(piece and ANSWER.startswith(piece) for piece in page.evaluate("pieces"))
    calls = len(llm.requests)
    page.reload()
    citations = page.locator("#answer .citation")
    expect(citations).to_have_text(["1", "1"])
    for number, quoted in enumerate(("tallest pots", "glaze will craze")):
        citations.nth(number).click()
        expect(page.locator(".hit:focus")).to_contain_text(quoted)
    page.get_by_label("Query").fill("cones")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_be_hidden()
    page.go_back()
    expect(page.locator("#answer strong")).to_be_visible()

    other_tab = visit(f"{SEARCH}&ask=1", kiln, llm.http)
    expect(other_tab.locator(".hit")).to_have_count(3)
    expect(other_tab.get_by_role("button", name="Ask again")).to_be_visible()
    other_tab.goto("/#board")
    expect(other_tab.locator("#board-preview")).to_contain_text("Preview asks the LLM")
    assert len(llm.requests) == calls


def test_a_provider_that_fails_midway_leaves_what_it_said(visit, expect, llm, kiln):
    page = visit(SEARCH, kiln, llm.http)
    expect(page.locator(".hit")).to_have_count(3)
    llm.fail(DROP)
    page.get_by_label("Query").press("Shift+Enter")
    answer = page.locator("#answer")
    expect(answer.locator(".note")).to_contain_text("The answer is incomplete")
    expect(answer).to_contain_text("tallest pots")
    expect(answer).not_to_contain_text("craze")
    expect(page.locator(".hit")).to_have_count(3)
    page.get_by_role("button", name="Ask again").click()
    expect(answer).to_contain_text("craze")
    expect(answer.locator(".note")).to_have_count(0)

    page.route("**/ask", lambda route: route.fulfill(body='event: text\ndata: {"text": "Put"}\n\n'))
    page.get_by_role("button", name="Ask again").click()
    expect(answer.get_by_role("alert")).to_contain_text("The answer broke off")
    expect(answer.locator(".prose")).to_have_text("Put")


def test_with_no_llm_a_quotes_citation_leads_to_its_own_hit(visit, expect, kiln):
    page = visit("#search?q=how long until the cones bend in the kiln&profile=fast", kiln)
    page.get_by_role("button", name="Ask").click()
    page.locator("#answer blockquote", has_text="nine hours").locator(".citation").click()
    expect(page.locator(".hit:focus")).to_contain_text("nine hours")
