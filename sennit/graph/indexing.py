"""The indexing graph. Each step drains its own queue in the ledger, so any run finishes what an
earlier one left undone.

prepare → read → chunk → prune → count ─┬→ enrich → embed → pictures ─┬→ name → link → tidy → erase
                                        ├─────────────────────────────┘ (no model)      ▲
                                        └──────────────────── quick ────────────────────┘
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
from sennit.indexing.media.pictures import embed_pictures
from sennit.indexing.run import Depth, Run
from sennit.indexing.upkeep import erasing, forgetting, tidying
from sennit.indexing.vectors.embedding import embed, enrol

_BEFORE_COMMIT = ("prepare", "read")
_ROUTES = {"full": "enrich", "no_models": "name", "quick": "tidy"}


class IndexingState(TypedDict):
    depth: Depth


@dataclass(frozen=True, slots=True)
class IndexingContext:
    run: Run
    read: Callable[[Run], None]
    """Commits the change to the ledger: files, records, or a deletion."""

    def commit(self, run: Run) -> None:
        self.read(run)
        forgetting.expire(run)  # What has just come may have expired already.


@cache
def indexing_graph() -> Any:
    builder = StateGraph(IndexingState, context_schema=IndexingContext)
    for name, step in {
        "prepare": _prepare,
        "read": None,
        "chunk": steps.chunk,
        "prune": keywords.prune,
        "count": keywords.count,
        "enrich": enrich,
        "embed": embed,
        "pictures": embed_pictures,
        "name": naming.name,
        "link": steps.link,
        "tidy": tidying.tidy,
        "erase": erasing.erase,
    }.items():
        builder.add_node(name, _timed(name, step))
    for path in (
        (START, "prepare", "read", "chunk", "prune", "count"),
        ("enrich", "embed", "pictures", "name", "link", "tidy", "erase"),
    ):
        for here, there in pairwise(path):
            builder.add_edge(here, there)
    builder.add_conditional_edges("count", _route, list(_ROUTES.values()))
    return builder.compile(name="indexing", checkpointer=False)


def _prepare(run: Run) -> None:
    enrol(run)
    forgetting.expire(run)  # Or a new source would inherit the age of an expired namesake.


def _route(state: IndexingState, runtime: Runtime[IndexingContext]) -> str:
    """Even a quick run erases, for which the graph must catch up."""
    erases = state["depth"] == "quick" and erasing.is_owed(runtime.context.run)
    return _ROUTES["no_models" if erases else state["depth"]]


def _timed(name: str, step: Callable[[Run], None] | None) -> Any:
    def node(state: IndexingState, runtime: Runtime[IndexingContext]) -> None:
        run, started = runtime.context.run, time.perf_counter()
        try:
            if not run.stop.is_set():
                (step or runtime.context.commit)(run)
        except StoreError as error:
            if name in _BEFORE_COMMIT:
                raise
            raise steps.unfinished(error) from error
        seconds = run.report.seconds
        seconds[name] = round(seconds.get(name, 0) + time.perf_counter() - started, 3)

    return node
