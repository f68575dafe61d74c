"""The queries of past events, found by their words and by their vectors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from sennit.core.types.events import Event
from sennit.models.protocols import Vectors
from sennit.text.terms import query_terms

MAX_POSTINGS = 4000
"""The rarest terms that fit in this are looked up, so the cost stops growing with the log."""


@dataclass(frozen=True, slots=True)
class Embedding:
    model: str
    embed: Callable[[str], Vectors]


class Matrix:
    """One model's vectors. It doubles when full, so that adding one seldom copies the rest."""

    def __init__(self) -> None:
        self._rows: dict[str, int] = {}
        self._queries: list[str] = []
        self._vectors: Vectors = np.zeros((0, 0), np.float32)

    def __contains__(self, query: str) -> bool:
        return query in self._rows

    def add(self, found: Mapping[str, Vectors]) -> None:
        for query, vector in found.items():
            if query in self._rows:
                continue
            row = self._rows[query] = len(self._queries)
            if row == len(self._vectors):
                self._vectors = np.resize(self._vectors, (2 * row + 16, len(vector)))
            self._vectors[row] = vector
            self._queries.append(query)

    def remove(self, query: str) -> None:
        if (row := self._rows.pop(query, None)) is None:
            return
        last = self._queries.pop()
        if last != query:
            self._queries[row], self._rows[last] = last, row
            self._vectors[row] = self._vectors[len(self._queries)]

    def vector(self, query: str) -> Vectors:
        return np.array(self._vectors[self._rows[query]])

    def nearest(self, vector: Vectors, limit: int) -> list[str]:
        if len(self._queries) <= limit:
            return list(self._queries)
        # einsum stays on one thread, where BLAS would leave its own spinning beside the models'.
        cosines = np.einsum("ij,j->i", self._vectors[: len(self._queries)], vector)
        return [self._queries[row] for row in np.argpartition(-cosines, limit)[:limit]]


class Questions:
    def __init__(self) -> None:
        self.events: dict[str, list[Event]] = {}
        """By query: the events that say whether something helped."""
        self._sizes: dict[str, int] = {}
        self._postings: defaultdict[str, set[str]] = defaultdict(set)
        self._matrices: dict[str, Matrix] = {}
        self._unsought: dict[str, set[str]] = {}

    def add(self, event: Event) -> None:
        if not (query := judged_query(event)):
            return
        if query not in self.events:
            found = query_terms(query)
            self._sizes[query] = len(found)
            for term in found:
                self._postings[term].add(query)
            for unsought in self._unsought.values():
                unsought.add(query)
        self.events.setdefault(query, []).append(event)

    def remove(self, event: Event) -> None:
        if not (query := judged_query(event)):
            return
        self.events[query].remove(event)
        if self.events[query]:
            return
        del self.events[query], self._sizes[query]
        for term in query_terms(query):
            self._postings[term].discard(query)
        for model, matrix in self._matrices.items():
            matrix.remove(query)
            self._unsought[model].discard(query)

    def sharing_words(self, query: str, limit: int) -> list[str]:
        """Those with the most terms in common first."""
        found, budget = query_terms(query), MAX_POSTINGS
        shared: Counter[str] = Counter()
        for holders in sorted((self._postings.get(term, set()) for term in found), key=len):
            if budget < len(holders) and shared:
                break
            budget -= len(holders)
            shared.update(holders)
        return nlargest(limit, shared, key=lambda q: (shared[q] / (len(found) + self._sizes[q]), q))

    def matrix(self, model: str, stored: Callable[[list[str]], Mapping[str, Vectors]]) -> Matrix:
        """`stored` is asked once for each query."""
        if model not in self._matrices:
            self._matrices[model], self._unsought[model] = Matrix(), set(self.events)
        if unsought := self._unsought[model]:
            self._matrices[model].add(stored(list(unsought)))
            unsought.clear()
        return self._matrices[model]


def judged_query(event: Event) -> str | None:
    return event.query if event.kind in {"helpful", "unhelpful", "used"} else None
