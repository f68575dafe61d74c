"""Pictures by what they show: one more ranked list of the documents branch.

Some picture is always the nearest, and each model has cosines of its own. So a picture scores by
how much better the query fits it than unrelated phrases do.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from sennit.core.cache import Cache
from sennit.core.errors import ModelError
from sennit.core.lazy import Lazy
from sennit.core.types.chunks import Candidate
from sennit.models.chosen import Models
from sennit.models.media.pictures import PictureEmbedder
from sennit.models.options import is_hosted
from sennit.models.protocols import Vectors
from sennit.models.regions import check_region
from sennit.nodes.retrieve.node import Store, depth
from sennit.nodes.shared.state import Answer, Plan
from sennit.stores.catalog import Catalog
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.ledger.modelled import pictures

PICTURES = "pictures"
CHANCE = 2.0
"""In standard deviations over the unrelated phrases. A picture that fits no better is left out."""
UNRELATED = (
    "what did we decide last week", "how do I reset my password", "the quarterly budget",
    "why does the build fail", "notes from the meeting", "who said that", "when is the deadline",
    "a recipe for soup", "a dog on a beach", "a city street at night", "people at a table",
    "a mountain lake", "a chart of sales", "a screenshot of an error", "a handwritten page",
    "a car in a garage", "the history of printing", "terms and conditions", "a plant in a pot",
    "a proof by induction", "train times", "a football match", "an empty room", "a map",
)  # fmt: skip
_GROUP_SETS_IN_MEMORY = 4


def with_pictures(store: Store, catalog: Catalog, models: Models) -> Store:
    if not (embedder := models.picture_embedder):
        return store
    gallery = _galleries.get(models) or _galleries.setdefault(models, _Gallery(embedder))

    async def search(plan: Plan) -> Answer:
        both = (store.search(plan), gallery.search(catalog, models, plan))
        answer, shown = await asyncio.gather(*both)
        lists = {**answer.lists, **shown.lists}
        return replace(answer, lists=lists, failure=answer.failure or shown.failure)

    def load(plan: Plan) -> None:
        if store.load:
            store.load(plan)
        if not is_hosted(embedder.id):
            with suppress(ModelError):  # The search meets it again, and goes on without pictures.
                gallery.unrelated()

    return Store(search, load)


class _Gallery:
    def __init__(self, embedder: PictureEmbedder) -> None:
        self._embedder = embedder
        self.unrelated = Lazy(lambda: embedder.embed_queries(UNRELATED))
        self._loaded: Cache[tuple[int, list[str], Vectors]] = Cache(_GROUP_SETS_IN_MEMORY)

    async def search(self, catalog: Catalog, models: Models, plan: Plan) -> Answer:
        try:
            return Answer({PICTURES: await asyncio.to_thread(self._ranked, catalog, models, plan)})
        except ModelError as error:
            return Answer({}, f"searched without pictures: {error}")

    def _ranked(self, catalog: Catalog, models: Models, plan: Plan) -> list[Candidate]:
        ids, rows = self._vectors(catalog, plan)
        if not ids or plan.period_only:
            return []
        check_region(models.settings, plan.scope.groups, self._embedder.id)
        usual = rows @ self.unrelated().T
        deviations = (rows @ self._query(models, plan.meaning) - usual.mean(axis=1)) / (
            usual.std(axis=1) + 1e-6
        )
        best = [int(n) for n in np.argsort(-deviations, kind="stable") if deviations[n] > CHANCE]
        found: list[Candidate] = []
        for part in batches(best, depth(plan)):
            chunks = catalog.chunks(ids[n] for n in part)
            found += [
                Candidate(chunk.id, _score(float(deviations[n])), chunk)
                for n in part
                if (chunk := chunks.get(ids[n])) and plan.scope.admits(chunk)
            ]
            if len(found) >= depth(plan):
                break
        return found[: depth(plan)]

    def _vectors(self, catalog: Catalog, plan: Plan) -> tuple[list[str], Vectors]:
        kept = self._loaded.get(plan.scope.groups)
        if kept is None or kept[0] != plan.revision:
            with catalog.read() as db:
                kept = (plan.revision, *pictures.load(db, plan.scope.groups, self._embedder.id))
            self._loaded.put(plan.scope.groups, kept)
        return kept[1:]

    def _query(self, models: Models, text: str) -> Vectors:
        cache, key = models.query_vectors, (PICTURES, self._embedder.id, text)
        if (vector := cache.get(key)) is None:
            vector = self._embedder.embed_queries([text]).ravel()
            cache.put(key, vector)
        return vector


_galleries: WeakKeyDictionary[Models, _Gallery] = WeakKeyDictionary()


def _score(deviations: float) -> float:
    """It nears 1 and never reaches it, so that sure matches keep their order."""
    return float(np.tanh((deviations - CHANCE) / CHANCE))
