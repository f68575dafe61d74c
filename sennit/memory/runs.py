"""Which of an agent's messages were said.

Its state holds the whole thread, less what a summarizer has removed, and with whatever other
middleware has written in the model's name. So the run's input is noted before it starts.
"""

from collections.abc import Sequence
from typing import TypedDict

from langchain_core.messages import AIMessage, BaseMessage
from pydantic_core import to_json

from sennit.core.ids import digest

NOTED_MESSAGES = 50  # Any before these were dealt with by earlier runs, or are a bulk of history.
_OWN_IDS = ("lc_run", "run-")
"""LangChain gives such an id to a model's reply that has none from its provider."""


class RunNote(TypedDict):
    """It is kept in the state, because a run may be resumed without its context."""

    groups: list[str]
    remember: bool
    given: list[BaseMessage]
    answer: str
    """A digest of the structured answer that the state held before this run."""


def note_of(
    groups: Sequence[str], remember: bool, messages: Sequence[BaseMessage], answer: object
) -> RunNote:
    given = list(messages[-NOTED_MESSAGES:])
    return RunNote(
        groups=list(groups), remember=remember, given=given, answer=digest(_json(answer))
    )


def said_and_notices(
    note: RunNote, messages: Sequence[BaseMessage], answer: object
) -> tuple[list[BaseMessage], list[BaseMessage]]:
    """The thread as it was said, and the notices that this run added to it."""
    present = {message.id for message in messages}
    given = {message.id for message in note["given"]}
    first_new = max((n + 1 for n, m in enumerate(messages) if m.id in given), default=0)
    notices = [message for message in messages[first_new:] if _is_notice(message)]
    # Where the state still has a message, its version counts: it may have been redacted since.
    said = [m for m in note["given"] if m.id not in present]
    said += (message for message in messages if message not in notices)
    last = next((m for m in reversed(messages[first_new:]) if isinstance(m, AIMessage)), None)
    if answer is not None and last and last.tool_calls and digest(_json(answer)) != note["answer"]:
        said.append(AIMessage(_json(answer), id=last.id))
    return said, notices


def _is_notice(message: BaseMessage) -> bool:
    """One such as "Model call limits exceeded" bears no trace of a model."""
    return isinstance(message, AIMessage) and not (
        message.response_metadata or message.usage_metadata or str(message.id).startswith(_OWN_IDS)
    )


def _json(answer: object) -> str:
    return to_json(answer, fallback=str).decode()
