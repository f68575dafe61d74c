"""What a graph back end stores, and the few questions that it answers.

A source is an *episode* and its chunks are *passages*. A passage *mentions* entities, and states
the *edges* between them. Edges and entities have no vectors of their own: they are found through
their passages, so filling the graph embeds nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from sennit.core.ids import digest
from sennit.core.types.filters import Lifetime, Scope
from sennit.models.protocols import Vectors

GRAPH_FOLDER = "graph"
"""In a home."""


def entity_id(group: str, key: str) -> str:
    return digest("entity", group, key)


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    name: str
    label: str
    mentions: int = 0
    """Passages that mention it, outside its own page. The back end keeps this count."""
    passages: int = 0
    """Passages of its own page or definition, likewise."""


@dataclass(frozen=True, slots=True)
class Mention:
    passage: str
    source: str
    entity: Entity
    about: bool
    """The passage is part of the entity's own page or definition."""
    start: int = -1
    """Where in the passage's text, if it is there."""


@dataclass(frozen=True, slots=True)
class Edge:
    """Times are epoch seconds."""

    id: str
    passage: str
    source: str
    subject: Entity
    predicate: str
    object: Entity
    fact: str
    created_at: float
    valid_at: float | None = None
    invalid_at: float | None = None
    rating: float | None = None
    stated: bool = False
    """Stated outright, and not just two names in a sentence."""


@dataclass(frozen=True, slots=True)
class Passage:
    id: str
    ordinal: int
    terms: str
    facets: str
    life: Lifetime
    space: str
    """The id of the model that made `vector`."""
    vector: Vectors | None


@dataclass(frozen=True, slots=True)
class Episode:
    source: str
    created_at: float
    passages: Sequence[Passage]
    mentions: Sequence[Mention]
    """At most one for a passage and an entity. They cover both ends of every edge."""
    edges: Sequence[Edge]


@dataclass(frozen=True, slots=True)
class Found:
    """A passage that a search found."""

    passage: str
    source: str
    score: float


Ranges = tuple[tuple[float, float], ...]
"""Closed ranges of epoch seconds, of which any may match."""


@dataclass(frozen=True, slots=True)
class Criteria:
    """An edge passes if its passage is in scope and it meets the rest. An entity passes if a
    passage in scope and within `created_at` mentions it, and it meets `labels` and `near`. A
    passage is tested by `scope` and `created_at`, and by mentioning an entity that is `near`."""

    scope: Scope
    created_at: Ranges = ()
    valid_at: Ranges = ()
    invalid_at: Ranges = ()
    labels: tuple[str, ...] = ()
    """Case-folded. One end of an edge must have one."""
    predicates: tuple[str, ...] = ()
    """In the form of `predicate_key`."""
    min_rating: float | None = None
    near: tuple[str, ...] | None = None
    """Entity ids. One end of an edge must be among them."""


def predicate_key(predicate: str) -> str:
    """`WORKS_AT` and "works at" are one predicate."""
    return " ".join(predicate.casefold().replace("_", " ").split())


class Backend(Protocol):
    """Calls block, and are safe from several threads. A failure is a `StoreError`. Results come
    best first, with ties in a fixed order. An id that is given twice counts once."""

    def exists(self) -> bool:
        """Whether `create` has run and nothing has removed its work. If not, reads and writes
        fail, and say to rebuild."""

    def create(self) -> None:
        """An empty graph, in place of whatever was there."""

    def write(self, group: str, episodes: Sequence[Episode], removed: Sequence[str]) -> None:
        """In one transaction: replace these episodes, delete the `removed` sources' episodes, and
        delete the entities that nothing mentions any more."""

    def entities(self, ids: Sequence[str], where: Criteria) -> list[Entity]:
        """Those that exist and pass, in the order given."""

    def match_entities(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Entity]:
        """BM25 over names."""

    def match_edges(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Edge]:
        """BM25 over facts, with the names of their ends."""

    def match_passages(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Found]: ...

    def nearest_passages(
        self, space: str, vector: Vectors, where: Criteria, limit: int
    ) -> list[Found]:
        """Scores are cosines."""

    def vectors(self, passages: Sequence[str], space: str) -> dict[str, Vectors]: ...

    def edges_in(self, passages: Sequence[str], where: Criteria) -> list[Edge]:
        """In the order of the passages."""

    def edges_at(self, entities: Sequence[str], where: Criteria, each: int) -> list[Edge]:
        """Up to `each` edges leaving and `each` entering each entity: stated ones first, then the
        latest. No edge comes twice."""

    def mentions_in(self, passages: Sequence[str]) -> list[Mention]:
        """In the order of the passages, then of their text."""

    def mentions_of(
        self, entities: Sequence[str], scope: Scope, *, about: bool, each: int
    ) -> list[Mention]:
        """Up to `each` for each entity, in the order of the entities, then of passage ordinals."""

    def passage_ids(self) -> list[str]: ...

    def counts(self, groups: Sequence[str] | None) -> tuple[int, int]:
        """Entities and edges."""

    def destroy(self) -> None:
        """Delete all that Sennit stored here, even if it is damaged."""

    def close(self) -> None: ...
