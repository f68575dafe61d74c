"""The graph branch: the pages of the entities that the query names, and Graphiti's search."""

import asyncio
from collections.abc import Sequence

from sennit.core.types.chunks import Candidate, best_first
from sennit.core.types.graph_results import GraphResult
from sennit.models.chosen import Models
from sennit.nodes.plan.entities import Named, find_entities, named_entities
from sennit.nodes.retrieve.node import Store, depth
from sennit.nodes.shared.state import Answer, Lists, Plan
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend
from sennit.stores.knowledge.store import GraphQuery, KnowledgeStore

LEADING_POSTINGS = 2000  # Where the graph is all that the caller asked for.
SUPPORTING_POSTINGS = 300
"""The graph's BM25 gets the rarest terms that fit in this, so its cost stops growing with size."""
PASSAGES_PER_PAGE = 8  # One long page must not fill the list.
SUPPORTING_FACTS = 10  # Their weight is too small to lift more.
MIN_CENTER_STRENGTH = 0.3  # A weaker name is probably a common word.
MAX_CENTERS = 4  # Each starts a traversal.


async def search_graph(
    knowledge: KnowledgeStore, catalog: Catalog, models: Models, plan: Plan, limit: int
) -> tuple[GraphResult, list[Named]]:
    query, named = await asyncio.to_thread(_graph_query, knowledge.backend, catalog, models, plan)
    return await knowledge.search(query, plan.options.graph, plan.scope, limit), named


def graph_store(knowledge: KnowledgeStore, catalog: Catalog, models: Models) -> Store:
    async def search(plan: Plan) -> Answer:
        limit = depth(plan) if plan.graph_is_primary else SUPPORTING_FACTS
        found, named = await search_graph(knowledge, catalog, models, plan, limit)
        return Answer(await asyncio.to_thread(_lists, knowledge.backend, plan, found, named))

    return Store(search, load=lambda plan: knowledge.searcher)


def _graph_query(
    graph: Backend, catalog: Catalog, models: Models, plan: Plan
) -> tuple[GraphQuery, list[Named]]:
    options, space = plan.options.graph, plan.space

    def ids(names: Sequence[str]) -> list[str]:
        return [
            found.id for name in names for found in find_entities(catalog, graph, name, plan.scope)
        ]

    named = named_entities(catalog, graph, plan)
    likely = [n.entity.id for n in named if n.strength >= MIN_CENTER_STRENGTH][:MAX_CENTERS]
    origins = ids(options.origins)
    query = GraphQuery(
        text=plan.text,
        terms=_rare_terms(plan),
        space=space.model if space else "",
        vector=models.query_vector(space.name, plan.meaning)
        if space and plan.readable_share
        else None,
        centers=ids([options.center]) if options.center else origins or likely,
        origins=origins,
        cross_encoder=lambda texts: models.cross_encode(plan.text, texts, plan.scope.groups),
        texts=lambda chunks: {i: chunk.embedded for i, chunk in catalog.chunks(chunks).items()},
        leading=plan.graph_is_primary or options.narrows,
    )
    return query, named


def _rare_terms(plan: Plan) -> list[str]:
    chosen: list[str] = []
    postings, most = 0, LEADING_POSTINGS if plan.graph_is_primary else SUPPORTING_POSTINGS
    for term in sorted(plan.frequency, key=lambda term: plan.frequency[term]):
        postings += plan.frequency[term]
        if postings > most and (chosen or not plan.graph_is_primary):
            break
        chosen.append(term)
    return chosen


def _lists(graph: Backend, plan: Plan, found: GraphResult, named: Sequence[Named]) -> Lists:
    scope = plan.scope
    facts = [Candidate(e.chunk, e.score, path=(e.subject, e.object)) for e in found.edges]
    facts += [Candidate(episode.chunk, episode.score) for episode in found.episodes]
    scores = {node.id: node.score for node in found.nodes}
    for about in (True, False):
        mentions = graph.mentions_of(list(scores), scope, about=about, each=1)
        facts += [
            Candidate(m.passage, scores.pop(m.entity.id), path=(m.entity.name,)) for m in mentions
        ]
    if plan.options.graph.narrows or plan.options.graph.center:
        return {"facts": _distinct(facts)}
    strengths = {n.entity.id: n.strength for n in reversed(named) if n.entity.passages}
    pages = graph.mentions_of(list(strengths), scope, about=True, each=PASSAGES_PER_PAGE)
    entities = [Candidate(m.passage, strengths[m.entity.id], path=(m.entity.name,)) for m in pages]
    return {"entities": _distinct(best_first(entities)), "facts": _distinct(facts)}


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Each chunk once, at its best. Ties keep their order."""
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        best.setdefault(candidate.id, candidate)
    return list(best.values())
