"""LangChain's chat models, embeddings and compressors, metered like any hosted model."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import Any

from sennit.core.errors import ModelError
from sennit.models.hosted.account import Account, HostedModel, Spent
from sennit.models.hosted.chat import (
    OUT_OF_TOKENS,
    HostedChat,
    Part,
    Schema,
    plain_messages,
    with_schema,
)
from sennit.models.hosted.ollama import DEFAULT_CONTEXT, require_uncut
from sennit.models.hosted.retrieval import HostedEmbedder, HostedReranker, Indexed, Limits
from sennit.models.objects import LangChainModel, fields_of, wrapped_field
from sennit.models.protocols import Prompt

EMBED_LIMITS = Limits(text_bytes=8000, batch_texts=64)
# In one call, since a compressor may give only an order.
RERANK_LIMITS = Limits(text_bytes=16_000, batch_texts=1000, batch_bytes=20_000_000)

# Each provider's package has its own word.
_LIMIT_FIELDS = ("max_tokens", "max_output_tokens", "num_predict", "max_new_tokens")
_REASON_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")
_STOPPED = (
    *OUT_OF_TOKENS,
    *("incomplete", "refusal", "safety", "recitation", "prohibited_content"),
    *("content_filter", "content_filtered", "guardrail_intervened"),
)
_PLACE = "sennit_place"


class _Given(HostedModel):
    @property
    def _given(self) -> LangChainModel:
        if given := self._account.options.objects.get(self.id):
            return given
        raise ModelError(
            f"{self.id} is a LangChain object, which this process was not given. "
            "Pass it to `Sennit` in its role, or in `models=[...]`."
        )

    def _connect(self) -> Any:
        return self._given.model

    @contextmanager
    def _apart(self) -> Iterator[None]:
        """Within a graph, the call would otherwise be streamed as a message of that graph. On a
        thread of its own it would be traced, wherever a LangSmith key lies in the environment."""
        from langchain_core.runnables.config import var_child_runnable_config
        from langsmith import tracing_context

        token = var_child_runnable_config.set(None)
        try:
            with nullcontext() if self._account.options.tracing else tracing_context(enabled=False):
                yield
        finally:
            var_child_runnable_config.reset(token)


class LangChainEmbedder(_Given, HostedEmbedder):
    def __init__(self, account: Account) -> None:
        super().__init__(account, EMBED_LIMITS)

    def _request(self, texts: list[str], query: bool) -> tuple[Indexed, Spent]:
        model = self._given.model
        with self._apart():
            rows = list(map(model.embed_query, texts)) if query else model.embed_documents(texts)
        return list(enumerate(rows)), Spent()


class LangChainReranker(_Given, HostedReranker):
    def __init__(self, account: Account) -> None:
        super().__init__(account, RERANK_LIMITS)

    def _request(self, query: str, passages: list[str]) -> tuple[Indexed, Spent]:
        from langchain_core.documents import Document

        # Most keep only their best three, and all of the passages need a score.
        model = _changed(self._given.model, ("top_n", "top_k"), len(passages))
        documents = [Document(text, metadata={_PLACE: at}) for at, text in enumerate(passages)]
        with self._apart():
            kept = list(model.compress_documents(documents, query))
        found = dict.fromkeys(range(len(passages)), 0.0)
        for document, relevance in zip(kept, _relevances(kept, len(passages)), strict=True):
            place = document.metadata.get(_PLACE)
            place = passages.index(document.page_content) if place is None else place
            found[place] = max(found[place], relevance)
        return list(found.items()), Spent()


class LangChainChat(_Given, HostedChat):
    def _request(self, prompt: Prompt, schema: Schema | None) -> Part:
        # The schema goes in the prompt: `with_structured_output` may force a tool call, which
        # several models refuse.
        with self._apart():
            reply = self._model(prompt).invoke(plain_messages(with_schema(prompt, schema)))
        return Part(_text(reply), _stop_reason(reply) or "stop", _spent(_usage(reply)))

    def _stream(self, prompt: Prompt) -> Generator[Part, None, None]:
        from langchain_core.messages.ai import add_usage

        reason, usage = None, None
        with closing(self._chunks(prompt)) as chunks:
            while True:
                with self._apart():
                    chunk = next(chunks, None)
                if chunk is None:
                    break
                reason = _stop_reason(chunk) or reason
                usage = add_usage(usage, _usage(chunk)) if _usage(chunk) else usage
                yield Part(_text(chunk))
        yield Part(stop_reason=reason or "stop", spent=_spent(usage))

    def _chunks(self, prompt: Prompt) -> Generator[Any, None, None]:
        yield from self._model(prompt).stream(plain_messages(prompt))

    def _model(self, prompt: Prompt) -> Any:
        """As the user set it up, except that under a cap its output must have a bound."""
        if not self._account.options.capped:
            return self._given.model
        return _changed(self._given.model, _LIMIT_FIELDS, self._limit(prompt))

    def _limit(self, prompt: Prompt) -> int:
        fields = fields_of(self._given.inner)
        thinking = fields.get("thinking")
        budget = thinking.get("budget_tokens", 0) if isinstance(thinking, dict) else 0
        theirs = (limit for name in _LIMIT_FIELDS if isinstance(limit := fields.get(name), int))
        return min([super()._limit(prompt) + budget, *(limit for limit in theirs if limit > 0)])

    def _require_whole(self, prompt: Prompt, answer: Part) -> None:
        if "num_ctx" in (fields := fields_of(self._given.inner)):
            require_uncut(self.id, prompt, answer, fields["num_ctx"] or DEFAULT_CONTEXT)
        super()._require_whole(prompt, answer)


def _changed(model: Any, names: tuple[str, ...], value: int) -> Any:
    """A copy, sharing the original's client, in which those of the fields that it has are set."""
    fields = fields_of(model)
    if inner := wrapped_field(model):
        update: dict[str, Any] = {inner: _changed(fields[inner], names, value)}
        if "fallbacks" in fields:
            update["fallbacks"] = [_changed(each, names, value) for each in fields["fallbacks"]]
    else:
        update = {name: value for name in names if name in fields}
    return model.model_copy(update=update) if update and hasattr(model, "model_copy") else model


def _relevances(kept: list[Any], offered: int) -> list[float]:
    """From 0 to 1. A compressor gives such scores, or logits, or only an order."""
    if not all("relevance_score" in document.metadata for document in kept):
        return [(offered - rank) / (offered + 1) for rank in range(len(kept))]
    scores = [float(document.metadata["relevance_score"]) for document in kept]
    if all(0 <= score <= 1 for score in scores):
        return scores
    return [(1 + math.tanh(score / 2)) / 2 for score in scores]


def _text(reply: Any) -> str:
    return reply if isinstance(reply, str) else str(reply.text)


def _stop_reason(reply: Any) -> str | None:
    metadata = getattr(reply, "response_metadata", {})
    reasons = [str(metadata[key]).lower() for key in _REASON_KEYS if metadata.get(key)]
    return next((reason for reason in reasons if reason in _STOPPED), None)


def _usage(reply: Any) -> Any:
    return getattr(reply, "usage_metadata", None)


def _spent(usage: Any) -> Spent | None:
    if not usage:
        return None
    details = usage.get("input_token_details", {})
    read, written = details.get("cache_read") or 0, details.get("cache_creation") or 0
    plain = max(usage["input_tokens"] - read - written, 0)
    return Spent(plain, usage["output_tokens"], read, written)
