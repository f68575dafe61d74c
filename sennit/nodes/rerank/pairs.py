"""Reading each of the best candidates together with the very best.

The two halves of a multi-hop answer each look weak alone, while the best hit's near twins look
strong. Read as a pair, the half that completes it stands out.
"""

from collections.abc import Sequence

from sennit.core.types.chunks import Candidate, best_first
from sennit.models.chosen import Models
from sennit.nodes.rerank.cross_encoding import ODDS_SPAN, excerpt
from sennit.nodes.shared.state import Plan
from sennit.text.matching import held, share

PAIRED = 10  # Each pair is one more reading.
WINDOW_CHARS = 200  # A pair costs about what one passage does.
MIN_MISSING = 0.1  # A best hit that lacks less of the query needs no partner.


def read_in_pairs(
    models: Models, plan: Plan, pool: Sequence[Candidate], weight: float
) -> list[Candidate]:
    best, partners = pool[0], pool[1:PAIRED]
    missing = plan.topic.keys() - held(plan.topic, best.chunk)
    prose = best.chunk.kind != "code" and not best.chunk.speaker
    if not (weight and partners and prose and share(plan.topic, missing) >= MIN_MISSING):
        return list(pool)
    first, *others = (excerpt(plan, c.chunk, WINDOW_CHARS) for c in (best, *partners))
    odds = models.cross_encode(
        plan.text, [f"{first} {other}" for other in others], plan.scope.groups
    )
    values = [
        value / ODDS_SPAN
        + plan.options.weights.pair_terms * share(plan.topic, held(plan.topic, c.chunk) & missing)
        for c, value in zip(partners, odds, strict=True)
    ]
    # The best hit is half of every pair.
    lifts = [weight * (value - min(values)) for value in (max(values), *values)]
    lifted = [c.lifted({"pairs": lift}) for c, lift in zip(pool, lifts, strict=False)]
    return best_first([*lifted, *pool[len(lifted) :]])
