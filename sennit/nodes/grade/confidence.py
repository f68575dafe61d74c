"""How likely the evidence is to answer the query."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sennit.core.types.chunks import Candidate
from sennit.models.fitted import calibration_of
from sennit.nodes.shared.state import Plan
from sennit.text.matching import coverage

JUDGED = 3  # An answer seldom spans more hits.
FOUND_FROM = 0.35  # Under a half, since wrongly saying that nothing is there costs more.
UNRELATED_BELOW = 0.05  # Then even the nearest miss is not worth a token.
TYPICAL_LIKENESS = 0.45  # Of a keyword match, where there is no vector to say.
RESOLVED_NAME = 0.9
"""For code that was found by the name in the query. Its other words only say what to do."""

_LOOKUPS = {"find_definition", "find_usage"}
_RESOLVED = {f"code.{s}" for s in ("definition", "usage", "implementation", "flow", "frame")}


@dataclass(frozen=True, slots=True)
class Grounds:
    likeness: float
    coverage: float
    """The most of the query that one of the best hits holds."""
    size: float
    """The best of many unrelated chunks looks better than the best of few, by about this."""


def grounds(plan: Plan, ranking: Sequence[Candidate]) -> Grounds:
    best = ranking[:JUDGED]
    held = max((max(coverage(plan.topic, c.chunk), _subject(c)) for c in best), default=0.0)
    embedded = (candidate for candidate in ranking if "vectors" in candidate.evidence)
    near = [c.evidence["vectors"].score + _subject(c) / 2 for c in embedded]
    trust = plan.readable_share**2 if near else 0.0
    guess = TYPICAL_LIKENESS * min(1.0, 2 * held)
    likeness = trust * max(near, default=0.0) + (1 - trust) * guess
    if plan.unembedded:
        likeness = max(likeness, guess)
    if best and best[0].chunk.language != plan.language:  # Then missing words say nothing.
        held = max(held, trust * likeness / 2)
    return Grounds(likeness, held, math.sqrt(math.log(max(plan.size, 2))))


def confidence(plan: Plan, ranking: Sequence[Candidate]) -> float:
    if not ranking:
        return 0.0
    if plan.period_only and any("period" in candidate.evidence for candidate in ranking):
        return 1.0
    named = plan.code.symbols or plan.code.frames or _LOOKUPS.intersection(plan.code.intents)
    answers = {"code.recent", *(_RESOLVED if named else ())}
    if any(answers & candidate.signals.keys() for candidate in ranking[:JUDGED]):
        return max(RESOLVED_NAME, known_relevance(ranking))
    fit, has = calibration_of(plan.space.model if plan.space else ""), grounds(plan, ranking)
    logit = fit.bias + fit.likeness * has.likeness + fit.coverage * has.coverage
    return max(1 / (1 + math.exp(-logit - fit.size * has.size)), known_relevance(ranking))


def _subject(candidate: Candidate) -> float:
    """The conversation stands in for what a follow-up leaves out."""
    evidence = candidate.evidence.get("conversation")
    return min(1.0, evidence.score) if evidence else 0.0


def known_relevance(ranking: Sequence[Candidate]) -> float:
    """What the user marked as helpful for this question, or asked to review, is relevant. Up to a
    half, the behavior store's score is only a hint from a related question. A picture's score is
    read likewise, since its text says nothing."""
    lists = ("behavior", "pictures")
    scores = (c.evidence[name].score for c in ranking for name in lists if name in c.evidence)
    return max((score for score in scores if score > 0.5), default=0.0)
