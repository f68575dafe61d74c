"""What the knowledge graph shows to users."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sennit.core.types.plain import Plain, frame, html_table


@dataclass(frozen=True, slots=True)
class GraphNode(Plain):
    id: str
    name: str
    label: str
    mentions: int
    """How many passages mention it, outside its own page."""
    score: float = 0.0
    distance: int | None = None
    """Hops from the centre, where there is one."""


@dataclass(frozen=True, slots=True)
class GraphEdge(Plain):
    id: str
    subject: str
    predicate: str
    object: str
    subject_id: str
    object_id: str
    fact: str
    source: str
    chunk: str
    """The id of the hit that states it."""
    created_at: datetime | None
    valid_at: datetime | None
    invalid_at: datetime | None
    rating: float | None
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class GraphEpisode(Plain):
    source: str
    chunk: str
    """The id of its best passage."""
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class GraphResult(Plain):
    """A search of the graph, best first, or the surroundings of `center`, in time order."""

    nodes: list[GraphNode] = field(default_factory=list)
    edges: list[GraphEdge] = field(default_factory=list)
    episodes: list[GraphEpisode] = field(default_factory=list)
    center: GraphNode | None = None

    def to_frame(self) -> Any:
        """The edges as a pandas data frame."""
        return frame([edge.to_dict() for edge in self.edges])

    def _repr_html_(self) -> str:
        def day(moment: datetime | None) -> str:
            return moment.date().isoformat() if moment else ""

        rows = [(day(e.valid_at), day(e.invalid_at), e.fact, e.source) for e in self.edges]
        return html_table(("From", "Until", "Fact", "Source"), rows)
