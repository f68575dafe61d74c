"""What was extracted from each chunk, and the fact sources that follow from it.

A finding records which others it contradicts, never when they ended. Ends are worked out from the
findings that remain, so forgetting a source brings back the facts that it had ended.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import Connection

from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.core.types.reports import IndexReport
from sennit.core.types.sources import Block, Fact, Source
from sennit.indexing import intake
from sennit.stores.ledger import sources
from sennit.stores.ledger.modelled import answers

STATED_BY = "stated_by"
"""The metadata field that names an extracted fact's source."""


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    predicate: str
    object: str
    sentence: str
    valid_at: datetime
    invalid_at: datetime | None = None
    """Only an end that the text itself gives."""
    contradicts: tuple[str, ...] = ()
    """Statements, earlier or later."""
    ended_at: datetime | None = None
    """The end with which its fact source was last stored."""

    @property
    def statement(self) -> str:
        """The same wherever and whenever it is said, so that it outlasts any one source."""
        return digest(self.subject, self.object, self.sentence, size=6)

    @property
    def claim(self) -> str:
        return digest(self.statement, self.valid_at.timestamp(), size=6)


@dataclass(frozen=True, slots=True)
class Extracted:
    findings: tuple[Finding, ...]
    stored_for: str | None = None
    """The source's id when its fact sources were last stored."""


Place = tuple[str, str]
"""A source, and the digest of one chunk's text."""


@cache
def _codec() -> TypeAdapter[Extracted]:
    return TypeAdapter(Extracted)


def encode(extracted: Extracted) -> str:
    return _codec().dump_json(extracted, exclude_defaults=True).decode()


def load(db: Connection, group: str) -> dict[Place, Extracted]:
    stored = answers.of_kind(db, group, answers.FACTS)
    return {place: _codec().validate_json(stored[place]) for place in sorted(stored)}


def store_facts(
    db: Connection, group: str, changed: Collection[str], chunks: Mapping[Place, Chunk]
) -> None:
    """Bring the group's fact sources in line with its findings. `chunks` are those of `changed`."""
    before = load(db, group)
    kept = _without_forgotten(db, group, before)
    ends = _ends([finding for each in kept.values() for finding in each.findings])
    after = {
        place: Extracted(tuple(replace(f, ended_at=ends[f.claim]) for f in each.findings), place[0])
        for place, each in kept.items()
    }
    stale = [place for place in after if after[place] != before[place]]
    for source, key in stale:
        answers.put(db, group, source, answers.FACTS, {key: encode(after[source, key])})
    owners = sources.get(db, group, {*changed, *(source for source, _ in stale)})
    had = sources.from_origins(db, (sources.origin_of(group, owner) for owner in owners))
    old = sources.get(db, group, (entry.id for entry in had))
    facts = {
        _fact_id(source, finding): (
            _fact(owners[source], finding, chunks.get((source, key)), old),
            sources.origin_of(group, source),
        )
        for (source, key), each in after.items()
        if source in owners
        for finding in each.findings
    }
    intake.remove(db, [entry for entry in had if entry.id not in facts])
    intake.store(db, facts.values(), IndexReport())


def _without_forgotten(
    db: Connection, group: str, extracted: Mapping[Place, Extracted]
) -> dict[Place, Extracted]:
    """A fact that was stored and is gone was forgotten by its user, and must not come back."""
    ids = (_fact_id(source, f) for (source, _), each in extracted.items() for f in each.findings)
    present = sources.entries(db, group, ids)
    kept = dict(extracted)
    for (source, key), each in extracted.items():
        if each.stored_for == source:
            findings = tuple(f for f in each.findings if _fact_id(source, f) in present)
            kept[source, key] = replace(each, findings=findings)
    return kept


def _ends(findings: Sequence[Finding]) -> dict[str, datetime | None]:
    """By claim. Each lasts until the next time that something contradicting it was stated."""
    starts: defaultdict[str, set[datetime]] = defaultdict(set)
    rivals: defaultdict[str, set[str]] = defaultdict(set)
    for finding in findings:
        starts[finding.statement].add(finding.valid_at)
        for other in finding.contradicts:
            rivals[finding.statement].add(other)
            rivals[other].add(finding.statement)
    ends = {}
    for finding in findings:
        against = (start for other in rivals[finding.statement] for start in starts[other])
        later = [start for start in against if start > finding.valid_at]
        ends[finding.claim] = min(filter(None, (finding.invalid_at, *later)), default=None)
    return ends


def _fact_id(source: str, finding: Finding) -> str:
    return f"{source}#fact-{finding.claim}"


def _fact(
    owner: Source, finding: Finding, chunk: Chunk | None, old: Mapping[str, Source]
) -> Source:
    name = _fact_id(owner.id, finding)
    triple = (finding.subject, finding.predicate, finding.object)
    fact = Fact(*triple, valid_at=finding.valid_at, invalid_at=finding.ended_at)
    if chunk is None and name in old:
        return replace(old[name], facts=(fact,))
    block = Block(finding.sentence)
    if chunk:
        block = replace(block, lines=chunk.lines, page=chunk.page, label=chunk.label)
    return Source(
        id=name,
        kind="fact",
        blocks=(block,),
        time=finding.valid_at,
        parent=owner.parent or owner.id,
        tags=chunk.tags if chunk else owner.tags,
        people=owner.people,
        metadata={**owner.metadata, STATED_BY: owner.id},
        facts=(fact,),
        group=owner.group,
        path=owner.path,
        url=owner.url,
    )
