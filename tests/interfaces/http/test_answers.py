import json

from sennit import Sennit
from sennit.interfaces.http.app import create_app
from tests.interfaces.http.serving import served
from tests.models.providers import Providers

QUESTION = {"question": "Why did we pick Fastlane?", "record": False}


def events(reply):
    assert reply.headers["Content-Type"].startswith("text/event-stream")
    blocks = (block.split("\n") for block in reply.text.strip().split("\n\n"))
    return [(n.removeprefix("event: "), json.loads(d.removeprefix("data: "))) for n, d in blocks]


def test_the_stream_ends_with_the_answer_that_a_plain_reply_holds(api):
    *_, (name, answer) = events(api.post("/v1/ask", json=QUESTION))
    whole = api.post("/v1/ask", json=QUESTION | {"stream": False}).json()
    assert name == "answer"
    assert answer["citations"]
    assert whole["text"] == answer["text"]


def test_a_failure_before_the_first_piece_is_a_status(api):
    assert api.post("/v1/ask", json={"question": " "}).status_code == 422
    assert api.post("/v1/ask", json=QUESTION | {"stores": ["attic"]}).status_code == 422


def test_an_llms_answer_comes_in_pieces_and_its_cost_shows(library, monkeypatch):
    text = "It keeps one set of certificates\nfor every laptop [1]."
    with Providers(reply=lambda request: text) as provider:
        provider.set_keys(monkeypatch)
        settings = {"base_urls": provider.base_urls, "prices": {"openai:test": (1, 1)}}
        with (
            Sennit(library.home, llm="openai:test", **settings) as memory,
            served(create_app(memory)) as http,
        ):
            *pieces, (_, answer) = events(http.post("/v1/ask", json=QUESTION))
            metrics = dict(line.rsplit(" ", 1) for line in http.get("/metrics").text.splitlines())
    assert len(pieces) > 1
    assert "".join(data["text"] for _, data in pieces) == answer["text"] == text
    assert float(metrics["sennit_hosted_cost_dollars_total"]) > 0
