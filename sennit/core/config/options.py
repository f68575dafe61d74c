"""The options of one search."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeFloat, PositiveFloat

from sennit.core.config.weights import Weights
from sennit.core.errors import InputError
from sennit.core.fields import Frozen, Moment, Several
from sennit.core.types.filters import Filter
from sennit.core.types.messages import Message, read_messages, turns_of

MAX_K = 1000
MAX_QUERY_CHARS = 20_000
MAX_GROUP_CHARS = 200
MAX_CONVERSATION_TURNS = 5
MAX_CONVERSATION_CHARS = 4000
DEFAULT_GROUP = "default"

Intent = Literal[
    "find_definition",
    "find_usage",
    "find_implementation",
    "understand_flow",
    "debug_error",
    "refactor",
]
Disclosure = Literal["signature", "signature_doc", "full_code"]
Grain = Literal["block", "node", "chunk"]


def check_group(group: str) -> str:
    if not group.strip() or len(group) > MAX_GROUP_CHARS or not group.isprintable():
        raise InputError(
            f"{group[:40]!r} cannot name a group: use 1 to {MAX_GROUP_CHARS} printable characters"
        )
    return group


def group_of_user(user: object) -> str:
    """Prefixed, so that a user who calls themselves "shared" gets no shared group."""
    return check_group(f"user:{user}")


def _recent(given: object) -> list[Message]:
    turns = turns_of(read_messages(given))[-MAX_CONVERSATION_TURNS:]
    return [Message(turn.role, turn.content[:MAX_CONVERSATION_CHARS]) for turn in turns]


class DateRange(Frozen):
    since: Moment | None = None
    until: Moment | None = None


class GraphOptions(Frozen):
    """How the knowledge graph is searched."""

    over: Several[Literal["edges", "nodes", "episodes"]] = Field(("edges",), min_length=1)
    """What to search."""
    methods: Several[Literal["semantic", "bm25", "bfs"]] = Field(
        ("semantic", "bm25", "bfs"), min_length=1
    )
    """How to search it."""
    reranker: Literal["rrf", "mmr", "node_distance", "episode_mentions", "cross_encoder"] = "rrf"
    """How the graph orders what it found."""
    mmr_lambda: float = Field(0.5, ge=0, le=1)
    """For `mmr`: 1 is all relevance, 0 all diversity."""
    center: str | None = None
    """The name or id of the entity that distances count from. Default: those in the query."""
    max_distance: int | None = Field(None, ge=0, le=6)
    """Leave out what lies more hops than this from the centre, in either direction."""
    origins: Several[str] = ()
    """Names or ids of the entities where breadth-first search starts. Default: the centre."""
    min_score: float | None = None
    """Leave out results that the reranker scores lower."""
    min_fact_rating: float | None = None
    """Leave out facts that are rated lower, or not rated."""
    created_at: Several[DateRange] = ()
    """When it entered the home: within any of these ranges."""
    valid_at: Several[DateRange] = ()
    """When a fact began: within any of these ranges."""
    invalid_at: Several[DateRange] = ()
    """When a fact ended: within any of these ranges."""
    labels: Several[str] = ()
    """Only entities with one of these labels, and facts that touch one."""
    edge_types: Several[str] = ()
    """Only facts with one of these predicates."""
    history: bool = False
    """Also return facts that have ended or not yet begun."""

    @property
    def narrows(self) -> bool:
        """Whether it sets a limit that only the graph can apply."""
        limits = (self.max_distance, self.min_score, self.min_fact_rating)
        return any(limit is not None for limit in limits) or any(
            (self.created_at, self.valid_at, self.invalid_at, self.labels, self.edge_types)
        )


class SearchDefaults(Frozen):
    """Options that can also be settings."""

    group: Several[Annotated[str, AfterValidator(check_group)]] = Field(
        (DEFAULT_GROUP,), min_length=1
    )
    """The group to work in. A search may name several."""
    k: int = Field(10, ge=1, le=MAX_K)
    """How many hits to return."""
    max_tokens: int = Field(2000, ge=1)
    """The most tokens in `context`, headers and citations included."""
    profile: Literal["fast", "balanced", "precise"] = "balanced"
    """`fast` has no cross-encoder; `precise` reranks widely and corrects itself."""
    fusion: Literal["rrf", "weighted", "cascade"] = "weighted"
    """How the stores' lists are merged."""
    stores: Several[str] | None = Field(None, min_length=1)
    """The stores to ask; for `cascade`, in the order of its tiers. Default: all."""
    rrf_k: PositiveFloat = 60
    """The constant of reciprocal rank fusion."""
    fusion_weights: dict[str, NonNegativeFloat] = {}
    """Fixed weights by store or by list, in place of those chosen for each query."""
    weights: Weights = Weights()
    store_timeout: PositiveFloat = 10
    """Seconds that each store has to answer."""
    hops: int = Field(3, ge=0, le=6)
    """How far `expand` follows the graph."""
    expand: bool = True
    """Whether to add evidence from neighbours, the graph, time and symbols after fusion."""
    rerank: bool | None = None
    """Force the cross-encoder on or off. Default: as the profile says."""
    rounds: int | None = Field(None, ge=1, le=5)
    """The most rounds of the corrective loop. Default: 3 for `precise`, else 1."""
    loop_timeout: PositiveFloat = 10
    """No new round starts after this many seconds."""
    cache: bool = True
    """Whether a repeated search may be answered from memory. Any write empties the cache."""


class SearchOptions(SearchDefaults):
    recipe: str | None = None
    """A named set of options."""
    conversation: Annotated[tuple[Message, ...], BeforeValidator(_recent)] = ()
    """The messages before the query, in whose light a follow-up is read."""
    recall: bool = False
    """Write `context` for an agent's prompt: with standing statements, later ones and the date."""
    already_shown: dict[str, str] = {}
    """With `recall`: what the prompt holds of each hit already, by its id."""
    filter: Filter = Filter()
    as_of: Moment | None = None
    """Facts that were valid then, and no passage dated later."""
    now: Moment | None = None
    """The moment that "yesterday", recency and due dates count from. Default: the present."""
    graph: GraphOptions = GraphOptions()
    mmr_lambda: float | None = Field(None, ge=0, le=1)
    """Diversify the fused list before the cross-encoder: 1 is all relevance, 0 all diversity."""
    grain: Grain | None = None
    """Cut hits to a block or a time node, or leave them whole. Default: chosen from the query."""
    neighbors: int = Field(0, ge=0, le=3)
    """How many chunks before and after each hit to bring along."""
    order: Literal["score", "time", "concept"] = "score"
    """The order of the hits."""
    weak_spots: bool = False
    """Steer toward what is weak or due for review, even if the query does not ask for it."""
    intent: Several[Intent] = ()
    """What a search for code is after. Default: inferred from the query."""
    dependencies: bool = True
    """Whether strong code hits bring the definitions that they use."""
    disclosure: Disclosure | None = None
    """How much of each code hit to show. Default: as much as the budget buys."""
    embedder: str | None = None
    """The vector set to search, where the home has several."""
