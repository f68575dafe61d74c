from dataclasses import replace

import pytest

from sennit.core.errors import ModelError, SpendingCapError
from sennit.core.types.messages import Message
from sennit.models import estimate_cost, open_chat, open_embedder
from sennit.models.protocols import BadAnswerError, Prompt


def prompt(words):
    return Prompt("", [Message("user", "word " * words)])


def details(context, **more):
    return {"model_info": {"general.architecture": "a", "a.context_length": context}, **more}


def test_the_context_is_sized_to_the_prompt_and_does_not_shrink(options, server):
    server.ollama_details = details(131_072)
    chat = open_chat("ollama:a", options)
    for words in (10, 9000, 10):
        assert chat.complete(prompt(words)) == "OK"
    assert [r.body["options"]["num_ctx"] for r in server.requests] == [8192, 32_768, 32_768]
    assert all(r.body["truncate"] is r.body["shift"] is False for r in server.requests)


@pytest.mark.parametrize("shown", [None, details(2048)])
@pytest.mark.parametrize("text", ["word " * 3400, "很长的句子" * 3400])
def test_a_prompt_that_was_cut_is_an_error(shown, text, options, server):
    server.ollama_details = shown
    chat = open_chat("ollama:a", options)
    assert chat.complete(prompt(1500)) == "OK"
    for call in (chat.complete, lambda prompt: list(chat.stream(prompt))):
        with pytest.raises(BadAnswerError, match=r"read only 2,0\d\d tokens"):
            call(Prompt("", [Message("user", text)]))


@pytest.mark.parametrize(
    ("thinking", "asked"), [({}, False), ({"values": ["low", "medium", "high"]}, "low")]
)
def test_thinking_is_off_or_low(thinking, asked, options, server):
    server.ollama_details = details(131_072, capabilities=["thinking"], thinking=thinking)
    server.thinking_tokens = 2000
    server.script("one\x85two")
    assert "".join(open_chat("ollama:a", options).stream(prompt(1))) == "one\x85two"
    assert server.requests[0].body["think"] == asked


@pytest.mark.parametrize(
    ("name", "urls"),
    [
        ("ollama:gpt-oss:120b-cloud", {}),
        ("ollama:glm-5:CLOUD", {}),
        ("ollama:glm-5", {"ollama": "https://ollama.com/v1"}),
    ],
)
def test_a_cloud_model_is_not_free(name, urls, options):
    assert estimate_cost(name, replace(options, base_urls=urls), 1000) is None


def test_a_cloud_model_is_refused_under_a_cap(options, server):
    with pytest.raises(SpendingCapError, match="price of ollama:glm-5:cloud"):
        open_chat("ollama:glm-5:cloud", replace(options, capped=True)).complete(prompt(1))
    assert server.requests == []


def test_a_cloud_model_under_another_name_is_sent_nothing(options, server):
    server.ollama_details = {"remote_host": "https://ollama.com:443", "remote_model": "glm-5"}
    with pytest.raises(ModelError, match="Ollama's servers"):
        open_chat("ollama:mine", options).complete(prompt(1))
    with pytest.raises(ModelError, match="Ollama's servers"):
        open_embedder("ollama:mine", options).embed(["a"])
    assert server.requests == []


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("ollama:mxbai-embed-large:335m", "Represent this sentence"),
        ("ollama:snowflake-arctic-embed", "Represent this sentence"),
        ("ollama:snowflake-arctic-embed2", "query: "),
        ("ollama:embeddinggemma", "task: search result | query: "),
        ("ollama:qwen3-embedding:0.6b", "Instruct: "),
        ("llamacpp:Qwen3-Embedding-4B-Q8_0.gguf", "Instruct: "),
    ],
)
def test_a_query_gets_its_models_prompt(name, opening, options, server):
    embedder = open_embedder(name, options)
    embedder.embed_query("why")
    embedder.embed(["because"])
    [query], [passage] = (request.inputs for request in server.requests)
    assert (query.startswith(opening), query[-3:], passage) == (True, "why", "because")
