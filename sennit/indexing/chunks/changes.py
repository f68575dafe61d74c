"""What chunking would change in the ledger. Nothing is written here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import Connection

from sennit.core.config.settings import Settings
from sennit.core.types.chunks import Chunk
from sennit.core.types.filters import Lifetime
from sennit.core.types.sources import Source
from sennit.indexing.chunks.derive import NEIGHBORS, derive
from sennit.stores.ledger import queue, sources
from sennit.stores.ledger.derived import chunks
from sennit.stores.ledger.modelled import answers


@dataclass(frozen=True)
class Change:
    """To some families of one group."""

    group: str
    members: Mapping[str, Sequence[Source]]
    """By family, those that were looked at."""
    old: Mapping[str, Chunk]
    new: Sequence[Chunk]

    @cached_property
    def searched(self) -> list[Chunk]:
        """The new chunks that the stores do not yet have as they are."""
        old = self.old
        return [c for c in self.new if c.id not in old or _searched(old[c.id]) != _searched(c)]

    @cached_property
    def gone(self) -> list[Chunk]:
        kept = {chunk.id for chunk in self.new}
        return [chunk for chunk in self.old.values() if chunk.id not in kept]

    @property
    def retired(self) -> list[Chunk]:
        """The old chunks that the stores must let go of."""
        return [*self.gone, *(self.old[c.id] for c in self.searched if c.id in self.old)]


def of_families(db: Connection, settings: Settings, group: str, keys: Sequence[str]) -> Change:
    members = sources.families(db, keys)
    old = {chunk.id: chunk for chunk in chunks.of_families(db, keys)}
    return Change(group, members, old, _derived(db, settings, group, list(members.values())))


def of_turns(db: Connection, settings: Settings, group: str, ids: Sequence[str]) -> list[Change]:
    """One for each conversation that these new turns belong to."""
    added = defaultdict(set)
    for entry in sources.entries(db, group, ids).values():
        added[entry.family].add(entry.id)
    edited = queue.waiting(db, queue.CHUNK, group, added)
    return [
        (family not in edited and _at_the_end(db, settings, group, family, turns))
        or of_families(db, settings, group, [family])
        for family, turns in added.items()
    ]


def _at_the_end(
    db: Connection, settings: Settings, group: str, family: str, turns: set[str]
) -> Change | None:
    """Turns that come last change only the links of the chunks just before them. None unless the
    family's last few members show that they do."""
    tail = [source for _, source in sources.last_added(db, family, len(turns) + NEIGHBORS)]
    earlier, latest = tail[:NEIGHBORS], tail[NEIGHBORS:]
    if {source.id for source in latest} != turns or not any(source.people for source in earlier):
        return None
    # A family goes by time if all its members have one, and else in the order of their arrival.
    times = [source.time for source in tail if source.time]
    if all(source.time for source in earlier) and (
        len(times) < len(tail) or times != sorted(times)
    ):
        return None
    old = {c.id: c for c in chunks.of_sources(db, group, (source.id for source in earlier))}
    derived = _derived(db, settings, group, [tail])
    kept, new = derived[: len(old)], derived[len(old) :]
    had = {chunk.id: tuple(filter(old.__contains__, chunk.after)) for chunk in kept}
    if len(old) < NEIGHBORS or had != {chunk.id: chunk.after for chunk in old.values()}:
        return None
    linked = [replace(old[chunk.id], after=chunk.after) for chunk in kept]
    return Change(group, {family: tail}, old, [*linked, *new])


def _derived(
    db: Connection, settings: Settings, group: str, families: Sequence[Sequence[Source]]
) -> list[Chunk]:
    paid = answers.of_sources(db, group, (source.id for family in families for source in family))
    rules, zone = settings.chunking, settings.zone
    return [chunk for family in families for chunk in derive(family, rules, zone, paid)]


def _searched(chunk: Chunk) -> tuple[object, ...]:
    """All that the stores hold of a chunk, beyond what its id stands for."""
    words = (chunk.terms, chunk.context, chunk.context_terms, chunk.statements)
    return (*words, chunk.facets, Lifetime.of(chunk))
