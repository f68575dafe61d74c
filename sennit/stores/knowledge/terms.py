"""The terms that a back end indexes."""

from collections.abc import Iterable
from functools import lru_cache

from sennit.stores.knowledge.backend import Edge
from sennit.text.terms import is_content, terms


def content_terms(found: Iterable[str]) -> list[str]:
    return list(filter(is_content, found))


def edge_terms(edge: Edge) -> Iterable[str]:
    parts = (edge.fact, edge.subject.name, edge.object.name)
    return dict.fromkeys(term for part in parts for term in _terms_of(part))


@lru_cache(maxsize=1000)
def _terms_of(text: str) -> list[str]:
    """Cached because one sentence states several edges."""
    return content_terms(terms(text))
