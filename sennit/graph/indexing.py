"""The indexing graph. Each step drains its own queue in the ledger, so any run finishes what an
earlier one left undone.

          ┌─────── still to be erased ────┐
read → keywords ─┬→ models ─┬→ graph → upkeep
                 ├──────────┘ (no model)  ▲
                 └──────── quick ─────────┘
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from sennit.core.errors import StoreError
from sennit.indexing import steps
from sennit.indexing.chunks import filing, keywords
from sennit.indexing.enrichment import enrich
from sennit.indexing.entities import naming
from sennit.indexing.media.pictures import embed_pictures
from sennit.indexing.run import Depth, Run
from sennit.indexing.upkeep import erasing, forgetting, tidying, upgrading
from sennit.indexing.vectors.embedding import embed, enrol

_BEFORE_COMMIT = ("prepare", "read")
_ROUTES = {"full": "models", "no_models": "graph", "quick": "upkeep"}

Step = Callable[[Run], None]


class IndexingState(TypedDict):
    depth: Depth


@dataclass(frozen=True, slots=True)
class IndexingContext:
    run: Run
    read: Step
    """Commits the change to the ledger: files, records, or a deletion."""

    def commit(self, run: Run) -> None:
        self.read(run)
        forgetting.expire(run)  # What has just come may have expired already.


@cache
def indexing_graph() -> Any:
    nodes: dict[str, dict[str, Step | None]] = {
        "read": {"prepare": _prepare, "read": None},
        "keywords": {"chunk": steps.chunk, "prune": filing.prune, "count": keywords.count},
        "models": {"enrich": enrich, "embed": embed, "pictures": embed_pictures},
        "graph": {"name": naming.name, "link": steps.link},
        "upkeep": {"tidy": tidying.tidy, "erase": erasing.erase},
    }
    builder = StateGraph(IndexingState, context_schema=IndexingContext)
    for name, own in nodes.items():
        builder.add_node(name, _in_turn(own))
    for path in ((START, "read", "keywords"), ("models", "graph", "upkeep")):
        for here, there in pairwise(path):
            builder.add_edge(here, there)
    builder.add_conditional_edges("keywords", _route, list(_ROUTES.values()))
    builder.add_conditional_edges("upkeep", _again_or_end, ["keywords", END])
    return builder.compile(name="indexing", checkpointer=False)


def _prepare(run: Run) -> None:
    if not run.unasked:
        enrol(run)
        upgrading.confirm(run)
    forgetting.expire(run)  # Or a new source would inherit the age of an expired namesake.


def _route(state: IndexingState, runtime: Runtime[IndexingContext]) -> str:
    """Even a quick run erases, for which the graph must catch up."""
    erases = state["depth"] == "quick" and erasing.is_owed(runtime.context.run)
    return _ROUTES["no_models" if erases else state["depth"]]


def _again_or_end(state: IndexingState, runtime: Runtime[IndexingContext]) -> str:
    """Erasing waits for the other queues, to which a turn may have been added without the lock."""
    run = runtime.context.run
    can_go_on = not (run.graph_down or run.stop.is_set())
    return "keywords" if can_go_on and erasing.is_owed(run) else END


def _in_turn(own: Mapping[str, Step | None]) -> Any:
    def node(state: IndexingState, runtime: Runtime[IndexingContext]) -> None:
        for name, step in own.items():
            _timed(name, step or runtime.context.commit, runtime.context.run)

    return node


def _timed(name: str, step: Step, run: Run) -> None:
    started = time.perf_counter()
    try:
        if not run.stop.is_set():
            step(run)
    except StoreError as error:
        if name in _BEFORE_COMMIT:
            raise
        raise steps.unfinished(error) from error
    seconds = run.report.seconds
    seconds[name] = round(seconds.get(name, 0) + time.perf_counter() - started, 3)
