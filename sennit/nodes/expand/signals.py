"""Signals over a pool of fused candidates. Each is named after its weight, and gives values by id
that are at most 1 in size."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.periods import Period
from sennit.nodes.shared.state import Plan
from sennit.text.languages import cue
from sennit.text.matching import share
from sennit.text.speakers import speaker_terms

REACH = 2
"""How many chunks to each side count as neighbours."""
FAMILY_SAMPLE = 3  # Few, or long documents would win by length.
SUBSTANTIAL_TERMS = 50  # About three sentences.

_ASKS_WHEN = cue(lambda language: language.asks_when)

Values = dict[str, float]


@dataclass(frozen=True, slots=True)
class Pool:
    plan: Plan
    candidates: Mapping[str, Candidate]
    held: Mapping[str, set[str]]
    """The query's terms that each candidate holds."""

    def score(self, chunk: str) -> float:
        return self.candidates[chunk].score if chunk in self.candidates else 0.0

    def turns(self) -> list[Chunk]:
        return [c.chunk for c in self.candidates.values() if c.chunk.is_turn]


def around(chunk: Chunk) -> tuple[str, ...]:
    return (*chunk.before[:REACH], *chunk.after[:REACH])


def coverage(pool: Pool) -> Values:
    """Half for what it holds, and half for what it holds together with its neighbours."""
    topic, values = pool.plan.topic, {}
    for chunk, candidate in pool.candidates.items():
        near = pool.held[chunk].union(*(pool.held.get(i, ()) for i in around(candidate.chunk)))
        values[chunk] = (share(topic, pool.held[chunk]) + share(topic, near)) / 2
    return values


def family(pool: Pool) -> Values:
    """Half for its family's best chunk, and half for the best few. A lone chunk is its family."""
    scores = defaultdict(list)
    for candidate in pool.candidates.values():
        scores[candidate.chunk.family].append(candidate.score)
    values = {}
    for chunk, candidate in pool.candidates.items():
        size = min(FAMILY_SAMPLE, 1 + len(around(candidate.chunk)))
        best = sorted(scores[candidate.chunk.family], reverse=True)[:size]
        values[chunk] = (best[0] + sum(best) / size) / 2 if size > 1 else candidate.score
    return values


def neighbors(pool: Pool) -> Values:
    return {t.id: sum(map(pool.score, around(t))) / (2 * REACH) for t in pool.turns()}


def reply(pool: Pool) -> Values:
    asked = {turn.id for turn in pool.turns() if "?" in turn.text or "？" in turn.text}
    return {
        t.id: pool.score(t.before[0]) for t in pool.turns() if t.before and t.before[0] in asked
    }


def small_talk(pool: Pool) -> Values:
    return {t.id: min(0.0, (t.terms.count(" ") + 1) / SUBSTANTIAL_TERMS - 1) for t in pool.turns()}


def speaker(pool: Pool) -> Values:
    """The first person named is usually the one asked about."""
    named, values = pool.plan.speakers, {}
    for chunk, candidate in pool.candidates.items() if named else ():
        if called := speaker_terms(candidate.chunk.speaker).intersection(named):
            values[chunk] = 1.0 if named[0] in called else 0.5
    return values


def period(pool: Pool) -> Values:
    """It was written in the period, or speaks of it ("last Friday")."""
    asked = pool.plan.period
    if asked is None:
        return {}

    def falls_in(chunk: Chunk, asked: Period) -> bool:
        times = (chunk.time, *(part.time for part in chunk.parts))
        return any(time and asked.holds(time) for time in times) or any(
            map(asked.meets, chunk.periods)
        )

    return {chunk: 1.0 for chunk, c in pool.candidates.items() if falls_in(c.chunk, asked)}


def dated(pool: Pool) -> Values:
    if not _ASKS_WHEN().search(pool.plan.text):
        return {}
    return {chunk: 1.0 for chunk, c in pool.candidates.items() if c.chunk.periods}


SIGNALS: tuple[Callable[[Pool], Values], ...] = (
    coverage, family, neighbors, reply, small_talk, speaker, period, dated,
)  # fmt: skip
