"""How well a piece of text matches the query's terms, on a scale that holds across queries."""

from collections.abc import Container, Mapping
from typing import Any

from sennit.core.types.chunks import Chunk
from sennit.text.sentences import sentence_spans
from sennit.text.terms import terms

K1, B = 1.2, 0.75  # BM25's usual constants.


def held(rarity: Mapping[str, float], chunk: Chunk) -> set[str]:
    """The query's terms that the chunk or its context holds."""
    padded = f" {chunk.terms} {chunk.context_terms} "
    return {term for term in rarity if f" {term} " in padded}


def share(rarity: Mapping[str, float], found: Container[str]) -> float:
    return sum(weight for term, weight in rarity.items() if term in found) / (
        sum(rarity.values()) or 1.0
    )


def coverage(rarity: Mapping[str, float], chunk: Chunk) -> float:
    """The share of the query, by rarity, that the chunk holds."""
    return share(rarity, held(rarity, chunk))


def best_window(rarity: Mapping[str, float], text: str, max_chars: int) -> tuple[int, int]:
    """The run of whole sentences that holds most of the query. One long sentence may overrun."""
    if len(text) <= max_chars:
        return 0, len(text)
    spans = sentence_spans(text)
    found = [rarity.keys() & terms(text[start:end]) for start, end in spans]
    best, best_score = spans[0], -1.0
    for first, (start, _) in enumerate(spans):
        last = first
        while last + 1 < len(spans) and spans[last + 1][1] - start <= max_chars:
            last += 1
        score = share(rarity, set().union(*found[first : last + 1]))
        if score > best_score:
            best, best_score = (start, spans[last][1]), score
    return best


def saturated(count: Any, length: Any) -> Any:
    """BM25's worth of a term that comes so often, in a text of so many times the usual length.
    Takes numbers or arrays."""
    return count * (K1 + 1) / (count + K1 * (1 - B + B * length))
