"""What hosted embedders and rerankers share: windows, batches, metering and checks."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from sennit.core.errors import ModelError
from sennit.core.unicode import without_surrogates
from sennit.models.hosted.account import (
    Account,
    Bill,
    HostedModel,
    Spent,
    likely_tokens,
    most_tokens,
)
from sennit.models.prices import DOCUMENTS_PER_SEARCH, TOKENS_PER_DOCUMENT
from sennit.models.protocols import Vectors
from sennit.models.windows import even_windows, pool_windows

# Providers refuse empty text.
BLANK = "-"
MIN_RELEVANCE = 1e-6
MAX_QUERY_BYTES = 2000
# Room for the tokens that a provider or a prompt adds around each text.
FRAMING_TOKENS = 32


@dataclass(frozen=True, slots=True)
class Limits:
    """In UTF-8 bytes, since the provider's tokenizer is not at hand."""

    text_bytes: int
    batch_texts: int
    batch_bytes: int = 100_000


Indexed = list[tuple[int, Any]]


class _BatchingModel(HostedModel):
    def __init__(self, account: Account, limits: Limits) -> None:
        super().__init__(account)
        self._limits = limits

    def readable_share(self, text: str) -> float:
        return 1.0

    def _batches(self, texts: Sequence[str], extra_bytes: int = 0) -> Iterator[list[str]]:
        batch: list[str] = []
        size = 0
        for text in texts:
            length = most_tokens([text]) + extra_bytes
            full = len(batch) == self._limits.batch_texts
            if batch and (full or size + length > self._limits.batch_bytes):
                yield batch
                batch, size = [], 0
            batch.append(text if text.strip() else BLANK)
            size += length
        if batch:
            yield batch

    def _call(
        self, most: Spent, billed: list[str], request: Callable[[], tuple[Indexed, Spent]]
    ) -> list[Any]:
        """Its results, in the order of its inputs."""

        def attempt(bill: Bill) -> Indexed:
            results, spent = request()
            bill.spent = replace(spent, input_tokens=spent.input_tokens or likely_tokens(billed))
            return results

        results = self._account.call(most, attempt)
        if Counter(index for index, _ in results) != Counter(range(len(billed))):
            raise ModelError(
                f"{self.id} sent {len(results)} results for {len(billed)} texts. Try again."
            )
        return [value for _, value in sorted(results, key=lambda result: result[0])]


class HostedEmbedder(_BatchingModel):
    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, query=False) if texts else np.empty((0, 0), np.float32)

    def embed_query(self, text: str) -> Vectors:
        return self._embed([text], query=True).ravel()

    @abstractmethod
    def _request(self, texts: list[str], query: bool) -> tuple[Indexed, Spent]: ...

    def _embed(self, texts: Sequence[str], query: bool) -> Vectors:
        encoded = [text.encode(errors="replace") for text in texts]
        windows = [even_windows(len(text), self._limits.text_bytes) for text in encoded]
        pieces = [
            _whole_characters(text, window)
            for text, its_windows in zip(encoded, windows, strict=True)
            for window in its_windows
        ]
        rows = []
        for batch in self._batches(pieces):
            most = Spent(most_tokens(batch) + FRAMING_TOKENS * len(batch))
            rows += self._call(most, batch, partial(self._request, batch, query))
        with self._account.explaining_failures():
            vectors = np.asarray_chkfinite(rows, np.float32)
            if vectors.ndim != 2 or not vectors.any(axis=1).all():
                raise ValueError("not one vector for each text")
        return pool_windows(vectors, windows)


class HostedReranker(_BatchingModel):
    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        query = _head(query, MAX_QUERY_BYTES).strip() or BLANK
        passages = [_head(passage, self._limits.text_bytes) for passage in passages]
        scores: list[float] = []
        for batch in self._batches(passages, extra_bytes=most_tokens([query])):
            pairs = [query + passage for passage in batch]
            sizes = [most_tokens([pair]) + FRAMING_TOKENS for pair in pairs]
            documents = sum(math.ceil(size / TOKENS_PER_DOCUMENT) for size in sizes)
            searches = math.ceil(documents / DOCUMENTS_PER_SEARCH)
            most = Spent(sum(sizes), searches=searches)
            relevances = self._call(most, pairs, partial(self._request, query, batch))
            with self._account.explaining_failures():
                scores += map(_log_odds, relevances)
        return scores

    @abstractmethod
    def _request(self, query: str, passages: list[str]) -> tuple[Indexed, Spent]: ...


def _log_odds(relevance: float) -> float:
    if not math.isfinite(relevance):
        raise ValueError(f"a relevance of {relevance}")
    chance = min(max(relevance, MIN_RELEVANCE), 1 - MIN_RELEVANCE)
    return math.log(chance / (1 - chance))


def _head(text: str, max_bytes: int) -> str:
    return without_surrogates(text[:max_bytes]).encode()[:max_bytes].decode(errors="ignore")


def _whole_characters(text: bytes, window: slice) -> str:
    """Decode a window, moving each edge back to the start of the character that it falls in."""
    edges = []
    for edge in (window.start, window.stop):
        start = edge
        while start < len(text) and text[start] & 0b1100_0000 == 0b1000_0000:
            start -= 1
        edges.append(start)
    return text[edges[0] : edges[1]].decode()
