"""Merging the stores' lists into one, by rank, by score, or tier by tier."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from sennit.core.errors import InputError, StoreError
from sennit.core.types.chunks import UNLOADED, Candidate, Evidence, best_first
from sennit.nodes.retrieve.node import Store, depth, retrieve
from sennit.nodes.shared.state import BEHAVIOR, LISTS, Answer, Lists, Plan, RetrievalState, Update
from sennit.stores.catalog import Catalog
from sennit.stores.ledger import queue
from sennit.text.matching import coverage

SPANS = {"vectors": 0.3, "standing": 0.3, "conversation": 0.3}
"""The documents' scores keep their scale from query to query. A good match leads an unrelated one
by about this much, or else by 1, and earns its list's whole weight; a poor one earns less."""
FROM_ZERO = frozenset({"keywords", "standing", "conversation", "pictures", "entities", "behavior"})
"""Lists in which 0 means no match. Scaling would make their best always look certain."""
POOL_PER_DEPTH = 1.5  # Later signals reorder more than the lists' own top.
SUFFICIENT_COVERAGE = 0.8  # One hit holds nearly all of the query, so the next tier can add little.


def rrf(state: RetrievalState, catalog: Catalog) -> Update:
    plan, answers = state["plan"], state["answers"]
    lists = _lists(answers)
    weights = dict.fromkeys(lists, 1.0) | _given(plan, answers, dict.fromkeys(lists, 1.0))
    cut = {name: ranked[: depth(plan)] for name, ranked in lists.items()}
    fused = rescaled(reciprocal_ranks(cut, weights, plan.options.rrf_k))
    return _loaded(catalog, plan, fused, weights)


def weighted(state: RetrievalState, catalog: Catalog) -> Update:
    return _by_score(catalog, state["plan"], state["answers"])


async def cascade(state: RetrievalState, catalog: Catalog, stores: Mapping[str, Store]) -> Update:
    """Asks the stores itself, one at a time, until the evidence suffices."""
    plan = state["plan"]
    tiers = plan.options.stores or sorted(plan.stores, key=lambda name: name != BEHAVIOR)
    answers: dict[str, Answer] = {}
    problems, asked = [], {}
    for name in tiers:
        started = time.perf_counter()
        update = await retrieve(name, stores[name], plan)
        answers |= update["answers"]
        problems += update["problems"]
        asked[name] = update["note"] | {"ms": round((time.perf_counter() - started) * 1000, 2)}
        if name != BEHAVIOR and await asyncio.to_thread(_suffices, catalog, plan, answers[name]):
            break
    fused = await asyncio.to_thread(_by_score, catalog, plan, answers)
    note = fused["note"] | {"asked": asked, "not_asked": [n for n in tiers if n not in answers]}
    return fused | {"answers": answers, "problems": problems, "note": note}


def _suffices(catalog: Catalog, plan: Plan, answer: Answer) -> bool:
    best = [found for ranked in answer.lists.values() for found in ranked[:3]]
    chunks = [
        *catalog.chunks(found.id for found in best).values(),
        *(found.chunk for found in best),
    ]
    return any(coverage(plan.rarity, chunk) >= SUFFICIENT_COVERAGE for chunk in chunks)


def _by_score(catalog: Catalog, plan: Plan, answers: Mapping[str, Answer]) -> Update:
    lists = _lists(answers)
    chosen = _chosen(plan, lists)
    weights = chosen | _given(plan, answers, chosen)
    ranges = {name: _range(name, ranked, depth(plan)) for name, ranked in lists.items()}
    return _loaded(catalog, plan, weighted_scores(lists, weights, ranges), weights)


def _lists(answers: Mapping[str, Answer]) -> Lists:
    lists = {
        name: ranked
        for _, a in sorted(answers.items())
        for name, ranked in a.lists.items()
        if ranked
    }
    failures = [answer.failure for answer in answers.values() if answer.failure]
    # The behavior store alone, with nothing to say, is no reason to report an empty result.
    if failures and not lists and all(a.failure or name == BEHAVIOR for name, a in answers.items()):
        raise StoreError("no store could answer. " + "; ".join(failures))
    return lists


def _range(name: str, ranked: Sequence[Candidate], full: int) -> tuple[float, float]:
    """Any other list starts from its last score if it was cut off there, or else from zero."""
    scores = [candidate.score for candidate in ranked[:full]]
    low = 0.0 if name in FROM_ZERO else min(scores) if len(scores) == full else min(0.0, *scores)
    if name in SPANS or name in FROM_ZERO:
        return low, low + SPANS.get(name, 1.0)
    return low, max(scores)


def _chosen(plan: Plan, lists: Lists) -> dict[str, float]:
    """A model that cannot read the query would drag the other lists down."""
    weights, trust = plan.options.weights, plan.readable_share**2 * ("vectors" in lists)
    chosen = {
        "keywords": weights.keywords + weights.vectors * (1 - trust),
        "vectors": weights.vectors * trust,
        "standing": weights.standing * trust,
        "conversation": weights.conversation,
        "period": 1.0 if plan.period_only else 0.0,
        "entities": weights.entities,
        "facts": 1.0 if plan.graph_is_primary else weights.facts,
        "pictures": weights.pictures,
        "behavior": weights.behavior,
    }
    return {name: chosen.get(name, weights.own_retrievers) for name in lists}


