"""Reading the turns of a conversation as the people in it heard them: after the turn before."""

from collections.abc import Sequence

from sennit.core.types.chunks import Candidate, Chunk, best_first
from sennit.models.chosen import Models
from sennit.nodes.rerank.cross_encoding import ODDS_SPAN
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog
from sennit.text.matching import best_window

READ = 50  # These three bound the cross-encoder's time.
TURN_CHARS = 450  # As for any passage.
PROMPT_CHARS = 200  # Enough to tell what was asked.


def read_as_exchanges(
    catalog: Catalog, models: Models, plan: Plan, pool: Sequence[Candidate], weight: float
) -> list[Candidate]:
    """Turns only trade places with each other, since notes get no such second reading."""
    turns = {c.id: c for c in pool[:READ] if c.chunk.is_turn}
    if not weight or len(turns) < 2:
        return list(pool)
    prompts = catalog.chunks(i for turn in turns.values() for i in turn.chunk.before[:1])

    def exchange(turn: Chunk) -> str:
        heard = [
            prompts[i] for i in turn.before[:1] if i in prompts and plan.scope.admits(prompts[i])
        ]
        start, end = best_window(plan.topic, turn.text, TURN_CHARS)
        lines = [f"{prompt.speaker or ''}: {prompt.text[:PROMPT_CHARS]}" for prompt in heard]
        return " ".join([*lines, f"{turn.speaker}: {turn.text[start:end]}"])

    exchanges = [exchange(turn.chunk) for turn in turns.values()]
    odds = dict(
        zip(turns, models.cross_encode(plan.text, exchanges, plan.scope.groups), strict=True)
    )
    best: dict[str, float] = {}
    for turn in turns.values():
        alone = odds[turn.id] if turn.odds is None else turn.odds
        best[turn.chunk.family] = max(alone, best.get(turn.chunk.family, alone))

    def standing(turn: Candidate) -> float:
        verdict = (
            odds[turn.id] + plan.options.weights.exchange_conversation * best[turn.chunk.family]
        )
        return turn.score + weight * verdict / ODDS_SPAN

    order = sorted(turns.values(), key=standing, reverse=True)
    moved = [
        turn.lifted({"exchanges": place.score - turn.score})
        for turn, place in zip(order, turns.values(), strict=True)
    ]
    return best_first([*moved, *(c for c in pool if c.id not in turns)])
