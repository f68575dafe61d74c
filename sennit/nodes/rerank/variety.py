"""Keeping a result from saying one thing ten times."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sennit.core.diversity import mmr
from sennit.core.types.chunks import Candidate, best_first
from sennit.models.chosen import Models
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog
from sennit.stores.ledger.modelled import vectors


def diversified(
    catalog: Catalog, models: Models, plan: Plan, pool: Sequence[Candidate], balance: float
) -> list[Candidate]:
    """In the order of maximal marginal relevance."""
    if not plan.space or not pool:
        return list(pool)
    with catalog.read() as db:
        known = vectors.get(db, plan.space.model, (c.chunk.vector_key for c in pool))
    blank = np.zeros_like(models.query_vector(plan.space.name, plan.meaning))
    matrix = np.stack([known.get(c.chunk.vector_key, blank) for c in pool])
    relevance = np.array([c.score for c in pool], np.float32)
    picks = mmr(relevance / (relevance.max() or 1), matrix, balance)
    # Each takes over the score of the place that it moves to, so the scale stays as it was.
    return [
        pool[index].lifted({"mmr": place.score - pool[index].score})
        for (index, _), place in zip(picks, pool, strict=True)
    ]


def spread(plan: Plan, pool: Sequence[Candidate]) -> list[Candidate]:
    """Each further hit from one source counts for less."""
    if not plan.options.expand or plan.period_only or plan.keeps_graph_order:
        return list(pool)
    kept = 1 - min(plan.options.weights.repeats, 1.0)
    seen: Counter[tuple[str, str]] = Counter()
    lowered = []
    for candidate in pool:
        source = (candidate.chunk.group, candidate.chunk.source)
        cut = (1 - kept ** seen[source]) * max(candidate.score, 0.0)
        lowered.append(candidate.lifted({"repeats": -cut}) if cut else candidate)
        seen[source] += 1
    return best_first(lowered)
