"""The graph branch: the pages of the entities that the query names, and Graphiti's search."""

import asyncio
from collections.abc import Sequence

from sennit.core.config.options import GraphOptions
from sennit.core.types.chunks import Candidate, best_first
from sennit.core.types.graph_results import GraphResult
from sennit.home import Home
from sennit.nodes.plan.entities import Named, find_entities, named_entities
from sennit.nodes.rerank.cross_encoding import cross_encode
from sennit.nodes.retrieve.node import Store, depth
from sennit.nodes.shared.state import Lists, Plan
from sennit.stores.knowledge.store import GraphQuery

LEADING_POSTINGS = 2000
SUPPORTING_POSTINGS = 300
"""The graph's BM25 gets the rarest terms that fit in this, so its cost stops growing with size."""
PASSAGES_PER_PAGE = 8
SUPPORTING_FACTS = 10
MIN_CENTER_STRENGTH = 0.3
MAX_CENTERS = 4


def graph_is_primary(plan: Plan) -> bool:
    """Whether the graph's own order is what the caller asked for, and not one voice among three."""
    return plan.options.graph != GraphOptions() or "documents" not in plan.stores


def keeps_graph_order(plan: Plan) -> bool:
    """Whether the caller asked for the graph's order alone, which no later node should change."""
    graph = plan.options.graph
    return "documents" not in plan.stores and (graph.narrows or graph.reranker != "rrf")


async def search_graph(home: Home, plan: Plan, limit: int) -> tuple[GraphResult, list[Named]]:
    query, named = await asyncio.to_thread(_graph_query, home, plan)
    return await home.knowledge.search(query, plan.options.graph, plan.scope, limit), named


async def _search(home: Home, plan: Plan) -> Lists:
    found, named = await search_graph(
        home, plan, depth(plan) if graph_is_primary(plan) else SUPPORTING_FACTS
    )
    return await asyncio.to_thread(_lists, home, plan, found, named)


def _graph_query(home: Home, plan: Plan) -> tuple[GraphQuery, list[Named]]:
    options, space = plan.options.graph, plan.space

    def ids(names: Sequence[str]) -> list[str]:
        return [found.id for name in names for found in find_entities(home, name, plan.scope)]

    named = named_entities(home, plan)
    likely = [n.entity.id for n in named if n.strength >= MIN_CENTER_STRENGTH][:MAX_CENTERS]
    origins = ids(options.origins)
    query = GraphQuery(
        text=plan.text,
        terms=_rare_terms(plan),
        space=space.model if space else "",
        vector=home.query_vector(space.name, plan.meaning)
        if space and plan.readable_share
        else None,
        centers=ids([options.center]) if options.center else origins or likely,
        origins=origins,
        cross_encoder=lambda texts: cross_encode(home, plan, texts),
        texts=lambda chunks: {i: chunk.embedded for i, chunk in home.chunks(chunks).items()},
    )
    return query, named


def _rare_terms(plan: Plan) -> list[str]:
    chosen: list[str] = []
    postings, most = 0, LEADING_POSTINGS if graph_is_primary(plan) else SUPPORTING_POSTINGS
    for term in sorted(plan.frequency, key=lambda term: plan.frequency[term]):
        postings += plan.frequency[term]
        if postings > most and (chosen or not graph_is_primary(plan)):
            break
        chosen.append(term)
    return chosen


def _lists(home: Home, plan: Plan, found: GraphResult, named: Sequence[Named]) -> Lists:
    backend, scope = home.knowledge.backend, plan.scope
    facts = [Candidate(e.chunk, e.score, path=(e.subject, e.object)) for e in found.edges]
    facts += [Candidate(episode.chunk, episode.score) for episode in found.episodes]
    scores = {node.id: node.score for node in found.nodes}
    for about in (True, False):
        mentions = backend.mentions_of(list(scores), scope, about=about, each=1)
        facts += [
            Candidate(m.passage, scores.pop(m.entity.id), path=(m.entity.name,)) for m in mentions
        ]
    if plan.options.graph.narrows or plan.options.graph.center:
        return {"facts": _distinct(facts)}
    strengths = {n.entity.id: n.strength for n in reversed(named) if n.entity.passages}
    pages = backend.mentions_of(list(strengths), scope, about=True, each=PASSAGES_PER_PAGE)
    entities = [Candidate(m.passage, strengths[m.entity.id], path=(m.entity.name,)) for m in pages]
    return {"entities": _distinct(best_first(entities)), "facts": _distinct(facts)}


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Each chunk once, at its best. Ties keep their order."""
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        best.setdefault(candidate.id, candidate)
    return list(best.values())


GRAPH = Store("graph", _search, load=lambda home: home.knowledge.searcher)
