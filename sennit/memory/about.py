"""What is known of a user: their own statements, each once."""

from collections.abc import Container, Sequence

from sennit.core.types.chunks import Chunk, Part
from sennit.core.types.filters import TELLS, seconds
from sennit.core.types.hit_ids import hit_id
from sennit.core.types.reports import Statement
from sennit.stores.catalog import Catalog
from sennit.stores.ledger.derived import chunks
from sennit.text.statements import is_first_person, is_standing
from sennit.text.terms import terms


def about(
    catalog: Catalog, groups: Sequence[str], withheld: Container[tuple[str, str]]
) -> list[Statement]:
    """Standing statements first, and the latest first."""
    with catalog.read() as db:
        telling = chunks.with_facet(db, groups, TELLS)
    found = [
        _statement(c, part, text)
        for c in telling
        if (c.group, c.source) not in withheld
        for text, part in zip(c.told, (c.part_at(start) for start, _ in c.statements), strict=True)
        # A turn's one statement is about its speaker even with no "I": "Just moved to Lisbon!"
        if len(c.statements) == 1 or is_first_person(text) or is_standing(text)
    ]
    found.sort(key=lambda statement: seconds(statement.time))
    latest = {(s.group, s.speaker, *terms(s.text)): s for s in found}
    return sorted(latest.values(), key=lambda s: (not s.standing, -seconds(s.time)))


def _statement(chunk: Chunk, part: Part, text: str) -> Statement:
    turn = chunk.source if chunk.record else chunk.id
    if not chunk.record and part in chunk.parts:
        turn = hit_id(chunk.id, number := chunk.parts.index(part), number)
    said = (part.speaker or "", part.time or chunk.time)
    return Statement(text, *said, chunk.source, chunk.group, is_standing(text), turn)
