"""Ollama. Its OpenAI endpoint cannot set the size of the context, and cuts a prompt that does not
fit without saying so. Chat therefore uses its own API, wherever the server offers that."""

import json
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

from sennit.core.errors import ModelError
from sennit.core.lazy import Lazy
from sennit.models.hosted.account import Account, Spent, most_tokens
from sennit.models.hosted.chat import (
    FRAMING_TOKENS,
    Part,
    Schema,
    plain_messages,
    texts_of,
    with_schema,
)
from sennit.models.hosted.openai import BASE_URLS, OpenAIChat, OpenAIEmbedder
from sennit.models.hosted.retrieval import Indexed
from sennit.models.options import OLLAMA_CLOUD, destination
from sennit.models.protocols import BadAnswerError, Prompt

DEFAULT_CONTEXT = 4096
"""Ollama's, unless the machine has much video memory."""
MIN_CONTEXT = 8192
"""Ours. Each change of size reloads the model, so sizes are powers of two and never shrink."""
FEWEST_BYTES_PER_TOKEN = 2
MIN_CHECKED_TOKENS = 1024
"""Half of the smallest context that Ollama ever had: no prompt is cut to less."""


class _StatusError(Exception):
    def __init__(self, response: Any) -> None:
        super().__init__(response.read().decode(errors="replace"))
        self.response = response


class _Api:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._http = Lazy(self._connect)
        self.details = Lazy(self._show)
        """Empty where a gateway passes on only the OpenAI endpoints, or there is no such model."""

    @contextmanager
    def post(self, path: str, body: dict[str, Any]) -> Iterator[Any]:
        with self._http().stream(
            "POST", path, json={"model": self._account.model, **body}
        ) as reply:
            if not reply.is_success:
                raise _StatusError(reply)
            yield reply

    def _connect(self) -> Any:
        import httpx

        account = self._account
        root = (account.base_url or BASE_URLS["ollama"]).rstrip("/").removesuffix("/v1")
        headers = {"Authorization": f"Bearer {account.key()}"}
        return httpx.Client(base_url=root, headers=headers, **account.http_options)

    def _show(self) -> dict[str, Any]:
        name = self._account.name
        if destination(name) == OLLAMA_CLOUD:  # It always has its whole context.
            return {}
        try:
            with self.post("/api/show", {}) as reply:
                details: dict[str, Any] = json.loads(reply.read())
        except _StatusError as error:
            if error.response.status_code not in (401, 403, 404, 405, 501):
                raise
            return {}
        if details.get("remote_host"):
            raise ModelError(
                f"{name} is another name for a model on Ollama's servers, and was sent nothing. "
                "Use the name that ends in 'cloud', so that regions and the spending cap apply."
            )
        return details


class OllamaEmbedder(OpenAIEmbedder):
    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self._api = _Api(account)

    def _request(self, texts: list[str], query: bool) -> tuple[Indexed, Spent]:
        self._api.details()
        return super()._request(texts, query)


class OllamaChat(OpenAIChat):
    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self._api = _Api(account)
        self._context = 0
        """The size that was last asked for."""

    def _request(self, prompt: Prompt, schema: Schema | None) -> Part:
        if not self._api.details():
            return super()._request(prompt, schema)
        shape = {} if schema is None else {"format": dict(schema)}
        body = self._body(with_schema(prompt, schema)) | shape | {"stream": False}
        with self._api.post("/api/chat", body) as reply:
            return _part(reply.read())

    def _stream(self, prompt: Prompt) -> Generator[Part, None, None]:
        if not self._api.details():
            yield from super()._stream(prompt)
            return
        with self._api.post("/api/chat", self._body(prompt)) as reply:
            yield from map(_part, _lines(reply.iter_bytes()))

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        details = self._api.details()
        thinks = "thinking" in details.get("capabilities", ())
        limit = self._limit(prompt) if thinks else prompt.max_tokens
        needed = most_tokens(texts_of(prompt)) // FEWEST_BYTES_PER_TOKEN + FRAMING_TOKENS + limit
        size = max(MIN_CONTEXT, self._context, 1 << (needed - 1).bit_length())
        facts = details.get("model_info") or {}
        self._context = size = min(
            size, facts.get(f"{facts.get('general.architecture')}.context_length", size)
        )
        # Some models cannot stop thinking, and take a level instead.
        levels = (details.get("thinking") or {}).get("values", ())
        return {
            "messages": plain_messages(prompt),
            "options": {"num_ctx": size, "num_predict": limit},
            "truncate": False,
            "shift": False,
            **(
                {"think": "low" if "low" in levels and False not in levels else False}
                if thinks
                else {}
            ),
        }

    def _require_whole(self, prompt: Prompt, answer: Part) -> None:
        if destination(self.id) != OLLAMA_CLOUD:
            require_uncut(self.id, prompt, answer, self._context or DEFAULT_CONTEXT)
        super()._require_whole(prompt, answer)


def require_uncut(model: str, prompt: Prompt, answer: Part, context: int) -> None:
    """Ollama cuts a prompt to the context, or to two tokens over half of it, or drops its first
    messages. No text has fewer tokens than words."""
    if not answer.spent:
        return
    read, texts = answer.spent.input_tokens + answer.spent.cache_read_tokens, texts_of(prompt)
    halved = read == context // 2 + 2 and most_tokens(texts) > 2.5 * context
    words = sum(len(text.split()) for text in texts)
    if read == context or halved or MIN_CHECKED_TOKENS <= read < words:
        raise BadAnswerError(
            f"{model} read only {read:,} tokens of a longer prompt. Give it a larger context: "
            "set OLLAMA_CONTEXT_LENGTH where Ollama runs, or choose a model that has one."
        )


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The library's own would also break at a U+0085 inside a string."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from filter(None, lines)
    if rest:
        yield rest


def _part(line: bytes) -> Part:
    event = json.loads(line)
    if "error" in event:
        raise ValueError(event["error"])
    text = event.get("message", {}).get("content", "")
    if not event.get("done"):
        return Part(text)
    spent = Spent(event.get("prompt_eval_count", 0), event.get("eval_count", 0))
    return Part(text, event.get("done_reason", "stop"), spent)
