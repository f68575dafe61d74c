"""The cross-encoder, blended with the first stage. On its own it ranks worse: it buries passages
that only the graph could reach, and misreads code."""

from collections.abc import Sequence
from dataclasses import replace

from sennit.core.errors import ModelError
from sennit.core.types.chunks import Candidate, best_first
from sennit.models.chosen import READ_FOR_LANGUAGE, Models
from sennit.nodes.fuse.node import rescaled
from sennit.nodes.rerank.cross_encoding import ODDS_SPAN, excerpt
from sennit.nodes.rerank.exchanges import read_as_exchanges
from sennit.nodes.rerank.pairs import read_in_pairs
from sennit.nodes.rerank.variety import diversified, spread
from sennit.nodes.retrieve.node import PRECISE_DEPTH_PER_HIT
from sennit.nodes.shared.state import Plan, RetrievalState, Update
from sennit.stores.catalog import Catalog
from sennit.text.speakers import is_role

SHORT_LIST = 16  # Lower hits seldom rise into view.
SHORT_LIST_BYTES = 4500
"""The model's time grows with the text, so a short list holds many turns or a few passages."""
WINDOW_CHARS = 450  # The best few sentences; the model's time grows with each.
MIN_READABLE_SHARE = 0.5  # Below this its verdict is noise.
JUDGED = 5  # Hits that tell what kind of search it is.
CLEAR_LEAD, CLOSE = 0.6, 0.2
"""Where the best scores about 2: its lead over the first hit after those, and over a rival."""
KEPT_FROM_RETRY = 3  # More would push out the answers to the query as it was asked.


def rerank(state: RetrievalState, catalog: Catalog, models: Models) -> Update:
    plan, pool = state["plan"], state["candidates"]
    balance, problems = plan.options.mmr_lambda, []
    if balance is not None:
        pool = diversified(catalog, models, plan, pool, balance)
    if reason := _why_not(models, plan, pool):
        note: Update = {"skipped": reason}
    else:
        try:
            pool, note = _reranked(catalog, models, plan, pool)
        except ModelError as error:
            note = {"skipped": str(error)}
            problems.append(f"not reranked: {error}")
    pool = spread(plan, pool)
    if plan.round > 1:
        pool = _after_earlier_rounds(state["earlier"], pool, plan)
    return {"candidates": pool, "problems": problems, "note": note}


def _reranked(
    catalog: Catalog, models: Models, plan: Plan, pool: Sequence[Candidate]
) -> tuple[list[Candidate], Update]:
    weights, competence = plan.options.weights, _competence(models, plan, pool)
    passages = _short_list(plan, _in_doubt(models, plan, pool))
    odds = models.cross_encode(plan.text, passages, plan.scope.groups)
    ranking = blended(pool, odds, weights.cross_encoder * competence)
    if _is_thorough(plan):
        ranking = read_in_pairs(models, plan, ranking, weights.pairs * competence)
        ranking = read_as_exchanges(catalog, models, plan, ranking, weights.exchanges * competence)
    model = models.reranker(plan.text, *passages[:READ_FOR_LANGUAGE]).id
    return ranking, {"model": model, "scores": [round(value, 2) for value in odds]}


def _is_thorough(plan: Plan) -> bool:
    return plan.options.profile == "precise" and plan.round == 1


def blended(pool: Sequence[Candidate], odds: Sequence[float], weight: float) -> list[Candidate]:
    """`odds` are for the first of the pool. The worst of them keeps its score, as the unread do."""
    floor = min(odds)
    read = [
        replace(candidate, odds=value).lifted(
            {"cross_encoder": weight * max(value - floor, _as_shown(candidate, odds)) / ODDS_SPAN}
        )
        for candidate, value in zip(pool, odds, strict=False)
    ]
    return best_first([*read, *pool[len(read) :]])


def _as_shown(candidate: Candidate, odds: Sequence[float]) -> float:
    """The model cannot see a picture, so a sure one gains as much as the best passage does."""
    shown = candidate.evidence.get("pictures")
    return shown.score * (max(odds) - min(odds)) if shown else 0.0


