"""A vector index of one bit a dimension.

Vectors that are close share most of their signs, so counting differing bits finds a short list to
score exactly. 100,000 vectors of 384 dimensions take 5 MB and a millisecond.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sennit.models.protocols import Vectors

_WORD_BITS = 64


def signs(vector: Vectors) -> bytes:
    packed = np.packbits(vector > 0).tobytes()
    return packed + bytes(-len(packed) % (_WORD_BITS // 8))


def in_bytes(vector: Vectors) -> bytes:
    """Its direction, with a byte for each dimension."""
    return bytes(np.rint(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8))


def from_bytes(stored: Sequence[bytes], width: int) -> Vectors:
    rows = np.frombuffer(b"".join(stored), np.int8).reshape(-1, width).astype(np.float32)
    unit: Vectors = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)
    return unit


@dataclass(frozen=True, slots=True)
class SignIndex:
    rows: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    words: NDArray[np.uint64] | None = None
    """One array for each 64 dimensions, so that every operation runs over contiguous memory."""

    @property
    def last_row(self) -> int:
        return int(self.rows[-1]) if len(self.rows) else 0

    def extended(self, new: Sequence[tuple[int, bytes]]) -> "SignIndex":
        if not new:
            return self
        rows, bits = zip(*new, strict=True)
        words = np.frombuffer(b"".join(bits), np.uint64).reshape(len(rows), -1).T
        joined = words if self.words is None else np.hstack([self.words, words])
        return SignIndex(np.append(self.rows, rows), np.ascontiguousarray(joined))

    def closest(self, vector: Vectors, count: int) -> list[int]:
        if self.words is None or count >= len(self.rows):
            return list(self.rows.tolist())
        differing = np.zeros(len(self.rows), np.uint16)
        for stored, word in zip(self.words, np.frombuffer(signs(vector), np.uint64), strict=True):
            differing += np.bitwise_count(stored ^ word)
        # All rows at the cut-off distance come too, so the order of writing does not matter.
        cut_off = np.searchsorted(np.bincount(differing).cumsum(), count)
        return list(self.rows[differing <= cut_off].tolist())
