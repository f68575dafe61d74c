"""The retrieval graph. Every way into Sennit runs it.

                ┌─ documents ─┐   ┌ rrf      ┐
query → plan ───┼─ graph     ─┼───┤ weighted ├→ expand → rerank → steer → grade → pack → context
          ▲  │  └─ behavior  ─┘   └──────────┘     ▲                        │
          │  └───── cascade (asks them in turn) ───┘                        │
          └───────────────── weak evidence, bounded retries ────────────────┘

`steer` is passed over where the groups have no events. For an agent's prompt, `recall` takes the
place of `pack`.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain
from typing import Any

from langgraph.graph import END, START, StateGraph

from sennit.core.errors import InputError
from sennit.graph.binding import Binding, Step, StepOf
from sennit.graph.schemas import RetrievalChannels, RetrievalContext, RetrievalInput
from sennit.home import Home
from sennit.memory.recall import recall
from sennit.nodes.expand.node import expand
from sennit.nodes.fuse.node import cascade, rrf, weighted
from sennit.nodes.grade.node import grade
from sennit.nodes.pack.node import pack
from sennit.nodes.rerank.node import rerank
from sennit.nodes.rerank.steering import recalled_in, steer
from sennit.nodes.retrieve.behavior.recall import behavior_store
from sennit.nodes.retrieve.documents import documents_store
from sennit.nodes.retrieve.knowledge import graph_store
from sennit.nodes.retrieve.node import Store
from sennit.nodes.retrieve.own_retrievers import Retriever, own_store
from sennit.nodes.retrieve.pictures import with_pictures
from sennit.nodes.shared.state import (
    BEHAVIOR,
    DOCUMENTS,
    GRAPH,
    LISTS,
    RetrievalOutput,
    RetrievalState,
    Update,
)
from sennit.stores.catalog import Catalog


def _pack(home: Home, catalog: Catalog) -> Callable[[RetrievalState], Update]:
    graph = home.knowledge.backend
    return partial(pack, catalog=catalog, graph=graph, tokens=home.tokens, zone=home.zone)


_STORES: dict[str, Callable[[Home, Catalog], Store]] = {
    DOCUMENTS: lambda home, catalog: with_pictures(
        documents_store(home.documents, catalog, home.models), catalog, home.models
    ),
    GRAPH: lambda home, catalog: graph_store(home.knowledge, catalog, home.models),
    BEHAVIOR: lambda home, catalog: behavior_store(home.behavior, catalog, home.models),
}
_STEPS: dict[str, StepOf] = {
    "rrf": lambda home, catalog: partial(rrf, catalog=catalog),
    "weighted": lambda home, catalog: partial(weighted, catalog=catalog),
    "expand": lambda home, catalog: partial(expand, catalog=catalog, graph=home.knowledge.backend),
    "rerank": lambda home, catalog: partial(rerank, catalog=catalog, models=home.models),
    "steer": lambda home, catalog: partial(steer, behavior=home.behavior),
    "grade": lambda home, catalog: partial(grade, catalog=catalog, models=home.models),
    "pack": _pack,
    "recall": lambda home, catalog: partial(
        recall,
        pack=_pack(home, catalog),
        store=home.documents,
        catalog=catalog,
        models=home.models,
        tokens=home.tokens,
        zone=home.zone,
    ),
}
_TAKEN = {"plan", "cascade", *_STEPS, *_STORES, *chain(*LISTS.values())}


def retrieval_graph(
    home: Home | None = None, retrievers: Mapping[str, Retriever] | None = None
) -> Any:
    """With no home, each run opens the one that its context, or the environment, names."""
    stores = _STORES | {name: _own(name, found) for name, found in (retrievers or {}).items()}

    def tiers(home: Home, catalog: Catalog) -> Step:
        opened = {name: store_of(home, catalog) for name, store_of in stores.items()}
        return partial(cascade, catalog=catalog, stores=opened)

    bind = Binding(home)
    builder = StateGraph(
        RetrievalChannels,
        context_schema=RetrievalContext,
        input_schema=RetrievalInput,
        output_schema=RetrievalOutput,
    )
    builder.add_node("plan", bind.planner(list(stores)))
    builder.add_node("cascade", bind.node("cascade", tiers))
    for name, step in _STEPS.items():
        builder.add_node(name, bind.node(name, step))

    builder.add_edge(START, "plan")
    builder.add_conditional_edges(
        "plan", bind.route(_fan_out, "plan"), [*stores, "cascade", "pack"]
    )
    for name, store in stores.items():
        builder.add_node(name, bind.store(name, store))
        builder.add_conditional_edges(name, bind.route(_fusion, "plan"), ["rrf", "weighted"])
    for fusion in ("rrf", "weighted", "cascade"):
        builder.add_edge(fusion, "expand")
    builder.add_edge("expand", "rerank")
    after_rerank = bind.route(_steer_or_grade, "plan", "answers", "recalled")
    builder.add_conditional_edges("rerank", after_rerank, ["steer", "grade"])
    builder.add_edge("steer", "grade")
    builder.add_conditional_edges(
        "grade", bind.route(_again_or_pack, "retries", "plan"), ["plan", "pack", "recall"]
    )
    builder.add_edge("pack", END)
    builder.add_edge("recall", END)
    return builder.compile(name="retrieval")


def _own(name: str, retriever: Retriever) -> Callable[[Home, Catalog], Store]:
    if name in _TAKEN or not name.isidentifier():
        raise InputError(f"a retriever cannot be called {name!r}: choose another single word")
    if not callable(retriever):
        raise InputError(f"the retriever {name!r} must be a function of a query and its options")
    return lambda home, catalog: own_store(name, retriever, home.settings)


def _fan_out(state: RetrievalState) -> list[str]:
    plan = state["plan"]
    # A user's retriever may have something to say where nothing is indexed.
    if plan.empty and set(plan.stores) <= LISTS.keys():
        return ["pack"]
    return ["cascade"] if plan.options.fusion == "cascade" else list(plan.stores)


def _fusion(state: RetrievalState) -> str:
    return state["plan"].options.fusion


def _steer_or_grade(state: RetrievalState) -> str:
    return "steer" if recalled_in(state) else "grade"


def _again_or_pack(state: RetrievalState) -> str:
    if state["retries"]:
        return "plan"
    return "recall" if state["plan"].options.recall else "pack"
