"""The models that a home's settings choose. Each is opened on first use."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from sennit.core.cache import Cache
from sennit.core.config.settings import PRESETS, Settings
from sennit.models.opening import open_chat, open_embedder, open_reranker
from sennit.models.options import ModelOptions
from sennit.models.protocols import ChatModel, Embedder, Meter, Reranker, Vectors
from sennit.models.regions import check_region

CACHED_QUERY_VECTORS = 2048


class Models:
    def __init__(self, settings: Settings, meter: Meter, in_use: Callable[[], str]) -> None:
        """`in_use` names the embedder of the home's default vector set."""
        self.settings = settings
        self.options = ModelOptions(
            meter=meter,
            quantize=settings.quantize,
            timeout=settings.model_timeout,
            retries=settings.model_retries,
            base_urls=settings.base_urls,
            prices=settings.prices,
        )
        self.query_vectors: Cache[Vectors] = Cache(CACHED_QUERY_VECTORS)
        self._in_use = in_use
        self._embedders: dict[str, Embedder] = {}
        self._rerankers: dict[str, Reranker] = {}

    def embedder(self, name: str) -> Embedder:
        if name not in self._embedders:
            self._embedders[name] = open_embedder(name, self.options)
        return self._embedders[name]

    def query_vector(self, name: str, text: str) -> Vectors:
        """One embedding of a query serves every store."""
        embedder = self.embedder(name)
        if (vector := self.query_vectors.get((embedder.id, text))) is None:
            vector = embedder.embed_query(text)
            self.query_vectors.put((embedder.id, text), vector)
        return vector

    @property
    def reranker(self) -> Reranker:
        """Unless set, the partner of the embedder in its preset."""
        embedder = self._in_use()
        paired = next((p for p in PRESETS.values() if p.embedder == embedder), PRESETS["english"])
        preset = PRESETS[self.settings.preset] if self.settings.preset else paired
        name = self.settings.reranker or preset.reranker
        if name not in self._rerankers:
            self._rerankers[name] = open_reranker(name, self.options)
        return self._rerankers[name]

    @cached_property
    def chat(self) -> ChatModel | None:
        return open_chat(self.settings.llm, self.options) if self.settings.llm else None

    def cross_encode(self, query: str, texts: Sequence[str], groups: Iterable[str]) -> list[float]:
        """Log-odds that each of these groups' texts answers the query. May raise `ModelError`."""
        check_region(self.settings, groups, self.reranker.id)
        return self.reranker.score(query, texts)
