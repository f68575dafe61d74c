"""The stacks that Sennit is timed against, with its default models.

LangChain and Haystack each run them in two ways: in float32 on PyTorch, as they come, and in int8
on Sennit's runtime, behind their own interfaces. A record is one passage, its title first: no
splitter runs, which spares the peers some work.
"""

import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace

from benchmarks.shared.models import EMBEDDER, RERANKER, Int8Embeddings

SHORTLIST = 20
K = 10
FLOOR = "Bare LanceDB hybrid"
FLOAT, INT8 = "float32", "int8"
RERANKED = " + reranker"
# The embedder's weights are stored in bfloat16, which most CPUs would have to emulate.
IN_FLOAT = {"dtype": FLOAT}
NO_TELEMETRY = {
    "HAYSTACK_TELEMETRY_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
}


@dataclass(frozen=True)
class Peer:
    embed: Callable
    """From passages to their vectors."""
    fill: Callable
    """From ids, passages and vectors to searches by name."""

    def index(self, records, embed=None):
        texts = [f"{record.get('title') or ''}\n{record['text']}".strip() for record in records]
        return self.fill([record["_id"] for record in records], texts, (embed or self.embed)(texts))


def langchain(runtime):
    """BM25 and FAISS in an ensemble, as in LangChain's guide to cross-encoders."""
    os.environ.update(NO_TELEMETRY)
    from langchain_classic.retrievers import EnsembleRetriever
    from langchain_classic.retrievers.document_compressors import CrossEncoderReranker
    from langchain_community.retrievers import BM25Retriever
    from langchain_community.vectorstores import FAISS

    embeddings, cross_encoder = _langchain_models(runtime)
    reranker = CrossEncoderReranker(model=cross_encoder, top_n=K)

    def fill(ids, texts, vectors):
        # The default only splits at spaces, and the guide advises a word tokenizer instead.
        keywords = BM25Retriever.from_texts(texts, ids=ids, k=SHORTLIST, preprocess_func=_words)
        store = FAISS.from_embeddings(zip(texts, vectors, strict=True), embeddings, ids=ids)
        nearest = store.as_retriever(search_kwargs={"k": SHORTLIST})
        ensemble = EnsembleRetriever(retrievers=[keywords, nearest], weights=[0.5, 0.5])

        def hybrid(query):
            return [document.id for document in ensemble.invoke(query)[:K]]

        def reranked(query):
            # `ContextualCompressionRetriever` would score both lists whole: up to twice as many.
            shortlist = ensemble.invoke(query)[:SHORTLIST]
            return [document.id for document in reranker.compress_documents(shortlist, query)]

        return {f"LangChain {runtime}": hybrid, f"LangChain {runtime}{RERANKED}": reranked}

    return Peer(embeddings.embed_documents, fill)


def _langchain_models(runtime):
    from langchain_community.cross_encoders import BaseCrossEncoder, HuggingFaceCrossEncoder
    from langchain_huggingface import HuggingFaceEmbeddings

    class Int8CrossEncoder(BaseCrossEncoder):
        def score(self, text_pairs):
            return RERANKER.score(text_pairs[0][0], [passage for _, passage in text_pairs])

    if runtime == INT8:
        return Int8Embeddings(), Int8CrossEncoder()
    return (
        HuggingFaceEmbeddings(model_name=EMBEDDER.id, model_kwargs={"model_kwargs": IN_FLOAT}),
        HuggingFaceCrossEncoder(model_name=RERANKER.id),
    )


