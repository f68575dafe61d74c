"""The terms that a back end indexes. Each carries its group's key."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from sennit.core.types.filters import group_key
from sennit.stores.knowledge.backend import Edge
from sennit.text.terms import is_content, terms

_KEY_CHARS = 4
"""A clash between two groups costs only time: results are also tested by the whole key."""


def walled(wall: str, found: Iterable[str]) -> str:
    prefix = wall[:_KEY_CHARS]
    joined = f" {prefix}".join(found)
    return joined and prefix + joined


def sought(groups: Sequence[str], found: Sequence[str]) -> list[str]:
    return [walled(group_key(group), [term]) for group in dict.fromkeys(groups) for term in found]


def content_terms(found: Iterable[str]) -> list[str]:
    return list(filter(is_content, found))


def edge_terms(edge: Edge) -> Iterable[str]:
    parts = (edge.fact, edge.subject.name, edge.object.name)
    return dict.fromkeys(term for part in parts for term in _terms_of(part))


@lru_cache(maxsize=1000)
def _terms_of(text: str) -> list[str]:
    """Cached because one sentence states several edges."""
    return content_terms(terms(text))
