"""What `board` and `similar` return."""

from dataclasses import dataclass
from typing import Any

from sennit.core.types.plain import Plain
from sennit.core.types.results import Hit


@dataclass(frozen=True, slots=True)
class BoardCard(Plain):
    name: str
    """What `review` takes."""
    title: str
    weakness: float
    """From 0 to 1."""
    standing: str
    """Its last rating or score, recall and due date, in words."""
    notes: tuple[str, ...]
    """The learner's own, on mistakes; latest first."""
    passage: Hit | None
    """The one that the card opens, and that its question cites."""
    question: str | None = None


@dataclass(frozen=True, slots=True)
class Board(Plain):
    path: str | None
    """Where it was written. None for a preview, and when there is nothing to review."""
    cards: list[BoardCard]
    """Weakest first."""
    canvas: dict[str, list[dict[str, Any]]]
    """In JSON Canvas 1.0."""
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Similar(Plain):
    source: str
    title: str
    """For a copy of code, the definition that it is, or lies in."""
    likeness: float
    """Near 0 for unrelated texts, and 1 for the same."""
    linked: bool
    """One of the two links to the other or, in code, uses it. Not looked for among copies."""
    passage: Hit
    """Its passage that is most like the source that was asked about; or the copy's lines."""
    copy: bool = False
    """It is a near copy of the definition or snippet that was asked about."""
