"""Claude, through Anthropic's Messages API."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from sennit.models.hosted.account import Spent, most_tokens
from sennit.models.hosted.chat import HostedChat, Part, Schema
from sennit.models.protocols import Prompt


class AnthropicChat(HostedChat):
    def _connect(self) -> Any:
        account = self._account
        sdk = account.import_sdk("anthropic")
        return sdk.Anthropic(
            api_key=account.key(),
            base_url=account.base_url,
            timeout=account.options.timeout,
            max_retries=0,
            http_client=sdk.DefaultHttpxClient(**account.http_options),
            open_telemetry=False,
        )

    def _request(self, prompt: Prompt, schema: Schema | None) -> Part:
        arguments = self._arguments(prompt)
        if schema is not None:
            accepted = self._account.import_sdk("anthropic").transform_schema(dict(schema))
            shape = {"type": "json_schema", "schema": accepted}
            arguments.setdefault("output_config", {})["format"] = shape
        reply = self._client().messages.create(**arguments)
        text = "".join(block.text for block in reply.content if block.type == "text")
        return Part(text, reply.stop_reason, _spent(reply.usage))

    def _stream(self, prompt: Prompt) -> Generator[Part, None, None]:
        spent = Spent()
        with self._client().messages.create(**self._arguments(prompt), stream=True) as events:
            for event in events:
                if event.type == "message_start":
                    spent = _spent(event.message.usage)
                    yield Part(spent=spent)
                elif event.type == "content_block_delta" and event.delta.type == "text_delta":
                    yield Part(event.delta.text)
                elif event.type == "message_delta":
                    spent = replace(spent, output_tokens=event.usage.output_tokens)
                    yield Part(stop_reason=event.delta.stop_reason, spent=spent)

    def _most_cached(self, prompt: Prompt, tokens: int) -> int:
        return most_tokens([prompt.system, prompt.prefix]) if prompt.prefix.strip() else 0

    def _arguments(self, prompt: Prompt) -> dict[str, Any]:
        messages: list[dict[str, Any]] = [
            {"role": message.role, "content": [{"type": "text", "text": message.content}]}
            for message in prompt.messages
        ]
        if prompt.prefix.strip():
            # In a user's turn, never the system prompt: the prefix is someone's document.
            if messages[0]["role"] != "user":
                messages.insert(0, {"role": "user", "content": []})
            cached = {"type": "text", "text": prompt.prefix, "cache_control": {"type": "ephemeral"}}
            messages[0]["content"].insert(0, cached)
        system = {"system": prompt.system} if prompt.system else {}
        # Some models refuse to have their thinking turned off.
        effort = {"output_config": {"effort": "low"}} if self._traits.low_effort else {}
        limit = self._limit(prompt)
        return (
            {"model": self._account.model, "max_tokens": limit, "messages": messages}
            | system
            | effort
        )


def _spent(usage: Any) -> Spent:
    return Spent(
        usage.input_tokens,
        usage.output_tokens,
        usage.cache_read_input_tokens or 0,
        usage.cache_creation_input_tokens or 0,
    )
