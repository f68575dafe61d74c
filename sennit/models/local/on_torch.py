"""Embedding and reranking on sentence-transformers, for any architecture that it knows."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from sennit.core.errors import ModelError
from sennit.models.hub import Repo, silence_hub_telemetry
from sennit.models.local.on_onnx import log_odds
from sennit.models.local.recipe import Recipe
from sennit.models.protocols import Vectors
from sennit.models.windows import even_windows, pool_windows

CPU_BATCH = 16
GPU_BATCH = 128
NEEDED_SUFFIXES = (".json", ".txt", ".model", ".jinja")
OTHER_RUNTIMES = ("onnx/", "openvino/")


class TorchEmbedding:
    def __init__(self, repo: Repo, recipe: Recipe) -> None:
        self._model = load_model("SentenceTransformer", repo)
        self._recipe = recipe
        self.tokenizer = _own_tokenizer(self._model)
        self._batch = CPU_BATCH if self._model.device.type == "cpu" else GPU_BATCH
        # The library's tokenizer is not thread-safe. Held for one batch, so a query can cut in.
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        prefix = self._recipe.query_prefix if query else self._recipe.passage_prefix
        room = self._recipe.max_tokens - len(self.tokenizer.encode(prefix.rstrip()))
        pieces, windows = [], []
        for text in texts:
            offsets = self.tokenizer.encode(text, add_special_tokens=False).offsets
            windows.append(even_windows(len(offsets), room))
            cuts = [0, *(offsets[window.start][0] for window in windows[-1][1:]), len(text)]
            pieces += [text[cuts[index] : cuts[index + 1]] for index in range(len(cuts) - 1)]
        order = np.argsort([len(piece) for piece in pieces])
        parts = []
        for start in range(0, len(order), self._batch):
            batch = [pieces[index].strip() for index in order[start : start + self._batch]]
            with self._lock:
                parts.append(
                    self._model.encode(
                        batch, prompt=prefix, batch_size=self._batch, show_progress_bar=False
                    )
                )
        return pool_windows(np.concatenate(parts)[np.argsort(order)], windows)


class TorchReranking:
    def __init__(self, repo: Repo, recipe: Recipe) -> None:
        self._model = load_model("CrossEncoder", repo, max_length=recipe.max_tokens)
        self.tokenizer = _own_tokenizer(self._model)
        self._lock = threading.Lock()

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        pairs = [(query, passage) for passage in passages]
        with self._lock:
            logits = self._model.predict(
                pairs, activation_fn=lambda logits: logits, show_progress_bar=False
            )
        return log_odds(np.reshape(logits, (len(pairs), -1)))


def load_model(kind: str, repo: Repo, **arguments: Any) -> Any:
    silence_hub_telemetry()
    try:
        import sentence_transformers
    except ImportError as error:
        raise ModelError(
            f"{repo.name} needs sentence-transformers here. Run: pip install 'sennit[torch]'"
        ) from error
    has_safetensors = any(file.endswith(".safetensors") for file in repo.files)
    suffixes = (*NEEDED_SUFFIXES, ".safetensors" if has_safetensors else ".bin")
    for file in sorted(repo.files):
        if file.endswith(suffixes) and not file.startswith(OTHER_RUNTIMES):
            repo.fetch(file)
    try:
        load = getattr(sentence_transformers, kind)
        return load(str(repo.folder), local_files_only=True, **arguments)
    except Exception as error:  # Each architecture fails in its own way.
        cause = str(error).partition("\n")[0][:200]
        raise ModelError(f"Cannot load {repo.name} ({cause}). Choose another model.") from error


def _own_tokenizer(model: Any) -> Any:
    """A copy, since the library sets truncation and padding on its own at every call."""
    from tokenizers import Tokenizer

    theirs = getattr(model.tokenizer, "backend_tokenizer", model.tokenizer)
    tokenizer = Tokenizer.from_str(theirs.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
