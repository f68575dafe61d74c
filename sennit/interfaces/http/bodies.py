"""The shapes of requests and replies, which OpenAPI publishes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from sennit.core.config.options import MAX_QUERY_CHARS, GraphOptions, SearchOptions
from sennit.core.fields import Frozen, Moment, Several
from sennit.core.types import study
from sennit.core.types.events import Card, EventKind, Rating
from sennit.core.types.filters import Filter
from sennit.core.types.reports import SourceInfo, Status
from sennit.core.types.results import SearchResult
from sennit.core.types.sources import SourceKind
from sennit.interfaces.http.display.highlights import Span
from sennit.interfaces.http.display.markdown import Node
from sennit.interfaces.http.limits import (
    MAX_HITS,
    MAX_ITEMS,
    MAX_PAGE,
    MAX_PASSAGE_CHARS,
    MAX_TURNS,
)
from sennit.interfaces.http.service import Step


class Body(Frozen):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """As in Python, null asks for the default."""
        if not isinstance(given, Mapping):
            return given
        return {name: value for name, value in given.items() if value is not None}


class _Retrieval(Body, SearchOptions):
    k: int = Field(10, ge=1, le=MAX_HITS)
    highlight: bool = False
    """Also return where each hit's text matches the query."""
    render: bool = False
    """Also return each hit, and an answer, as a tree of nodes."""

    def options(self) -> dict[str, Any]:
        """Only what the caller wrote, so that settings and recipes supply the rest."""
        return self.model_dump(include=set(SearchOptions.model_fields), exclude_unset=True)


class Search(_Retrieval):
    query: str = Field(max_length=MAX_QUERY_CHARS)


@dataclass(frozen=True, slots=True)
class Found(SearchResult):
    highlights: list[list[Span]] | None = None
    """If asked for: for each hit, the start and end of each match, in code points."""
    rendered: list[dict[str, list[Node]]] | None = None
    """If asked for: for each hit, the trees of its `before`, `text` and `after`."""


class Turn(Frozen):
    role: Literal["user", "assistant"]
    content: str = Field(max_length=MAX_QUERY_CHARS)


class Ask(_Retrieval):
    question: str = Field(max_length=MAX_QUERY_CHARS)
    history: list[Turn] = Field([], max_length=MAX_TURNS)
    record: bool = True
    """Record the cited sources as used. A key that only reads never does."""
    stream: bool = True


class Graph(Body, GraphOptions):
    entity: str | None = Field(None, max_length=MAX_QUERY_CHARS)
    """Show this entity's neighbours and its facts over time."""
    query: str | None = Field(None, max_length=MAX_QUERY_CHARS)
    """Or search the graph's nodes, edges or episodes."""
    k: int | None = Field(None, ge=1, le=MAX_PAGE)
    group: Several[str] | None = None
    as_of: Moment | None = None
    filter: Filter = Filter()

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if (self.entity is None) == (self.query is None):
            raise ValueError("give either `entity` or `query`")
        return self


class _Page(Body):
    group: str | None = None
    limit: int = Field(50, ge=1, le=MAX_PAGE)
    offset: int = Field(0, ge=0, lt=2**31)


class Browse(_Page):
    words: str = Field("", max_length=MAX_QUERY_CHARS)
    """A source's id, title or text must hold each of them."""
    kinds: Several[SourceKind] = ()
    filter: Filter | None = None
    oldest_first: bool = False


class Activity(_Page):
    kinds: Several[EventKind] = ()
    query: str | None = Field(None, max_length=MAX_QUERY_CHARS)


class Read(Body):
    group: str | None = None
    source: str = Field(max_length=MAX_QUERY_CHARS)
    link: str | None = Field(None, max_length=MAX_QUERY_CHARS)
    query: str = Field("", max_length=MAX_QUERY_CHARS)
    """Its matches are marked."""
    passage: str = Field("", max_length=MAX_PASSAGE_CHARS)
    """The nodes that hold this text are `found`."""
    part: int | None = Field(None, ge=0)
    """From 0. By default, the one with the passage."""


@dataclass(frozen=True, slots=True)
class Reading(SourceInfo):
    tags: tuple[str, ...]
    metadata: dict[str, Any]
    rendered: list[Node]
    part: int
    parts: int


class Write(Body):
    group: str | None = None


class Records(Write):
    records: Several[dict[str, Any]] = Field(max_length=MAX_ITEMS)
    """Records, facts, timed notes or chat logs."""
    quick: bool = False
    """Return once they are searchable by keyword."""


class Remember(Write):
    messages: list[dict[str, Any]] = Field(max_length=MAX_ITEMS)
    """Each with a `role` and `content`. One with an `id` replaces its earlier version."""
    thread: str | None = None
    tool_results: bool = False


class Feedback(Write):
    source: str
    query: str = Field(max_length=MAX_QUERY_CHARS)
    helpful: bool = True
    note: str | None = Field(None, max_length=MAX_QUERY_CHARS)


class Events(Write):
    events: Several[dict[str, Any]] = Field(max_length=MAX_ITEMS)


class Learn(Write):
    source: str


@dataclass(frozen=True, slots=True)
class ShownCard(Card):
    rendered: list[dict[str, list[Node]]] | None = None
    """If asked for: the trees of each passage."""


class Review(Write):
    source: str
    rating: Rating
    at: Moment | None = None
    note: str | None = Field(None, max_length=MAX_QUERY_CHARS)


class Board(Frozen):
    group: str | None = None
    topic: str | None = Field(None, max_length=MAX_QUERY_CHARS)
    from_canvas: str | None = Field(None, max_length=MAX_QUERY_CHARS)
    limit: int = 30
    at: Moment | None = None
    render: bool = False


@dataclass(frozen=True, slots=True)
class ShownBoard(study.Board):
    rendered: dict[str, dict[str, Any]] | None = None
    """If asked for: by the id of each text node, its `text` as a tree and its card's `name`."""


class Update(Frozen):
    """Only the fields that are given change, and null clears one."""

    group: str | None = None
    text: str | None = None
    title: str | None = None
    tags: Several[str] | None = None
    metadata: dict[str, Any] | None = None
    speaker: str | None = None
    time: Moment | None = None
    expires: Moment | None = None


class Retract(Write):
    ids: Several[str] = Field(max_length=MAX_ITEMS)


class Forget(Write):
    sources: Several[str] = Field((), max_length=MAX_ITEMS)
    """Sources, parents, folders or hits' ids."""
    filter: Filter | None = None
    dry_run: bool = False
    """Only report what would go."""
    all: bool = False
    """The whole group, which must then be named."""


@dataclass(frozen=True, slots=True)
class ServerStatus(Status):
    can_write: bool = True
    default_groups: tuple[str, ...] = ()
    """Where this caller's requests go when they name no group."""
    indexing: Step | None = None
    """What this server's writer is doing."""
    has_llm: bool = False


@dataclass(frozen=True, slots=True)
class Problem:
    detail: str
    """The cause, then the cure."""
    names: tuple[str, ...] = ()
    """With 409: those that are taken."""