def _given(
    plan: Plan, answers: Mapping[str, Answer], shares: Mapping[str, float]
) -> dict[str, float]:
    """The caller's weights. A store's weight is split among its lists in proportion to `shares`."""
    given = plan.options.fusion_weights
    weights: dict[str, float] = {}
    known = {*plan.stores, *LISTS, *(name for names in LISTS.values() for name in names)}
    if unknown := given.keys() - known:
        raise InputError(
            f"fusion_weights names {min(unknown)!r}: choose from {', '.join(sorted(known))}"
        )
    for store in given.keys() & answers.keys():
        names = [name for name in answers[store].lists if name in shares]
        total = sum(shares[name] for name in names) or 1.0
        weights |= {name: given[store] * shares[name] / total for name in names}
    return weights | {name: given[name] for name in given.keys() & shares.keys()}


def _loaded(
    catalog: Catalog, plan: Plan, fused: Sequence[Candidate], weights: Mapping[str, float]
) -> Update:
    if plan.unembedded and plan.space and "vectors" in weights:
        fused = _fill_in_missing_vectors(catalog, plan, plan.space.model, fused, weights)
    most = int(POOL_PER_DEPTH * depth(plan))
    finalists = [*fused[:most], *(c for c in fused[most:] if "period" in c.evidence)]
    chunks = catalog.chunks(c.id for c in finalists if c.chunk is UNLOADED)
    loaded = [
        Candidate(c.id, c.score, chunk, c.evidence, c.signals, c.path)
        for c in finalists
        if (chunk := chunks.get(c.id, c.chunk)) is not UNLOADED and plan.scope.admits(chunk)
    ]
    note = {"weights": {name: round(weight, 3) for name, weight in weights.items()}}
    return {"candidates": loaded, "note": note}


def _fill_in_missing_vectors(
    catalog: Catalog,
    plan: Plan,
    model: str,
    fused: Sequence[Candidate],
    weights: Mapping[str, float],
) -> list[Candidate]:
    """A chunk that has no vector yet is taken to do as well there as it does by keyword."""
    with catalog.read() as db:
        ids = [candidate.id for candidate in fused if "vectors" not in candidate.evidence]
        waiting = {
            i for g in plan.scope.groups for i in queue.waiting(db, queue.EMBED + model, g, ids)
        }
    ratio = weights["vectors"] / (weights.get("keywords") or 1.0)
    return best_first(
        c.lifted({"vectors": c.signals.get("keywords", 0.0) * ratio}) if c.id in waiting else c
        for c in fused
    )


def reciprocal_ranks(lists: Lists, weights: Mapping[str, float], k: float) -> list[Candidate]:
    """Each list adds weight / (k + rank)."""
    return _merge(lists, lambda name, rank, _: weights.get(name, 1.0) / (k + rank))


def weighted_scores(
    lists: Lists, weights: Mapping[str, float], ranges: Mapping[str, tuple[float, float]]
) -> list[Candidate]:
    """Each list adds its weight times the score, scaled so that the list's range is 0 to 1."""

    def share(name: str, _: int, score: float) -> float:
        low, high = ranges[name]
        return weights.get(name, 1.0) * ((score - low) / (high - low) if high > low else 1.0)

    return _merge(lists, share)


def rescaled(candidates: Sequence[Candidate], best: float = 1.0) -> list[Candidate]:
    """With every score, and each of its parts, multiplied so that the highest is `best`."""
    top = max((candidate.score for candidate in candidates), default=0.0)
    change = best / top - 1 if top > 0 else 0.0
    return [c.lifted({name: part * change for name, part in c.signals.items()}) for c in candidates]


def _merge(lists: Lists, share: Callable[[str, int, float], float]) -> list[Candidate]:
    evidence: defaultdict[str, dict[str, Evidence]] = defaultdict(dict)
    signals: defaultdict[str, dict[str, float]] = defaultdict(dict)
    chunks = {}
    paths: dict[str, tuple[str, ...]] = {}
    for name, candidates in lists.items():
        for rank, candidate in enumerate(candidates, 1):
            if name not in evidence[candidate.id]:
                evidence[candidate.id][name] = Evidence(rank, candidate.score)
                signals[candidate.id][name] = share(name, rank, candidate.score)
            if candidate.chunk is not UNLOADED:
                chunks[candidate.id] = candidate.chunk
            if candidate.path:
                paths[candidate.id] = paths.get(candidate.id, candidate.path)
    return best_first(
        Candidate(
            i, sum(parts.values()), chunks.get(i, UNLOADED), evidence[i], parts, paths.get(i, ())
        )
        for i, parts in signals.items()
    )
