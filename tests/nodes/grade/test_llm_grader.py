import pytest

from sennit.core.errors import ModelError
from sennit.models import ModelOptions, open_chat
from sennit.nodes.grade.llm_grader import Judgement, judge
from tests.models.providers import Providers


@pytest.fixture
def server(monkeypatch):
    with Providers() as server:
        server.set_keys(monkeypatch)
        yield server


@pytest.fixture
def chat(server):
    return open_chat("openai:gpt-4o-mini", ModelOptions(base_urls=server.base_urls, retries=0))


def test_one_call_proposes_only_new_queries(server, chat):
    proposed = ["Who owns Puddle?", " ", "old  TRY", "a", "A", "b", "c", "d"]
    server.script({"sufficient": False, "confidence": -2, "next_queries": proposed})
    judgement = judge(chat, "who owns puddle", ["Puddle is an app."], ["old try"])
    assert judgement == Judgement(False, 0.0, ("a", "b", "c"))
    (request,) = server.requests
    assert "Puddle is an app." in request.text
    assert "old try" in request.text


def test_sufficient_evidence_ends_the_loop_unless_there_is_none(server, chat):
    server.reply = lambda _: {"sufficient": True, "confidence": 7, "next_queries": ["more"]}
    assert judge(chat, "q", ["text"], []) == Judgement(True, 1.0, ())
    assert judge(chat, "q", [], []) == Judgement(False, 0.0, ("more",))


def test_a_malformed_reply_is_a_model_error(server, chat):
    server.script({"sufficient": "yes"})
    with pytest.raises(ModelError, match="JSON"):
        judge(chat, "q", ["text"], [])
