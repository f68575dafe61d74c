"""The documents branch: BM25F and vectors, side by side."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from functools import partial

from sennit.core.types.chunks import Candidate
from sennit.core.types.filters import Scope, facet
from sennit.models.chosen import Models
from sennit.nodes.retrieve.node import Store, depth
from sennit.nodes.shared.state import GRAPH, Answer, Plan
from sennit.stores.documents import DocumentStore


def documents_store(store: DocumentStore, models: Models) -> Store:
    return Store(partial(_search, store, models))


async def _search(store: DocumentStore, models: Models, plan: Plan) -> Answer:
    scope, limit = _scope(plan), depth(plan)
    asked: dict[str, Awaitable[list[Candidate]]] = {}
    if plan.rarity:
        asked["keywords"] = store.match(list(plan.rarity), scope, limit)
    if plan.space and plan.readable_share:
        vector = await asyncio.to_thread(models.query_vector, plan.space.name, plan.meaning)
        asked["vectors"] = store.nearest(plan.space.model, vector, scope, limit)
    if period := plan.period:
        start, end = (
            moment.timestamp() if moment else None for moment in (period.start, period.end)
        )
        dated = scope.within(start, end and end - 1e-3)
        # What lies in the period may match too weakly to make the other lists.
        if plan.period_only:
            asked["period"] = store.during(dated, limit)
        elif plan.rarity:
            asked["period"] = store.match(list(plan.rarity), dated, limit // 3)
    return Answer(dict(zip(asked, await asyncio.gather(*asked.values()), strict=True)))


def _scope(plan: Plan) -> Scope:
    """Stated facts belong to the graph. They are scored here too, so that they compete with
    passages on equal terms, unless the graph is left out or has limits of its own to apply."""
    if not plan.may_have_facts:
        return replace(plan.scope, valid_at=None)  # Testing it would scan every row.
    if GRAPH in plan.stores and not plan.options.graph.narrows:
        return plan.scope
    return replace(plan.scope, forbid=(*plan.scope.forbid, facet("kind", "fact")))
