"""What was said, as records. The chat graph, the middleware and MCP all store through this."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from langchain_core.messages import BaseMessage

from sennit.core.ids import digest
from sennit.models.protocols import Message
from sennit.nodes.chat.turns import fingerprint, turns_of
from sennit.stores.catalog import Catalog
from sennit.stores.ledger import sources

UNNAMED_THREAD = "chat"


def records_of(messages: Iterable[BaseMessage], thread: object) -> list[dict[str, Any]]:
    """Records for `add`. Storing a message twice keeps it once."""
    parent = UNNAMED_THREAD if thread is None else str(thread)
    return [
        {
            "id": f"{parent}#{digest(message.id or uuid4(), fingerprint(turn), size=6)}",
            "parent": parent,
            "speaker": turn.role,
            "text": turn.content,
            "time": datetime.now(UTC).isoformat(),
            "metadata": {"turn": fingerprint(turn)},
        }
        for message in messages
        for turn in turns_of([message])
    ]


def note_record(
    text: str, title: str | None, tags: Sequence[str] | None, name: str | None
) -> dict[str, Any]:
    """Something that an agent chose to remember. Storing it twice keeps it once."""
    name = name or f"memory:{digest(title, text, size=5)}"
    return {"id": name, "text": text, "title": title, "tags": tags, "time": datetime.now(UTC)}


def last_turns(
    catalog: Catalog, group: str, thread: str, count: int
) -> list[tuple[float, Message]]:
    """The last turns that were stored under a thread, each with its time in epoch seconds."""
    with catalog.read() as db:
        entries = sorted(sources.with_parent(db, group, thread), key=lambda entry: entry.position)
        stored = sources.get(db, group, (entry.id for entry in entries[-count:]))
    return [
        (e.created, Message("assistant" if s.people == ("assistant",) else "user", s.text))
        for e in entries
        if (s := stored.get(e.id))
    ]
