"""A loopback server that speaks the Anthropic, OpenAI, Cohere, Voyage and Ollama protocols.

    with Providers() as server:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test")    # or: server.set_keys(monkeypatch)
        server.script("first answer", {"an": "object"})    # then `server.reply(request)` answers
        server.fail(429, 500)                              # the next two requests
        open_chat("anthropic:claude-haiku-4-5", ModelOptions(base_urls=server.base_urls))
        server.requests[-1].text

Embeddings and relevance come from shared words, so that retrieval through them makes sense.
A token is four characters.
"""

import base64
import json
import math
import re
import threading
import zlib
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from sennit.core.errors import SpendingCapError
from sennit.models.hosted.account import KEY_VARIABLES

DIMENSIONS = 64
OLLAMA_CONTEXT = 4096
MAX_BATCH = {"cohere": 96, "voyage": 1000, "openai": 2048, "dashscope": 10}

# Faults, besides any HTTP status.
HANG = "hang"  # No answer until the server closes.
DROP = "drop"  # The connection closes halfway through the body.
GARBAGE = "garbage"  # HTTP 200 with a web page.
CUT_OFF = "cut off"  # A chat answer stops at its token limit.
SHORT = "short"  # One embedding or score is missing.
NO_CREDIT = "no credit"  # As each provider says it.


@dataclass(frozen=True)
class Request:
    provider: str
    path: str
    headers: dict
    body: dict

    @property
    def blocks(self):
        """A chat request's system prompt and messages, as content blocks."""
        contents = [self.body.get("system", []), *(m["content"] for m in self.body["messages"])]
        lists = ([{"text": each}] if isinstance(each, str) else each for each in contents)
        return [block for blocks in lists for block in blocks]

    @property
    def text(self):
        return "\n".join(block["text"] for block in self.blocks)

    @property
    def inputs(self):
        """The texts to embed or rerank."""
        return self.body.get("input") or self.body.get("texts") or self.body.get("documents", [])

    @property
    def limit(self):
        given = (self.body.get(name) for name in ("max_tokens", "max_completion_tokens"))
        return next(filter(None, given), self.body.get("options", {}).get("num_predict", math.inf))

    @property
    def schema(self):
        if "format" in self.body:
            return self.body["format"]
        claude = self.body.get("output_config", {}).get("format", {})
        return (claude or self.body.get("response_format", {}).get("json_schema", {})).get("schema")


@dataclass
class Books:
    """A `Meter` that remembers everything."""

    cap: float | None = None
    checks: list = field(default_factory=list)
    usages: list = field(default_factory=list)

    @contextmanager
    def reserve(self, cost):
        self.checks.append(cost)
        if self.cap is not None and sum(usage.cost for usage in self.usages) + cost > self.cap:
            raise SpendingCapError("over the cap")
        yield

    def record(self, usage):
        self.usages.append(usage)


