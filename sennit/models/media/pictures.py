"""Models that put pictures and texts in one space: CLIP and its kin, Cohere's and Voyage's."""

import base64
import threading
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any, Protocol

import numpy as np

from sennit.core.errors import InputError, ModelError
from sennit.core.lazy import Lazy
from sennit.models.hosted.account import Account, Spent
from sennit.models.hosted.cohere import CohereEmbedder, billed
from sennit.models.hosted.retrieval import HostedEmbedder, Indexed
from sennit.models.hosted.voyage import VoyageEmbedder
from sennit.models.hub import fingerprint, local_folder, open_repo
from sennit.models.local.on_torch import load_model
from sennit.models.options import ModelOptions, split_name
from sennit.models.protocols import Vectors

LONGEST_SIDE = 768
"""In pixels. CLIP sees fewer still, and providers charge by them."""
LIKELY_TOKENS, MOST_TOKENS = 2000, 4000
"""What a provider counts for a picture of that size."""


class PictureEmbedder(Protocol):
    @property
    def id(self) -> str:
        """Names the vector space, without loading anything."""

    def embed_picture(self, jpeg: bytes) -> Vectors:
        """One unit vector."""

    def embed_queries(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each."""


def open_picture_embedder(name: str, options: ModelOptions) -> PictureEmbedder:
    provider, model = split_name(name)
    if provider in {None, "torch"}:
        return _OnTorch(model)
    if provider == "cohere":
        return _Cohere(Account(provider, model, options))
    if provider == "voyage":
        return _Voyage(Account(provider, model, options))
    raise InputError(f"{name!r} cannot embed pictures. Name a torch:, cohere: or voyage: model.")


class _OnTorch:
    def __init__(self, name: str) -> None:
        self._name = name
        folder = local_folder(name)
        self.id = f"torch:{folder.name}@{fingerprint(folder)}" if folder else f"torch:{name}"
        self._model = Lazy(lambda: load_model("SentenceTransformer", open_repo(name)))
        self._lock = threading.Lock()

    def embed_picture(self, jpeg: bytes) -> Vectors:
        from PIL import Image

        return self._encode([Image.open(BytesIO(jpeg))]).ravel()

    def embed_queries(self, texts: Sequence[str]) -> Vectors:
        # The library would fetch a text that is a picture's address or path, and embed that.
        return self._encode([{"text": text} for text in texts])

    def _encode(self, inputs: list[Any]) -> Vectors:
        model = self._model()
        if not (model.supports("image") and model.supports("text")):
            raise ModelError(f"{self._name} does not embed both pictures and text. Name a CLIP.")
        with self._lock:
            return _unit(model.encode(inputs, show_progress_bar=False))


class _Hosted(HostedEmbedder):
    """A picture a request, which is all that some models take."""

    def embed_queries(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, query=True)

    def _picture(self, jpeg: bytes, request: Callable[[str], tuple[Indexed, Spent]]) -> Vectors:
        url = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        rows = self._call(Spent(MOST_TOKENS), [""], lambda: request(url))
        with self._account.explaining_failures():
            return _unit(rows).ravel()


class _Cohere(_Hosted, CohereEmbedder):
    def embed_picture(self, jpeg: bytes) -> Vectors:
        return self._picture(jpeg, self._request_picture)

    def _request_picture(self, url: str) -> tuple[Indexed, Spent]:
        reply = self._client().embed(
            model=self._account.model, images=[url], input_type="image", embedding_types=["float"]
        )
        tokens = billed(reply, "image_tokens") or LIKELY_TOKENS
        return list(enumerate(reply.embeddings.float_)), Spent(tokens)


class _Voyage(_Hosted, VoyageEmbedder):
    """Its multimodal models have an endpoint of their own, for text too."""

    def embed_picture(self, jpeg: bytes) -> Vectors:
        return self._picture(jpeg, lambda url: self._multimodal("image_base64", [url], "document"))

    def _request(self, texts: list[str], query: bool) -> tuple[Indexed, Spent]:
        return self._multimodal("text", texts, "query")

    def _multimodal(self, kind: str, values: list[str], role: str) -> tuple[Indexed, Spent]:
        inputs = [{"content": [{"type": kind, kind: value}]} for value in values]
        reply = self._client().multimodal_embed(inputs, self._account.model, input_type=role)
        return list(enumerate(reply.embeddings)), Spent(reply.total_tokens)


def _unit(rows: Any) -> Vectors:
    vectors = np.asarray_chkfinite(rows, np.float32)
    if vectors.ndim != 2 or not vectors.any(axis=1).all():
        raise ValueError("not one vector for each input")
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit
