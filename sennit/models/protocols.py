"""What the rest of Sennit asks of a model.

Calls block and are safe from several threads. Making a model object is free: weights and SDKs load
on first use. A failure is a `ModelError`.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sennit.core.errors import ModelError
from sennit.core.types.messages import Message

Vectors = NDArray[np.float32]


class RefusedError(ModelError):
    """The provider turned this request down, at no charge. It may well take the next one."""


class BadAnswerError(ModelError):
    """An answer was paid for, but is cut off, empty or not in the shape asked for."""


class Embedder(Protocol):
    @property
    def id(self) -> str:
        """Names the vector space, without loading anything."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text. A text past the input limit is embedded whole, in windows."""

    def embed_query(self, text: str) -> Vectors:
        """One unit vector."""

    def readable_share(self, text: str) -> float:
        """The share of `text`, from 0 to 1, that the model was trained to read."""


class Reranker(Protocol):
    @property
    def id(self) -> str: ...

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """The log-odds that each passage answers the query."""

    def readable_share(self, text: str) -> float: ...


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    messages: Sequence[Message]
    prefix: str = ""
    """Long text that many prompts share, sent ahead of the first message and cached if possible."""
    max_tokens: int = 1024
    """For the answer alone. A model that thinks is given room for that too."""


class ChatModel(Protocol):
    @property
    def id(self) -> str: ...

    def complete(self, prompt: Prompt) -> str: ...

    def complete_json(self, prompt: Prompt, schema: Mapping[str, Any]) -> dict[str, Any]:
        """An object in the shape of this JSON Schema."""

    def stream(self, prompt: Prompt) -> Iterator[str]: ...


@dataclass(frozen=True, slots=True)
class Usage:
    """What one hosted call used. `input_tokens` leaves out cache reads and writes."""

    model: str
    cost: float
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


class Meter(Protocol):
    """Keeps the books for hosted calls, in US dollars."""

    def reserve(self, cost: float) -> AbstractContextManager[None]:
        """Hold the most that a call can cost while it runs, or raise `SpendingCapError`."""

    def record(self, usage: Usage) -> None: ...
