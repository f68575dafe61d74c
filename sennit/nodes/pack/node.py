"""Choosing the hits, and writing the cited context."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from sennit.core.errors import StoreError
from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.filters import FOREVER, seconds
from sennit.core.types.results import Hit
from sennit.home import Home
from sennit.nodes.expand.code.ranking import arrange_code
from sennit.nodes.pack.budget import fit
from sennit.nodes.pack.dependencies import dependencies_of
from sennit.nodes.pack.hits import hits_of
from sennit.nodes.rerank.steering import by_concept, steer
from sennit.nodes.shared.state import Answer, Plan, RetrievalState, Update
from sennit.nodes.shared.trace import explain
from sennit.stores.behavior.subjects import CARD_PREFIX, NOTE_PREFIX

NOTHING_FOUND = "nothing relevant was found"


def pack(state: RetrievalState, home: Home) -> Update:
    plan, answers = state["first_plan"], state["answers"]
    options, problems = plan.options, list(state["problems"])
    up = {name for name, answer in answers.items() if not answer.failure}
    ranked = steer(home, plan, state["candidates"]) if "behavior" in up else state["candidates"]
    outdated = _outdated(home, plan, ranked)
    ranked = [candidate for candidate in ranked if candidate.id not in outdated]
    top = arrange_code(plan, list(islice(_distinct(ranked), options.k)))
    hits = [hit for c in top for hit in hits_of(plan, c, _stores(c, answers))][: options.k]
    if options.order == "time":
        hits.sort(key=lambda hit: seconds(hit.time, FOREVER))
    elif options.order == "concept":
        hits = by_concept(home, plan, hits)
    chunks = {candidate.id: candidate.chunk for candidate in top}
    if options.neighbors:
        hits = _with_neighbors(home, plan, hits, chunks)
    dependencies = []
    try:
        dependencies = (
            dependencies_of(home, plan, top) if options.dependencies and "graph" in up else []
        )
    except StoreError as error:
        problems.append(f"dependencies were left out: {error}")
    packed = fit(home, plan, hits, dependencies, chunks)
    found = bool(hits) and state.get("found", False)
    if not found and not plan.empty:
        problems.append(NOTHING_FOUND)
    if hits and not packed.context:
        problems.append(f"max_tokens={options.max_tokens} is too small for any passage")
    return {
        "context": packed.context,
        "tokens": packed.tokens,
        "hits": packed.hits,
        "dependencies": packed.dependencies,
        "confidence": round(state.get("confidence", 0.0), 3) if hits else 0.0,
        "found": found,
        "warnings": list(dict.fromkeys(problems)),
        "trace": explain(state, top) | {"overtaken": state["overtaken"] or bool(outdated)},
        "options": None,
    }


def _outdated(home: Home, plan: Plan, ranked: Sequence[Candidate]) -> set[str]:
    """Chunks that a write replaced during the search, in documents of which the rest is current.
    Chunks are loaded at several moments, so two versions could otherwise stand side by side."""
    if home.refresh() == plan.revision:
        return set()
    stored = [c for c in ranked if not c.id.startswith((NOTE_PREFIX, CARD_PREFIX))]
    current = home.chunks(candidate.id for candidate in stored)
    families = {chunk.family for chunk in current.values()}
    return {c.id for c in stored if c.id not in current and c.chunk.family in families}


def _distinct(ranked: Sequence[Candidate]) -> Iterator[Candidate]:
    seen = set()
    for candidate in ranked:
        chunk = candidate.chunk
        if (key := (chunk.group, chunk.source, chunk.time, chunk.text)) not in seen:
            seen.add(key)
            yield candidate


def _stores(candidate: Candidate, answers: Mapping[str, Answer]) -> list[str]:
    found = {
        name for name, answer in answers.items() if answer.lists.keys() & candidate.evidence.keys()
    }
    if candidate.path:
        found.add("graph")
    # A neighbour is known through the documents around it.
    return sorted(found, key=lambda name: (name != "documents", name != "graph", name)) or [
        "documents"
    ]


def _with_neighbors(
    home: Home, plan: Plan, hits: Sequence[Hit], chunks: Mapping[str, Chunk]
) -> list[Hit]:
    """Text that is a hit itself, or a better hit's neighbour, is not brought again."""
    count, taken = plan.options.neighbors, set(chunks)
    near = home.chunks(i for c in chunks.values() for i in (*c.before[:count], *c.after[:count]))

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
