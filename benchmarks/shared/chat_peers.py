"""The memories that Sennit is timed against on chats, with Sennit's embedder and no LLM.

A message is a record of a chat set. The peers store it as `speaker: text`, since they would
otherwise not know who spoke.
"""

import os
from types import SimpleNamespace

from langgraph.store.memory import InMemoryStore

from benchmarks.shared.models import EMBEDDER, Int8Embeddings

K = 10


def spoken(message):
    return f"{message['speaker']}: {message['text']}"


class Mem0:
    """With `infer=False` it stores a message verbatim, and links no entities, spaCy or not."""

    def __init__(self, folder):
        # Read on import, which also makes the folder.
        os.environ.update(MEM0_TELEMETRY="false", MEM0_DIR=str(folder))
        from mem0 import Memory

        never_called = {"provider": "openai", "config": {"api_key": "unused"}}
        qdrant = {"path": str(folder / "qdrant"), "embedding_model_dims": _dimensions()}
        folder.mkdir(exist_ok=True)
        self._memory = Memory.from_config(
            {
                "llm": never_called,
                "embedder": never_called,
                "vector_store": {"provider": "qdrant", "config": qdrant},
                "history_db_path": str(folder / "history.db"),
            }
        )
        # Its adapter for LangChain's embeddings would embed a message as if it were a query.
        self._memory.embedding_model = SimpleNamespace(embed=_embed_for_mem0)

    def add(self, message):
        group, metadata = message["group"], {"source": message["_id"]}
        self._memory.add(spoken(message), user_id=group, metadata=metadata, infer=False)

    def search(self, query):
        found = self._memory.search(query.text, filters={"user_id": query.group}, top_k=K)
        return [memory["metadata"]["source"] for memory in found["results"]]

    def uses_bm25(self):
        """It does where fastembed and its `Qdrant/bm25` are installed."""
        return self._memory.vector_store.keyword_search("word") is not None

    def close(self):
        self._memory.vector_store.client.close()
        self._memory.close()


class LangGraphStore:
    """Vectors alone, and nothing on disk."""

    def __init__(self):
        index = {"embed": Int8Embeddings(), "dims": _dimensions(), "fields": ["text"]}
        self._store = InMemoryStore(index=index)

    def add(self, message):
        self._store.put((message["group"],), message["_id"], {"text": spoken(message)})

    def search(self, query):
        return [item.key for item in self._store.search((query.group,), query=query.text, limit=K)]


def _embed_for_mem0(text, action):
    vector = EMBEDDER.embed_query(text) if action == "search" else EMBEDDER.embed([text])[0]
    return vector.tolist()


def _dimensions():
    return len(EMBEDDER.embed_query("word"))
