"""What was said, as records. Every way of storing a turn comes through here.

Text is kept verbatim. Clients resend their history, often with new ids, so the ledger keeps a mark
of each message that it has dealt with. What was forgotten or off the record then stays out. Its
mark is blurred, so that no guess at its words can be confirmed.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Any, NamedTuple
from uuid import uuid4

from langchain_core.messages import BaseMessage, ToolMessage
from sqlalchemy import Connection

from sennit.core.errors import InputError
from sennit.core.ids import blurred, digest
from sennit.core.types.messages import Message, is_summary, turns_of
from sennit.core.types.sources import Source
from sennit.indexing.chunks.derive import conversation_key
from sennit.models.fencing import has_fence
from sennit.nodes.chat.turns import fingerprint
from sennit.stores.catalog import Catalog
from sennit.stores.ledger import Ledger, marks, sources

UNNAMED_THREAD = "chat"
MAX_THREAD_CHARS = 200
COMPARED_TURNS = 50  # A retry repeats the thread's last exchange, tool results included.

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Said:
    id: str | None
    speaker: str
    text: str


class _Marks(NamedTuple):
    exact: str
    """Kept only while its text is."""
    blurred: str
    with_id: str
    """Blurred too. Without an id, it is the exact one."""


def check_thread(name: object) -> str:
    text = UNNAMED_THREAD if name is None else str(name)
    if not text.isprintable() or not 0 < len(text.strip()) <= MAX_THREAD_CHARS:
        raise InputError(f"name a thread with 1 to {MAX_THREAD_CHARS} printable characters")
    return text


def said_in(messages: Sequence[BaseMessage], *, tool_results: bool = False) -> list[Said]:
    found: list[Said] = []
    for message in messages:
        if isinstance(message, ToolMessage):
            # Memory that a tool has quoted must not outlive its source.
            if not tool_results or not message.text.strip() or has_fence(message.text):
                continue
            found.append(Said(message.id, "tool", message.text))
        elif not is_summary(message):
            found += (Said(message.id, turn.role, turn.content) for turn in turns_of([message]))
    return found


def new_records(db: Connection, group: str, thread: str, said: Sequence[Said]) -> list[Record]:
    """Those of the messages that are new or edited. All are marked as dealt with."""
    marked = [_marks(group, thread, turn) for turn in said]
    dealt = marks.get(db, (mark for own in marked for mark in own))
    stored = [source for _, source in _last(db, group, thread, COMPARED_TURNS)]
    latest = _latest_exchange(said)
    resent = _resent(marked[:latest], dealt)
    old = resent | {n for n, own in enumerate(marked) if own.with_id in dealt and said[n].id}
    old |= set(range(latest, latest + _retried(stored, said[:latest], said[latest:])))
    ids = {n: f"{thread}#{digest(turn.id or uuid4(), size=6)}" for n, turn in enumerate(said)}
    known = sources.get(db, group, (name for n, name in ids.items() if n not in resent))
    times, records, noted = _times(stored), [], {}
    for place, turn in enumerate(said):
        earlier, mark = known.get(ids[place]), fingerprint(turn.speaker, turn.text)
        doubled = place > 0 and marked[place].exact == marked[place - 1].exact
        if earlier.metadata.get("turn") != mark if earlier else not (place in old or doubled):
            time = earlier.time if earlier else next(times)
            records.append(
                {"id": ids[place], "parent": thread, "speaker": turn.speaker, "text": turn.text}
                | {"time": time, "metadata": {"turn": mark}}
            )
            noted[marked[place].exact] = marks.stand_in(group, ids[place], marked[place].blurred)
    for turn, own in zip(said, marked, strict=True):
        unstored = own.exact not in dealt and own.exact not in noted
        wanted = [own.blurred] * unstored + [own.with_id] * bool(turn.id)
        noted |= {mark: "" for mark in wanted if mark not in dealt}
    marks.put(db, noted)
    return records


def pass_over(ledger: Ledger, group: str, thread: str, said: Sequence[Said]) -> None:
    """Keep these out of the thread for good."""
    every = [_marks(group, thread, turn) for turn in said]
    if noted := {mark: "" for own in every for mark in own if mark != own.exact}:
        with ledger.transaction() as db:
            marks.put(db, noted)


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
    last = sources.last_added(db, conversation_key(group, thread), count)
    return [(entry.created, source) for entry, source in last]


def _marks(group: str, thread: str, turn: Said) -> _Marks:
    exact = digest("said", group, thread, turn.speaker, turn.text, size=8)
    rough = digest("blurred", group, thread, turn.speaker, blurred(turn.text), size=8)
    return _Marks(exact, rough, digest(rough, turn.id, size=8) if turn.id else exact)


def _resent(history: Sequence[_Marks], dealt: Container[str]) -> set[int]:
    """A short message may fit a blurred mark by chance, so among new ones it is new too."""
    known = {n for n, own in enumerate(history) if own.exact in dealt or own.blurred in dealt}
    return {n for n in known if history[n].exact in dealt or n == 0 or {n - 1, n + 1} & known}


def _latest_exchange(said: Sequence[Said]) -> int:
    """Where the user's last messages begin. What comes before is history. What comes from here on
    counts even if it was said before, since "I live in Berlin" may be news again."""
    asking = {n for n, turn in enumerate(said) if turn.speaker == "user"}
    return max((n for n in asking if n - 1 not in asking), default=0)


def _retried(stored: Sequence[Source], history: Sequence[Said], latest: Sequence[Said]) -> int:
    """How many of the latest messages only repeat the thread's last exchange."""
    had = [Said(None, "".join(source.people[:1]), source.text) for source in stored]
    if (
        history
        and had
        and (history[-1].speaker, history[-1].text) == (had[-1].speaker, had[-1].text)
    ):
        return 0  # They follow it.
    pairs = zip(had[_latest_exchange(had) :], latest, strict=False)
    return sum(1 for _ in takewhile(lambda p: p[0].text.strip() == p[1].text.strip(), pairs))


def _times(stored: Sequence[Source]) -> Iterator[datetime]:
    """Each later than the last, however coarse the clock is."""
    time = max([datetime.now(UTC), *(source.time for source in stored[-1:] if source.time)])
    while True:
        time += timedelta(microseconds=1)
        yield time
