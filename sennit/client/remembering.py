"""A user's memory: storing what was said, and recalling it for a prompt."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from sennit.client.base import threaded
from sennit.client.searching import Searching
from sennit.core.bridge import run_sync
from sennit.core.config.keywords import SearchKeywords
from sennit.core.errors import InputError
from sennit.core.types.messages import read_messages
from sennit.core.types.reports import IndexReport, Statement
from sennit.core.types.results import SearchResult
from sennit.graph.writing import remember
from sennit.memory.about import about
from sennit.memory.prompts import Prompts
from sennit.memory.storing import check_thread, said_in
from sennit.memory.walls import group_to_remember_in


class Remembering(Searching):
    def remember(
        self,
        messages: Iterable[Any] | str,
        *,
        group: str | None = None,
        thread: str | None = None,
        tool_results: bool = False,
    ) -> IndexReport:
        """Store what a user and their assistant said, verbatim. It waits for no model.

        Messages are `(role, text)`, `{"role", "content"}` or LangChain's own. Those that the thread
        has are passed over, and one whose `id` it has replaces its earlier version.
        """
        named = None if group is None else self._group(group)
        chosen = group_to_remember_in(named, self.settings)
        read = read_messages([messages] if isinstance(messages, str) else messages)
        said = said_in(read, tool_results=tool_results)
        return remember(self._home, chosen, check_thread(thread), said)

    def recall(self, query: str, **options: Unpack[SearchKeywords]) -> SearchResult:
        """`search`, written for an agent's prompt: the best of what was said, with the standing
        statements that bear on the query and later ones on the same matter, in time order."""
        return run_sync(self.arecall(query, **options))

    async def arecall(self, query: str, **options: Unpack[SearchKeywords]) -> SearchResult:
        options["recall"] = True
        return await self.asearch(query, **options)

    def about(
        self, *, group: str | Sequence[str] | None = None, limit: int | None = None
    ) -> list[Statement]:
        """What people have said of themselves: standing statements first, and the latest first."""
        if limit is not None and (not isinstance(limit, int) or limit < 0):
            raise InputError(f"the limit {limit!r} is not a count: give 0 or more")
        home = self._home
        home.refresh()
        return about(home.catalog, self._groups(group), home.withheld)[:limit]

    @property
    def prompts(self) -> Prompts:
        """What memory went into earlier prompts, for an agent that must send them again."""
        return Prompts(self._home.ledger, self._withheld)

    def _withheld(self) -> frozenset[tuple[str, str]]:
        self._home.refresh()
        return self._home.withheld

    aremember = threaded(remember)
    aabout = threaded(about)
