"""The indexing graph. Each step drains its own queue in the ledger, so any run finishes what an
earlier one left undone.

prepare → read → chunk → prune ─┬→ enrich → embed ─┬→ count → name → link → tidy → purge
                                ├──────────────────┘ (no model)                ▲
                                └────────────────────── quick ─────────────────┘
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from sennit.core.errors import StoreError
from sennit.indexing import steps
from sennit.indexing.chunks import keywords
from sennit.indexing.enrichment import enrich
from sennit.indexing.entities import naming
from sennit.indexing.run import Depth, Run
from sennit.indexing.upkeep import forgetting, tidying
from sennit.indexing.vectors.embedding import embed, enrol

_BEFORE_COMMIT = ("prepare", "read")


class IndexingState(TypedDict):
    depth: Depth


@dataclass(frozen=True, slots=True)
class IndexingContext:
    run: Run
    read: Callable[[Run], None]
    """Commits the change to the ledger: files, records, or a deletion."""


@cache
def indexing_graph() -> Any:
    builder = StateGraph(IndexingState, context_schema=IndexingContext)
    for name, step in {
        "prepare": enrol,
        "read": None,
        "chunk": steps.chunk,
        "prune": keywords.prune,
        "enrich": enrich,
        "embed": embed,
        "count": keywords.count,
        "name": naming.name,
        "link": steps.link,
        "tidy": tidying.tidy,
        "purge": forgetting.purge,
    }.items():
        builder.add_node(name, _timed(name, step))
    for path in (
        (START, "prepare", "read", "chunk", "prune"),
        ("enrich", "embed", "count", "name", "link", "tidy", "purge"),
    ):
        for here, there in pairwise(path):
            builder.add_edge(here, there)
    routes = {"full": "enrich", "no_models": "count", "quick": "tidy"}
    builder.add_conditional_edges(
        "prune", lambda state: routes[state["depth"]], list(routes.values())
    )
    return builder.compile(name="indexing", checkpointer=False)


def _timed(name: str, step: Callable[[Run], None] | None) -> Any:
    def node(state: IndexingState, runtime: Runtime[IndexingContext]) -> None:
        run, started = runtime.context.run, time.perf_counter()
        try:
            if not run.stop.is_set():
                (step or runtime.context.read)(run)
        except StoreError as error:
            if name in _BEFORE_COMMIT:
                raise
            raise steps.unfinished(error) from error
        seconds = run.report.seconds
        seconds[name] = round(seconds.get(name, 0) + time.perf_counter() - started, 3)

    return node
