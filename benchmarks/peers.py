"""The stacks that Sennit is timed against, with its default models.

Each function loads its models and returns a builder, which indexes records and returns searches by
name. A record is one passage, its title first: no splitter runs, which spares the peers some work.
"""

import os
import re
import tempfile

from sennit.core.config.settings import PRESETS
from sennit.models import ModelOptions, open_embedder

MODELS = PRESETS["english"]
SHORTLIST = 20
K = 10
FLOOR = "Bare LanceDB hybrid"
RERANKED = " + reranker"
NO_TELEMETRY = {
    "HAYSTACK_TELEMETRY_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
}


def langchain():
    """BM25 and FAISS in an ensemble, as in LangChain's guide to cross-encoders."""
    os.environ.update(NO_TELEMETRY)
    from langchain_classic.retrievers import EnsembleRetriever
    from langchain_classic.retrievers.document_compressors import CrossEncoderReranker
    from langchain_community.cross_encoders import HuggingFaceCrossEncoder
    from langchain_community.retrievers import BM25Retriever
    from langchain_community.vectorstores import FAISS
    from langchain_core.documents import Document
    from langchain_huggingface import HuggingFaceEmbeddings

    embeddings = HuggingFaceEmbeddings(model_name=MODELS.embedder)
    cross_encoder = HuggingFaceCrossEncoder(model_name=MODELS.rerankers[0])
    reranker = CrossEncoderReranker(model=cross_encoder, top_n=K)

    def build(records):
        documents = [Document(_passage(record), id=record["_id"]) for record in records]
        # The default only splits at spaces, and the guide advises a word tokenizer instead.
        keywords = BM25Retriever.from_documents(documents, k=SHORTLIST, preprocess_func=_words)
        store = FAISS.from_documents(documents, embeddings)
        vectors = store.as_retriever(search_kwargs={"k": SHORTLIST})
        ensemble = EnsembleRetriever(retrievers=[keywords, vectors], weights=[0.5, 0.5])

        def hybrid(query):
            return [document.id for document in ensemble.invoke(query)[:K]]

        def reranked(query):
            # `ContextualCompressionRetriever` would score both lists whole: up to twice as many.
            shortlist = ensemble.invoke(query)[:SHORTLIST]
            return [document.id for document in reranker.compress_documents(shortlist, query)]

        return {"LangChain": hybrid, f"LangChain{RERANKED}": reranked}

    return build


def haystack():
    """The pipelines of Haystack's tutorial on hybrid retrieval, joined by reciprocal rank."""
    os.environ.update(NO_TELEMETRY)
    from haystack import Document
    from haystack.document_stores.in_memory import InMemoryDocumentStore
    from haystack_integrations.components.embedders.sentence_transformers import (
        SentenceTransformersDocumentEmbedder,
    )

    embedder = SentenceTransformersDocumentEmbedder(model=MODELS.embedder, progress_bar=False)
    embedder.warm_up()

    def build(records):
        store = InMemoryDocumentStore()
        documents = [Document(id=record["_id"], content=_passage(record)) for record in records]
        store.write_documents(embedder.run(documents)["documents"])
        return {
            "Haystack": _haystack_search(store, rerank=False),
            f"Haystack{RERANKED}": _haystack_search(store, rerank=True),
        }

    return build


def _haystack_search(store, *, rerank):
    """The pipeline loads its models at the first search, which is not timed."""
    from haystack import Pipeline
    from haystack.components.joiners import DocumentJoiner
    from haystack.components.retrievers import in_memory
    from haystack_integrations.components.embedders import sentence_transformers as embedders
    from haystack_integrations.components.rankers import sentence_transformers as rankers

    parts = {
        "embedder": embedders.SentenceTransformersTextEmbedder(
            model=MODELS.embedder, progress_bar=False
        ),
        "vectors": in_memory.InMemoryEmbeddingRetriever(store, top_k=SHORTLIST),
        "keywords": in_memory.InMemoryBM25Retriever(store, top_k=SHORTLIST),
        "joiner": DocumentJoiner("reciprocal_rank_fusion", top_k=SHORTLIST),
    }
    wires = [("embedder", "vectors"), ("vectors", "joiner"), ("keywords", "joiner")]
    if rerank:
        parts["ranker"] = rankers.SentenceTransformersSimilarityRanker(
            model=MODELS.rerankers[0], top_k=K
        )
        wires.append(("joiner.documents", "ranker.documents"))
    pipeline = Pipeline()
    for name, part in parts.items():
        pipeline.add_component(name, part)
    for sender, receiver in wires:
        pipeline.connect(sender, receiver)

    def search(query):
        found = pipeline.run({"text": query, "query": query})["ranker" if rerank else "joiner"]
        return [document.id for document in found["documents"][:K]]

    return search


def floor(folder):
    """LanceDB's own hybrid query, with its defaults and Sennit's embedder."""
    import lancedb
    import pyarrow as pa
    from lancedb.index import FTS

    embedder = open_embedder(MODELS.embedder, ModelOptions(quantize=True))

    def build(records):
        texts = [_passage(record) for record in records]
        vectors = embedder.embed(texts)
        column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
        rows = pa.table({"id": [r["_id"] for r in records], "text": texts, "vector": column})
        table = lancedb.connect(tempfile.mkdtemp(dir=folder)).create_table("passages", rows)
        table.create_index("text", config=FTS())

        def search(query):
            asked = table.search(query_type="hybrid").vector(embedder.embed_query(query))
            return asked.text(query).limit(K).to_arrow()["id"].to_pylist()

        return {FLOOR: search}

    return build


def _passage(record):
    return f"{record.get('title') or ''}\n{record['text']}".strip()


def _words(text):
    return re.findall(r"\w+", text.lower())
