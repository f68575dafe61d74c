import pytest

from sennit import Sennit
from tests.models.providers import Providers

CHATTER = [
    "I fixed the dripping tap.",
    "My neighbour is having the roof redone.",
    "I watched a film about octopuses.",
    "The train was late again.",
    "I want to repaint the kitchen.",
    "我弟弟给花店开货车。",
]


@pytest.fixture(scope="module")
def ada(tmp_path_factory):
    with Sennit(tmp_path_factory.mktemp("recall"), group="ada") as memory:
        said = [
            "I live in Berlin.",
            "I can't eat nuts.",
            "我不吃辣。",
            "Keep answers short.",
            *CHATTER,
        ]
        exchanges = [(text, "Noted.") for text in said]
        exchanges += [("Where do I live?", "You live in Berlin.")] * 5
        exchanges += [("I live in Berlin.", "Yes."), ("Just moved to Lisbon!", "Congratulations!")]
        for thread, (text, reply) in enumerate(exchanges):
            memory.remember([("user", text), ("assistant", reply)], thread=str(thread))
        yield memory


def test_the_latest_statement_comes_last_and_each_comes_once(ada):
    result = ada.recall("Where do I live?", max_tokens=200)
    assert result.context.count("Berlin") == 1
    assert result.context.index("Berlin") < result.context.index("Just moved to Lisbon!")
    assert result.context.startswith("Today is ")
    berlin, lisbon = (next(h for h in result.hits if c in h.text) for c in ("Berlin", "Lisbon"))
    assert lisbon.updates == berlin.id


def test_ask_quotes_the_latest_first(ada):
    answer = ada.ask("Where do I live?", record=False).text
    assert answer.index("Lisbon") < answer.index("Berlin")


@pytest.mark.parametrize(
    ("query", "standing"),
    [("a recipe for satay sauce", "I can't eat nuts."), ("推荐一家餐厅", "我不吃辣。")],
)
def test_a_standing_statement_comes_with_a_request_that_shares_no_word(ada, query, standing):
    context = ada.recall(query, max_tokens=300, k=1).context
    assert standing in context
    assert "Keep answers short." in context


def test_weak_evidence_is_labelled_and_kept(ada):
    result = ada.recall("What is the boiling point of tungsten?", max_tokens=300)
    assert not result.found
    assert "may be unrelated" in result.context
    assert any(hit.weak for hit in result.hits)


@pytest.mark.parametrize("budget", [1, 30, 60, 100, 250])
def test_the_budget_holds_and_every_hit_is_cited(ada, budget):
    result = ada.recall("Where do I live?", max_tokens=budget)
    assert ada.count_tokens(result.context) == result.tokens <= budget
    assert all(f"[{hit.citation}] " in result.context for hit in result.hits)


def test_a_filter_holds_for_what_is_brought_along(ada):
    hidden = {"exclude": {"parents": ["1", "3", "16"]}}
    context = ada.recall("Where do I live, and what can I eat?", filter=hidden).context
    assert "Berlin" in context
    assert not any(word in context for word in ("nuts", "short", "Lisbon"))


def test_what_the_prompt_holds_is_not_repeated(ada):
    shown = {hit.id: hit.text for hit in ada.recall("Where do I live?").hits}
    assert "Lisbon" not in ada.recall("Where do I live?", already_shown=shown).context


def test_about_lists_each_statement_once_with_its_source(ada, run):
    known = ada.about()
    assert [s.text for s in known[:4]] == [
        "Keep answers short.",
        "我不吃辣。",
        "I can't eat nuts.",
        "Just moved to Lisbon!",
    ]
    assert [s.text for s in known].count("I live in Berlin.") == 1
    assert not any("?" in s.text or s.speaker != "user" for s in known)
    assert ada.get(known[0].source).time == known[0].time
    assert ada.about(group="bo") == []
    assert "user: I can't eat nuts. (1#" in run("about", "--group", "ada", home=ada.home).stdout


def test_an_llm_is_shown_a_standing_statement_that_matches_nothing(ada, monkeypatch):
    with Providers() as providers:
        providers.set_keys(monkeypatch)
        providers.script("Use seeds.")
        settings = {"llm": "openai:gpt-4o-mini", "base_urls": providers.base_urls, "group": "ada"}
        with Sennit(ada.home, **settings) as memory:
            assert memory.ask("a recipe for satay sauce").text == "Use seeds."
        assert "eat nuts" in str(providers.requests[0])
