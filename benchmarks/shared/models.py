"""Sennit's default models in int8, for every stack, and a cache on disk for untimed loading."""

import sqlite3
from contextlib import closing, contextmanager
from unittest.mock import patch

import numpy as np
from langchain_core.embeddings import Embeddings

from benchmarks.shared.timing import WORK
from sennit.core.config.settings import DEFAULT_MODELS
from sennit.core.ids import digest
from sennit.models import ModelOptions, open_embedder, open_reranker

# A process has one object for each model, so these are the ones that Sennit itself calls.
EMBEDDER = open_embedder(DEFAULT_MODELS.embedder, ModelOptions(quantize=True))
RERANKER = open_reranker(DEFAULT_MODELS.rerankers[0], ModelOptions(quantize=True))
TEXTS_PER_SAVE = 128


class Int8Embeddings(Embeddings):
    def embed_documents(self, texts):
        return EMBEDDER.embed(texts).tolist()

    def embed_query(self, text):
        return EMBEDDER.embed_query(text).tolist()


@contextmanager
def cached_vectors():
    """Within it, a passage that any stack has embedded in any run is not embedded again."""
    path, embed = WORK / "vectors" / f"{EMBEDDER.id.replace('/', '--')}.db", EMBEDDER.embed
    path.parent.mkdir(parents=True, exist_ok=True)

    def cached(texts):
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")

            def stored(text):
                return db.execute(
                    "SELECT vector FROM vectors WHERE key = ?", [digest(text)]
                ).fetchone()

            missing = [text for text in dict.fromkeys(texts) if not stored(text)]
            for start in range(0, len(missing), TEXTS_PER_SAVE):
                part = missing[start : start + TEXTS_PER_SAVE]
                rows = zip(map(digest, part), map(np.ndarray.tobytes, embed(part)), strict=True)
                with db:
                    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            return np.array([np.frombuffer(*stored(text), np.float32) for text in texts])

    with patch.object(EMBEDDER, "embed", cached):
        yield
