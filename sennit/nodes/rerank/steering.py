"""The last word on the order, after the cross-encoder, under every fusion and profile."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sennit.core.types.chunks import Candidate, Evidence, best_first
from sennit.nodes.plan.study_questions import StudyQuestion, study_question
from sennit.nodes.retrieve.behavior.weak_spots import studied_in
from sennit.nodes.shared.recalled import Recalled, Verdict
from sennit.nodes.shared.state import BEHAVIOR, Plan, RetrievalState, Update
from sennit.stores.behavior import BehaviorStore
from sennit.stores.behavior.history import Subject
from sennit.stores.behavior.likeness import PARAPHRASE, RELATED, SAME
from sennit.stores.behavior.strength import attention, recency, weakness
from sennit.stores.behavior.subjects import CARD_PREFIX, NOTE_PREFIX
from sennit.text.matching import coverage

RELEVANT_SHARE = 0.5
"""Use lifts only what has this share of the best score, and some word of the query."""
VERBATIM = 0.9  # A hit that holds this much of the query is about those very words.
MARGIN = 0.001  # Enough to settle an order.
KEPT_FROM_HINTS = 2  # The places that only the query itself can win.

Pool = dict[str, Candidate]


def steer(state: RetrievalState, behavior: BehaviorStore) -> Update:
    """`grade` judges the candidates as they were: what the user did is no evidence."""
    found = recalled_in(state) or Recalled()
    steered = _steered(behavior, state["first_plan"], found, state["candidates"])
    return {"recalled": found, "steered": steered}


def recalled_in(state: RetrievalState) -> Recalled | None:
    """For the query as it was asked, whichever round this is."""
    answer = state["answers"].get(BEHAVIOR)
    return answer.recalled if answer and state["plan"].round == 1 else state["recalled"]


def _steered(
    behavior: BehaviorStore, plan: Plan, found: Recalled, candidates: list[Candidate]
) -> list[Candidate]:
    pool = _with_priors(behavior, plan, found.groups, candidates)
    _follow_hints(plan, pool, found.helpful)
    refused = _demote(plan, pool, found.verdicts)
    ask = study_question(plan)
    if ask and found.spots:
        spots = best_first(spot.found for spot in found.spots if spot.found.id not in refused)
        if ask.in_words or not ask.topic:
            _put_first(pool, spots, "weak_spot")
        else:
            _bring_in(plan, pool, spots)
    if ask and _only_the_log_answers(ask, found):
        # The other stores know nothing of what is weak, and would only pad the answer.
        pool = {i: c for i, c in pool.items() if _holds_query(plan, c)}
    _put_first(pool, _unrivalled(plan, pool, found.notes), "note")
    _guarantee(pool, found)
    return candidates if list(pool.values()) == candidates else best_first(pool.values())


def _only_the_log_answers(ask: StudyQuestion, found: Recalled) -> bool:
    if not found.spots:
        return ask.about_weakness and ask.personal and bool(found.studying)
    outright = ask.about_weakness or ask.about_reviews or ask.about_log
    return not ask.topic or (ask.in_words and outright)


def _with_priors(
    behavior: BehaviorStore, plan: Plan, groups: Sequence[str], candidates: Sequence[Candidate]
) -> Pool:
    """Each boost is a share of the hit's own score, so use reorders only near equals."""
    pool, weights, ask = (
        {c.id: c for c in candidates},
        plan.options.weights.use,
        study_question(plan),
    )
    least = RELEVANT_SHARE * max((c.score for c in candidates), default=0.0)
    relevant = [c for c in candidates if c.score >= least and coverage(plan.rarity, c.chunk)]
    for group in groups:
        with behavior.history(group, plan.revision) as history:
            for c in (c for c in relevant if c.chunk.group == group):
                subject = Subject(c.chunk.source)
                if c.chunk.card and history.of(card := replace(subject, card=c.chunk.card.id)):
                    subject = card
                if c.id.startswith((NOTE_PREFIX, CARD_PREFIX)) or not (past := history.of(subject)):
                    continue
                shares = {
                    "use.attention": weights.attention * attention(past, plan.now),
                    "use.recency": weights.recency * recency(past, plan.now),
                }
                if ask:
                    level = weakness(history, subject, plan.now, studied_in(plan, ask))
                    shares["use.weakness"] = weights.weakness * level
                pool[c.id] = c.lifted({name: part * c.score for name, part in shares.items()})
    return pool


