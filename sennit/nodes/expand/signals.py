"""Signals over a pool of fused candidates. Each is named after its weight, and gives values by id
that are at most 1 in size."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial

from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.periods import Period
from sennit.nodes.shared.state import Plan
from sennit.text.languages import cue
from sennit.text.matching import share
from sennit.text.speakers import is_program, is_role, speaker_terms

REACH = 2
"""How many chunks to each side count as neighbours."""
CHANCE_LIKENESS = 0.25  # Some unrelated chunk reaches this for any query.
FAMILY_SAMPLE = 3  # Few, or long documents would win by length.
SUBSTANTIAL_TERMS = 50  # About three sentences.

ASKS_WHAT_ASSISTANT_SAID = cue(lambda language: language.asks_what_assistant_said)
_ASKS_WHEN = cue(lambda language: language.asks_when)

Values = dict[str, float]


@dataclass(frozen=True)
class Pool:
    plan: Plan
    candidates: Mapping[str, Candidate]
    held: Mapping[str, frozenset[str]]
    """The query's terms that each candidate holds."""

    def score(self, chunk: str) -> float:
        return max(0.0, self.candidates[chunk].score) if chunk in self.candidates else 0.0

    @cached_property
    def turns(self) -> list[Chunk]:
        return [c.chunk for c in self.candidates.values() if c.chunk.is_turn]

    @cached_property
    def named_turns(self) -> list[Chunk]:
        """Between people an answer is spread over turns. With an assistant it is not."""
        return [turn for turn in self.turns if speaker_terms(turn.speaker)]


def around(chunk: Chunk) -> tuple[str, ...]:
    return (*chunk.before[:REACH], *chunk.after[:REACH])


def coverage(pool: Pool) -> Values:
    """Half for what it holds, and half for what it holds together with its neighbours."""
    worth, values = cache(partial(share, pool.plan.topic)), {}
    for chunk, candidate in pool.candidates.items():
        near = pool.held[chunk].union(*[pool.held.get(i, ()) for i in around(candidate.chunk)])
        values[chunk] = (worth(pool.held[chunk]) + worth(near)) / 2
    return values


def other_language(pool: Pool) -> Values:
    """Words cannot match across languages, so there the vectors stand in for them."""
    plan, values = pool.plan, {}
    for chunk, candidate in pool.candidates.items() if plan.other_languages else ():
        if candidate.chunk.language != plan.language and (
            near := candidate.evidence.get("vectors")
        ):
            values[chunk] = max(0.0, near.score - CHANCE_LIKENESS) * plan.readable_share**2
    return values


def assistant(pool: Pool) -> Values:
    """An assistant writes far more than its user, and repeats them: it would bury their words."""
    wanted = ASKS_WHAT_ASSISTANT_SAID().search(pool.plan.text)
    return {t.id: 1.0 if wanted else -1.0 for t in pool.turns if is_program(t.speaker)}


def family(pool: Pool) -> Values:
    """How far its family leads it: half for the best chunk there, and half for the best few."""
    scores = defaultdict(list)
    for chunk in sorted(pool.candidates, key=pool.score, reverse=True):
        scores[pool.candidates[chunk].chunk.family].append(pool.score(chunk))
    values = {}
    for chunk, candidate in pool.candidates.items():
        size = min(FAMILY_SAMPLE, 1 + len(around(candidate.chunk)))
        if size > 1 and not is_role(candidate.chunk.speaker):
            best = scores[candidate.chunk.family][:size]
            values[chunk] = (best[0] + sum(best) / size) / 2 - pool.score(chunk)
    return values


def neighbors(pool: Pool) -> Values:
    return {t.id: sum(map(pool.score, around(t))) / (2 * REACH) for t in pool.named_turns}


def reply(pool: Pool) -> Values:
    asked = {turn.id for turn in pool.turns if "?" in turn.text or "？" in turn.text}
    return {
        t.id: pool.score(t.before[0]) for t in pool.named_turns if t.before and t.before[0] in asked
    }


def small_talk(pool: Pool) -> Values:
    """A person's turn that only asks, thanks or agrees."""
    return {t.id: -1.0 for t in pool.turns if not t.statements and not is_program(t.speaker)}


def brevity(pool: Pool) -> Values:
    return {
        t.id: min(0.0, (t.terms.count(" ") + 1) / SUBSTANTIAL_TERMS - 1) for t in pool.named_turns
    }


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
    coverage, other_language, assistant, family, neighbors, reply, small_talk, brevity, speaker,
    period, dated,
)  # fmt: skip
