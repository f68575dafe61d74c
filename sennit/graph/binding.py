"""Turning a function into a LangGraph node: it is given stores, is timed, and runs under both
`invoke` and `ainvoke` without blocking the event loop.

The client passes a `SearchOptions`, and its search keeps Python objects in its state. Any other may
be checkpointed or watched, so its state is JSON between the nodes.
"""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from sennit.core.bridge import run_sync
from sennit.core.config.layers import merged
from sennit.core.config.options import SearchOptions
from sennit.core.errors import InputError
from sennit.graph.schemas import context_options
from sennit.graph.writing import resume
from sennit.home import Home, open_home
from sennit.memory.walls import context_value
from sennit.nodes.plan.node import Planner, plan
from sennit.nodes.retrieve.node import Store, retrieve
from sennit.nodes.shared import trace
from sennit.nodes.shared.plain_state import is_plain, plain, typed
from sennit.nodes.shared.resuming import without_departed
from sennit.nodes.shared.state import RetrievalState, Update
from sennit.stores.catalog import Catalog

Step = Callable[[RetrievalState], Update | Awaitable[Update]]
StepOf = Callable[[Home, Catalog], Step]
"""The catalog is that of the search's snapshot."""
Work = Callable[[Any, Home, object], Coroutine[Any, Any, Update]]
"""Takes the state, the home and the run's context."""

LAST_STEPS = ("pack", "recall")
CATCH_UP_SECONDS = 20
"""How long a search waits for the vectors of turns that were just remembered."""

_served: dict[str | None, Home] = {}


class Binding:
    def __init__(self, home: Home | None) -> None:
        self._home = home

    def bound(self, name: str, work: Work) -> Any:
        async def run(state: Any) -> Update:
            context = get_runtime().context
            return await work(state, self._home or await _served_home(context), context)

        return _Node(name, run)

    def planner(self, stores: Sequence[str]) -> Any:
        def first_round(state: Any, home: Home, context: object) -> Update:
            started, given = time.perf_counter(), state.get("options")
            options = _options(home, context, given)
            asked: Any = {"query": state.get("query")}
            with planning(home) as planner:
                update = _traced("plan", started, asked, plan(asked, planner, options, stores))
            update = update if options is given else plain(update)
            # A thread must not carry over its last search.
            return update | {name: Overwrite(update[name]) for name in ("steps", "problems")}

        def next_round(home: Home, catalog: Catalog) -> Step:
            return lambda state: plan(
                state, _planner(home, catalog), state["first_plan"].options, stores
            )

        async def work(state: Any, home: Home, context: object) -> Update:
            if state.get("again"):
                return await _run("plan", next_round, home, state)
            return await asyncio.to_thread(first_round, state, home, context)

        return self.bound("plan", work)

    def store(self, name: str, store_of: Callable[[Home, Catalog], Store]) -> Any:
        async def ask(state: RetrievalState, store: Store) -> Update:
            return await retrieve(name, store, state["plan"])

        return self.node(name, lambda home, catalog: partial(ask, store=store_of(home, catalog)))

    def node(self, name: str, step_of: StepOf) -> Any:
        return self.bound(name, lambda state, home, _: _run(name, step_of, home, state))

    @staticmethod
    def route(choose: Callable[[RetrievalState], Any], *reads: str) -> Any:
        return _Route(lambda s: choose(typed(s, *reads) if is_plain(s) else s))


class _Node(Runnable[Any, Update]):
    """A `RunnableLambda` would report each call as a run of its own, inside the node's."""

    def __init__(self, name: str, run: Callable[[Any], Coroutine[Any, Any, Update]]) -> None:
        self.name = name
        self._run = run

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Update:  # noqa: A002
        return run_sync(self._run(input))

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Update:  # noqa: A002
        return await self._run(input)


class _Route(Runnable[Any, Any]):
    """LangGraph would send a plain function to a thread, which costs more than the choice."""

    def __init__(self, choose: Callable[[Any], Any]) -> None:
        self.name = "route"
        self._choose = choose

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:  # noqa: A002
        return self._choose(input)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:  # noqa: A002
        return self._choose(input)


@contextmanager
def planning(home: Home, *, last: bool = False) -> Iterator[Planner]:
    """Opens the snapshot that the plan names, and every later step reads."""
    home.background.wait(CATCH_UP_SECONDS)
    name, revision, catalog, withheld = home.begin_reading()
    with home.snapshots.using(name, last=last):
        yield replace(_planner(home, catalog), snapshot=name, revision=revision, withheld=withheld)


def _planner(home: Home, catalog: Catalog) -> Planner:
    return Planner(home.vector_sets, catalog, home.knowledge.backend, home.models)


async def _run(name: str, step_of: StepOf, home: Home, given: Any) -> Update:
    started = time.perf_counter()
    state = typed(given) if is_plain(given) else given
    reading = state["plan"].snapshot
    if not home.snapshots.enter(reading):  # The run was paused.
        await asyncio.to_thread(home.begin_reading, reading)
    with home.snapshots.using(reading, last=name in LAST_STEPS) as snapshot:
        if snapshot.revision != state["plan"].revision:
            state = await asyncio.to_thread(without_departed, state, snapshot.catalog)
        step = step_of(home, snapshot.catalog)
        is_async = inspect.iscoroutinefunction(step)
        pending: Any = step(state) if is_async else asyncio.to_thread(step, state)
        update = _traced(name, started, state, await pending)
    again = {"again": True} if name == "grade" else {}
    return (plain(update) if is_plain(given) else update) | again


def _traced(name: str, started: float, state: RetrievalState, update: Update) -> Update:
    round_ = (update.get("plan") or state["plan"]).round
    entry = trace.step(name, round_, (time.perf_counter() - started) * 1000, update)
    if "trace" in update:
        update["trace"]["nodes"].append(entry)
    return update | {"steps": [entry]}


def _options(home: Home, context: object, given: object) -> SearchOptions:
    if isinstance(given, SearchOptions):
        return given
    if not isinstance(given, Mapping | None):
        raise InputError('the state\'s "options" must be search options, such as {"k": 5}')
    ours = context_options(context, home.settings.user_field)
    # A model can often write to the state, and never to the context.
    wall = {"group": ours["group"]} if "group" in ours else {}
    return home.settings.search_options(merged(ours, given or {}, wall))


async def _served_home(context: object) -> Home:
    path = context_value(context, "home") or None
    if path not in _served:
        home = await asyncio.to_thread(open_home, path, {})
        await asyncio.to_thread(resume, home)
        _served[path] = home
    return _served[path]
