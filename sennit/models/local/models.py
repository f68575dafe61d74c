"""The local embedder and reranker: lazy, shared, and on whichever runtime can run the model."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Generic, TypeVar

import numpy as np

from sennit.core.errors import ModelError
from sennit.core.lazy import Lazy
from sennit.core.unicode import without_surrogates
from sennit.models.hub import fingerprint, local_folder, open_repo
from sennit.models.local.graphs import find_graph
from sennit.models.local.on_onnx import OnnxEmbedding, OnnxReranking
from sennit.models.local.on_torch import TorchEmbedding, TorchReranking
from sennit.models.local.recipe import read_recipe
from sennit.models.local.scripts import known_scripts, readable_share
from sennit.models.local.session import Session, has_cuda
from sennit.models.protocols import Vectors
from sennit.models.tokens import shared_tokenizer

# Bounds the memory that token lists take, however many texts one call brings.
TEXTS_AT_ONCE = 1024

Embedding = OnnxEmbedding | TorchEmbedding
Reranking = OnnxReranking | TorchReranking
Runtime = TypeVar("Runtime", bound=Embedding | Reranking)


class _LocalModel(Generic[Runtime]):
    def __init__(self, name: str, load: Callable[[], Runtime]) -> None:
        self._name = name
        self._runtime = Lazy(load)
        self._id = Lazy(self._identify)
        self._scripts = Lazy(self._read_scripts)

    @property
    def id(self) -> str:
        return self._id()

    def readable_share(self, text: str) -> float:
        return 1.0 if text.isascii() else readable_share(text, self._scripts())

    def _identify(self) -> str:
        folder = local_folder(self._name)
        return f"{folder.name}@{fingerprint(folder)}" if folder else self._name

    def _read_scripts(self) -> frozenset[str]:
        # A model that cannot read the query is skipped, and should not be loaded to find that out.
        if "tokenizer.json" in open_repo(self._name).files:
            return known_scripts(shared_tokenizer(self._name)())
        return known_scripts(self._runtime().tokenizer)


class LocalEmbedder(_LocalModel[Embedding]):
    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)
        starts = range(0, len(texts), TEXTS_AT_ONCE)
        parts = (
            [without_surrogates(text) for text in texts[at : at + TEXTS_AT_ONCE]] for at in starts
        )
        return np.concatenate([self._runtime().embed(part, query=False) for part in parts])

    def embed_query(self, text: str) -> Vectors:
        return self._runtime().embed([without_surrogates(text)], query=True).ravel()


class LocalReranker(_LocalModel[Reranking]):
    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        if not passages:
            return []
        return self._runtime().score(
            without_surrogates(query), [without_surrogates(text) for text in passages]
        )


@cache
def shared_embedder(name: str, *, torch: bool, quantize: bool) -> LocalEmbedder:
    return LocalEmbedder(name, lambda: _load_embedding(name, torch, quantize))


@cache
def shared_reranker(name: str, *, torch: bool, quantize: bool) -> LocalReranker:
    return LocalReranker(name, lambda: _load_reranking(name, torch, quantize))


def _load_embedding(name: str, torch: bool, quantize: bool) -> Embedding:
    repo = open_repo(name)
    if not repo.files & {"config.json", "modules.json"}:
        raise ModelError(f"{name} has no config.json. Name a model in Hugging Face's layout.")
    if _has_head(repo.read_json("config.json")):
        raise ModelError(f"{name} scores text and gives no vectors. Use it as the reranker.")
    recipe = read_recipe(repo)
    if not torch and recipe.pooling and "tokenizer.json" in repo.files:
        graph = find_graph(repo, classify=False, quantize=quantize and not has_cuda())
        if graph:
            return OnnxEmbedding(Session(graph), shared_tokenizer(name)(), recipe)
    return TorchEmbedding(repo, recipe)


def _load_reranking(name: str, torch: bool, quantize: bool) -> Reranking:
    repo = open_repo(name)
    config = repo.read_json("config.json")
    generates = any(kind.endswith("CausalLM") for kind in config.get("architectures") or ())
    if not (_has_head(config) or generates) or len(config.get("id2label") or ()) > 2:
        raise ModelError(
            f"{name} is not a reranker. "
            "Name a cross-encoder, such as cross-encoder/ms-marco-MiniLM-L6-v2."
        )
    recipe = read_recipe(repo)
    if not torch and not generates and "tokenizer.json" in repo.files:
        graph = find_graph(repo, classify=True, quantize=quantize and not has_cuda())
        if graph:
            return OnnxReranking(Session(graph), shared_tokenizer(name)(), recipe)
    return TorchReranking(repo, recipe)


def _has_head(config: dict[str, list[str]]) -> bool:
    return any(kind.endswith("Classification") for kind in config.get("architectures") or ())