def _why_not(models: Models, plan: Plan, pool: Sequence[Candidate]) -> str | None:
    options = plan.options
    if not pool:
        return "there is nothing to rerank"
    if options.rerank is not None:
        return None if options.rerank else "turned off"
    if plan.keeps_graph_order:
        return "the graph's own order was asked for"
    if options.profile != "balanced":
        return "the profile is fast" if options.profile == "fast" else None
    if plan.period_only:
        return "the query asks only for a period"
    if not models.settings.reranker and (reason := _misleads(plan, pool)):
        return reason
    if _misreads_code(models, pool):
        return "the best hits are code, which the model was not trained on"
    if models.reranker(plan.text).readable_share(plan.text) < MIN_READABLE_SHARE:
        return "the model cannot read the query's language"
    if len(_in_doubt(models, plan, pool)) == 1 < len(pool):
        return "the best hit is far ahead"
    return None


def _in_doubt(models: Models, plan: Plan, pool: Sequence[Candidate]) -> Sequence[Candidate]:
    """The presets' models earn their time where the first stage's scores are flat. Where they fall
    steeply, all that is left to settle is which of the very best comes first."""
    asked_for = (
        plan.options.rerank or plan.options.profile != "balanced" or models.settings.reranker
    )
    if asked_for or len(pool) <= JUDGED or pool[0].score - pool[JUDGED].score <= CLEAR_LEAD:
        return pool
    return [candidate for candidate in pool if pool[0].score - candidate.score < CLOSE]


def _misleads(plan: Plan, pool: Sequence[Candidate]) -> str | None:
    """The presets' models look for a passage that answers a whole question."""
    best = pool[:JUDGED]
    if 2 * sum(is_role(c.chunk.speaker) for c in best) > len(best):
        return "the best hits are a user's chats, where what bears on a request seldom answers it"
    if plan.follow_up and "conversation" in pool[0].signals:
        return "the query may lean on a conversation, which the model does not see"
    return None


def _competence(models: Models, plan: Plan, pool: Sequence[Candidate]) -> float:
    """A model that is made to read what it cannot gets little say."""
    return models.reranker(plan.text).readable_share(plan.text) ** 2 * (
        plan.options.weights.cross_encoder_on_code if _misreads_code(models, pool) else 1
    )


def _misreads_code(models: Models, pool: Sequence[Candidate]) -> bool:
    """The presets' models learned from web search. One that the user chose is trusted."""
    best = pool[:JUDGED]
    # It would also lift a repository's documents back over the code that they gave way to.
    gave_way = best[0].chunk.kind == "code" and any("code.docs" in c.signals for c in best)
    is_code = gave_way or 2 * sum(c.chunk.kind == "code" for c in best) > len(best)
    return is_code and not models.settings.reranker


def _short_list(plan: Plan, pool: Sequence[Candidate]) -> list[str]:
    if _is_thorough(plan):
        return [_passage(plan, c) for c in pool[: plan.options.k * PRECISE_DEPTH_PER_HIT]]
    passages, chars = [], 0
    for candidate in pool[:SHORT_LIST]:
        passages.append(_passage(plan, candidate))
        if (chars := chars + len(passages[-1].encode())) >= SHORT_LIST_BYTES:
            break
    return passages


def _passage(plan: Plan, candidate: Candidate) -> str:
    """Its best window; a second-hop passage is read after the sentence that led to it."""
    passage = excerpt(plan, candidate.chunk, WINDOW_CHARS)
    return f"{candidate.bridge} {passage}".lstrip() if candidate.signals.get("links") else passage


def _after_earlier_rounds(
    earlier: Sequence[Candidate], found: Sequence[Candidate], plan: Plan
) -> list[Candidate]:
    """A later round's best hits come in just under the best so far, as far as it is trusted."""
    top = earlier[0].score if earlier else 1.0
    merged = {candidate.id: candidate for candidate in earlier}
    for candidate in rescaled(found[: KEPT_FROM_RETRY if earlier else None], top * plan.trust):
        if (known := merged.get(candidate.id)) is None:
            merged[candidate.id] = candidate
        elif candidate.score > known.score:
            merged[candidate.id] = known.lifted({"retry": candidate.score - known.score})
    return best_first(merged.values())
