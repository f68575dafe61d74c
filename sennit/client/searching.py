"""Searching, through the retrieval graph."""

import asyncio
import pickle
import time
from datetime import datetime
from functools import cached_property
from typing import Any, Unpack

from sennit.client.base import Base, threaded
from sennit.core.bridge import run_sync
from sennit.core.config.keywords import SearchKeywords
from sennit.core.config.options import SearchOptions
from sennit.core.errors import NotFoundError
from sennit.core.types.graph_results import GraphResult
from sennit.core.types.results import SearchResult
from sennit.graph.binding import planning
from sennit.graph.retrieval import retrieval_graph
from sennit.nodes.pack.node import NOTHING_FOUND
from sennit.nodes.plan.entities import find_entities
from sennit.nodes.plan.node import check_query, first_plan
from sennit.nodes.plan.scope import scope_of
from sennit.nodes.retrieve.knowledge import search_graph
from sennit.stores.knowledge.admission import Admission
from sennit.stores.ledger.derived import chunks

CACHE_SECONDS = 300
"""Results depend on the time of asking too: facts end, and attention fades."""
MAX_STEPS = 100


class Searching(Base):
    @cached_property
    def retrieval_graph(self) -> Any:
        """The compiled LangGraph graph over this home, to run as it is or as a subgraph."""
        return retrieval_graph(self._home, self._retrievers)

    def search(self, query: str, **options: Unpack[SearchKeywords]) -> SearchResult:
        """Cited context for a query. The options are those of `SearchOptions`: `k`, `max_tokens`,
        `group`, `profile`, `filter`, `as_of` and more."""
        return run_sync(self.asearch(query, **options))

    async def asearch(self, query: str, **options: Unpack[SearchKeywords]) -> SearchResult:
        home, query = self._home, check_query(query)
        chosen = home.settings.search_options(options)
        if not chosen.cache or self._retrievers:
            return await self._run(query, chosen)
        revision = await asyncio.to_thread(home.refresh)
        key = (revision, home.withheld, int(time.time() // CACHE_SECONDS), query, repr(chosen))
        if known := home.results.get(key):
            again: SearchResult = pickle.loads(known)
            again.trace["cached"] = True
            return again
        result = await self._run(query, chosen)
        # A degraded result should not outlive the failure behind it.
        if set(result.warnings) <= {NOTHING_FOUND}:
            home.results.put(key, pickle.dumps(result))
        return result

    def graph(self, entity: str, *, limit: int = 100, **options: Any) -> GraphResult:
        """An entity's neighbours and its facts over time; with `as_of`, those valid then.

        Takes `group`, `as_of`, `filter` and the options of `GraphOptions`.
        """
        home, chosen = self._home, self._graph_options({"history": True, **options})
        home.refresh()
        scope = scope_of(chosen, datetime.now(home.zone), home.zone, home.withheld)
        with home.ledger.read() as db:
            filled = chunks.exist(db, scope.groups)
        if not filled or not (
            centers := find_entities(home.catalog, home.knowledge.backend, entity, scope)
        ):
            raise NotFoundError(f"the graph has no entity called {entity!r}")
        return home.knowledge.around(home.catalog, centers, chosen.graph, scope, limit)

    def search_graph(self, query: str, **options: Any) -> GraphResult:
        """The graph's own nodes, edges and episodes, with its own scores.

        Takes `k`, `group`, `as_of`, `filter` and the options of `GraphOptions`.
        """
        home, chosen = self._home, self._graph_options(options)
        with planning(home, last=True) as planner:
            plan, _ = first_plan(planner, query, chosen, ["graph"])
            if plan.empty:
                return GraphResult()
            found = search_graph(home.knowledge, planner.catalog, home.models, plan, chosen.k)
            admission = Admission(home.knowledge.backend, planner.catalog, plan.scope)
            return admission.result(run_sync(found)[0])

    agraph = threaded(graph)
    asearch_graph = threaded(search_graph)

    @cached_property
    def _graph(self) -> Any:
        """Called from within a user's checkpointed graph, a search must not join its thread."""
        return self.retrieval_graph.copy({"checkpointer": False})

    async def _run(self, query: str, options: SearchOptions) -> SearchResult:
        with self._untraced():
            given = {"query": query, "options": options}
            return SearchResult(**await self._graph.ainvoke(given, {"recursion_limit": MAX_STEPS}))

    def _graph_options(self, options: dict[str, Any]) -> SearchOptions:
        outer = {name: options.pop(name, None) for name in ("k", "group", "as_of", "now", "filter")}
        inner = {name: value for name, value in options.items() if value is not None}
        return self.settings.search_options({**outer, "stores": ["graph"], "graph": inner})
