import math
import os
import socket
import sys
from dataclasses import replace

import httpx
import pytest

from sennit.core.errors import ModelError, SpendingCapError
from sennit.core.types.messages import Message
from sennit.models import open_chat, open_embedder, open_reranker
from sennit.models.hosted import account
from sennit.models.protocols import Prompt
from tests.models.local.stand_in_hub import refusing_hub
from tests.models.providers import DROP, GARBAGE, HANG, NO_CREDIT

PROMPT = Prompt("", [Message("user", "Hello")])
CALLS = {
    "anthropic": lambda options: open_chat("anthropic:claude-haiku-4-5", options).complete(PROMPT),
    "openai": lambda options: list(open_chat("openai:gpt-5-mini", options).stream(PROMPT)),
    "cohere": lambda options: open_reranker("cohere:rerank-v3.5", options).score("q", ["a"]),
    "voyage": lambda options: open_embedder("voyage:voyage-4", options).embed(["a"]),
}
each_provider = pytest.mark.parametrize("provider", CALLS)


@each_provider
def test_rate_limits_and_server_errors_are_retried(provider, options, server, books):
    server.fail(429, 500)
    CALLS[provider](options)
    assert (len(server.requests), len(books.usages)) == (3, 1)


@each_provider
@pytest.mark.parametrize(
    ("status", "message", "attempts"),
    [(429, "rate limit", 3), (503, "is failing", 3), (401, "_API_KEY", 1), (400, "injected", 1)],
)
def test_a_refusal_is_explained(provider, status, message, attempts, options, server, books):
    server.down[provider] = status
    with pytest.raises(ModelError, match=f"^{provider}:.*{message}"):
        CALLS[provider](options)
    assert (len(server.requests), books.usages) == (attempts, [])


@each_provider
@pytest.mark.parametrize("fault", [DROP, GARBAGE])
def test_a_broken_answer_is_an_error(provider, fault, options, server):
    server.fail(fault)
    with pytest.raises(ModelError, match=r"broken|hung up|cut off"):
        CALLS[provider](replace(options, retries=0))


@each_provider
def test_a_silent_server_times_out(provider, options, server):
    server.fail(HANG)
    with pytest.raises(ModelError, match=r"did not answer in 0\.1 s"):
        CALLS[provider](replace(options, retries=0, timeout=0.1))


@each_provider
def test_the_cap_stops_a_call_before_it_is_sent(provider, options, server, books):
    books.cap = 1e-9
    with pytest.raises(SpendingCapError):
        CALLS[provider](options)
    assert server.requests == []


def test_an_unknown_price_is_not_free(options, books):
    open_chat("openai:unheard-of", options).complete(PROMPT)
    assert (books.checks, books.usages[0].cost) == ([math.inf], 0)
    books.cap = 100
    with pytest.raises(SpendingCapError):
        open_chat("openai:unheard-of", options).complete(PROMPT)
    open_chat("ollama:unheard-of", options).complete(PROMPT)
    priced = replace(options, prices={"openai:unheard-of": (1e3, 2e3)})
    open_chat("openai:unheard-of", priced).complete(PROMPT)
    assert books.usages[-1].cost == pytest.approx(0.004)


@pytest.mark.parametrize("provider", ["anthropic", "cohere", "voyage"])
def test_a_missing_key_names_its_variable(provider, options, server, monkeypatch):
    for name in [*server.keys, "COHERE_API_KEY"]:
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(ModelError, match=r"Set \w+_API_KEY"):
        CALLS[provider](options)


def test_a_missing_sdk_names_its_extra(options, monkeypatch):
    monkeypatch.setitem(sys.modules, "voyageai", None)
    with pytest.raises(ModelError, match=r"sennit\[voyage\]"):
        CALLS["voyage"](options)


def test_a_key_goes_only_to_its_own_provider(options, server, monkeypatch):
    monkeypatch.delenv("OLLAMA_API_KEY")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-for-openai")
    for name in ("ollama:a", "dashscope:a", "openai:a"):
        open_chat(name, options).complete(PROMPT)
    ollama, dashscope, openai = (str(request.headers) for request in server.requests)
    assert "-for-" not in ollama
    assert "key-for-dashscope" in dashscope
    assert "for-openai" not in dashscope
    assert "key-for-openai" in openai


@each_provider
@pytest.mark.parametrize("fault", [HANG, DROP])
def test_a_call_with_no_verdict_is_counted(provider, fault, options, server, books):
    server.fail(fault)
    with pytest.raises(ModelError):
        CALLS[provider](replace(options, retries=0, timeout=0.1 if fault == HANG else 60))
    [usage] = books.usages
    assert usage.cost == books.checks[0] if fault == HANG else 0 < usage.cost <= books.checks[0]


@each_provider
def test_retries_after_timeouts_cannot_pass_the_cap(provider, options, server, books, monkeypatch):
    monkeypatch.setattr(account, "FIRST_WAIT", 0)
    CALLS[provider](options)
    books.usages.clear()
    books.cap, server.down[provider] = 2.5 * books.checks[0], HANG
    with pytest.raises(SpendingCapError):
        CALLS[provider](replace(options, retries=5, timeout=0.1))
    assert len(books.usages) == 2


@each_provider
def test_a_call_that_never_went_out_is_free(provider, options, books):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        urls = {provider: f"http://127.0.0.1:{closed.getsockname()[1]}"}
        with pytest.raises(ModelError, match="cannot be reached"):
            CALLS[provider](replace(options, retries=0, base_urls=urls))
    assert books.usages == []


@pytest.mark.parametrize("name", ["anthropic:a", "openai:a", "dashscope:a"])
def test_no_credit_is_said_so_and_is_no_fault_of_the_text(name, options, server):
    server.fail(NO_CREDIT)
    with pytest.raises(ModelError, match="no credit left") as failure:
        open_chat(name, options).complete(PROMPT)
    assert (type(failure.value), len(server.requests)) == (ModelError, 1)
    assert "name" not in str(failure.value)


@pytest.mark.parametrize("spelling", ["Authorization", "authorization"])
def test_openais_custom_headers_go_to_no_other_provider(spelling, options, server, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"{spelling}: Bearer gate\n X-Team : gate")
    for provider in ("dashscope", "ollama", "llamacpp"):
        open_chat(f"{provider}:a", options).complete(PROMPT)
        open_embedder(f"{provider}:a", options).embed(["a"])
    for request in server.requests:
        assert request.headers["authorization"] == f"Bearer key-for-{request.provider}"
        assert "x-team" not in request.headers
    open_chat("openai:a", options).complete(PROMPT)
    assert server.requests[-1].headers["x-team"] == "gate"


def test_calls_to_this_machine_pass_no_proxy(options, server, monkeypatch):
    server.ollama_details = {"capabilities": ["completion"]}
    calls = [
        *CALLS.values(),
        lambda options: open_chat("ollama:a", options).complete(PROMPT),
        lambda options: open_embedder("llamacpp:a", options).embed(["a"]),
    ]
    with refusing_hub(502) as (proxy, _):
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        for name in ("HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy)
        assert httpx.post(server.base_urls["ollama"]).status_code == 501  # The proxy's answer.
        for call in calls:
            call(options)
    assert len(server.requests) == len(calls)
