"""Which of an agent's messages were said in one run.

Its state holds the whole thread, less what a summarizer has removed, and with whatever other
middleware has written in the model's name. So the run's input is noted before it starts.
"""

from collections.abc import Sequence
from typing import TypedDict

from langchain_core.messages import AIMessage, BaseMessage
from pydantic_core import to_json

from sennit.core.ids import digest

_OWN_IDS = ("lc_run", "run-")
"""LangChain gives such an id to a model's reply that has none from its provider."""


class RunMarks(TypedDict):
    seen: list[str]
    """A digest of each message that an earlier run has dealt with. It is never stored again, so
    what has been forgotten stays so, and what was said off the record too."""
    given: list[BaseMessage]
    """This run's input, until it ends."""
    answer: str
    """A digest of the structured answer that the state held before this run."""


def marks_before(
    marks: RunMarks | None, messages: Sequence[BaseMessage], answer: object
) -> RunMarks:
    seen = marks["seen"] if marks else []
    known = set(seen)
    given = [message for message in messages if _mark(message) not in known]
    return RunMarks(seen=seen, given=given, answer=digest(_json(answer)))


def marks_after(messages: Sequence[BaseMessage]) -> RunMarks:
    return RunMarks(seen=list(map(_mark, messages)), given=[], answer="")


def said_in_run(
    marks: RunMarks | None, messages: Sequence[BaseMessage], answer: object
) -> list[BaseMessage]:
    marks = marks or RunMarks(seen=[], given=[], answer="")
    seen, given = set(marks["seen"]), {message.id: message for message in marks["given"]}
    fresh = {m.id: m for m in messages if _mark(m) not in seen and (m.id in given or _is_said(m))}
    # Where the state still has a message, its version counts: it may have been redacted since.
    said = list((given | fresh).values())
    last = next((m for m in reversed(said) if isinstance(m, AIMessage)), None)
    if answer is not None and last and last.tool_calls and digest(_json(answer)) != marks["answer"]:
        said.append(AIMessage(_json(answer), id=last.id))
    return said


def _is_said(message: BaseMessage) -> bool:
    """A notice such as "Model call limits exceeded" bears no trace of a model."""
    if not isinstance(message, AIMessage):
        return True
    return bool(message.response_metadata or message.usage_metadata) or (
        message.id or ""
    ).startswith(_OWN_IDS)


def _mark(message: BaseMessage) -> str:
    return digest(message.id, message.text, size=6)


def _json(answer: object) -> str:
    return to_json(answer, fallback=str).decode()
