"""Plans and candidates made by hand, so that a node's arithmetic is tested with no model."""

from datetime import UTC, datetime

from sennit.core.config.options import SearchOptions
from sennit.core.types.chunks import Candidate, Chunk, Evidence
from sennit.core.types.filters import Scope
from sennit.nodes.shared.state import LISTS, Plan


def plan_for(terms, options=None, **fields):
    """Its terms are equally rare."""
    rarity = dict.fromkeys(terms.split(), 1.0)
    chosen, now = SearchOptions(**options or {}), datetime(2025, 6, 1, tzinfo=UTC)
    return Plan(
        terms, chosen, tuple(LISTS), Scope(("default",)), now, rarity=rarity, topic=rarity, **fields
    )


def candidate(name, score, terms="", source=None, **lists):
    """`lists` gives its score in each list that it heads."""
    chunk = Chunk(name, "default", source or name, name, "passage", terms, terms=terms)
    evidence = {kind: Evidence(1, value) for kind, value in lists.items()}
    return Candidate(name, score, chunk, evidence, {"keywords": score})