class Providers:
    def __init__(self, reply=lambda request: "OK", min_cached_tokens=0):
        self.reply = reply
        self.min_cached_tokens = min_cached_tokens
        self.requests = []
        self.down = {}
        """A lasting fault for each provider named, such as `{"voyage": 503}`."""
        self.thinking_tokens = 0
        """A chat model spends these first, out of its limit."""
        self.context_tokens = math.inf
        """A chat request whose prompt and limit come to more is refused."""
        self.ollama_details = None
        """What `/api/show` says. With none, Ollama is behind a gateway that has only `/v1`."""
        self._replies = deque()
        self._faults = deque()
        self._cached = set()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.providers = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def base_urls(self):
        root = f"http://127.0.0.1:{self._server.server_port}"
        return {
            name: f"{root}/{name}" + ("" if name in ("anthropic", "cohere") else "/v1")
            for name in KEY_VARIABLES
        }

    @property
    def keys(self):
        """Environment variables that give each provider a key."""
        return {names[0]: f"key-for-{provider}" for provider, names in KEY_VARIABLES.items()}

    def set_keys(self, monkeypatch):
        for name, key in self.keys.items():
            monkeypatch.setenv(name, key)

    def script(self, *replies):
        """Queue chat answers: text, or an object to send as JSON."""
        self._replies.extend(replies)

    def fail(self, *faults):
        """Queue a fault for each of the next requests; None lets one through."""
        self._faults.extend(faults)

    def answer(self, request):
        """The status, the body (a list for a stream of events) and the fault."""
        if request.path == "/api/show":
            return 200 if self.ollama_details else 404, self.ollama_details or {}, None
        self.requests.append(request)
        fault = self.down.get(request.provider) or _pop(self._faults)
        if fault == HANG:
            self._closing.wait()
        if len(request.inputs) > MAX_BATCH.get(request.provider, 2048) and "embed" in request.path:
            fault = 400
        if "" in request.inputs:
            fault = 400
        if fault == NO_CREDIT:
            return *_no_credit(request.provider), None
        if (
            "messages" in request.body
            and tokens(request.text) + request.limit > self.context_tokens
        ):
            return 400, {"error": {"message": "'max_completion_tokens' is too large"}}, None
        if self.thinking_tokens >= request.limit:
            fault = CUT_OFF
        route = {
            "/api/chat": self._ollama_chat,
            "/v1/messages": self._messages,
            "/v1/chat/completions": self._completions,
            "/v1/embeddings": _embeddings,
            "/v2/embed": _cohere_embeddings,
            "/v1/rerank": _rerank,
            "/v2/rerank": _rerank,
        }.get(request.path)
        if isinstance(fault, int) or not route:
            message = "injected fault" if route else "no such route"
            error = {"error": {"type": "api_error", "message": message}}
            plain = {"cohere": {"message": message}, "voyage": {"detail": message}}
            return (fault if route else 404), plain.get(request.provider, error), None
        return 200, route(request, fault), fault

    def _text(self, request, fault):
        reply = _pop(self._replies)
        reply = self.reply(request) if reply is None else reply
        text = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
        return text[: len(text) // 2] if fault == CUT_OFF else text

    def _messages(self, request, fault):
        marks = [at for at, block in enumerate(request.blocks, 1) if "cache_control" in block]
        prefix = "\n".join(block["text"] for block in request.blocks[: max(marks, default=0)])
        cached = tokens(prefix) if tokens(prefix) >= self.min_cached_tokens else 0
        is_warm = prefix in self._cached
        text = self._text(request, fault)
        self._cached.add(prefix)
        usage = {
            "input_tokens": tokens(request.text) - cached,
            "output_tokens": tokens(text),
            "cache_read_input_tokens": cached if is_warm else 0,
            "cache_creation_input_tokens": 0 if is_warm else cached,
        }
        stop = {"stop_reason": "max_tokens" if fault == CUT_OFF else "end_turn"}
        head = {"id": "m", "type": "message", "role": "assistant", "model": request.body["model"]}
        if not request.body.get("stream"):
            return {**head, **stop, "content": [{"type": "text", "text": text}], "usage": usage}
        start = {**head, "content": [], "usage": {**usage, "output_tokens": 1}}
        deltas = ({"type": "text_delta", "text": piece} for piece in _pieces(text))
        return [
            {"type": "message_start", "message": start},
            {
                "type": "content_block_start",
                "index": 0,
                "content_block": {"type": "text", "text": ""},
            },
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": {"output_tokens": tokens(text)}},
            {"type": "message_stop"},
        ]

    def _completions(self, request, fault):
        text = self._text(request, fault)
        read = tokens(request.text)
        if request.provider == "ollama" and read > OLLAMA_CONTEXT:
            read = OLLAMA_CONTEXT // 2 + 2
        usage = {"prompt_tokens": read, "completion_tokens": tokens(text)}
        usage["total_tokens"] = sum(usage.values())
        stop = {"index": 0, "finish_reason": "length" if fault == CUT_OFF else "stop"}
        head = {
            "id": "c",
            "object": "chat.completion",
            "created": 0,
            "model": request.body["model"],
        }
        if not request.body.get("stream"):
            message = {"role": "assistant", "content": text}
            return {**head, "choices": [{**stop, "message": message}], "usage": usage}
        head["object"] = "chat.completion.chunk"
        choices = [{"index": 0, "delta": {"content": piece}} for piece in _pieces(text)]
        chunks = [{**head, "choices": [choice]} for choice in [*choices, {**stop, "delta": {}}]]
        if request.body.get("stream_options", {}).get("include_usage"):
            chunks.append({**head, "choices": [], "usage": usage})
        return [*chunks, "[DONE]"]

    def _ollama_chat(self, request, fault):
        """As an older server does, it ignores `truncate`."""
        text, context = self._text(request, fault), request.body["options"]["num_ctx"]
        last = {
            "done": True,
            "done_reason": "length" if fault == CUT_OFF else "stop",
            "prompt_eval_count": min(tokens(request.text), context),
            "eval_count": tokens(text),
        }
        if request.body.get("stream") is False:
            return {"message": {"content": text}, **last}
        return [*({"message": {"content": piece}, "done": False} for piece in _pieces(text)), last]


def _no_credit(provider):
    if provider == "openai":
        return 429, {"error": {"code": "insufficient_quota", "message": "Quota exceeded."}}
    if provider == "dashscope":
        return 400, {"error": {"code": "Arrearage", "message": "Access denied."}}
    message = "Your credit balance is too low to access the Anthropic API."
    return 400, {"type": "error", "error": {"type": "invalid_request_error", "message": message}}


def tokens(text):
    return -(-len(text) // 4)


def vector(text, model=""):
    """A hashed bag of words; each model has a space of its own."""
    counts = np.full(DIMENSIONS, 0.01, np.float32)
    for word in _words(text):
        counts[zlib.crc32(f"{model} {word}".encode()) % DIMENSIONS] += 1
    return counts / np.linalg.norm(counts)


def relevance(query, passage):
    wanted = set(_words(query))
    return len(wanted & set(_words(passage))) / max(1, len(wanted))


def _words(text):
    return re.findall(r"[a-z0-9]+|\w", text.lower())


def _pieces(text):
    return re.findall(r"\S+\s*|\s+", text)


def _pop(queue):
    with suppress(IndexError):
        return queue.popleft()
    return None


def _kept(request, fault):
    return request.inputs[:-1] if fault == SHORT else request.inputs


def _embeddings(request, fault):
    packed = request.body.get("encoding_format") == "base64"
    rows = (vector(text, request.body["model"]) for text in _kept(request, fault))
    values = (base64.b64encode(row.tobytes()).decode() if packed else row.tolist() for row in rows)
    data = [{"object": "embedding", "index": at, "embedding": row} for at, row in enumerate(values)]
    used = sum(map(tokens, request.inputs))
    usage = {"prompt_tokens": used, "total_tokens": used}
    return {"object": "list", "model": request.body["model"], "data": data, "usage": usage}


def _cohere_embeddings(request, fault):
    rows = [vector(text, request.body["model"]).tolist() for text in _kept(request, fault)]
    meta = {"billed_units": {"input_tokens": sum(map(tokens, request.inputs))}}
    return {"id": "e", "embeddings": {"float": rows}, "texts": request.inputs, "meta": meta}


def _rerank(request, fault):
    query = request.body["query"]
    results = [
        {"index": index, "relevance_score": relevance(query, text)}
        for index, text in enumerate(_kept(request, fault))
    ]
    results.sort(key=lambda result: -result["relevance_score"])
    if request.provider == "cohere":
        units = {"search_units": -(-len(request.inputs) // 100)}
        return {"id": "r", "results": results, "meta": {"billed_units": units}}
    used = sum(tokens(query) + tokens(text) for text in request.inputs)
    return {"object": "list", "data": results, "usage": {"total_tokens": used}}


def _event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    if "done" in event:
        return f"{json.dumps(event, ensure_ascii=False)}\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        _, provider, path = self.path.split("/", 2)
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(provider, f"/{path}", headers, body)
        status, answer, fault = self.server.providers.answer(request)
        if fault == GARBAGE:
            kind, text = "text/html", "<html>Please sign in</html>"
        elif isinstance(answer, list):
            events = answer[: (len(answer) - 1) // 2] if fault == DROP else answer
            kind, text = "text/event-stream", "".join(map(_event, events))
        else:
            kind, text = "application/json", json.dumps(answer)
        content = text.encode()
        with suppress(ConnectionError):  # The client may have timed out.
            self.send_response(status)
            self.send_header("content-type", kind)
            if status != 200:
                self.send_header("retry-after", "0")
                self.send_header("retry-after-ms", "1")
            if kind != "text/event-stream":
                self.send_header("content-length", str(len(content)))
                content = content[: len(content) // 2] if fault == DROP else content
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