def haystack(runtime):
    """The pipelines of Haystack's tutorial on hybrid retrieval, joined by reciprocal rank."""
    os.environ.update(NO_TELEMETRY)
    from haystack import Document
    from haystack.document_stores.in_memory import InMemoryDocumentStore

    embed, new_embedder, new_ranker = _haystack_int8() if runtime == INT8 else _haystack_float()

    def fill(ids, texts, vectors):
        store, name = InMemoryDocumentStore(), f"Haystack {runtime}"
        rows = zip(ids, texts, vectors, strict=True)
        store.write_documents([Document(id=i, content=text, embedding=v) for i, text, v in rows])
        return {
            name: _haystack_search(store, new_embedder()),
            name + RERANKED: _haystack_search(store, new_embedder(), new_ranker()),
        }

    return Peer(embed, fill)


def _haystack_float():
    """A component belongs to one pipeline, and loads its model at the first search."""
    from haystack import Document
    from haystack_integrations.components.embedders import sentence_transformers as embedders
    from haystack_integrations.components.rankers import sentence_transformers as rankers

    options = {"model": EMBEDDER.id, "model_kwargs": IN_FLOAT, "progress_bar": False}
    embedder = embedders.SentenceTransformersDocumentEmbedder(**options)
    embedder.warm_up()

    def embed(texts):
        documents = embedder.run([Document(content=text) for text in texts])["documents"]
        return [document.embedding for document in documents]

    return (
        embed,
        lambda: embedders.SentenceTransformersTextEmbedder(**options),
        lambda: rankers.SentenceTransformersSimilarityRanker(model=RERANKER.id, top_k=K),
    )


def _haystack_int8():
    from haystack import Document, component

    embeddings = Int8Embeddings()

    @component
    class Embedder:
        @component.output_types(embedding=list[float])
        def run(self, text: str):
            return {"embedding": embeddings.embed_query(text)}

    @component
    class Ranker:
        @component.output_types(documents=list[Document])
        def run(self, query: str, documents: list[Document]):
            scores = RERANKER.score(query, [document.content for document in documents])
            scored = (replace(it, score=score) for it, score in zip(documents, scores, strict=True))
            return {"documents": sorted(scored, key=lambda it: -it.score)[:K]}

    return embeddings.embed_documents, Embedder, Ranker


def _haystack_search(store, embedder, ranker=None):
    from haystack import Pipeline
    from haystack.components.joiners import DocumentJoiner
    from haystack.components.retrievers import in_memory

    parts = {
        "embedder": embedder,
        "vectors": in_memory.InMemoryEmbeddingRetriever(store, top_k=SHORTLIST),
        "keywords": in_memory.InMemoryBM25Retriever(store, top_k=SHORTLIST),
        "joiner": DocumentJoiner("reciprocal_rank_fusion", top_k=SHORTLIST),
    }
    wires = [("embedder", "vectors"), ("vectors", "joiner"), ("keywords", "joiner")]
    if ranker:
        parts["ranker"] = ranker
        wires.append(("joiner.documents", "ranker.documents"))
    pipeline = Pipeline()
    for name, part in parts.items():
        pipeline.add_component(name, part)
    for sender, receiver in wires:
        pipeline.connect(sender, receiver)

    def search(query):
        found = pipeline.run({"text": query, "query": query})["ranker" if ranker else "joiner"]
        return [document.id for document in found["documents"][:K]]

    return search


def floor(folder):
    """LanceDB's own hybrid query, with its defaults and Sennit's embedder."""
    import lancedb
    import pyarrow as pa
    from lancedb.index import FTS

    def fill(ids, texts, vectors):
        column = pa.array(vectors, pa.list_(pa.float32(), len(vectors[0])))
        rows = pa.table({"id": ids, "text": texts, "vector": column})
        table = lancedb.connect(tempfile.mkdtemp(dir=folder)).create_table("passages", rows)
        table.create_index("text", config=FTS())

        def search(query):
            asked = table.search(query_type="hybrid").vector(EMBEDDER.embed_query(query))
            return asked.text(query).limit(K).to_arrow()["id"].to_pylist()

        return {FLOOR: search}

    return Peer(Int8Embeddings().embed_documents, fill)


def _words(text):
    return re.findall(r"\w+", text.lower())
