"""Choosing the passages that queries are made for."""

from collections import Counter
from collections.abc import Sequence

from sennit.core.types.chunks import Chunk
from sennit.stores.ledger import Ledger
from sennit.stores.ledger.derived import chunks
from sennit.text.terms import is_content

MIN_TERMS = 6
"""With fewer, as in "Thanks, will do!", nobody would search for it."""
MAX_PASSAGES = 1000


def sample(ledger: Ledger, groups: Sequence[str]) -> list[Chunk]:
    """In an order that is random but repeats, as ids are digests. Every source has its turn before
    any has a second, so that one long file does not make up the set."""
    with ledger.read() as db:
        ids = sorted(name for group in dict.fromkeys(groups) for name in chunks.ids(db, group))
        loaded = chunks.get(db, ids[:MAX_PASSAGES])
    turns: Counter[tuple[str, str]] = Counter()
    ranked = []
    for name, chunk in sorted(loaded.items()):
        if not chunk.fact and len(set(filter(is_content, chunk.terms.split()))) >= MIN_TERMS:
            turns[chunk.group, chunk.source] += 1
            ranked.append((turns[chunk.group, chunk.source], name))
    return [loaded[name] for _, name in sorted(ranked)]
