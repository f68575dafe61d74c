"""Choosing the hits, and writing the cited context."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import islice

from sennit.core.errors import StoreError
from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.filters import FOREVER, seconds
from sennit.core.types.results import Hit
from sennit.models.tokens import TokenCounter
from sennit.nodes.expand.code.lookup import Lookup
from sennit.nodes.expand.code.ranking import arrange_code
from sennit.nodes.grade.confidence import UNRELATED_BELOW
from sennit.nodes.pack import lookups
from sennit.nodes.pack.budget import fit
from sennit.nodes.pack.dependencies import dependencies_of
from sennit.nodes.pack.hits import hits_of, with_own_id
from sennit.nodes.shared.recalled import Spot
from sennit.nodes.shared.state import (
    DOCUMENTS,
    GRAPH,
    Answer,
    Plan,
    RetrievalState,
    Update,
    has_answered,
)
from sennit.nodes.shared.trace import explain
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend

NOTHING_FOUND = "nothing relevant was found"
NEAREST_MISSES = 3  # Shown when the evidence is too weak to call found, but not absent.


def pack(
    state: RetrievalState, catalog: Catalog, graph: Backend, tokens: TokenCounter, zone: tzinfo
) -> Update:
    plan, answers = state["first_plan"], state["answers"]
    options, problems = plan.options, list(state["problems"])
    ranked = state["candidates"] if state["steered"] is None else state["steered"]
    lookup = Lookup(catalog, graph, plan)
    if missing := lookups.missing_name(lookup, ranked, found=state.get("found", False)):
        problems.append(missing.note)
        ranked = [] if missing.everywhere else ranked
    top = arrange_code(list(islice(_distinct(ranked), options.k)))
    hits = [hit for c in top for hit in hits_of(plan, c, stores_of(c, answers))][: options.k]
    spots = state["recalled"].spots if state["recalled"] else ()
    if any(spot.why for spot in spots):
        hits = [replace(hit, study=_why(spots, hit)) for hit in hits]
    if options.order == "time":
        hits.sort(key=lambda hit: seconds(hit.time, FOREVER))
    elif options.order == "concept":
        hits = _by_concept(spots, hits)
    chunks = {candidate.id: candidate.chunk for candidate in top}
    hits = [lookups.with_symbol(lookup, hit, chunks) for hit in hits]
    if options.neighbors:
        hits = _with_neighbors(catalog, plan, hits, chunks)
    dependencies = []
    try:
        if options.dependencies and has_answered(state, GRAPH):
            dependencies = dependencies_of(catalog, graph, plan, top)
    except StoreError as error:
        problems.append(f"dependencies were left out: {error}")
    worth = _worth_showing(state, hits)
    if answer := lookups.definitions_only(plan, top):
        packed = lookups.fit_definitions(
            plan,
            hits,
            chunks,
            answer,
            lambda asked, cut, own: fit(catalog, tokens, zone, asked, cut, [], own, worth & answer),
        )
        problems += lookups.lines_left_out(plan, packed.hits, chunks)
        packed = replace(packed, dependencies=dependencies)
    else:
        packed = fit(catalog, tokens, zone, plan, hits, dependencies, chunks, worth)
    problems += lookups.usages_left_out(lookup, packed.hits, packed.context)
    found = bool(hits) and state.get("found", False)
    if not found and not plan.empty and not missing:
        problems.append(NOTHING_FOUND)
    if worth and not packed.context:
        problems.append(f"max_tokens={options.max_tokens} is too small for any passage")
    named = [with_own_id(hit, chunks[hit.id]) for hit in packed.hits]
    trace = explain(state, top)
    trace["hits"] |= {
        new.id: trace["hits"][old.id] for old, new in zip(packed.hits, named, strict=True)
    }
    return {
        "context": packed.context,
        "tokens": packed.tokens,
        "hits": named,
        "dependencies": packed.dependencies,
        "confidence": round(state.get("confidence", 0.0), 3) if hits else 0.0,
        "found": found,
        "warnings": list(dict.fromkeys(problems)),
        "trace": trace,
        "options": None,
    }


def least_relevant(state: RetrievalState) -> float:
    """The score at which relevance ends."""
    plan, best = state["first_plan"], max((c.score for c in state["candidates"]), default=0.0)
    # Where the caller asks for a period or an order, a score says nothing of relevance.
    if plan.period_only or plan.graph_is_primary or plan.options.order != "score":
        return -math.inf
    return best * plan.options.weights.context_from


def _worth_showing(state: RetrievalState, hits: Sequence[Hit]) -> set[str]:
    least, recalling = least_relevant(state), state["first_plan"].options.recall
    if least > -math.inf and state.get("confidence", 0.0) < UNRELATED_BELOW and not recalling:
        return set()
    relevant = [hit.id for hit in hits if hit.score >= least]
    return set(relevant if state.get("found") or least == -math.inf else relevant[:NEAREST_MISSES])


def _distinct(ranked: Sequence[Candidate]) -> Iterator[Candidate]:
    seen = set()
    for candidate in ranked:
        chunk = candidate.chunk
        if (key := (chunk.group, chunk.source, chunk.time, chunk.text)) not in seen:
            seen.add(key)
            yield candidate


def stores_of(candidate: Candidate, answers: Mapping[str, Answer]) -> list[str]:
    found = {
        name for name, answer in answers.items() if answer.lists.keys() & candidate.evidence.keys()
    }
    if candidate.path:
        found.add(GRAPH)
    # A neighbour is known through the documents around it.
    return sorted(found or [DOCUMENTS], key=lambda name: (name != DOCUMENTS, name != GRAPH, name))


def _with_neighbors(
    catalog: Catalog, plan: Plan, hits: Sequence[Hit], chunks: Mapping[str, Chunk]
) -> list[Hit]:
    """Text that is a hit itself, or a better hit's neighbour, is not brought again."""
    count, taken = plan.options.neighbors, set(chunks)
    near = catalog.chunks(i for c in chunks.values() for i in (*c.before[:count], *c.after[:count]))

    def claim(ids: Sequence[str]) -> list[str]:
        texts = []
        for chunk in map(near.get, ids[:count]):
            if not chunk or chunk.id in taken or not _wholly_in_scope(plan, chunk):
                break
            taken.add(chunk.id)
            texts.append(f"{chunk.speaker}: {chunk.text}" if chunk.is_turn else chunk.text)
        return texts

    return [
        replace(
            hit,
            before="\n\n".join(claim(chunks[hit.id].before)[::-1]),
            after="\n\n".join(claim(chunks[hit.id].after)),
        )
        for hit in hits
    ]


def _wholly_in_scope(plan: Plan, chunk: Chunk) -> bool:
    scope = plan.scope
    return (
        scope.admits(chunk)
        and scope.since <= seconds(chunk.time)
        and seconds(chunk.last_time) <= scope.until
    )


def _why(spots: Sequence[Spot], hit: Hit) -> str | None:
    """One passage may stand for several concepts."""
    return "; ".join(spot.why for spot in spots if spot.found.id == hit.id) or None


def _by_concept(spots: Sequence[Spot], hits: list[Hit]) -> list[Hit]:
    """Each concept's hits together, in the order of their best."""
    concepts = {spot.found.id: spot.concept for spot in spots}
    groups: dict[str, list[Hit]] = {}
    for hit in hits:
        own = hit.fact.subject if hit.fact else hit.title or hit.parent or hit.source
        concept = concepts.get(hit.id, own)
        groups.setdefault(concept, []).append(replace(hit, concept=concept))
    return [hit for group in groups.values() for hit in group]
