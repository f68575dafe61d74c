from dataclasses import replace

import pytest

from sennit.core.errors import ModelError
from sennit.core.types.messages import Message
from sennit.models import open_chat
from sennit.models.protocols import Prompt
from tests.models.providers import CUT_OFF, DROP, tokens

CLAUDE = "anthropic:claude-haiku-4-5"
PROMPT = Prompt("Be brief.", [Message("user", "首都是哪里？\ud800")], prefix="A document. " * 100)
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
LONG_ANSWER = "one two three four five six seven eight nine ten"


@pytest.fixture(
    params=[CLAUDE, "openai:gpt-5-mini", "dashscope:qwen-plus", "ollama:qwen3:4b", "ollama:native"]
)
def chat(request, options, server):
    if request.param == "ollama:native":
        server.ollama_details = {"capabilities": ["completion"]}
    return open_chat(request.param, options)


def test_an_answer_is_returned_and_billed(chat, server, books):
    server.script("北京")
    assert chat.complete(PROMPT) == "北京"
    [request], [usage] = server.requests, books.usages
    assert request.body["model"] == chat.id.partition(":")[2]
    assert request.text.startswith("Be brief.\nA document.")
    assert request.text.endswith("首都是哪里？?")
    assert usage.input_tokens + usage.cache_write_tokens == tokens(request.text)
    assert usage.cost <= books.checks[0]


def test_a_stream_comes_in_pieces_and_is_billed_once(chat, server, books):
    server.script(LONG_ANSWER)
    pieces = list(chat.stream(PROMPT))
    assert (len(pieces), "".join(pieces)) == (10, LONG_ANSWER)
    assert [usage.output_tokens for usage in books.usages] == [tokens(LONG_ANSWER)]


def test_an_abandoned_stream_is_billed(chat, server, books):
    server.script(LONG_ANSWER)
    stream = chat.stream(PROMPT)
    next(stream)
    stream.close()
    assert books.usages[0].input_tokens > 0


@pytest.mark.parametrize(
    ("call", "fault"), [("complete", CUT_OFF), ("stream", CUT_OFF), ("stream", DROP)]
)
def test_a_cut_off_answer_is_an_error_but_is_billed(chat, server, books, call, fault):
    server.script(LONG_ANSWER)
    server.fail(fault)
    with pytest.raises(ModelError, match="cut off"):
        list(getattr(chat, call)(PROMPT))
    assert books.usages[0].output_tokens > 0


@pytest.mark.parametrize("reply", [{"city": "北京"}, '```json\n{"city": "北京"}\n```'])
def test_json_is_asked_for_and_parsed(chat, server, reply):
    server.script(reply)
    assert chat.complete_json(PROMPT, SCHEMA) == {"city": "北京"}
    [request] = server.requests
    assert "city" in (request.schema["properties"] if request.schema else request.text)


@pytest.mark.parametrize("reply", ["No.", '{"city": ', {"city": 3}, {}, ""])
def test_json_in_another_shape_is_an_error(options, server, reply):
    server.script(reply)
    with pytest.raises(ModelError, match=r"JSON|empty"):
        open_chat(CLAUDE, options).complete_json(PROMPT, SCHEMA)


def test_claude_caches_the_prefix(options, books):
    chat = open_chat(CLAUDE, options)
    for question in ("First?", "Second?"):
        chat.complete(Prompt("", [Message("user", question)], prefix="abcd" * 1000))
    cold, warm = books.usages
    assert (cold.cache_write_tokens, cold.cache_read_tokens) == (1000, 0)
    assert (warm.cache_write_tokens, warm.cache_read_tokens) == (0, 1000)
    assert cold.cost == pytest.approx((1000 * 1.25 + 2 + 5) / 1e6)
    assert warm.cost == pytest.approx((1000 * 0.1 + 2 + 5) / 1e6)


def test_a_long_prompt_pays_the_higher_rate(options, books):
    chat = open_chat("anthropic:claude-haiku-5-5", options)
    chat.complete(Prompt("", [Message("user", "abcd" * 200_000)]))
    assert books.usages[0].cost == pytest.approx(0.1, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "effort", "thinks"),
    [
        ("anthropic:claude-opus-5-6", "low", True),
        ("anthropic:claude-opus-7", "low", True),
        ("anthropic:claude-haiku-5-5", "low", True),
        ("anthropic:claude-opus-4-6", "low", False),
        (CLAUDE, None, False),
        ("openai:gpt-6.2-sol", "low", True),
        ("openai:gpt-5.4-mini", None, False),
        ("openai:gpt-4.1", None, False),
        ("openai:served-by-someone-else", None, True),
        ("dashscope:qwen3.7-plus", None, True),
    ],
)
def test_a_model_that_thinks_has_room_and_is_asked_to_think_little(
    name, effort, thinks, options, server
):
    server.thinking_tokens = 2000 * thinks
    server.script({"city": "Oslo"})
    short = Prompt("", [Message("user", "Where?")], max_tokens=300)
    assert open_chat(name, options).complete_json(short, SCHEMA) == {"city": "Oslo"}
    list(open_chat(name, options).stream(short))
    for request in server.requests:
        asked = request.body.get("reasoning_effort") or request.body.get("output_config", {}).get(
            "effort"
        )
        assert (asked, request.limit > 300) == (effort, thinks)


def test_dashscopes_thinking_is_bounded_by_what_is_reserved(options, server, books):
    priced = replace(options, prices={"dashscope:qwen-plus": (0, 1e6)})
    open_chat("dashscope:qwen-plus", priced).complete(PROMPT)
    [request] = server.requests
    assert (
        request.body["thinking_budget"] < request.body["max_completion_tokens"] == books.checks[0]
    )


def test_a_stream_that_fails_before_its_text_is_tried_again(chat, server):
    server.fail(503)
    assert list(chat.stream(PROMPT)) == ["OK"]


def test_a_small_server_is_not_asked_for_room_that_it_lacks(options, server, books):
    server.context_tokens = 4096
    chat = open_chat("openai:served-by-someone-else", options)
    assert chat.complete(PROMPT) == "".join(chat.stream(PROMPT)) == "OK"
    assert (server.requests[-1].limit, len(books.usages)) == (PROMPT.max_tokens, 2)
