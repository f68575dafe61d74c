"""The trace: what each node did and how long it took, and why each hit is where it is."""

from collections.abc import Sequence
from typing import Any

from sennit.core.types.chunks import Candidate
from sennit.nodes.shared.state import RetrievalState

TRACED_RANKS = 200  # Deeper than any hit comes from, at the usual `k`.


def step(name: str, round_: int, milliseconds: float, update: dict[str, Any]) -> dict[str, Any]:
    """A node's entry. Takes the `note` out of its update."""
    entry = {"node": name, "round": round_, "ms": round(milliseconds, 2), **update.pop("note", {})}
    if candidates := update.get("candidates") or update.get("steered"):
        entry["order"] = [(c.id, c.score) for c in candidates[:TRACED_RANKS]]
    return entry


def explain(state: RetrievalState, top: Sequence[Candidate]) -> dict[str, Any]:
    steps = state["steps"]
    places = [
        (entry, {chunk: (rank, score) for rank, (chunk, score) in enumerate(entry["order"], 1)})
        for entry in steps
        if "order" in entry
    ]
    store_of = {name: store for store, answer in state["answers"].items() for name in answer.lists}
    hits = {
        c.id: {
            "source": c.chunk.source,
            "lists": {
                name: {
                    "store": store_of.get(name, name),
                    "rank": e.rank,
                    "score": round(e.score, 4),
                }
                for name, e in c.evidence.items()
            },
            "nodes": [
                {
                    "node": entry["node"],
                    "round": entry["round"],
                    "rank": place[0],
                    "score": round(place[1], 4),
                }
                for entry, ranks in places
                if (place := ranks.get(c.id))
            ],
            "signals": {name: round(part, 4) for name, part in c.signals.items()},
            "cross_encoder": None if c.odds is None else round(c.odds, 3),
            "path": list(c.path),
        }
        for c in top
    }
    return {
        "nodes": [{k: v for k, v in entry.items() if k != "order"} for entry in steps],
        "hits": hits,
        "rounds": state["plan"].round,
        "cached": False,
    }
