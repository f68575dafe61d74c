"""How likely the evidence is to answer the query."""

import math
from collections.abc import Sequence

from sennit.core.types.chunks import Candidate
from sennit.models.fitted import MINILM
from sennit.nodes.shared.state import Plan
from sennit.text.matching import held, share

JUDGED = 3  # An answer seldom spans more hits.
FOUND_FROM = 0.1
"""Low, because wrongly saying that nothing is there costs more than offering a weak hit."""
RESOLVED_NAME = 0.9
"""For code that was found by the name in the query. Its other words only say what to do."""
_RESOLVED = {f"code.{s}" for s in ("definition", "usage", "implementation", "flow", "frame")}


def confidence(plan: Plan, ranking: Sequence[Candidate]) -> float:
    if not ranking:
        return 0.0
    if plan.period_only and any("period" in candidate.evidence for candidate in ranking):
        return 1.0
    best = ranking[:JUDGED]
    if (plan.code.symbols or plan.code.frames) and any(_RESOLVED & c.signals.keys() for c in best):
        return max(RESOLVED_NAME, known_relevance(ranking))
    found = [held(plan.topic, candidate.chunk) for candidate in best]
    together = share(plan.topic, set().union(*found))
    alone = max(share(plan.topic, terms) for terms in found)
    cosines = [c.evidence["vectors"].score for c in ranking if "vectors" in c.evidence]
    trust = plan.readable_share**2 if cosines else 0.0
    guess = MINILM.typical_cosine * min(1.0, 2 * alone)
    cosine = trust * max(cosines, default=0.0) + (1 - trust) * guess
    if plan.other_script_share > 0.5 and trust > 0.5:
        together = alone = cosine  # In another language, missing words say nothing.
    odds = [c.odds for c in best if c.odds is not None and c.chunk.kind != "code" and trust > 0.5]
    fit = MINILM.reranked if odds else MINILM.first_stage
    logit = fit.bias + fit.together * together + fit.alone * alone + fit.cosine * cosine
    logit += fit.odds * max(odds, default=0.0)
    return max(1 / (1 + math.exp(-logit)), known_relevance(ranking))


def is_found(plan: Plan, ranking: Sequence[Candidate], confidence: float) -> bool:
    """In a small home most words are unknown and look rare, so it is also enough that a hit holds
    half of them, or that keywords and vectors agree on it."""
    most = max((len(held(plan.topic, c.chunk)) for c in ranking[:JUDGED]), default=0)
    agreed = any(map(_is_agreed_on, ranking[:1]))
    return confidence >= FOUND_FROM or agreed or 0 < len(plan.topic) <= 2 * most


def _is_agreed_on(candidate: Candidate) -> bool:
    near = candidate.evidence.get("vectors")
    return (
        "keywords" in candidate.evidence and near is not None and near.score >= MINILM.agreed_cosine
    )


def known_relevance(ranking: Sequence[Candidate]) -> float:
    """What the user marked as helpful for this question, or asked to review, is relevant. Up to a
    half, the behavior store's score is only a hint from a related question. A picture's score is
    read likewise, since its text says nothing."""
    lists = ("behavior", "pictures")
    scores = (c.evidence[name].score for c in ranking for name in lists if name in c.evidence)
    return max((score for score in scores if score > 0.5), default=0.0)
