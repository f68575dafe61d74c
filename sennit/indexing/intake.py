"""Committing sources to the ledger, together with the work that they cause."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, count

from sqlalchemy import Connection

from sennit.core.config.options import check_group
from sennit.core.errors import InputError
from sennit.core.ids import digest
from sennit.core.types.reports import IndexReport
from sennit.core.types.sources import Source
from sennit.indexing.chunks.derive import family_of
from sennit.indexing.chunks.facets import check_labels
from sennit.indexing.entities.facts import takes_over_when_stated
from sennit.stores.ledger import events, items, queue, shown, sources
from sennit.stores.ledger.derived import chunks, listings
from sennit.stores.ledger.modelled import answers, pictures, transcripts
from sennit.stores.ledger.sources import ADDED, Entry

MAX_ID_CHARS = 600
"""PostgreSQL cannot index a much longer key."""
MAX_APPENDED = 100
"""With more turns at once, chunking their conversations whole is no slower."""

Incoming = tuple[Source, str]
"""A source that knows its group, and its origin."""


def grouped(source: Source, default: str) -> Source:
    if max(len(source.id), len(source.parent or "")) > MAX_ID_CHARS:
        raise InputError(f"the id or parent of {source.id[:40]!r} passes {MAX_ID_CHARS} characters")
    check_labels(source)
    return replace(source, group=check_group(source.group or default))


def store(db: Connection, incoming: Iterable[Incoming], report: IndexReport) -> None:
    """Upsert. All of a file's sources must come in one call, because their order is kept."""
    by_group: defaultdict[str, dict[str, Incoming]] = defaultdict(dict)
    for source, origin in _with_restatements(db, incoming):
        if source.id in by_group[source.group]:
            report.warnings.append(f"the id {source.id!r} is given twice; the last one counts")
        by_group[source.group][source.id] = (source, origin)
    for group, latest in by_group.items():
        _store_group(db, group, list(latest.values()), report)


def _with_restatements(db: Connection, incoming: Iterable[Incoming]) -> Iterator[Incoming]:
    """Open, closed, open: an undated exclusive fact that was superseded, and is said again, is a
    new statement with a new id. An id of the user's own names the statement to replace."""
    histories: dict[tuple[str, str], dict[str, Source]] = {}
    for source, origin in incoming:
        if (
            source.id.startswith("fact:")
            and source.kind == "fact"
            and takes_over_when_stated(source.facts[0])
        ):
            family = family_of(source)
            if (family, origin) not in histories:
                stored = sources.families(db, [family])[family] if origin == ADDED else []
                histories[family, origin] = {earlier.id: earlier for earlier in stored}
            history = histories[family, origin]
            if history and (last := next(reversed(history.values()))).facts == source.facts:
                name = last.id
            else:
                names = chain([source.id], (f"{source.id}-{number}" for number in count(2)))
                name = next(name for name in names if name not in history)
            history[name] = replace(source, id=name)
            yield history[name], origin
        else:
            yield source, origin


def _store_group(
    db: Connection, group: str, incoming: Sequence[Incoming], report: IndexReport
) -> None:
    known = sources.entries(db, group, (source.id for source, _ in incoming))
    families = [family_of(source) for source, _ in incoming]
    appended = {f for f, (_, origin) in zip(families, incoming, strict=True) if origin == ADDED}
    last = Counter({(f, ADDED): n for f, n in sources.last_positions(db, appended).items()})
    now, changed = time.time(), []
    for family, (source, origin) in zip(families, incoming, strict=True):
        old = known.get(source.id)
        if origin == ADDED and old and (old.family, old.origin) == (family, ADDED):
            position = old.position
        else:
            position = last[family, origin] = last[family, origin] + 1
        created = old.created if old else now
        content = _hash(source)
        entry = Entry(group, source.id, origin, family, position, source.parent, content, created)
        if old is None:
            report.added += 1
        elif old.hash.split(":")[:2] == content.split(":")[:2]:
            report.unchanged += 1
        elif old.hash.partition(":")[0] == content.partition(":")[0]:
            report.moved += 1
        else:
            report.updated += 1
            if origin == ADDED:  # An edit may have taken something back.
                shown.forget(db, group, [source.id])
        if entry != old:
            if source.kind == "fact":
                source = replace(source, modified=datetime.fromtimestamp(created, UTC))  # noqa: PLW2901
            changed.append((entry, source))
    sources.put(db, changed)
    if any(known[e.id].origin not in {e.origin, ADDED} for e, _ in changed if e.id in known):
        listings.clear(db)  # A file has lost a source to another owner.
    entries = [entry for entry, _ in changed]
    if len(changed) <= MAX_APPENDED and all(
        e.id not in known and _is_turn(e, s) for e, s in changed
    ):
        for step in (queue.APPEND, queue.NAME):
            queue.add(db, step, group, (entry.id for entry in entries))
    else:
        _requeue(db, group, [*entries, *(known[e.id] for e in entries if e.id in known)])


def _is_turn(entry: Entry, source: Source) -> bool:
    return source.kind == "record" and entry.origin == ADDED and bool(source.people)


def rewrite(db: Connection, entry: Entry, source: Source) -> None:
    """Change what a source says. It keeps its origin, and its place in its family."""
    sources.put(db, [(replace(entry, hash=_hash(source)), source)])
    shown.forget(db, entry.group, [entry.id])
    _requeue(db, entry.group, [entry])


def _hash(source: Source) -> str:
    """Of what it says and then, if it comes from a file, of where that lies. Code adds its date,
    which comes from its history and so can change on its own."""
    content = digest(sources.encode(replace(source, modified=None, path=None, url=None)))
    if not source.path:
        return content
    dated = f":{source.modified.timestamp():.0f}" if source.code and source.modified else ""
    return f"{content}:{digest(source.path, source.url, size=4)}{dated}"


def remove(db: Connection, entries: Sequence[Entry]) -> None:
    """What was derived from the sources goes too: their LLM answers, and facts drawn from them."""
    entries = [
        *entries,
        *sources.from_origins(db, (sources.origin_of(e.group, e.id) for e in entries)),
    ]
    for group in {entry.group for entry in entries}:
        ours = [entry for entry in entries if entry.group == group]
        sources.remove(db, group, (entry.id for entry in ours))
        answers.forget(db, group, (entry.id for entry in ours))
        pictures.forget(db, group, (entry.id for entry in ours))
        transcripts.forget(db, group, (entry.id for entry in ours))
        items.forget(db, group, (entry.id for entry in ours))
        shown.forget(db, group, (entry.id for entry in ours))
        _requeue(db, group, ours)


def move(db: Connection, old: Entry, new: Source) -> None:
    """Pass a source's history and vectors on to its new name, and remove the old one."""
    events.move(db, old.group, old.id, new.id)
    answers.move(db, old.group, old.id, new.id)
    pictures.move(db, old.group, old.id, new.id)
    remove(db, [old])
    if old.family != family_of(new) and new.kind not in {"record", "fact"}:
        chunks.hand_over(db, old.family, family_of(new))
        queue.finish(db, queue.CHUNK, old.group, [old.family])


def _requeue(db: Connection, group: str, entries: Sequence[Entry]) -> None:
    queue.add(db, queue.CHUNK, group, (entry.family for entry in entries))
    queue.add(db, queue.NAME, group, (entry.id for entry in entries))
