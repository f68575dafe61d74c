"""The tools that give exact answers about code."""
# The arguments' names are part of the protocol.
# ruff: noqa: N803

import asyncio
from dataclasses import dataclass
from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

from sennit.interfaces.mcp import replies
from sennit.interfaces.mcp.tools import Budget, Group, Within, access_of, citing
from sennit.interfaces.mcp.workspace import Workspace

MIN_SITE_TOKENS = 5


@dataclass(frozen=True, slots=True)
class Navigation:
    workspace: Workspace

    async def references(
        self,
        ctx: Context,
        name: Annotated[str, Field(description="A symbol, such as send or Session.send.")],
        path: Within = None,
        maxTokens: Budget = 2000,
        offset: Annotated[int, Field(ge=0, description="From a reply that was cut.")] = 0,
        group: Group = None,
    ) -> Annotated[CallToolResult, replies.Sites]:
        """List every line of code that has a name, as path:line with its enclosing definition,
        and their total. Resolved uses come first. Use it in place of grep."""
        memory = await self.workspace.searchable()
        groups = access_of(ctx).choose(group, memory.settings.group)
        found = await memory.areferences(
            name, path=path, limit=maxTokens // MIN_SITE_TOKENS + 1, offset=offset, group=groups
        )
        notes = self._notes(groups[0] == memory.settings.group[0])
        return await asyncio.to_thread(
            replies.sites, found, notes, citing(ctx), maxTokens, memory.count_tokens
        )

    async def outline(
        self,
        ctx: Context,
        path: Within = None,
        maxTokens: Budget = 2000,
        group: Group = None,
    ) -> Annotated[CallToolResult, replies.Definitions]:
        """Map a file, a folder or the whole project: the signatures of its most used
        definitions, with their lines."""
        memory = await self.workspace.searchable()
        groups, cite = access_of(ctx).choose(group, memory.settings.group), citing(ctx)
        notes = self._notes(groups[0] == memory.settings.group[0])
        budget = max(1, maxTokens - await memory.acount_tokens(replies.noted(notes, " ")))
        found = await memory.aoutline(path, max_tokens=budget, group=groups, cite=cite)
        return replies.definitions(found, notes, cite)

    async def similar(
        self,
        ctx: Context,
        code: Annotated[str, Field(description="A symbol, path:line, or a snippet of code.")],
        k: Annotated[int, Field(ge=1, description="The most copies.")] = 10,
        group: Group = None,
    ) -> Annotated[CallToolResult, replies.Copies]:
        """Find the near copies of some code, even with other variable names. Use it before
        writing a helper that may exist, or after fixing a bug that may be repeated."""
        memory = await self.workspace.searchable()
        chosen = access_of(ctx).choose(group, memory.settings.group)[0]
        found = await memory.asimilar(code, k=k, group=chosen)
        return replies.copies(found, self._notes(chosen == memory.settings.group[0]), citing(ctx))

    def _notes(self, is_watched: bool) -> list[str]:
        return self.workspace.notes() if is_watched else []
