"""What hosted chat models share: metering, and refusing an answer that is not whole."""

import json
from abc import abstractmethod
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from sennit.core.errors import InputError
from sennit.core.unicode import without_surrogates
from sennit.models.hosted.account import HostedModel, Spent, likely_tokens, most_tokens
from sennit.models.protocols import BadAnswerError, Message, Prompt

FINISHED = ("end_turn", "stop_sequence", "stop")
OUT_OF_TOKENS = ("max_tokens", "length")
# Room for the roles and instructions that a provider wraps a prompt in.
FRAMING_TOKENS = 500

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
        answer: Part | None = None
        with self._account.reserve(self._most(prompt, None)):
            try:
                with self._account.explaining_failures(), closing(self._stream(prompt)) as parts:
                    for part in parts:
                        answer = _join(answer or Part(), part)
                        if part.text:
                            yield part.text
            finally:
                # A stream that breaks or is abandoned has still been paid for.
                if answer:
                    self._record(prompt, answer)
        self._require_whole(prompt, answer or Part())

    @abstractmethod
    def _request(self, prompt: Prompt, schema: Schema | None) -> Part: ...

    @abstractmethod
    def _stream(self, prompt: Prompt) -> Generator[Part, None, None]: ...

    def _complete(self, prompt: Prompt, schema: Schema | None) -> str:
        prompt = _sendable(prompt)
        with self._account.reserve(self._most(prompt, schema)):
            with self._account.explaining_failures():
                answer = self._request(prompt, schema)
            self._record(prompt, answer)
        self._require_whole(prompt, answer)
        return answer.text

    def _most(self, prompt: Prompt, schema: Schema | None) -> Spent:
        most = most_tokens([*_texts(prompt), json.dumps(dict(schema or {}))]) + FRAMING_TOKENS
        cached = most_tokens([prompt.system, prompt.prefix]) if self._writes_cache(prompt) else 0
        return Spent(most - cached, prompt.max_tokens, cache_write_tokens=cached)

    def _writes_cache(self, prompt: Prompt) -> bool:
        return False

    def _record(self, prompt: Prompt, answer: Part) -> None:
        spent = answer.spent or Spent(likely_tokens(_texts(prompt)))
        if not (answer.spent and answer.stop_reason):
            output = max(spent.output_tokens, likely_tokens([answer.text]))
            spent = replace(spent, output_tokens=output)
        self._account.record(spent)

    def _require_whole(self, prompt: Prompt, answer: Part) -> None:
        if answer.stop_reason in OUT_OF_TOKENS:
            raise BadAnswerError(
                f"{self.id}'s answer was cut off at {prompt.max_tokens} tokens. Allow it more."
            )
        if answer.stop_reason not in FINISHED:
            cause = answer.stop_reason or "the connection ended"
            raise BadAnswerError(f"{self.id}'s answer was cut off ({cause}). Try again.")
        if not answer.text.strip():
            raise BadAnswerError(f"{self.id} sent an empty answer. Try again.")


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


def _texts(prompt: Prompt) -> list[str]:
    return [prompt.system, prompt.prefix, *(message.content for message in prompt.messages)]
