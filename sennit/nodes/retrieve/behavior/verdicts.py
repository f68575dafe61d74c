"""What helped, and what did not, for queries like this one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from heapq import nlargest

import numpy as np

from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.events import Event
from sennit.models.centres import centred
from sennit.models.chosen import Models
from sennit.models.fitted import calibration_of
from sennit.nodes.shared.recalled import Verdict
from sennit.nodes.shared.state import Plan
from sennit.stores.behavior import BehaviorStore
from sennit.stores.behavior.history import Subject
from sennit.stores.behavior.likeness import PARAPHRASE, likeness
from sennit.stores.behavior.questions import Embedding
from sennit.stores.behavior.subjects import passages_of
from sennit.stores.catalog import Catalog
from sennit.text.languages import language_of
from sennit.text.matching import coverage

SHORT_LIST = 16
"""Past queries to compare closely: this many by their words, and as many by their vectors."""
EMBEDDED_PER_SEARCH = 8  # Bounds what one search pays after a change of model.
MIN_READABLE_SHARE = 0.8  # Below this, unlike queries get like vectors.
MAX_SUBJECTS = 20  # Each needs its passages loaded.
MIN_STRENGTH = 0.05  # A weaker verdict moves nothing.
HINTS = {"helpful": 1.0, "used": 0.4, "unhelpful": -0.1}
"""What an event for a related query counts. That a source failed another question says little."""


def verdicts_for(
    behavior: BehaviorStore, catalog: Catalog, models: Models, plan: Plan, group: str
) -> list[Verdict]:
    alike = _similar_queries(behavior, catalog, models, plan, group)
    said: defaultdict[Subject, list[tuple[Event, float]]] = defaultdict(list)
    with behavior.history(group, plan.revision) as history:
        for query, likeness_ in alike.items():
            for event in history.questions.events.get(query, ()):
                said[history.subject_of(event)].append((event, likeness_))
    found = [v for subject, events in said.items() for v in _weighed(group, subject, events)]
    return [verdict for verdict in found if abs(verdict.strength) >= MIN_STRENGTH]


def helpful_passages(
    behavior: BehaviorStore,
    catalog: Catalog,
    models: Models,
    plan: Plan,
    verdicts: Sequence[Verdict],
) -> list[Candidate]:
    """For each source that helped, the passage that was named, or else the one that fits best."""
    good = (verdict for verdict in verdicts if verdict.strength > 0)
    best = nlargest(MAX_SUBJECTS, good, key=lambda verdict: (verdict.strength, verdict.time))
    refused = [verdict for verdict in verdicts if verdict.explicit and verdict.strength < 0]
    found = []
    for group in dict.fromkeys(verdict.group for verdict in best):
        ours = [verdict for verdict in best if verdict.group == group]
        with behavior.history(group, plan.revision) as history, catalog.read() as db:
            passages = passages_of(db, history, {verdict.subject for verdict in ours})
        for verdict in ours:
            visible = [c for c in passages[verdict.subject] if plan.scope.admits(c)]
            named = [c for c in visible if verdict.chunk and verdict.covers(c)]
            left = named or [c for c in visible if not any(v.covers(c) for v in refused)]
            if left:
                chunk = _fittest(catalog, models, plan, left)
                found.append(Candidate(chunk.id, verdict.strength, chunk))
    return found


def _weighed(group: str, subject: Subject, said: Sequence[tuple[Event, float]]) -> list[Verdict]:
    """The latest word on the closest wording stands. Failing one, hints add up."""
    explicit = [(e, alike) for e, alike in said if alike >= PARAPHRASE and e.kind != "used"]
    standing: dict[str | None, Verdict] = {}
    for event, alike in sorted(explicit, key=lambda pair: (pair[1], pair[0].time)):
        if event.chunk is None:
            standing.clear()
        strength = alike if event.kind == "helpful" else -alike
        standing[event.chunk] = Verdict(group, subject, event.chunk, strength, event.time)
    if standing:
        return list(standing.values())
    hints = [(HINTS[event.kind] * alike, event) for event, alike in said]
    best, worst = max(hints, key=lambda h: h[0]), min(hints, key=lambda h: h[0])
    strength = max(best[0], 0.0) + min(worst[0], 0.0)
    event = best[1] if strength > 0 else worst[1]
    return [Verdict(group, subject, event.chunk, strength, event.time)]


def _similar_queries(
    behavior: BehaviorStore, catalog: Catalog, models: Models, plan: Plan, group: str
) -> dict[str, float]:
    with behavior.history(group, plan.revision) as history:
        if not history.questions.events:
            return {}
        by_words = history.questions.sharing_words(plan.text, SHORT_LIST)
        if plan.text in history.questions.events:
            by_words.append(plan.text)
    cosines = _cosines(behavior, catalog, models, plan, group, by_words)
    fit = calibration_of(plan.space.model if plan.space else "")
    unknown = plan.rarity.keys() - plan.frequency.keys()
    scores = {
        q: likeness(plan.text, q, cosines.get(q), unknown, fit) for q in (*by_words, *cosines)
    }
    return {query: score for query, score in scores.items() if score}


def _cosines(
    behavior: BehaviorStore,
    catalog: Catalog,
    models: Models,
    plan: Plan,
    group: str,
    by_words: Sequence[str],
) -> Mapping[str, float]:
    """For those past queries and the nearest ones, where the model can read both sides."""
    space = plan.space
    if space is None or plan.readable_share < MIN_READABLE_SHARE:
        return {}
    using = Embedding(space.model, partial(models.query_vector, space.name))
    vector, readable_share = using.embed(plan.text), models.embedder(space.name).readable_share
    with behavior.history(group, plan.revision) as history:
        matrix = history.questions.matrix(
            space.model, partial(behavior.stored_vectors, group, space.model)
        )
        missing = [query for query in by_words if query not in matrix]
    # After a change of model, past queries are embedded again as searches come to need them.
    made = behavior.embed(group, missing[:EMBEDDED_PER_SEARCH], using) if missing else {}
    with history.lock:
        matrix.add({q: v for q, v in made.items() if q in history.questions.events})
        near = (*by_words, *matrix.nearest(vector, SHORT_LIST))
        found = {q: matrix.vector(q) for q in near if q in matrix}
    found = {q: past for q, past in found.items() if readable_share(q) >= MIN_READABLE_SHARE}
    languages = [plan.language, *map(language_of, found)]
    ours, *theirs = centred(
        np.stack([vector, *found.values()]), languages, catalog.centres(space.model)
    )
    return {query: float(ours @ past) for query, past in zip(found, theirs, strict=True)}


def _fittest(catalog: Catalog, models: Models, plan: Plan, chunks: Sequence[Chunk]) -> Chunk:
    cosines = {}
    if plan.space and len(chunks) > 1:
        vector = models.query_vector(plan.space.name, plan.text)
        known = catalog.vectors(plan.space.model, chunks)
        cosines = {i: float(theirs @ vector) * plan.readable_share for i, theirs in known.items()}
    return max(chunks, key=lambda c: coverage(plan.rarity, c) + cosines.get(c.id, 0.0))
