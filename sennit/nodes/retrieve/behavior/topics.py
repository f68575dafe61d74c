"""Whether something that was studied is on a topic: by its words, or by meaning in any language."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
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
from sennit.stores.ledger.modelled import vectors
from sennit.text.languages import in_language_of
from sennit.text.matching import coverage, held, share
from sennit.text.terms import terms

MIN_COVERAGE = 0.5  # Of the topic's words, for something to be on it.
MIN_LIKENESS = 0.2  # Notes on other subjects seldom reach it.
SHARE_OF_BEST = 0.55  # Where some notes are squarely on the topic, a faint likeness is not.
MAX_CONSIDERED = 1000  # Bounds a search in a large deck.
MAX_EMBEDDED = 30  # Concepts with no passage have no stored vector, and each costs a model's call.


@dataclass(frozen=True, slots=True)
class Studied:
    title: str
    mistakes: Sequence[str]
    passages: Sequence[Chunk]


Fit = tuple[float, Chunk | None]
"""From 0 to 1, and the passage that fits best."""


class Meaning:
    """A topic's vector. All short topics differ from sentences in the same way, so it is centred on
    other topics, as passages are on other passages."""

    def __init__(
        self, text: str, model: str, embed: Callable[[str], Vectors], centres: Centres
    ) -> None:
        self._model, self._embed, self._centres = model, embed, centres
        self._vector, self._embedded = self._as_topic(text), 0

    def likenesses(self, db: Connection, studied: Sequence[Studied]) -> list[Fit]:
        keys = (chunk.vector_key for each in studied for chunk in each.passages)
        known = vectors.get(db, self._model, keys)
        return [
            self._of_passages([c for c in each.passages if c.vector_key in known], known)
            if each.passages
            else (self._of_concept(each.title), None)
            for each in studied
        ]

    def _of_passages(self, passages: Sequence[Chunk], known: Mapping[str, Vectors]) -> Fit:
        """Their mean, since some passage of a long note is near any topic."""
        if not passages:
            return 0.0, None
        rows = np.stack([known[chunk.vector_key] for chunk in passages])
        each = centred(rows, [chunk.language for chunk in passages], self._centres) @ self._vector
        return float(each.mean()), passages[int(each.argmax())]

    def _of_concept(self, name: str) -> float:
        if self._embedded < MAX_EMBEDDED and any(map(str.isalpha, name)):
            self._embedded += 1
            with suppress(ModelError):
                return float(self._as_topic(name) @ self._vector)
        return 0.0

    def _as_topic(self, text: str) -> Vectors:
        others = in_language_of(text, lambda language: language.topic_words).split()
        centre = np.mean([self._embed(other) for other in others], axis=0)
        vector: Vectors = centred(self._embed(text)[None], [""], {"": centre})[0]
        return vector


def meaning_of(catalog: Catalog, models: Models, plan: Plan, text: str) -> Meaning | None:
    """In the vector set that the plan searches."""
    if plan.space and plan.readable_share:
        model, embed = plan.space.model, partial(models.query_vector, plan.space.name)
        with suppress(ModelError):  # Planning has warned of a model that is down.
            return Meaning(text, model, embed, catalog.centres(model))
    return None


def topic_fits(
    db: Connection, topic: Mapping[str, float], meaning: Meaning | None, studied: Sequence[Studied]
) -> list[Fit]:
    """They are compared with each other by meaning, so give them all at once."""
    by_words = [_by_words(topic, each) for each in studied]
    if not meaning or not studied:
        return by_words
    near = meaning.likenesses(db, studied)
    least = max(MIN_LIKENESS, SHARE_OF_BEST * max(likeness for likeness, _ in near))
    return [
        (MIN_COVERAGE, passage) if fit[0] < MIN_COVERAGE and likeness >= least else fit
        for fit, (likeness, passage) in zip(by_words, near, strict=True)
    ]


def _by_words(topic: Mapping[str, float], studied: Studied) -> Fit:
    best = max(studied.passages, key=lambda chunk: coverage(topic, chunk), default=None)
    said = terms(" ".join((studied.title, *studied.mistakes)))
    return share(topic, {*said, *(held(topic, best) if best else ())}), best
