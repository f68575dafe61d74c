"""What a request to forget refers to. Nothing is written here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from sennit.core.errors import InputError, NotFoundError
from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk, Part
from sennit.core.types.filters import Scope, seconds
from sennit.core.types.sources import Block, Source
from sennit.indexing.upkeep import turns
from sennit.readers.shared.quotes import quotes_of
from sennit.stores.ledger import events, files, queue, schema, sources
from sennit.stores.ledger.derived import chunks
from sennit.stores.ledger.engine.statements import at_or_under, batches
from sennit.stores.ledger.files import File
from sennit.stores.ledger.sources import Entry


@dataclass(slots=True)
class Selection:
    group: str
    names: Sequence[str] = ()
    everything: bool = False
    entries: dict[str, Entry] = field(default_factory=dict)
    """Whole sources."""
    turns: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """By chat log, the numbers of some of its turns; by mail, of some of its quotes."""
    files: dict[File, str] = field(default_factory=dict)
    """Those that were asked for as files, each with its own name or its folder's."""
    history: set[str] = field(default_factory=set)
    """Concepts, and sources whose files were deleted, of which only events are left."""
    bodies: dict[str, Source] = field(default_factory=dict)
    """Of the whole sources, and of the chat logs as they are now."""

    def take(self, entries: Iterable[Entry]) -> None:
        self.entries |= {entry.id: entry for entry in entries if entry.group == self.group}

    @property
    def said(self) -> list[tuple[str, Block]]:
        """Every turn in it, with its source."""
        whole = [(name, block) for name in self.entries for block in self.bodies[name].blocks]
        some = [
            (name, self.bodies[name].blocks[number])
            for name, numbers in self.turns.items()
            for number in sorted(numbers)
        ]
        return [(name, block) for name, block in (*whole, *some) if block.speaker]


def receipt(group: str, name: str) -> str:
    """Waits in the queue until the name is erased, so that the request can be repeated."""
    return digest("forgotten", group, name)


def of_group(db: Connection, group: str) -> Selection:
    found = Selection(group, everything=True)
    found.take(sources.in_group(db, group))
    found.files = {file: file.root for file in files.named(db, group, None)}
    found.bodies = sources.get(db, group, found.entries)
    return found


def by_names(db: Connection, group: str, names: Sequence[str]) -> Selection:
    found = Selection(group, names)
    for name in dict.fromkeys(names):
        if not _add_named(db, found, name) and not queue.waiting(
            db, queue.ERASE, "", [receipt(group, name)]
        ):
            raise NotFoundError(
                f"there is no source {name!r} in group {group!r}; `sennit list` shows them"
            )
    return _completed(db, found)


def by_scope(db: Connection, scope: Scope) -> Selection:
    """The sources with a passage in scope; of a chat log, the turns in scope."""
    found = Selection(scope.groups[0])
    matched: defaultdict[str, list[Chunk]] = defaultdict(list)
    for chunk in chunks.in_scope(db, scope):
        matched[chunk.source].append(chunk)
    found.bodies = sources.get(db, found.group, matched)
    logs = {name for name, source in found.bodies.items() if turns.is_chat_log(source)}
    found.take(sources.entries(db, found.group, matched.keys() - logs).values())
    for name in logs:
        for chunk in matched[name]:
            dated = (
                p
                for p in chunk.parts
                if scope.since <= seconds(p.time or chunk.time) <= scope.until
            )
            found.turns[name] |= turns.shown(found.bodies[name], chunk, dated)
    return _completed(db, found)


def _add_named(db: Connection, found: Selection, name: str) -> bool:
    """A source or a parent; else a folder, a file of several sources, a hit, or a concept."""
    group = found.group
    exact = [*sources.entries(db, group, [name]).values(), *sources.with_parent(db, group, name)]
    held = [file for file in files.named(db, group, name) if not exact or file.id == name]
    found.files |= dict.fromkeys(held, name)
    found.take([*exact, *sources.from_origins(db, (file.origin for file in held))])
    if exact:
        return True
    found.take(inner := sources.under(db, group, name))
    if not held and not inner and (hit := chunks.of_hit(db, [group], name)):
        return _add_hit(db, found, *hit)
    # A source whose file was deleted leaves its history behind, in case the file comes back.
    log = schema.events
    history = select(log.c.source).where(log.c.group == group, at_or_under(log.c.source, name))
    logged = {name, *db.scalars(history)}
    found.history |= logged
    return bool(held or inner) or events.exist_about(db, group, list(logged))


def _add_hit(db: Connection, found: Selection, chunk: Chunk, parts: Sequence[Part]) -> bool:
    source = sources.get(db, found.group, [chunk.source]).get(chunk.source)
    if source is None:
        return False
    if turns.is_chat_log(source):
        found.turns[source.id] |= turns.shown(source, chunk, parts)
    elif source.kind in {"document", "code", "conversation"}:
        raise InputError(
            f"that hit is a passage of {source.id!r}: forget the whole source, or take the passage "
            "out of it and then purge"
        )
    else:
        found.take(sources.entries(db, found.group, [source.id]).values())
    return True


def _completed(db: Connection, found: Selection) -> Selection:
    """With the replies, and what other mail quotes of it. A chat log that would lose every turn
    goes whole."""
    group = found.group
    threads = {entry.family for entry in found.entries.values() if entry.parent is not None}
    for part in batches(threads):
        for family in sources.families(db, part).values():
            if family[0].kind == "record":
                replied = turns.with_replying_records(family, found.entries)
                found.take(sources.entries(db, group, set(replied) - found.entries.keys()).values())
            elif family[0].kind == "message":
                leaving = [mail for mail in family if mail.id in found.entries]
                for name, number in quotes_of(leaving, family):
                    found.turns[name].add(number)
    found.bodies |= sources.get(db, group, {*found.entries, *found.turns} - found.bodies.keys())
    for name, chosen in list(found.turns.items()):
        blocks = found.bodies[name].blocks
        found.turns[name] = turns.with_replies([turn.speaker for turn in blocks], chosen)
        if len(found.turns[name]) == len(blocks):
            found.take(sources.entries(db, group, [name]).values())
        if name in found.entries or not chosen:
            del found.turns[name]
    return found
