"""What a user did with their knowledge. An event can be taken back, but never changed."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from sennit.core.types.plain import Plain
from sennit.core.types.results import Hit
from sennit.core.types.sources import Rating as Rating

EventKind = Literal["viewed", "used", "helpful", "unhelpful", "scored", "reviewed", "queued"]
STUDY_KINDS = frozenset({"scored", "reviewed", "queued"})


@dataclass(frozen=True, slots=True)
class Event(Plain):
    id: str
    group: str
    kind: EventKind
    time: datetime
    source: str | None = None
    chunk: str | None = None
    """A digest of the chunk's text, which unlike its id survives a move. For a card's review or
    score, `card:` and its id, which survives an edit too."""
    concept: str | None = None
    query: str | None = None
    dwell: float | None = None
    """Seconds."""
    score: float | None = None
    """From 0 to 1."""
    rating: Rating | None = None
    note: str | None = None


@dataclass(frozen=True, slots=True)
class Card(Plain):
    """How well a source or a concept is remembered, by FSRS."""

    name: str
    """The source, `SOURCE#CARD`, or else the concept: what `review` takes."""
    group: str
    source: str | None
    concept: str | None
    """For a source, its title; for a card, its first line or question."""
    state: Literal["new", "learning", "review", "relearning"]
    step: int | None
    stability: float
    """The days that it takes for retrievability to fall to 0.9."""
    difficulty: float
    """From 1 to 10."""
    retrievability: float
    """The chance of recalling it, at the moment that was asked about."""
    due: datetime
    last_review: datetime | None
    """None while it is new."""
    reviews: int
    passages: tuple[Hit, ...] = ()
    study: str = ""
    """Its last rating and score, due date and notes on mistakes, in words."""
    last_rating: Rating | None = None
    intervals: dict[Rating, float] = field(default_factory=dict)
    """For each rating, if it were given right now: the seconds until the next review."""


@dataclass(frozen=True, slots=True)
class Activity(Plain):
    event: Event
    title: str
    """Of the source, card or concept that the event is about."""
    passage: Hit | None
    """The one passage or card that it is about, unless that has changed since."""
