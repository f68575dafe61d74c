"""How many of a group's chunks hold each term. Rarity is judged within the group alone."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, bindparam, delete, func, select

from sennit.core.types.chunks import Chunk
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import terms
from sennit.text.speakers import speaker_terms

EVERY_CHUNK = ""
"""The term that all chunks hold."""
LENGTH = "#length"
"""Counted once for each term of a chunk and of its context."""
TELLING = "#tells"
"""The term that chunks with statements hold."""
FACT = "#fact"
"""The term that stated facts hold."""

_COUNTS = (
    select(terms.c.term, func.sum(terms.c.chunks))
    .where(terms.c.group.in_(bindparam("groups")), terms.c.term.in_(bindparam("terms")))
    .group_by(terms.c.term)
)


def tally(chunks: Iterable[Chunk]) -> Counter[str]:
    held: Counter[str] = Counter()
    for chunk in chunks:
        held.update({EVERY_CHUNK, *chunk.terms.split(), *chunk.context_terms.split()})
        held.update(speaker_terms(chunk.speaker))
        if chunk.fact:
            held[FACT] += 1
        if chunk.statements:
            held[TELLING] += 1
        if chunk.language:
            held[in_language(chunk.language)] += 1
        held[LENGTH] += chunk.length
    return +held


def in_language(name: str) -> str:
    """The term that chunks in this language hold."""
    return f"#{name}"


def add(db: Connection, group: str, chunks: Iterable[Chunk]) -> None:
    rows = [{"group": group, "term": t, "chunks": n} for t, n in sorted(tally(chunks).items())]
    upsert(db, terms, rows, add=("chunks",))


def subtract(db: Connection, group: str, chunks: Iterable[Chunk]) -> None:
    held = tally(chunks)
    rows = [{"group": group, "term": term, "chunks": -count} for term, count in held.items()]
    upsert(db, terms, rows, add=("chunks",))
    spent = delete(terms).where(terms.c.group == group, terms.c.chunks <= 0)
    for part in batches(held):
        db.execute(spent.where(terms.c.term.in_(part)))


def counts(db: Connection, groups: Sequence[str], wanted: Sequence[str]) -> dict[str, int]:
    rows = db.execute(_COUNTS, {"groups": groups, "terms": [EVERY_CHUNK, *wanted]}).all()
    return {term: int(count) for term, count in rows}
