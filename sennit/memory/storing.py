"""What was said, as records. Every way of storing a turn comes through here.

Text is kept verbatim. A message is known again by its id or, since clients resend a history with
new ids, by its place among the thread's stored turns.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any
from uuid import uuid4

from langchain_core.messages import BaseMessage, ToolMessage
from sqlalchemy import Connection

from sennit.core.errors import InputError
from sennit.core.ids import digest
from sennit.core.types.messages import Message, is_summary, turns_of
from sennit.core.types.sources import Source
from sennit.nodes.chat.turns import fingerprint
from sennit.stores.catalog import Catalog
from sennit.stores.ledger import sources

UNNAMED_THREAD = "chat"
MAX_THREAD_CHARS = 200
COMPARED_TURNS = 200  # Beyond the messages given: a resent history ends at the thread's end.

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Said:
    id: str | None
    speaker: str
    text: str


def check_thread(name: object) -> str:
    text = UNNAMED_THREAD if name is None else str(name)
    if not text.isprintable() or not 0 < len(text.strip()) <= MAX_THREAD_CHARS:
        raise InputError(f"name a thread with 1 to {MAX_THREAD_CHARS} printable characters")
    return text


def said_in(messages: Sequence[BaseMessage], *, tool_results: bool = False) -> list[Said]:
    found: list[Said] = []
    for message in messages:
        if tool_results and isinstance(message, ToolMessage) and message.text.strip():
            found.append(Said(message.id, "tool", message.text))
        elif not is_summary(message):
            found += (Said(message.id, turn.role, turn.content) for turn in turns_of([message]))
    return found


def new_records(db: Connection, group: str, thread: str, said: Sequence[Said]) -> list[Record]:
    """Those of the messages that the thread lacks, or has in an earlier version."""
    ids = [f"{thread}#{digest(turn.id or uuid4(), size=6)}" for turn in said]
    known = sources.get(db, group, ids)
    stored = [source for _, source in _last(db, group, thread, len(said) + COMPARED_TURNS)]
    marks = [fingerprint(turn.speaker, turn.text) for turn in said]
    resent = _resent([str(source.metadata.get("turn")) for source in stored], stored, marks)
    times, records = _times(stored), []
    for place, (turn, name, mark) in enumerate(zip(said, ids, marks, strict=True)):
        earlier = known.get(name)
        repeated = place in resent or (place > 0 and mark == marks[place - 1])
        if earlier.metadata.get("turn") != mark if earlier else not repeated:
            time = earlier.time if earlier else next(times)
            records.append(
                {"id": name, "parent": thread, "speaker": turn.speaker, "text": turn.text}
                | {"time": time, "metadata": {"turn": mark}}
            )
    return records


def note_record(
    text: str, title: str | None, tags: Sequence[str] | None, name: str | None
) -> Record:
    """Something that an agent chose to remember. Storing it twice keeps it once."""
    name = name or f"memory:{digest(title, text, size=5)}"
    return {"id": name, "text": text, "title": title, "tags": tags, "time": datetime.now(UTC)}


def last_turns(
    catalog: Catalog, group: str, thread: str, count: int, withheld: Container[tuple[str, str]]
) -> list[tuple[float, Message]]:
    """The last turns that were stored under a thread, each with its time in epoch seconds."""
    with catalog.read() as db:
        return [
            (created, Message("assistant" if s.people == ("assistant",) else "user", s.text))
            for created, s in _last(db, group, thread, count)
            if s.people != ("tool",) and (group, s.id) not in withheld
        ]


def _last(db: Connection, group: str, thread: str, count: int) -> list[tuple[float, Source]]:
    entries = [e for e in sources.with_parent(db, group, thread) if e.origin == sources.ADDED]
    entries = sorted(entries, key=lambda entry: entry.position)[-count:]
    stored = sources.get(db, group, (entry.id for entry in entries))
    return [(entry.created, stored[entry.id]) for entry in entries if entry.id in stored]


def _resent(had: Sequence[str], stored: Sequence[Source], given: Sequence[str]) -> Container[int]:
    """The places of the given messages that repeat the thread.

    A retry repeats it up to its user's last turn, and a history that branches repeats its opening.
    Any other match is something that was said again, which may be news: "I live in Berlin."
    """
    last_asked = max((n for n, s in enumerate(stored) if s.people == ("user",)), default=0)
    for size in range(min(len(had), len(given)), 0, -1):
        for end in range(len(had), max(last_asked, size - 1), -1):
            if had[end - size : end] == given[:size]:
                return range(size)
    steps = SequenceMatcher(None, had, given, autojunk=False).get_opcodes()
    if len(given) <= 2 or steps[0][0] != "equal":
        return ()
    # What the thread lacks between two parts that it has was forgotten, and stays so.
    before_branch = takewhile(lambda step: step[0] != "replace", steps)
    return range(max(end for kind, *_, end in before_branch if kind == "equal"))


def _times(stored: Sequence[Source]) -> Iterator[datetime]:
    """Each later than the last, however coarse the clock is."""
    time = max([datetime.now(UTC), *(source.time for source in stored[-1:] if source.time)])
    while True:
        time += timedelta(microseconds=1)
        yield time
