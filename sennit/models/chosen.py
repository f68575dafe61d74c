"""The models that a home's settings choose. Each is opened on first use."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from sennit.core.cache import Cache
from sennit.core.config.settings import DEFAULT_MODELS, LOCAL, PRESETS, Settings
from sennit.models.commits import kept_to
from sennit.models.media.pictures import PictureEmbedder, open_picture_embedder
from sennit.models.objects import LangChainModel
from sennit.models.opening import open_chat, open_embedder, open_reranker
from sennit.models.options import ModelOptions
from sennit.models.protocols import ChatModel, Embedder, Meter, Reranker, Vectors
from sennit.models.regions import check_region

CACHED_QUERY_VECTORS = 2048
MOSTLY_READABLE = 0.7  # A quoted word in another script is no reason for a larger model.
READ_FOR_LANGUAGE = 3  # A stray passage further down is none either.


class Models:
    def __init__(
        self,
        settings: Settings,
        meter: Meter,
        in_use: Callable[[], str],
        objects: Mapping[str, LangChainModel] | None = None,
    ) -> None:
        """`in_use` names the embedder of the home's default vector set."""
        self.settings = settings
        self.objects: dict[str, LangChainModel] = {}
        self._prices = dict(settings.prices)
        self._local = {name for name, place in settings.model_regions.items() if place == LOCAL}
        self.options = ModelOptions(
            meter=meter,
            capped=settings.spending_cap is not None,
            quantize=settings.quantize,
            timeout=settings.model_timeout,
            retries=settings.model_retries,
            base_urls=settings.base_urls,
            prices=self._prices,
            local=self._local,
            objects=self.objects,
            tracing=settings.tracing,
        )
        self.query_vectors: Cache[Vectors] = Cache(CACHED_QUERY_VECTORS)
        self._in_use = in_use
        self._commits: Mapping[str, str] = {}
        self._embedders: dict[str, Embedder] = {}
        self._rerankers: dict[str, Reranker] = {}
        for given in (objects or {}).values():
            self.adopt(given)

    def adopt(self, given: LangChainModel) -> str:
        """Make an object known by its name, which is returned."""
        name = given.id
        self.objects[name] = given
        if given.price:
            self._prices[name] = given.price
        if given.local:
            self._local.add(name)
        return name

    def keep_to(self, commits: Mapping[str, str]) -> None:
        """By embedder's id: the commit of the Hub that made the home's vectors."""
        if commits != self._commits:
            self._commits, self._embedders = commits, {}
            self.query_vectors.clear()

    def embedder(self, name: str) -> Embedder:
        embedders = self._embedders
        if name not in embedders:
            opened = open_embedder(name, self.options)
            embedders[name] = kept_to(self._commits.get(opened.id), name, opened, self.options)
        return embedders[name]

    def query_vector(self, name: str, text: str) -> Vectors:
        """One embedding of a query serves every store."""
        embedder = self.embedder(name)
        if (vector := self.query_vectors.get((embedder.id, text))) is None:
            vector = embedder.embed_query(text)
            self.query_vectors.put((embedder.id, text), vector)
        return vector

    def reranker(self, *texts: str) -> Reranker:
        """Unless one is set, the first of the embedder's preset that can read all of these."""
        embedder = self._in_use()
        paired = next((p for p in PRESETS.values() if p.embedder == embedder), DEFAULT_MODELS)
        preset = PRESETS[self.settings.preset] if self.settings.preset else paired
        *smaller, last = [self.settings.reranker] if self.settings.reranker else preset.rerankers
        for model in map(self._reranker, smaller):
            if all(model.readable_share(text) >= MOSTLY_READABLE for text in texts):
                return model
        return self._reranker(last)

    def _reranker(self, name: str) -> Reranker:
        if name not in self._rerankers:
            self._rerankers[name] = open_reranker(name, self.options)
        return self._rerankers[name]

    @cached_property
    def chat(self) -> ChatModel | None:
        return open_chat(self.settings.llm, self.options) if self.settings.llm else None

    @cached_property
    def picture_embedder(self) -> PictureEmbedder | None:
        name = self.settings.picture_embedder
        return open_picture_embedder(name, self.options) if name else None

    def cross_encode(self, query: str, texts: Sequence[str], groups: Iterable[str]) -> list[float]:
        """Log-odds that each of these groups' texts answers the query. May raise `ModelError`."""
        model = self.reranker(query, *texts[:READ_FOR_LANGUAGE])
        check_region(self.settings, groups, model.id)
        return model.score(query, texts)
