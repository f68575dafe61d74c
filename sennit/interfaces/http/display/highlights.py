"""Where a text matches a query, by the same terms that the search used."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sennit.core.types.results import SearchResult
from sennit.text.terms import UNSPACED, query_terms, terms

Span = tuple[int, int]
"""Start and end, in code points."""

_RUN = re.compile(rf"([{UNSPACED}]+)|[vV]?\d+(?:\.\d+)+|[CcFf](?:\+\+|#)|[^\W{UNSPACED}]+")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def highlights(result: SearchResult) -> list[list[Span]]:
    return [spans(result.query, hit.text) for hit in result.hits]


def spans(query: str, text: str) -> list[Span]:
    joined: list[Span] = []
    for start, end in _matches(_wanted(query), text):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


@lru_cache(maxsize=1)
def _wanted(query: str) -> frozenset[str]:
    """A character counts alone only where the query has it in no pair: most are too common."""
    found = query_terms(query)
    paired = {c for term in found if len(term) == 2 and _UNSPACED.match(term) for c in term}
    return frozenset(found) - paired


def _matches(wanted: frozenset[str], text: str) -> Iterator[Span]:
    for run in _RUN.finditer(text):
        start, end = run.span()
        if run[1]:
            pieces = ((at, min(at + size, end)) for at in range(start, end) for size in (1, 2))
            yield from ((a, b) for a, b in pieces if text[a:b] in wanted)
        elif not wanted.isdisjoint(found := terms(run[0])):
            parts = [p.span() for p in _PART.finditer(text, start, end) if wanted & {*terms(p[0])}]
            yield from parts if parts and found[-1] not in wanted else [(start, end)]
