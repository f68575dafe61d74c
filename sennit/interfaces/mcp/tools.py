"""The tools. Their docstrings and descriptions are what an agent reads."""
# The arguments' names are part of the protocol.
# ruff: noqa: A002, N803

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

from sennit.core.config.options import Disclosure, Intent
from sennit.core.errors import InputError, NotFoundError
from sennit.core.lines import one_line
from sennit.interfaces.http.access import Access, checked_options
from sennit.interfaces.mcp import replies
from sennit.interfaces.mcp.paths import Citing, as_source, open_handle
from sennit.interfaces.mcp.workspace import Workspace
from sennit.memory.storing import note_record

if TYPE_CHECKING:
    from sennit.client import Sennit

MAX_TOKENS = 100_000
IDS_TOKENS = 180
IDS_SHARE = 1 / 6
"""Held back for the ids of the hits: this share of the budget, up to `IDS_TOKENS`."""
_NAME = re.compile(r"`?\w[\w.:]{0,150}`?")
_NOTHING_INDEXED = "nothing is indexed; start the server in a project, or as `sennit mcp PATH`"

Query = Annotated[str, Field(description="A question, keywords, a symbol or a traceback.")]
Budget = Annotated[int, Field(ge=1, le=MAX_TOKENS, description="The most tokens in the reply.")]
Handle = Annotated[str, Field(description="A hit's id, or a source as cited, without its lines.")]
Group = Annotated[str | None, Field(description="Leave out, unless told which group to use.")]
Within = Annotated[str | None, Field(description="Only this file, folder or glob.")]
Date = Annotated[str | None, Field(description="A date, such as 2025-03-31.")]


