"""The definitions that a reader of the best hits needs."""

from dataclasses import replace
from itertools import islice

from sennit.core.types.chunks import Candidate
from sennit.core.types.results import Hit
from sennit.nodes.expand.code.calls import CallGraph
from sennit.nodes.expand.code.lookup import Lookup
from sennit.nodes.expand.code.signals import Spelling
from sennit.nodes.pack.hits import whole_hit
from sennit.nodes.shared.state import GRAPH, Plan
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend, Edge

STRONG = 0.7
"""A strong hit has this share of the best score."""
MAX_STRONG = 3  # Dependencies of more hits would crowd out the hits.
PER_HIT = 3  # Likewise.
_NEED = {"INHERITS": 1.0, "CALLS": 0.8, "USES": 0.4}


def dependencies_of(
    catalog: Catalog, graph: Backend, plan: Plan, top: list[Candidate]
) -> list[Hit]:
    floor = STRONG * max((candidate.score for candidate in top), default=0.0)
    strong = [c for c in top if c.chunk.kind == "code" and not c.chunk.record and c.score >= floor]
    if not (strong := strong[:MAX_STRONG]):
        return []
    calls = CallGraph(Lookup(catalog, graph, plan))
    edges = calls.leaving([candidate.id for candidate in strong], *map(str.lower, _NEED))
    spelt = Spelling(plan.rarity)
    edges.sort(key=lambda edge: -_need(spelt, edge))
    taken, found = {candidate.id for candidate in top}, []
    for user in strong:
        # A method does not need its own class explained.
        own = ".".join(user.chunk.headings) + "."
        used = [e.object for e in edges if e.passage == user.id]
        used = [entity for entity in used if not own.startswith(f"{entity.name}.")][: 3 * PER_HIT]
        chunks = calls.definitions(entity.id for entity in used)
        fresh = (e for e in used if e.id in chunks and chunks[e.id].id not in taken)
        for entity in islice(fresh, PER_HIT):
            chunk = chunks[entity.id]
            taken.add(chunk.id)
            hit = whole_hit(chunk, plan.options.weights.code.needed * user.score, [GRAPH])
            symbol = next((s for s in chunk.symbols if s.qualified == entity.name), hit.symbol)
            found.append(replace(hit, symbol=symbol, dependency_of=user.id))
    return found


def _need(spelt: Spelling, edge: Edge) -> float:
    return _NEED[edge.predicate] + spelt(edge.object.name.rpartition(".")[2])
