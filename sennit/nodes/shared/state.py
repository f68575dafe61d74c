"""What flows between the nodes of a search."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, TypedDict, TypeVar

from sennit.code.questions import CodeQuery
from sennit.core.config.options import Grain, GraphOptions, SearchOptions
from sennit.core.types.chunks import Candidate
from sennit.core.types.filters import Scope
from sennit.core.types.periods import Period
from sennit.core.types.results import Hit
from sennit.nodes.shared.recalled import Recalled
from sennit.stores.ledger.modelled.spaces import Space

T = TypeVar("T")

DOCUMENTS, GRAPH, BEHAVIOR = "documents", "graph", "behavior"
LISTS = {
    DOCUMENTS: ("keywords", "vectors", "standing", "conversation", "period", "pictures"),
    GRAPH: ("entities", "facts"),
    BEHAVIOR: ("behavior",),
}
"""The built-in stores, each with the ranked lists that it may give."""

Lists = dict[str, list[Candidate]]
"""Ranked lists by name. A store may give several."""
Update = dict[str, Any]
"""What a node changes. Its `note` goes into the trace."""


@dataclass(frozen=True, slots=True)
class FollowUp:
    """What the conversation adds to a query."""

    texts: tuple[str, ...]
    """Its last messages, the latest first."""
    terms: Mapping[str, float]
    """Their telling terms, each weighted by rarity and recency."""
    vagueness: float
    """From 0 to 1: how little the query says on its own."""
    refers_back: bool


@dataclass(frozen=True, slots=True)
class Plan:
    """What one round searches for."""

    text: str
    options: SearchOptions
    stores: tuple[str, ...]
    scope: Scope
    now: datetime
    round: int = 1
    trust: float = 1.0
    started: float = 0.0
    """When the first round began, in epoch seconds."""
    snapshot: str = ""
    """Names the moment of the ledger that every step reads."""
    revision: int = 0
    """The ledger's, at that moment."""
    rarity: Mapping[str, float] = field(default_factory=dict)
    """Each of the query's terms, with its inverse document frequency in these groups."""
    topic: Mapping[str, float] = field(default_factory=dict)
    """`rarity` without the speakers' names."""
    speakers: tuple[str, ...] = ()
    """Those whom the query names, in order, as `speaker_terms` gives them."""
    meaning: str = ""
    """The text to embed."""
    frequency: Mapping[str, int] = field(default_factory=dict)
    """How many chunks hold each term. Terms that none holds are left out."""
    space: Space | None = None
    """The vector set to search; None to search by keyword alone."""
    readable_share: float = 0.0
    """How much of the query that set's model can read."""
    language: str = ""
    other_languages: tuple[str, ...] = ()
    """Those, besides the query's, in which these groups have text."""
    size: int = 0
    """How many chunks they have."""
    mean_length: float = 0.0
    has_statements: bool = False
    follow_up: FollowUp | None = None
    unembedded: bool = False
    """Whether some chunks still lack their vectors."""
    may_have_facts: bool = True
    period: Period | None = None
    """What a time phrase in the query stands for."""
    period_only: bool = False
    """The query asks for nothing but that period."""
    grain: Grain = "chunk"
    code: CodeQuery = field(default_factory=CodeQuery)
    empty: bool = False
    """There is nothing to search."""

    @property
    def graph_is_primary(self) -> bool:
        """Whether the caller asked for the graph's own order, not for one voice among three."""
        return self.options.graph != GraphOptions() or DOCUMENTS not in self.stores

    @property
    def keeps_graph_order(self) -> bool:
        """Whether the caller asked for that order alone, which no later node should change."""
        graph = self.options.graph
        return DOCUMENTS not in self.stores and (graph.narrows or graph.reranker != "rrf")


@dataclass(frozen=True, slots=True)
class Retry:
    """A further round, as `grade` asks for it."""

    text: str
    reason: str
    trust: float
    """From 0 to 1: how far its results count against those of the query as it was asked."""
    period: Period | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """What a store gave in one round."""

    lists: Lists
    failure: str | None = None
    recalled: Recalled | None = None


def _merge(old: dict[str, T], new: dict[str, T] | None) -> dict[str, T]:
    """None starts afresh."""
    return {} if new is None else old | new


class RetrievalOutput(TypedDict):
    query: str
    context: str
    tokens: int
    hits: list[Hit]
    dependencies: list[Hit]
    confidence: float
    found: bool
    warnings: list[str]
    trace: dict[str, Any]


class RetrievalState(RetrievalOutput):
    options: SearchOptions | dict[str, Any] | None
    plan: Plan
    first_plan: Plan
    """The plan for the query as it was asked."""
    answers: Annotated[dict[str, Answer], _merge]
    """This round's, by store."""
    candidates: list[Candidate]
    recalled: Recalled | None
    """What the behavior store knew of the query as it was asked."""
    steered: list[Candidate] | None
    """The candidates in the order that this gives them."""
    earlier: list[Candidate]
    """The ranking after the previous round."""
    retries: list[Retry]
    """Rounds that are still to come."""
    problems: Annotated[list[str], operator.add]
    steps: Annotated[list[dict[str, Any]], operator.add]


def has_answered(state: RetrievalState, store: str) -> bool:
    return store in state["answers"] and not state["answers"][store].failure