def _follow_hints(plan: Plan, pool: Pool, helpful: Sequence[Candidate]) -> None:
    """What helped for a related question often helps again, and is just as often the nearest wrong
    answer. So it rises, but not past the first hits."""
    scores = sorted((candidate.score for candidate in pool.values()), reverse=True)
    if len(scores) <= KEPT_FROM_HINTS:
        return
    most, ceiling = (
        plan.options.weights.use.related * scores[0],
        scores[KEPT_FROM_HINTS - 1] - MARGIN,
    )
    for rank, hint in enumerate(helpful, 1):
        if hint.score < PARAPHRASE and (c := pool.get(hint.id)) and c.score < ceiling:
            evidence = {**c.evidence, "behavior": Evidence(rank, hint.score)}
            lift = min(most * min(1.0, hint.score / RELATED), ceiling - c.score)
            pool[c.id] = replace(c, evidence=evidence).lifted({"use.related": lift})


def _demote(plan: Plan, pool: Pool, verdicts: Sequence[Verdict]) -> set[str]:
    """Returns the ids of those that the user turned down for this question."""
    most = plan.options.weights.use.unhelpful * max((c.score for c in pool.values()), default=0.0)
    refused = set()
    for source in {verdict.subject.key for verdict in verdicts if verdict.strength < 0}:
        ours = [verdict for verdict in verdicts if verdict.subject.key == source]
        for c in [c for c in pool.values() if c.chunk.source == source]:
            covering = (verdict for verdict in ours if verdict.covers(c.chunk))
            # A word on the passage itself outweighs one on its source.
            verdict = max(covering, key=lambda v: v.chunk is not None, default=None)
            if verdict and verdict.strength < 0:
                pool[c.id] = c.lifted({"use.unhelpful": -min(c.score, most * -verdict.strength)})
                refused |= {c.id} if verdict.explicit else set()
    return refused


def _holds_query(plan: Plan, candidate: Candidate) -> bool:
    return "behavior" in candidate.evidence or coverage(plan.rarity, candidate.chunk) >= VERBATIM


def _bring_in(plan: Plan, pool: Pool, spots: Sequence[Candidate]) -> None:
    """Weak spots on the topic that the prior did not reach: no other store ranks a bare card."""
    most = plan.options.weights.use.weakness * max((c.score for c in pool.values()), default=1.0)
    for rank, spot in enumerate(spots, 1):
        c = _member(pool, spot, rank)
        if "use.weakness" not in c.signals:
            pool[c.id] = c.lifted({"use.weakness": most * spot.score * RELEVANT_SHARE})


def _unrivalled(plan: Plan, pool: Pool, notes: Sequence[Candidate]) -> list[Candidate]:
    """Notes that hold more of the query than any passage. Fusion alone would leave them behind
    the other stores' best guesses, however poor."""
    if not notes:
        return []
    others = (c for c in pool.values() if not c.id.startswith(NOTE_PREFIX))
    best = max((coverage(plan.rarity, c.chunk) for c in others), default=0.0)
    return best_first(note for note in notes if note.score > best + MARGIN)


def _guarantee(pool: Pool, found: Recalled) -> None:
    """Each source that was marked helpful for this question goes on top, the latest foremost."""
    said = {(v.group, v.subject.key): v.time.timestamp() for v in found.verdicts if v.explicit}
    chosen = [c for c in found.helpful if c.score >= PARAPHRASE]
    chosen.sort(key=lambda c: (-c.score, -said.get((c.chunk.group, c.chunk.source), 0.0)))
    sources: dict[tuple[str, str], Candidate] = {}
    for c in chosen:
        sources.setdefault((c.chunk.group, c.chunk.source), c)
    firsts = list(sources.values())
    # A paraphrase may be misjudged, so it does not take the first place from a better match.
    lone_guess = len(firsts) == 1 and firsts[0].score < SAME
    _put_first(pool, firsts, "helpful", behind=int(lone_guess))


def _put_first(pool: Pool, chosen: Sequence[Candidate], signal: str, behind: int = 0) -> None:
    """Lift these, in this order, just above all but so many of the others."""
    ids = {c.id for c in chosen}
    others = sorted((c.score for i, c in pool.items() if i not in ids), reverse=True)
    floor = max(others[behind:], default=0.0)
    for rank, wanted in reversed(list(enumerate(chosen, 1))):
        c = _member(pool, wanted, rank)
        pool[c.id] = c.lifted({signal: max(0.0, floor + MARGIN - c.score)})
        floor = pool[c.id].score


def _member(pool: Mapping[str, Candidate], found: Candidate, rank: int) -> Candidate:
    """Fusion may have cut it off."""
    evidence = {"behavior": Evidence(rank, found.score)}
    return pool.get(found.id) or Candidate(found.id, 0.0, found.chunk, evidence)
