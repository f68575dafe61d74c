"""Sennit as LangGraph's long-term store."""

from collections.abc import Iterable
from typing import Any

from langgraph.store.base import BaseStore, IndexConfig, Op, Result, TTLConfig

from sennit.client import Sennit
from sennit.core.errors import InputError

_SET_BY_EACH_SEARCH = frozenset({"group", "filter", "k"})


class SennitStore(BaseStore):
    """`builder.compile(store=SennitStore(memory))`. Each namespace is a group of the home.

    `index` gives the `fields` to search, by default the whole value. `ttl` gives `default_ttl`, in
    minutes, and `refresh_on_read`. Other keywords are search options, such as `profile`.
    """

    supports_ttl = True

    def __init__(
        self,
        memory: Sennit,
        *,
        index: IndexConfig | None = None,
        ttl: TTLConfig | None = None,
        **options: Any,
    ) -> None:
        if index and "embed" in index:
            raise InputError("the store embeds with its home's model: pass Sennit(embedder=...)")
        if taken := _SET_BY_EACH_SEARCH & options.keys():
            raise InputError(f"{min(taken)!r} comes from each search's namespace, filter and limit")
        memory.settings.search_options(options)
        self.memory = memory
        self.ttl_config = ttl
        self._fields = index.get("fields") if index else None
        self._options = options

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self.memory.batch_items(ops, fields=self._fields, options=self._options)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self.memory.abatch_items(ops, fields=self._fields, options=self._options)

    def sweep_ttl(self) -> int:
        """Erase what has expired now, not at a later write. Returns the number of items."""
        return self.memory.sweep_items()

    async def asweep_ttl(self) -> int:
        return await self.memory.asweep_items()