@dataclass(frozen=True, slots=True)
class Tools:
    workspace: Workspace

    async def code_semantic_search(
        self,
        ctx: Context,
        query: Query,
        maxTokens: Budget = 2000,
        intent: Annotated[
            Intent | list[Intent] | None, Field(description="Default: inferred from the query.")
        ] = None,
        includeDependencies: Annotated[
            bool, Field(description="Add the definitions that the best hits use.")
        ] = True,
        disclosureLevel: Annotated[
            Disclosure | None, Field(description="Default: as much as the budget buys.")
        ] = None,
        path: Within = None,
    ) -> Annotated[CallToolResult, replies.Found]:
        """Find code by meaning or by symbol: definitions, callers, call chains, a traceback's
        frames. Cites files and lines. Use it before reading whole files."""
        if intent is None and await self._is_defined(ctx, query.strip()):
            intent = "find_definition"
        options = {
            "intent": intent,
            "dependencies": includeDependencies,
            "disclosure": disclosureLevel,
        }
        return await self._search(ctx, query, maxTokens, options, path)

    async def search(
        self,
        ctx: Context,
        query: Query,
        maxTokens: Budget = 2000,
        k: Annotated[int | None, Field(ge=1, description="The most hits. Default: 10.")] = None,
        tags: Annotated[list[str] | None, Field(description="Only with one of these.")] = None,
        since: Date = None,
        until: Date = None,
        group: Group = None,
        path: Within = None,
    ) -> Annotated[CallToolResult, replies.Found]:
        """Search notes, documents, conversations, remembered facts and code, with citations."""
        limits = {"tags": tags, "since": since, "until": until}
        options = {"k": k, "group": group, "filter": {name: v for name, v in limits.items() if v}}
        return await self._search(ctx, query, maxTokens, options | {"recall": True}, path)

    async def expand(
        self,
        ctx: Context,
        id: Annotated[
            str, Field(description="A hit's id, a path, path:line, path:first-last or a symbol.")
        ],
        maxTokens: Budget = 4000,
        offset: Annotated[int, Field(ge=0, description="From a reply that was cut.")] = 0,
        group: Group = None,
    ) -> Annotated[CallToolResult, replies.Opened]:
        """Open a definition, a passage, some lines or a whole source."""
        memory = await self.workspace.searchable()
        groups = access_of(ctx).choose(group, memory.settings.group)
        try:
            document = await asyncio.to_thread(open_handle, memory, id, groups, citing(ctx))
        except NotFoundError:
            raise _unknown(id) from None
        if offset > len(document.text):
            raise InputError(f"offset {offset} is past the end, which is at {len(document.text)}")
        count = memory.count_tokens
        return await asyncio.to_thread(
            replies.opened, document, citing(ctx), offset, maxTokens, count
        )

    async def remember(
        self,
        ctx: Context,
        text: Annotated[str, Field(description="It should make sense on its own.")],
        title: str | None = None,
        tags: list[str] | None = None,
        id: Annotated[str | None, Field(description="That of a memory to replace.")] = None,
        group: Group = None,
    ) -> str:
        """Store a fact, decision or preference for later searches."""
        memory, chosen = await self._writing(ctx, group)
        if not text.strip():
            raise InputError("the text is empty: give what should be remembered")
        record = note_record(text, title, tags, id)
        name = record["id"]
        with suppress(NotFoundError):
            if (await memory.aget(name, group=chosen)).path:
                raise InputError(f"{name!r} comes from a file: choose another id, or give none")
        # A watch adds the vector. A full run would first embed all else that waits.
        await memory.aadd(record, group=chosen, quick=bool(self.workspace.paths))
        return f"Remembered as {one_line(name)}"

    async def feedback(
        self,
        ctx: Context,
        source: Handle,
        query: Annotated[str, Field(description="The query that found it.")],
        helpful: bool = True,
        group: Group = None,
    ) -> str:
        """Say whether a result helped, so that later searches rank it better."""
        memory, chosen = await self._writing(ctx, group)
        source = await asyncio.to_thread(as_source, memory, source, (chosen,))
        name = await _source_of(memory, source, chosen)
        await memory.afeedback(source, query=query, helpful=helpful, group=chosen)
        return f"Recorded {one_line(name)} as {'helpful' if helpful else 'unhelpful'}"

    async def forget(self, ctx: Context, source: Handle, group: Group = None) -> str:
        """Erase one memory, source, or hit's turns of a chat, for good. No file is touched."""
        memory, chosen = await self._writing(ctx, group)
        source = await asyncio.to_thread(as_source, memory, source, (chosen,))
        name = await _source_of(memory, source, chosen)
        is_chat = (await memory.aget(source, group=chosen)).kind == "conversation"
        await memory.aforget(source if is_chat else name, group=chosen)
        return f"Forgot {one_line(name)}"

    async def _is_defined(self, ctx: Context, query: str) -> bool:
        """Whether it is a defined name, and cannot be a plain word."""
        if not _NAME.fullmatch(query) or (query.isalpha() and query.islower()):
            return False
        memory = await self.workspace.searchable()
        groups = access_of(ctx).choose(None, memory.settings.group)
        return bool(await memory.adefinitions(query, group=groups))

    async def _writing(self, ctx: Context, group: str | None) -> tuple["Sennit", str]:
        memory = await self.workspace.memory()
        return memory, access_of(ctx).choose(group, memory.settings.group, write=True)[0]

    async def _search(
        self, ctx: Context, query: str, limit: int, given: dict[str, Any], path: str | None
    ) -> CallToolResult:
        memory = await self.workspace.searchable()
        options = await asyncio.to_thread(checked_options, memory, access_of(ctx), given)
        if path:
            within = await memory.afilter_for(path, group=options["group"])
            options["filter"] = options.get("filter", {}) | within
        # What happens in the watched group is not for the keys of others.
        notes = self.workspace.notes() if memory.settings.group[0] in options["group"] else []
        if not self.workspace.paths and not await memory.alist(group=options["group"], limit=1):
            notes = [_NOTHING_INDEXED]
        budget = limit - min(IDS_TOKENS, int(limit * IDS_SHARE))
        while True:
            result = await memory.asearch(query, max_tokens=budget, **options)
            reply = replies.found(result, notes, citing(ctx))
            excess = await memory.acount_tokens(reply.text) - limit
            if excess <= 0 or not result.context:
                return reply.result()
            budget = max(1, result.tokens - excess)


def access_of(ctx: Context) -> Access:
    """Whoever holds the pipe owns the process; over HTTP the guard has read the key."""
    request = ctx.request_context.request
    access: Access = Access() if request is None else request.scope["state"]["access"]
    return access


def citing(ctx: Context) -> Citing:
    return Citing(is_local=ctx.request_context.request is None)


async def _source_of(memory: "Sennit", handle: str, group: str) -> str:
    try:
        return (await memory.aget(handle, group=group)).source
    except NotFoundError:
        raise _unknown(handle) from None


def _unknown(handle: str) -> NotFoundError:
    return NotFoundError(
        f"there is no hit or source {handle[:200]!r}: give an id from a search's last line, or a "
        "path as cited. Ids change with the text, so search again after an edit"
    )
