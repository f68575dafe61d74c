"""A search that was paused, and goes on after a write."""

from sennit.core.types.chunks import Candidate
from sennit.nodes.shared.state import LISTS, RetrievalState
from sennit.stores.catalog import Catalog


def without_departed(state: RetrievalState, catalog: Catalog) -> RetrievalState:
    """Its state holds text, which may since have been edited or forgotten."""
    built_in = {name for names in LISTS.values() for name in names}

    def left(ranked: list[Candidate]) -> list[Candidate]:
        stored = catalog.chunks(candidate.id for candidate in ranked)
        return [c for c in ranked if c.id in stored or c.evidence.keys() - built_in]

    steered = state["steered"] and left(state["steered"])
    lists = {"candidates": left(state["candidates"]), "earlier": left(state["earlier"])}
    return state | lists | {"steered": steered}  # type: ignore[return-value]
