"""Filters, and the scope that they compile to.

Whatever can be filtered on becomes a *facet*: a short hash of a field and a value. Each store keeps
a chunk's facets in one string and tests for a substring, so one mechanism serves LanceDB, SQLite
and Neo4j, and no user text ever reaches a query language.
"""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePath
from typing import Any, Literal

from sennit.core.fields import Frozen, Moment, Several
from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk


class Match(Frozen):
    """Within a field any value matches. To be included a hit must match every field given; to be
    excluded, any one."""

    sources: Several[str] = ()
    folders: Several[str] = ()
    """Folders as hits name them, such as `notes/daily`."""
    paths: Several[str] = ()
    """Absolute paths of the files, or of folders above them."""
    parents: Several[str] = ()
    """Ids of documents, conversations or events."""
    tags: Several[str] = ()
    people: Several[str] = ()
    kinds: Several[Literal["passage", "code", "fact"]] = ()
    metadata: dict[str, Any] = {}
    """Metadata fields or front-matter properties; a dotted key reaches a nested one."""

    def facets(self) -> list[tuple[str, ...]]:
        """For each field given, the facets that satisfy it."""
        fields: dict[str, Any] = {
            "source": self.sources,
            "folder": [folder.strip("/") for folder in self.folders],
            "path": [PurePath(path).as_posix() for path in self.paths],
            "parent": self.parents,
            "tag": self.tags,
            "person": self.people,
            "kind": self.kinds,
        }
        wanted = [tuple(facet(name, v) for v in values) for name, values in fields.items()]
        wanted += [tuple(metadata_facets({key: value})) for key, value in self.metadata.items()]
        return [facets for facets in wanted if facets]


class Filter(Match):
    since: Moment | None = None
    """Only what is dated then or later."""
    until: Moment | None = None
    """Only what is dated up to then; a plain date includes its whole day."""
    exclude: Match = Match()


def facet(name: str, value: object) -> str:
    text = unicodedata.normalize("NFC", str(value))
    if name not in {"source", "folder", "path", "parent"}:
        text = text.strip().removeprefix("[[").removesuffix("]]").lstrip("#").casefold()
    return digest(name, text, size=7)


TELLS, STANDING, INSTRUCTS = (facet("says", it) for it in ("anything", "standing", "instruction"))
"""Of a chunk with any statement, with a standing one, and with one that bears on every answer."""


def metadata_facets(value: object, key: str = "metadata") -> Iterator[str]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from metadata_facets(inner, f"{key}.{str(name).casefold()}")
    elif isinstance(value, list | tuple):
        for item in value:
            yield from metadata_facets(item, key)
    else:
        yield facet(key, int(value) if isinstance(value, float) and value.is_integer() else value)


def group_key(group: str) -> str:
    """A group's name in the characters that every store accepts."""
    return digest("group", group, size=8)


FOREVER = 1e15
"""Stands for an open end, in epoch seconds: not every store can hold an infinity."""


def seconds(moment: datetime | None, otherwise: float = -FOREVER) -> float:
    return moment.timestamp() if moment else otherwise


@dataclass(frozen=True, slots=True)
class Lifetime:
    """A chunk's times as stores hold them. What has no date is dated `-FOREVER`."""

    first: float
    last: float
    starts: float
    """Only facts start and end."""
    ends: float

    @classmethod
    def of(cls, chunk: Chunk) -> "Lifetime":
        first, last = seconds(chunk.time), seconds(chunk.last_time if chunk.parts else chunk.time)
        if fact := chunk.fact:
            return cls(first, last, seconds(fact.valid_at), seconds(fact.invalid_at, FOREVER))
        return cls(first, last, -FOREVER, FOREVER)


@dataclass(frozen=True, slots=True)
class Scope:
    """What a search may see. Every store applies it before its top-k. Times are epoch seconds."""

    groups: tuple[str, ...]
    require: tuple[tuple[str, ...], ...] = ()
    """At least one facet of each."""
    forbid: tuple[str, ...] = ()
    since: float = -FOREVER
    until: float = FOREVER
    valid_at: float | None = None
    """Only facts that hold at this moment."""
    withheld: frozenset[tuple[str, str]] = frozenset()
    """Groups and sources that have expired or were forgotten, but may still be in a store."""

    def admits(self, chunk: Chunk) -> bool:
        return self.passes(chunk.group, chunk.source, chunk.facets, Lifetime.of(chunk))

    def passes(self, group: str, source: str, facets: str, life: Lifetime) -> bool:
        for wanted in self.require:
            if not any(map(facets.__contains__, wanted)):
                return False
        return (
            group in self.groups
            and life.last >= self.since
            and life.first <= self.until
            and (self.valid_at is None or life.starts <= self.valid_at < life.ends)
            and (group, source) not in self.withheld
            and not any(map(facets.__contains__, self.forbid))
        )

    def within(self, since: float | None, until: float | None) -> "Scope":
        """Narrowed to what has a date, and has it in this range."""
        return replace(
            self,
            since=max(self.since, 1 - FOREVER if since is None else since),
            until=self.until if until is None else min(self.until, until),
        )
