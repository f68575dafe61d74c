"""What hosted chat models share: metering, and refusing an answer that is not whole."""

import json
from abc import abstractmethod
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from sennit.core.errors import InputError, ModelError
from sennit.core.types.messages import Message
from sennit.core.unicode import without_surrogates
from sennit.models.hosted.account import Bill, HostedModel, Spent, likely_tokens, most_tokens
from sennit.models.prices import Traits, find_traits
from sennit.models.protocols import BadAnswerError, Prompt

FINISHED = ("end_turn", "stop_sequence", "stop")
OUT_OF_TOKENS = ("max_tokens", "length")
# Room for the roles and instructions that a provider wraps a prompt in.
FRAMING_TOKENS = 500
THINKING_TOKENS = 4096
"""What a model that thinks gets on top of the room for its answer."""

Schema = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Part:
    """A whole answer, or what one event of a stream adds to it."""

    text: str = ""
    stop_reason: str | None = None
    spent: Spent | None = None


class HostedChat(HostedModel):
    def complete(self, prompt: Prompt) -> str:
        return self._complete(prompt, None)

    def complete_json(self, prompt: Prompt, schema: Schema) -> dict[str, Any]:
        import jsonschema

        text = self._complete(prompt, schema)
        try:
            # Small models put a code fence or a remark around the object.
            answer: dict[str, Any] = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
            jsonschema.validate(answer, dict(schema))
        except (ValueError, jsonschema.ValidationError) as error:
            cause = str(error).partition("\n")[0][:200] if "{" in text else "no object in it"
            raise BadAnswerError(
                f"{self.id} did not answer with the JSON asked for ({cause}). "
                "Try again, or choose a stronger model."
            ) from error
        return answer

    def stream(self, prompt: Prompt) -> Iterator[str]:
        prompt = _sendable(prompt)
        for number in count():
            answer = Part()
            try:
                with (
                    self._account.attempt(self._most(prompt, None)) as bill,
                    closing(self._stream(prompt)) as parts,
                ):
                    for part in parts:
                        answer = _join(answer, part)
                        # A stream that breaks or is abandoned has still been paid for.
                        bill.spent = self._spent(prompt, answer)
                        if part.text:
                            yield part.text
                break
            except ModelError as error:
                if answer.text:
                    raise
                self._account.wait_or_raise(error, number)
        self._require_whole(prompt, answer)

    @abstractmethod
    def _request(self, prompt: Prompt, schema: Schema | None) -> Part: ...

    @abstractmethod
    def _stream(self, prompt: Prompt) -> Generator[Part, None, None]: ...

    @property
    def _traits(self) -> Traits:
        return find_traits(self._account.options.listed_name(self.id))

    def _limit(self, prompt: Prompt) -> int:
        """On all that it writes: thinking is counted, and billed, as output."""
        return prompt.max_tokens + THINKING_TOKENS * self._traits.thinks

    def _complete(self, prompt: Prompt, schema: Schema | None) -> str:
        prompt = _sendable(prompt)

        def request(bill: Bill) -> Part:
            answer = self._request(prompt, schema)
            bill.spent = self._spent(prompt, answer)
            return answer

        answer = self._account.call(self._most(prompt, schema), request)
        self._require_whole(prompt, answer)
        return answer.text

    def _most(self, prompt: Prompt, schema: Schema | None) -> Spent:
        most = most_tokens([*texts_of(prompt), json.dumps(dict(schema or {}))]) + FRAMING_TOKENS
        cached = self._most_cached(prompt, most)
        return Spent(most - cached, self._limit(prompt), cache_write_tokens=cached)

    def _most_cached(self, prompt: Prompt, tokens: int) -> int:
        """A provider may write the whole prompt to its cache unasked, and charge more for that."""
        return tokens

    def _spent(self, prompt: Prompt, answer: Part) -> Spent:
        if answer.spent and answer.stop_reason:
            return answer.spent
        spent = answer.spent or Spent(likely_tokens(texts_of(prompt)))
        unseen = self._limit(prompt) - prompt.max_tokens
        output = min(likely_tokens([answer.text]) + max(unseen, 0), self._limit(prompt))
        return replace(spent, output_tokens=max(spent.output_tokens, output))

    def _require_whole(self, prompt: Prompt, answer: Part) -> None:
        if answer.stop_reason in OUT_OF_TOKENS:
            written = answer.spent.output_tokens if answer.spent else self._limit(prompt)
            raise BadAnswerError(
                f"{self.id}'s answer was cut off at {written} tokens. "
                "Try again, or choose a model that thinks less."
            )
        if answer.stop_reason not in FINISHED:
            cause = answer.stop_reason or "the connection ended"
            raise BadAnswerError(f"{self.id}'s answer was cut off ({cause}). Try again.")
        if not answer.text.strip():
            raise BadAnswerError(f"{self.id} sent an empty answer. Try again.")


def with_schema(prompt: Prompt, schema: Schema | None) -> Prompt:
    """Some servers enforce a schema without showing it to the model; others ignore it."""
    if schema is None:
        return prompt
    shape = json.dumps(dict(schema), ensure_ascii=False)
    system = f"{prompt.system}\n\nAnswer with one JSON object in this schema: {shape}"
    return replace(prompt, system=system.lstrip())


def plain_messages(prompt: Prompt) -> list[dict[str, str]]:
    messages = [{"role": each.role, "content": each.content} for each in prompt.messages]
    # Servers cache a shared beginning unasked. Many chat templates need turns to alternate.
    if prompt.prefix and messages[0]["role"] == "user":
        messages[0]["content"] = f"{prompt.prefix}\n\n{messages[0]['content']}"
    elif prompt.prefix:
        messages.insert(0, {"role": "user", "content": prompt.prefix})
    if prompt.system:
        messages.insert(0, {"role": "system", "content": prompt.system})
    return messages


def _sendable(prompt: Prompt) -> Prompt:
    if not prompt.messages:
        raise InputError("A prompt needs at least one message.")
    messages = [Message(each.role, without_surrogates(each.content)) for each in prompt.messages]
    return Prompt(
        without_surrogates(prompt.system),
        messages,
        without_surrogates(prompt.prefix),
        prompt.max_tokens,
    )


def _join(answer: Part, part: Part) -> Part:
    stop_reason = part.stop_reason or answer.stop_reason
    return Part(answer.text + part.text, stop_reason, part.spent or answer.spent)


def texts_of(prompt: Prompt) -> list[str]:
    return [prompt.system, prompt.prefix, *(message.content for message in prompt.messages)]
