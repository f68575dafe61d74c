"""A conversation's turns: as LangChain passes them, as a model reads them, as a home keeps them."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from sennit.core.config.layers import merged
from sennit.core.config.options import SearchOptions
from sennit.core.ids import digest
from sennit.home import Home
from sennit.models.protocols import Message
from sennit.nodes.chat.citations import uncited
from sennit.stores.ledger import sources

UNNAMED_THREAD = "chat"
MAX_EXCLUDED_TURNS = 100


def turns_of(messages: Iterable[BaseMessage]) -> list[Message]:
    """What the user and the assistant said: no system prompt, tool traffic or citation numbers."""
    return [turn for message in messages if (turn := _turn(message))]


def records_of(messages: Iterable[BaseMessage], thread: object) -> list[dict[str, Any]]:
    """Records for `add`. Storing a message twice keeps it once."""
    parent = UNNAMED_THREAD if thread is None else str(thread)
    return [
        {
            "id": f"{parent}#{digest(message.id or uuid4(), _fingerprint(turn), size=6)}",
            "parent": parent,
            "speaker": turn.role,
            "text": turn.content,
            "time": datetime.now(UTC).isoformat(),
            "metadata": {"turn": _fingerprint(turn)},
        }
        for message in messages
        if (turn := _turn(message))
    ]


def without(options: SearchOptions, turns: Sequence[Message]) -> dict[str, Any]:
    """These options, with a filter that leaves out the stored copies of these turns."""
    marks = [_fingerprint(turn) for turn in turns[-MAX_EXCLUDED_TURNS:]]
    if (theirs := options.filter.exclude.metadata.get("turn")) is not None:
        marks.append(theirs)
    given = options.model_dump(mode="json", exclude_unset=True)
    return merged(given, {"filter": {"exclude": {"metadata": {"turn": marks}}}})


def recall(home: Home, group: str, thread: str, count: int) -> list[tuple[float, Message]]:
    """The last turns that were stored under a thread, each with its time in epoch seconds."""
    with home.ledger.read() as db:
        entries = sorted(sources.with_parent(db, group, thread), key=lambda entry: entry.position)
        stored = sources.get(db, group, (entry.id for entry in entries[-count:]))
    return [
        (e.created, Message("assistant" if s.people == ("assistant",) else "user", s.text))
        for e in entries
        if (s := stored.get(e.id))
    ]


def _turn(message: BaseMessage) -> Message | None:
    if isinstance(message, HumanMessage):
        turn = Message("user", message.text.strip())
    elif isinstance(message, AIMessage) and not message.tool_calls:
        turn = Message("assistant", uncited(message.text).strip())
    else:
        return None
    return turn if turn.content else None


def _fingerprint(turn: Message) -> str:
    """By content: a client that resends its history gives the messages new ids each time."""
    return digest(turn.role, turn.content, size=8)
