"""Adding the evidence that no single list has: neighbours, speakers, time, the graph, symbols."""

from collections.abc import Sequence

from sennit.core.errors import StoreError
from sennit.core.types.chunks import Candidate, best_first
from sennit.nodes.expand.code.ranking import rank_code
from sennit.nodes.expand.hops import follow_graph
from sennit.nodes.expand.signals import SIGNALS, Pool, around
from sennit.nodes.fuse.node import rescaled
from sennit.nodes.shared.state import DOCUMENTS, GRAPH, Plan, RetrievalState, Update, has_answered
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend
from sennit.text.matching import held

BEST_SCORE = 2.0  # The scale that the weights of hops, code and the cross-encoder count on.
NEIGHBOR_SEEDS = 12  # The neighbours of lower hits cannot reach a top ten.


def expand(state: RetrievalState, catalog: Catalog, graph: Backend) -> Update:
    plan, fused = state["plan"], state["candidates"]
    if reason := _why_not(plan):
        return {"note": {"skipped": reason}}
    pool = rescaled(_with_signals(plan, [*fused, *_neighbors(catalog, plan, fused)]), BEST_SCORE)
    graph_is_up = has_answered(state, GRAPH) and not plan.empty
    problems = []
    try:
        if graph_is_up and not plan.options.graph.narrows:
            pool = follow_graph(catalog, graph, plan, pool)
        pool = rank_code(catalog, graph, plan, pool, graph_is_up=graph_is_up)
    except StoreError as error:
        problems.append(f"the graph was not followed: {error}")
    return {"candidates": pool, "problems": problems, "note": {"added": len(pool) - len(fused)}}


def _why_not(plan: Plan) -> str | None:
    if not plan.options.expand:
        return "turned off"
    if plan.keeps_graph_order:
        return "the graph's own order was asked for"
    return None


def _neighbors(catalog: Catalog, plan: Plan, fused: Sequence[Candidate]) -> list[Candidate]:
    """The answer to a question that matches is often the next turn, which may match nothing."""
    if DOCUMENTS not in plan.stores:
        return []
    near = (i for c in fused[:NEIGHBOR_SEEDS] if c.chunk.record for i in around(c.chunk))
    present = {candidate.id for candidate in fused}
    chunks = catalog.chunks(i for i in near if i not in present)
    return [Candidate(c.id, 0.0, c) for c in chunks.values() if plan.scope.admits(c)]


def _with_signals(plan: Plan, candidates: Sequence[Candidate]) -> list[Candidate]:
    holding = {c.id: frozenset(held(plan.topic, c.chunk)) for c in candidates}
    pool = Pool(plan, {c.id: c for c in candidates}, holding)
    amounts: dict[str, dict[str, float]] = {candidate.id: {} for candidate in candidates}
    for signal in SIGNALS:
        weight = getattr(plan.options.weights, signal.__name__)
        for chunk, value in signal(pool).items():
            amounts[chunk][signal.__name__] = weight * value
    return best_first(candidate.lifted(amounts[candidate.id]) for candidate in candidates)
