"""A group's recent chunks as arrays in memory, which are searched exactly."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice, takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sennit.core.types.chunks import Candidate, Chunk, best_first
from sennit.core.types.filters import Lifetime, Scope
from sennit.models.protocols import Vectors
from sennit.stores.catalog import Catalog
from sennit.stores.ledger.modelled import vectors
from sennit.text.matching import saturated

ROW_BYTES = 700
"""About what Python's objects take for one chunk."""

Values = Mapping[str, NDArray[Any]]
"""By chunk's id."""


class _Row(NamedTuple):
    id: str
    group: str
    source: str
    facets: str
    life: Lifetime


@dataclass(frozen=True, slots=True)
class Shelf:
    """Any number of values for each chunk: the hashes of its terms, or vectors."""

    revisions: Mapping[str, str] = field(default_factory=dict)
    """Of the chunks that it was made from."""
    rows: Sequence[_Row] = ()
    values: NDArray[Any] = field(default_factory=lambda: np.empty(0))
    counts: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    """How many of the values belong to each row in turn."""

    @property
    def size(self) -> int:
        return self.values.nbytes + ROW_BYTES * (1 + len(self.revisions))

    def updated(
        self,
        catalog: Catalog,
        revisions: Mapping[str, str],
        values_of: Callable[[Sequence[Chunk]], Values],
    ) -> "Shelf":
        """Loads only the chunks that differ."""
        changed = {chunk for chunk, _ in revisions.items() ^ self.revisions.items()}
        if not changed:
            return Shelf(revisions, self.rows, self.values, self.counts)
        kept = np.array([row.id not in changed for row in self.rows], bool)
        loaded = catalog.chunks(sorted(changed & revisions.keys()))
        new = {i: own for i, own in values_of(list(loaded.values())).items() if len(own)}
        rows = [*compress(self.rows, kept), *(_row(loaded[chunk]) for chunk in new)]
        old = self.values if kept.all() else self.values[np.repeat(kept, self.counts)]
        parts = [part for part in (old, *new.values()) if len(part)]
        counts = np.array([*self.counts[kept], *map(len, new.values())], np.int64)
        return Shelf(revisions, rows, np.concatenate(parts or [np.empty(0)]), counts)

    def match(self, rarity: Mapping[str, float], scope: Scope, limit: int) -> list[Candidate]:
        """BM25."""
        scores = np.zeros(len(self.rows))
        if self.rows:
            lengths = self.counts / self.counts.mean()
            for term, weight in rarity.items():
                scores += weight * saturated(self._frequencies(term), lengths)
        return self._best(scores, np.flatnonzero(scores), scope, limit)

    def holding(self, phrases: Iterable[Sequence[str]]) -> set[str]:
        holders = (np.all([self._frequencies(t) for t in terms], axis=0) for terms in phrases)
        return {self.rows[n].id for held in holders for n in np.flatnonzero(held).tolist()}

    def nearest(self, vector: Vectors, scope: Scope, limit: int) -> list[Candidate]:
        """Each chunk by the nearest of its vectors."""
        if not self.rows:
            return []
        # `einsum` wakes no threads of BLAS, which would spin while the models need the cores.
        cosines = np.einsum("ij,j->i", self.values, vector)
        scores = np.maximum.reduceat(cosines, self.counts.cumsum() - self.counts)
        return self._best(scores, np.arange(len(scores)), scope, limit)

    def latest(self, scope: Scope, limit: int) -> list[Candidate]:
        """Scores are times."""
        times = np.array([row.life.first for row in self.rows])
        return self._best(times, np.arange(len(times)), scope, limit)

    def _frequencies(self, term: str) -> NDArray[np.int64]:
        owners = self.counts.cumsum().searchsorted(
            np.flatnonzero(self.values == hash(term)), "right"
        )
        return np.bincount(owners, minlength=len(self.rows))

    def _best(
        self, scores: NDArray[Any], among: NDArray[Any], scope: Scope, limit: int
    ) -> list[Candidate]:
        """Ties go by id, so that the order of loading does not matter."""
        among = among[np.argsort(-scores[among])]
        ranked = zip(among.tolist(), scores[among].tolist(), strict=True)
        found = (
            Candidate(self.rows[n].id, s) for n, s in ranked if scope.passes(*self.rows[n][1:])
        )
        best = list(islice(found, limit))
        best += takewhile(lambda other: other.score == best[-1].score, found) if best else ()
        return best_first(best)[:limit]


def _row(chunk: Chunk) -> _Row:
    return _Row(chunk.id, chunk.group, chunk.source, chunk.facets, Lifetime.of(chunk))


def terms_of(chunks: Sequence[Chunk]) -> Values:
    """A chunk with no terms gets the empty one, or it could not be found by its time."""
    split = ((c.id, f"{c.terms} {c.context_terms}".split() or [""]) for c in chunks)
    return {chunk: np.fromiter(map(hash, terms), np.int64, len(terms)) for chunk, terms in split}


def vectors_of(catalog: Catalog, model: str, chunks: Sequence[Chunk]) -> Values:
    keys = {chunk.id: chunk.vector_key for chunk in chunks}
    with catalog.read() as db:
        found = vectors.get(db, model, keys.values())
    return {chunk: found[key][None] for chunk, key in keys.items() if key in found}


def statements_of(catalog: Catalog, model: str, chunks: Sequence[Chunk]) -> Values:
    with catalog.read() as db:
        return vectors.statements(db, model, chunks)
