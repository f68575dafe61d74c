"""A home's stores and models, opened once a process for the client and for Studio alike."""

import os
import threading
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sennit.core.cache import Cache
from sennit.core.config.homes import find_home
from sennit.core.config.layers import gather
from sennit.core.config.settings import PRESETS, Settings
from sennit.core.errors import StoreError
from sennit.core.types.chunks import Chunk
from sennit.indexing.run import GRAPH_FOLDER, Run
from sennit.indexing.vectors.vector_sets import VectorSets
from sennit.models import ModelOptions, open_chat, open_embedder, open_reranker
from sennit.models.protocols import ChatModel, Embedder, Reranker, Vectors
from sennit.models.tokens import TokenCounter
from sennit.stores.behavior import BehaviorStore
from sennit.stores.documents import DocumentStore
from sennit.stores.failures import explain
from sennit.stores.knowledge.backend import Backend
from sennit.stores.knowledge.sqlite import SqliteBackend
from sennit.stores.knowledge.store import KnowledgeStore
from sennit.stores.ledger import Ledger, chunks, spaces
from sennit.stores.ledger.spaces import Space
from sennit.stores.ledger.spending import LedgerMeter

CACHED_RESULTS = 256
CACHED_QUERY_VECTORS = 2048
CACHED_CHUNKS = 4096


class Home:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        self.settings = settings
        self.zone = settings.zone
        _make_folder(path)
        self.documents = DocumentStore(
            settings.documents_url or str(path / "documents"),
            {name: value.get_secret_value() for name, value in settings.storage_options.items()},
        )
        url = settings.ledger_url.get_secret_value() if settings.ledger_url else None
        # Only a ledger that was lost leaves a graph behind. An empty one must not hide that.
        self.ledger = Ledger(path, url, create=bool(url) or not (path / GRAPH_FOLDER).exists())
        self.knowledge = KnowledgeStore(_graph_backend(path, settings), self.zone)
        self.behavior = BehaviorStore(self.ledger)
        self.meter = LedgerMeter(self.ledger, settings.spending_cap)
        self.tokens = TokenCounter(settings.tokenizer)
        self.results: Cache[bytes] = Cache(CACHED_RESULTS)
        """Pickled, so that a caller who changes a result does not change the next one."""
        self.query_vectors: Cache[Vectors] = Cache(CACHED_QUERY_VECTORS)
        self.model_options = ModelOptions(
            meter=self.meter,
            quantize=settings.quantize,
            timeout=settings.model_timeout,
            retries=settings.model_retries,
            base_urls=settings.base_urls,
            prices=settings.prices,
        )
        self._embedders: dict[str, Embedder] = {}
        self._rerankers: dict[str, Reranker] = {}
        self._chunks: Cache[Chunk] = Cache(CACHED_CHUNKS)
        self._spaces: list[Space] = []
        self._counters: Mapping[str, int] = {}
        self._refreshing = threading.Lock()
        self._users = 0

    def refresh(self) -> int:
        """Drop what any process's writes have made stale, and return the ledger's revision."""
        with self._refreshing:
            counters = self.ledger.counters()
            if counters != self._counters:
                with self.ledger.read() as db:
                    before, self._spaces = self._spaces, spaces.load(db)
                rebuilt = counters["generation"] != self._counters.get("generation")
                if rebuilt or before != self._spaces:
                    self.documents.reset()
                # A new cache, so that a search in flight cannot put an old chunk into it.
                self._chunks = Cache(CACHED_CHUNKS)
                self.results.clear()
                self._counters = counters
            return counters["revision"]

    def chunks(self, ids: Iterable[str]) -> dict[str, Chunk]:
        """Those that the ledger still has."""
        cache = self._chunks
        found = {chunk_id: cache.get(chunk_id) for chunk_id in ids}
        if missing := [chunk_id for chunk_id, chunk in found.items() if chunk is None]:
            with self.ledger.read() as db:
                for chunk in chunks.get(db, missing).values():
                    cache.put(chunk.id, chunk)
                    found[chunk.id] = chunk
        return {chunk_id: chunk for chunk_id, chunk in found.items() if chunk}

    @property
    def vector_sets(self) -> VectorSets:
        return VectorSets(self.settings, self._spaces, self.embedder)

    def embedder(self, name: str) -> Embedder:
        if name not in self._embedders:
            self._embedders[name] = open_embedder(name, self.model_options)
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
        embedder = self.vector_sets.default().name
        paired = next((p for p in PRESETS.values() if p.embedder == embedder), PRESETS["english"])
        preset = PRESETS[self.settings.preset] if self.settings.preset else paired
        name = self.settings.reranker or preset.reranker
        if name not in self._rerankers:
            self._rerankers[name] = open_reranker(name, self.model_options)
        return self._rerankers[name]

    @cached_property
    def chat(self) -> ChatModel | None:
        return open_chat(self.settings.llm, self.model_options) if self.settings.llm else None

    def new_run(self) -> Run:
        stores = (self.ledger, self.documents, self.knowledge.backend)
        return Run(self.path, self.settings, *stores, embedder=self.embedder, chat=self.chat)

    def release(self) -> None:
        """Undo one `open_home`. The last one closes the stores."""
        with _opening:
            self._users -= 1
            if self._users:
                return
            del _open[next(key for key, home in _open.items() if home is self)]
        self.knowledge.backend.close()
        self.documents.reset()
        self.ledger.close()


_open: dict[tuple[Path, int], Home] = {}
_opening = threading.Lock()


def open_home(path: str | os.PathLike[str] | None, arguments: Mapping[str, Any]) -> Home:
    folder = find_home(path)
    settings = gather(folder, Settings, arguments)
    with _opening:
        same = (h for h in _open.values() if (h.path, h.settings) == (folder, settings))
        home = (next(same, None) if folder.exists() else None) or Home(folder, settings)
        _open[folder, id(home)] = home
        home._users += 1
        return home


def _make_folder(path: Path) -> None:
    try:
        if not path.is_dir():
            path.mkdir(parents=True, exist_ok=True, mode=0o700)
            (path / ".gitignore").write_text("*\n", encoding="utf-8")
    except FileExistsError:
        raise StoreError(f"the home {path} is a file: choose a folder with --home") from None
    except OSError as error:
        raise StoreError(explain(f"making the home {path}", error, derived=False)) from error


def _graph_backend(path: Path, settings: Settings) -> Backend:
    if not settings.graph_url:
        return SqliteBackend(path / GRAPH_FOLDER)
    from sennit.stores.knowledge.neo4j import Neo4jBackend

    secret = settings.graph_password
    password = secret.get_secret_value() if secret else os.environ.get("NEO4J_PASSWORD")
    return Neo4jBackend(settings.graph_url, settings.graph_user, password)
