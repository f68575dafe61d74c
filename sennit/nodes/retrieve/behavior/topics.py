"""Whether something that was studied is on a topic: by its words, or by meaning in any language."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from sqlalchemy import Connection

from sennit.core.errors import ModelError
from sennit.core.types.chunks import Chunk
from sennit.models.centres import Centres, centred
from sennit.models.chosen import Models
from sennit.models.protocols import Vectors
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog
from sennit.stores.ledger import vectors
from sennit.text.languages import in_language_of, language_of
from sennit.text.matching import coverage, held, share
from sennit.text.terms import terms

MIN_COVERAGE = 0.5  # Of the topic's words, for something to be on it.
MAX_EMBEDDED = 30  # Concepts with no passage have no stored vector, and each costs a model's call.


class Meaning:
    """A topic's vector. A word or two is unlike any sentence in the same way, so it is centred on
    other topics, where passages are centred on other passages."""

    def __init__(
        self, text: str, model: str, embed: Callable[[str], Vectors], centres: Centres, least: float
    ) -> None:
        self._model, self._embed, self._centres, self._least = model, embed, centres, least
        self._vector, self._embedded = self._as_topic(text), 0

    def nearest(self, db: Connection, passages: Sequence[Chunk]) -> Chunk | None:
        """The one that is most on the topic, if any is."""
        known = vectors.get(db, self._model, (chunk.vector_key for chunk in passages))
        if not (passages := [chunk for chunk in passages if chunk.vector_key in known]):
            return None
        rows = np.stack([known[chunk.vector_key] for chunk in passages])
        likeness = centred(rows, [c.language for c in passages], self._centres) @ self._vector
        return passages[int(np.argmax(likeness))] if likeness.max() >= self._least else None

    def covers(self, concept: str) -> bool:
        if self._embedded < MAX_EMBEDDED and any(map(str.isalpha, concept)):
            self._embedded += 1
            with suppress(ModelError):
                return bool(self._as_topic(concept) @ self._vector >= self._least)
        return False

    def _as_topic(self, text: str) -> Vectors:
        others = in_language_of(text, lambda language: language.topic_words).split()
        centre = np.mean([self._embed(other) for other in others], axis=0)
        vector: Vectors = centred(self._embed(text)[None], [language_of(text)], {"": centre})[0]
        return vector


def meaning_of(
    catalog: Catalog, models: Models, plan: Plan, text: str, least: float
) -> Meaning | None:
    """In the vector set that the plan searches. `least` is the likeness that is on the topic."""
    if plan.space and plan.readable_share:
        model, embed = plan.space.model, partial(models.query_vector, plan.space.name)
        with suppress(ModelError):  # Planning has warned of a model that is down.
            return Meaning(text, model, embed, catalog.centres(model), least)
    return None


def topic_fit(
    db: Connection,
    topic: Mapping[str, float],
    meaning: Meaning | None,
    said: Sequence[str],
    passages: Sequence[Chunk],
) -> tuple[float, Chunk | None]:
    """From 0 to 1, with the passage that fits best. `said` is a title, then notes on mistakes."""
    best = max(passages, key=lambda chunk: coverage(topic, chunk), default=None)
    fit = share(topic, {*terms(" ".join(said)), *(held(topic, best) if best else ())})
    if meaning and fit < MIN_COVERAGE:
        if near := meaning.nearest(db, passages):
            return MIN_COVERAGE, near
        if not passages and meaning.covers(said[0]):
            return MIN_COVERAGE, None
    return fit, best
