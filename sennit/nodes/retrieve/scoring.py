"""Scoring chunks against a query, on scales that hold from one query to the next.

A list whose best match is poor then says so, and fusion can trust the list that has an answer.
Term rarity is that of the searched groups alone.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

import numpy as np

from sennit.core.types.chunks import Candidate, Chunk, best_first
from sennit.core.types.filters import STANDING
from sennit.models.centres import Centres, centred
from sennit.models.chosen import Models
from sennit.models.protocols import Vectors
from sennit.nodes.shared.state import FollowUp, Lists, Plan
from sennit.stores.catalog import Catalog
from sennit.text.languages import cue, language_of
from sennit.text.matching import saturated
from sennit.text.statements import is_standing

GOOD_ANSWER = 0.45  # Falling behind a best match that is under this shows less.
SUBJECT_HITS = 3  # The chunks that stand for a conversation's subject.

_SEEKS_ADVICE = cue(lambda language: language.seeks_advice)

Scores = dict[str, float]


@dataclass(frozen=True, slots=True)
class QueryVectors:
    model: str
    query: Vectors
    earlier: Vectors | None
    """A row for each of the conversation's last messages, the latest first."""


def query_vectors(models: Models, plan: Plan) -> QueryVectors | None:
    if not (plan.space and plan.readable_share):
        return None
    texts = (plan.meaning, *(plan.follow_up.texts if plan.follow_up else ()))
    query, *earlier = (models.query_vector(plan.space.name, text) for text in texts)
    return QueryVectors(plan.space.model, query, np.stack(earlier) if earlier else None)


def wants_standing(plan: Plan) -> bool:
    return plan.has_statements and bool(_SEEKS_ADVICE().search(plan.text))


def scored(catalog: Catalog, plan: Plan, ids: Collection[str], asked: QueryVectors | None) -> Lists:
    chunks = list(catalog.chunks(ids).values())
    lists = {"keywords": bm25(plan.rarity, chunks, plan.mean_length)}
    subject: Scores = {}
    if asked:
        by_vector, subject = _likenesses(catalog, plan, chunks, asked)
        lists |= by_vector
    if plan.follow_up:
        lists["conversation"] = _conversation(plan, plan.follow_up, chunks, lists, subject)
    return {
        name: best_first(Candidate(chunk, score) for chunk, score in scores.items())
        for name, scores in lists.items()
    }


def bm25(rarity: Mapping[str, float], chunks: Sequence[Chunk], mean_length: float) -> Scores:
    """As a share of the query: about 1 for a chunk of the usual length with each term once."""
    wanted, whole = [(f" {term} ", weight) for term, weight in rarity.items()], sum(rarity.values())
    scores = {}
    for chunk in chunks:
        padded = f" {chunk.terms} {chunk.context_terms} "
        length = chunk.length / mean_length if mean_length else 1.0
        if parts := [w * saturated(n, length) for t, w in wanted if (n := padded.count(t))]:
            scores[chunk.id] = sum(parts) / whole
    return scores


def _likenesses(
    catalog: Catalog, plan: Plan, chunks: Sequence[Chunk], asked: QueryVectors
) -> tuple[dict[str, Scores], Scores]:
    """The lists by vector, and each chunk's likeness to the conversation."""
    weights, centres = plan.options.weights, catalog.centres(asked.model)
    whole, told = catalog.vectors(asked.model, chunks), catalog.statements(asked.model, chunks)
    if not (chunks := [chunk for chunk in chunks if chunk.id in whole]):
        return {}, {}
    [query] = centred(asked.query[None], [plan.language], centres)
    rows = np.array([whole[chunk.id] for chunk in chunks])
    rows = centred(rows, [chunk.language for chunk in chunks], centres)
    near = dict(zip((chunk.id for chunk in chunks), (rows @ query).tolist(), strict=True))
    standing, advice = {}, wants_standing(plan)
    for chunk, each in _statements(chunks, told, centres, query):
        near[chunk.id] += min(1.0, weights.statements) * max(0.0, max(each) - near[chunk.id])
        pairs = zip(chunk.told, each, strict=False) if advice and STANDING in chunk.facets else ()
        if (best := max((value for text, value in pairs if is_standing(text)), default=0.0)) > 0:
            standing[chunk.id] = best
    lists = {"vectors": near} | ({"standing": standing} if standing else {})
    if asked.earlier is None or not plan.follow_up:
        return lists, {}
    latest, *older = centred(asked.earlier, list(map(language_of, plan.follow_up.texts)), centres)
    [subject] = centred((latest + weights.follow_ups.older * sum(older))[None], [""], {})
    return lists, dict(zip(near, (rows @ subject).tolist(), strict=True))


def _statements(
    chunks: Sequence[Chunk], told: Mapping[str, Vectors], centres: Centres, query: Vectors
) -> list[tuple[Chunk, list[float]]]:
    """The chunks that have statements, with the likeness of each."""
    if not (telling := [chunk for chunk in chunks if chunk.id in told]):
        return []
    languages = [chunk.language for chunk in telling for _ in chunk.statements]
    rows = centred(np.concatenate([told[chunk.id] for chunk in telling]), languages, centres)
    values = iter((rows @ query).tolist())
    return [(chunk, list(islice(values, len(chunk.statements)))) for chunk in telling]


def _conversation(
    plan: Plan, said: FollowUp, chunks: Sequence[Chunk], lists: Mapping[str, Scores], near: Scores
) -> Scores:
    """How well each chunk matches the conversation, times how much that should count.

    If the chunks on the conversation's subject answer the query nearly as well as any do, it is a
    follow-up. If they do not, the topic has changed. A chunk that only repeats the conversation,
    and does not answer the query, gains less.
    """
    weights, words = plan.options.weights.follow_ups, bm25(said.terms, chunks, plan.mean_length)
    subject = {
        chunk.id: near.get(chunk.id, 0.0) * plan.readable_share**2
        + weights.terms * words.get(chunk.id, 0.0)
        for chunk in chunks
    }
    answers = lists["vectors"] if near and plan.readable_share > 0.5 else lists["keywords"]
    on_subject = nlargest(SUBJECT_HITS, subject, key=subject.__getitem__)
    if (best := max(answers.values(), default=0.0)) <= 0:
        return {chunk: said.vagueness * score for chunk, score in subject.items() if score > 0}
    gaps = {chunk: best - max(0.0, answers.get(chunk, 0.0)) for chunk in subject}
    fits = {chunk: 1 - gap / max(best, GOOD_ANSWER) for chunk, gap in gaps.items()}
    fit = max(map(fits.__getitem__, on_subject))
    # The more that a query says itself, the likelier that it holds its pronoun's antecedent too.
    lean = said.vagueness * (fit + weights.refers_back * said.refers_back * said.vagueness)
    scores = {chunk: lean * score * math.sqrt(fits[chunk]) for chunk, score in subject.items()}
    return {chunk: score for chunk, score in scores.items() if score > 0}
