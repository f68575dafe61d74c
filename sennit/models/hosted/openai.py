"""Chat and embeddings from OpenAI, and from servers that speak its protocol."""

import os
import re
from collections.abc import Generator
from typing import Any

from sennit.models.hosted.account import Account, Spent
from sennit.models.hosted.chat import (
    THINKING_TOKENS,
    HostedChat,
    Part,
    Schema,
    plain_messages,
    with_schema,
)
from sennit.models.hosted.retrieval import HostedEmbedder, Indexed, Limits
from sennit.models.local.recipe import known_prefixes
from sennit.models.options import SELF_HOSTED
from sennit.models.protocols import Prompt

BASE_URLS = {
    "dashscope": "https://dashscope.aliyuncs.com/compatible-mode/v1",
    "ollama": "http://127.0.0.1:11434/v1",
    "llamacpp": "http://127.0.0.1:8080/v1",
}
# A local server often reads only 512 tokens at once.
LIMITS = {
    "openai": Limits(text_bytes=8000, batch_texts=512),
    "dashscope": Limits(text_bytes=8000, batch_texts=10),
    "ollama": Limits(text_bytes=1000, batch_texts=32),
    "llamacpp": Limits(text_bytes=1000, batch_texts=32),
}
_SEARCHING = "Represent this sentence for searching relevant passages: "
# These servers apply no prompts. EmbeddingGemma's optional one for passages is not used, so that
# the vectors which a home already has stay comparable with new ones.
QUERY_PROMPTS = {
    r"mxbai-embed-large|arctic-embed(?!2|.*v2)": _SEARCHING,
    r"arctic-embed": "query: ",
    r"embeddinggemma": "task: search result | query: ",
    r"qwen3-embedding": (
        "Instruct: Given a web search query, retrieve relevant passages that answer the query\n"
        "Query:"
    ),
}


class OpenAIEmbedder(HostedEmbedder):
    def __init__(self, account: Account) -> None:
        super().__init__(account, LIMITS[account.provider])

    def _connect(self) -> Any:
        return _connect(self._account)

    def _request(self, texts: list[str], query: bool) -> tuple[Indexed, Spent]:
        query_prefix, passage_prefix = _prefixes(self._account.model)
        reply = self._client().embeddings.create(
            model=self._account.model,
            input=[(query_prefix if query else passage_prefix) + text for text in texts],
            # The SDK's default, base64, is not spoken everywhere.
            encoding_format="float",
        )
        spent = Spent(reply.usage.total_tokens if reply.usage else 0)
        return [(item.index, item.embedding) for item in reply.data], spent


class OpenAIChat(HostedChat):
    def _connect(self) -> Any:
        return _connect(self._account)

    def _request(self, prompt: Prompt, schema: Schema | None) -> Part:
        arguments = self._arguments(with_schema(prompt, schema))
        if schema is not None:
            arguments["response_format"] = self._json_format(schema)
        reply = self._create(prompt, arguments)
        choice = reply.choices[0]
        stop_reason = "refusal" if choice.message.refusal else choice.finish_reason
        return Part(choice.message.content or "", stop_reason, _spent(reply.usage))

    def _stream(self, prompt: Prompt) -> Generator[Part, None, None]:
        streaming = {"stream": True, "stream_options": {"include_usage": True}}
        with self._create(prompt, self._arguments(prompt) | streaming) as chunks:
            for chunk in chunks:
                for choice in chunk.choices or ():
                    yield Part(choice.delta.content or "", choice.finish_reason)
                if chunk.usage:
                    yield Part(spent=_spent(chunk.usage))

    def _create(self, prompt: Prompt, arguments: dict[str, Any]) -> Any:
        """A server with a small context, such as vLLM, refuses a limit that it has no room for."""
        import openai

        create = self._client().chat.completions.create
        try:
            return create(**arguments)
        except openai.BadRequestError as error:
            roomy = self._account.provider == "openai" and self._limit(prompt) > prompt.max_tokens
            if not (roomy and "tokens" in str(error)):
                raise
        return create(**arguments | {"max_completion_tokens": prompt.max_tokens})

    def _json_format(self, schema: Schema) -> dict[str, Any]:
        if self._account.provider == "dashscope":
            return {"type": "json_object"}
        return {"type": "json_schema", "json_schema": {"name": "answer", "schema": dict(schema)}}

    def _arguments(self, prompt: Prompt) -> dict[str, Any]:
        provider, limit = self._account.provider, self._limit(prompt)
        arguments: dict[str, Any] = {
            "model": self._account.model,
            "messages": plain_messages(prompt),
        }
        if provider in SELF_HOSTED:
            return arguments | {"max_tokens": limit}
        if provider == "dashscope":
            # It refuses a limit that is not above the budget, whose default is 32,768 or more.
            arguments["extra_body"] = {"thinking_budget": THINKING_TOKENS}
        elif self._traits.low_effort:
            arguments["reasoning_effort"] = "low"
        # Unlike `max_tokens`, this bounds thinking too.
        return arguments | {"max_completion_tokens": limit}


def _prefixes(model: str) -> tuple[str, str]:
    for pattern, prompt in QUERY_PROMPTS.items():
        if re.search(pattern, model.lower()):
            return prompt, ""
    return known_prefixes(model)


def _connect(account: Account) -> Any:
    import openai

    key = account.key()
    # The SDK fills these from the environment, and they are no other provider's business.
    custom = (line.partition(":")[0] for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    names = ["OpenAI-Organization", "OpenAI-Project", *filter(None, map(str.strip, custom))]
    theirs: dict[str, Any] = {n: openai.omit for n in names if n.lower() != "authorization"}
    theirs["Authorization"] = f"Bearer {key}"
    return openai.OpenAI(
        api_key=key,
        base_url=account.base_url or BASE_URLS.get(account.provider),
        timeout=account.options.timeout,
        max_retries=0,
        default_headers=None if account.provider == "openai" else theirs,
        http_client=openai.DefaultHttpxClient(**account.http_options),
    )


def _spent(usage: Any) -> Spent | None:
    if usage is None:
        return None
    read, written = (
        getattr(usage.prompt_tokens_details, name, None) or 0
        for name in ("cached_tokens", "cache_write_tokens")
    )
    return Spent(
        max(usage.prompt_tokens - read - written, 0), usage.completion_tokens, read, written
    )
