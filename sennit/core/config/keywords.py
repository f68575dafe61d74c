"""`SearchOptions` as keyword arguments, for editors and type checkers. None is the default."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from sennit.core.config.options import Disclosure, Grain, GraphOptions, Intent
from sennit.core.config.weights import Weights
from sennit.core.fields import Moment
from sennit.core.types.filters import Filter


class SearchKeywords(TypedDict, total=False):
    group: str | Sequence[str] | None
    k: int | None
    max_tokens: int | None
    profile: Literal["fast", "balanced", "precise"] | None
    fusion: Literal["rrf", "weighted", "cascade"] | None
    stores: str | Sequence[str] | None
    rrf_k: float | None
    fusion_weights: Mapping[str, float] | None
    weights: Weights | Mapping[str, Any] | None
    store_timeout: float | None
    hops: int | None
    expand: bool | None
    rerank: bool | None
    rounds: int | None
    loop_timeout: float | None
    cache: bool | None
    recipe: str | None
    recall: bool | None
    already_shown: Mapping[str, str] | None
    conversation: Iterable[Any] | None
    filter: Filter | Mapping[str, Any] | None
    as_of: Moment | None
    now: Moment | None
    graph: GraphOptions | Mapping[str, Any] | None
    mmr_lambda: float | None
    grain: Grain | None
    neighbors: int | None
    order: Literal["score", "time", "concept"] | None
    weak_spots: bool | None
    intent: Intent | Sequence[Intent] | None
    dependencies: bool | None
    disclosure: Disclosure | None
    embedder: str | None


class AskKeywords(SearchKeywords, total=False):
    history: Iterable[Any] | None
    thread: str | None
    remember: bool
    record: bool
