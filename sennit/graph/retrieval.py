"""The retrieval graph. Every way into Sennit runs it.

                 ┌─ documents ─┐   ┌ rrf      ┐
query → plan ────┼─ graph     ─┼───┤ weighted ├→ expand → rerank → grade → pack → context
          ▲  │   └─ behavior  ─┘   └──────────┘     ▲                │
          │  └────── cascade (asks them in turn) ───┘                │
          └───────────────── weak evidence, bounded retries ─────────┘
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph

from sennit.core.errors import InputError
from sennit.graph.binding import Binding
from sennit.graph.schemas import RetrievalChannels, RetrievalContext, RetrievalInput
from sennit.home import Home
from sennit.nodes.expand.node import expand
from sennit.nodes.fuse.node import LISTS, cascade, rrf, weighted
from sennit.nodes.grade.node import grade
from sennit.nodes.pack.node import pack
from sennit.nodes.rerank.node import rerank
from sennit.nodes.retrieve.behavior.recall import BEHAVIOR
from sennit.nodes.retrieve.documents import DOCUMENTS
from sennit.nodes.retrieve.knowledge import GRAPH
from sennit.nodes.retrieve.own_retrievers import Retriever, own_store, unless_empty
from sennit.nodes.shared.state import RetrievalOutput, RetrievalState

_STEPS = {
    "rrf": rrf,
    "weighted": weighted,
    "expand": expand,
    "rerank": rerank,
    "grade": grade,
    "pack": pack,
}


def retrieval_graph(
    home: Home | None = None, retrievers: Mapping[str, Retriever] | None = None
) -> Any:
    """With no home, each run opens the one that its context, or the environment, names."""
    stores = {store.name: unless_empty(store) for store in (DOCUMENTS, GRAPH, BEHAVIOR)}
    for name, retriever in (retrievers or {}).items():
        taken = {
            "plan",
            "cascade",
            *_STEPS,
            *stores,
            *(n for names in LISTS.values() for n in names),
        }
        if name in taken or not name.isidentifier():
            raise InputError(f"a retriever cannot be called {name!r}: choose another single word")
        stores[name] = own_store(name, retriever)

    bind = Binding(home)
    builder = StateGraph(
        RetrievalChannels,
        context_schema=RetrievalContext,
        input_schema=RetrievalInput,
        output_schema=RetrievalOutput,
    )
    builder.add_node("plan", bind.planner(list(stores)))
    builder.add_node("cascade", bind.node("cascade", partial(cascade, stores=stores)))
    for name, step in _STEPS.items():
        builder.add_node(name, bind.node(name, step))

    builder.add_edge(START, "plan")
    builder.add_conditional_edges("plan", bind.route(_fan_out), [*stores, "cascade", "pack"])
    for name, store in stores.items():
        builder.add_node(name, bind.store(store))
        builder.add_conditional_edges(name, bind.route(_fusion), ["rrf", "weighted"])
    for fusion in ("rrf", "weighted", "cascade"):
        builder.add_edge(fusion, "expand")
    builder.add_edge("expand", "rerank")
    builder.add_edge("rerank", "grade")
    builder.add_conditional_edges("grade", bind.route(_again_or_pack), ["plan", "pack"])
    builder.add_edge("pack", END)
    return builder.compile(name="retrieval")


def _fan_out(state: RetrievalState) -> list[str]:
    plan = state["plan"]
    # A user's retriever may have something to say where nothing is indexed.
    if plan.empty and set(plan.stores) <= LISTS.keys():
        return ["pack"]
    return ["cascade"] if plan.options.fusion == "cascade" else list(plan.stores)


def _fusion(state: RetrievalState) -> str:
    return state["plan"].options.fusion


def _again_or_pack(state: RetrievalState) -> str:
    return "plan" if state["retries"] else "pack"
