"""The documents branch. The store proposes chunks by keyword and by vector; then each is scored in
every way, so that no list has to guess at what it did not return."""

import asyncio
from collections.abc import Awaitable, Iterator
from dataclasses import replace
from functools import partial

from sennit.core.types.chunks import Candidate
from sennit.core.types.filters import STANDING, Scope, facet
from sennit.models.chosen import Models
from sennit.nodes.retrieve.node import Store, depth
from sennit.nodes.retrieve.scoring import QueryVectors, query_vectors, scored, wants_standing
from sennit.nodes.shared.state import GRAPH, Answer, Plan
from sennit.stores.catalog import Catalog
from sennit.stores.documents import DocumentStore

Found = Awaitable[list[Candidate]]


def documents_store(store: DocumentStore, catalog: Catalog, models: Models) -> Store:
    return Store(
        partial(_search, store, catalog, models),
        load=lambda plan: store.prepare(catalog, plan.scope.groups),
    )


async def _search(store: DocumentStore, catalog: Catalog, models: Models, plan: Plan) -> Answer:
    scope, asked = _scope(plan), await asyncio.to_thread(query_vectors, models, plan)
    dated, *found = await asyncio.gather(
        _in_period(store, catalog, plan, scope),
        *_by_keyword(store, catalog, plan, scope),
        *(_by_vector(store, catalog, plan, scope, asked) if asked else ()),
    )
    ids = {candidate.id for ranked in (dated, *found) for candidate in ranked}
    lists = await asyncio.to_thread(scored, catalog, plan, ids, asked)
    return Answer(lists | ({"period": dated} if plan.period else {}))


def _by_keyword(
    store: DocumentStore, catalog: Catalog, plan: Plan, scope: Scope
) -> Iterator[Found]:
    if plan.rarity:
        yield store.match(catalog, plan.rarity, scope, depth(plan))
    if plan.follow_up and plan.follow_up.terms:
        yield store.match(catalog, {**plan.follow_up.terms, **plan.rarity}, scope, depth(plan) // 2)


def _by_vector(
    store: DocumentStore, catalog: Catalog, plan: Plan, scope: Scope, asked: QueryVectors
) -> Iterator[Found]:
    nearest, limit = partial(store.nearest, catalog, asked.model), depth(plan)
    yield nearest(asked.query, scope, limit)
    if plan.other_languages:  # The query's own language would fill the list above.
        yield nearest(asked.query, _in_other_languages(plan, scope), limit // 3)
    if asked.earlier is not None:
        yield nearest(asked.query + asked.earlier[0], scope, limit // 2)
    if plan.has_statements:
        yield nearest(asked.query, scope, limit, statements=True)
    if wants_standing(plan):
        standing = replace(scope, require=(*scope.require, (STANDING,)))
        yield nearest(asked.query, standing, limit // 3, statements=True)


async def _in_period(
    store: DocumentStore, catalog: Catalog, plan: Plan, scope: Scope
) -> list[Candidate]:
    """What lies in the period may match too weakly to make the other lists."""
    if not (period := plan.period):
        return []
    start, end = (moment.timestamp() if moment else None for moment in (period.start, period.end))
    dated = scope.within(start, end and end - 1e-3)
    if plan.period_only:
        return await store.during(catalog, dated, depth(plan))
    return await store.match(catalog, plan.rarity, dated, depth(plan) // 3) if plan.rarity else []


def _in_other_languages(plan: Plan, scope: Scope) -> Scope:
    if plan.language:
        return replace(scope, forbid=(*scope.forbid, facet("language", plan.language)))
    others = tuple(facet("language", name) for name in plan.other_languages)
    return replace(scope, require=(*scope.require, others))


def _scope(plan: Plan) -> Scope:
    """Stated facts belong to the graph. They are scored here too, so that they compete with
    passages on equal terms, unless the graph is left out or has limits of its own to apply."""
    if not plan.may_have_facts:
        return replace(plan.scope, valid_at=None)  # Testing it would scan every row.
    if GRAPH in plan.stores and not plan.options.graph.narrows:
        return plan.scope
    return replace(plan.scope, forbid=(*plan.scope.forbid, facet("kind", "fact")))
