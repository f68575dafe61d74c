"""Asking the cross-encoder."""

from collections.abc import Sequence

from sennit.core.types.chunks import Chunk
from sennit.home import Home
from sennit.models.regions import check_region
from sennit.nodes.shared.state import Plan
from sennit.text.matching import best_window

ODDS_SPAN = 20
"""Log-odds from "surely not" to "surely": what a weight on the verdict is spread over."""


def excerpt(plan: Plan, chunk: Chunk, max_chars: int) -> str:
    """The context, and the part of the text that best matches. The model's time grows with both."""
    start, end = best_window(plan.topic, chunk.text, max_chars)
    return f"{chunk.context} {chunk.text[start:end]}".lstrip()


def cross_encode(home: Home, plan: Plan, passages: Sequence[str]) -> list[float]:
    """Log-odds that each passage answers the query. May raise `ModelError`."""
    check_region(home.settings, plan.scope.groups, home.reranker.id)
    return home.reranker.score(plan.text, passages)
