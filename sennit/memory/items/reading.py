"""Getting, listing and searching items."""

import json
import logging
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice, takewhile
from math import inf
from typing import Any

from langgraph.store.base import GetOp, Item, ListNamespacesOp, SearchItem, SearchOp

from sennit.core.config.options import MAX_K, MAX_QUERY_CHARS
from sennit.core.errors import InputError
from sennit.core.types.results import SearchResult
from sennit.memory.items import values
from sennit.memory.items.matching import meets, value_filter
from sennit.memory.items.places import group_of, place_of
from sennit.nodes.pack.node import NOTHING_FOUND
from sennit.stores.ledger import Ledger, items
from sennit.stores.ledger.items import Place, Row

DEPTHS = (20, 100, MAX_K)
"""A ranking depends a little on how many hits are asked for. So every page is cut from the same
series of searches, and no item is on two pages or on none."""

logger = logging.getLogger("sennit")


@dataclass(slots=True)
class Reader:
    ledger: Ledger
    search_text: Callable[..., SearchResult]
    now: float
    lapsed: Container[Place]
    """Past their group's retention period, and not yet erased."""
    to_refresh: set[Place] = field(default_factory=set)

    def get(self, op: GetOp) -> Item | None:
        place = place_of(op.namespace, op.key)
        with self.ledger.read() as db:
            row = items.get(db, [place], self.now).get(place)
        return Item(**self._read(row, op.refresh_ttl)) if row and place not in self.lapsed else None

    def search(self, op: SearchOp) -> list[SearchItem]:
        page = islice(self._in_order(op), *_bounds(op))
        return [SearchItem(**self._read(row, op.refresh_ttl), score=score) for row, score in page]

    def namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        conditions = op.match_conditions or ()
        prefix = next((path for kind, path in conditions if kind == "prefix"), ())
        with self.ledger.read() as db:
            held = items.namespaces(db, list(takewhile("*".__ne__, prefix)), self.now)
        cut = {name[: op.max_depth] for name in held if all(meets(name, c) for c in conditions)}
        return sorted(cut)[slice(*_bounds(op))]

    def refresh(self) -> None:
        """Starts anew the lifetimes of what was read."""
        if self.to_refresh and not self.ledger.read_only:
            with self.ledger.transaction() as db:
                items.refresh(db, self.to_refresh, self.now)

    def _in_order(self, op: SearchOp) -> Iterator[tuple[Row, float | None]]:
        """What the query ranks; then the rest, such as items that are not indexed."""
        ranked: set[Place] = set()
        if op.query and op.query.strip():
            for row, score in self._ranked(op, op.query):
                ranked.add(row.place)
                yield row, score
        passes = value_filter(op.filter or {})
        with self.ledger.read() as db:
            for row in items.under(db, op.namespace_prefix, self.now):
                if row.place in ranked or row.place in self.lapsed:
                    continue
                if not op.filter or passes(values.decode(row.value)):
                    yield row, None

    def _ranked(self, op: SearchOp, query: str) -> Iterator[tuple[Row, float]]:
        groups, only = self._scope(op)
        if len(query) > MAX_QUERY_CHARS:  # LangMem searches for whole conversations.
            logger.warning("searched for the query's last %d characters", MAX_QUERY_CHARS)
            query = query.strip()[-MAX_QUERY_CHARS:]
        passes, ceiling = value_filter(op.filter or {}), inf
        seen: set[Place] = set()
        for k in DEPTHS if groups else ():
            result = self.search_text(query, group=groups, filter=only, k=k, dependencies=False)
            for warning in result.warnings:
                if warning != NOTHING_FOUND and result.hits:
                    logger.warning("%s", warning)
            # A fact that an LLM drew from an item stands for the item.
            places = [(hit.group, hit.metadata.get("stated_by", hit.source)) for hit in result.hits]
            with self.ledger.read() as db:
                rows = items.get(db, places, self.now)
            for place, hit in zip(places, result.hits, strict=True):
                row = rows.get(place)
                if row and place not in seen and passes(values.decode(row.value)):
                    seen.add(place)
                    ceiling = min(ceiling, hit.score)
                    yield row, ceiling
            if len(result.hits) < k:
                return

    def _scope(self, op: SearchOp) -> tuple[list[str], dict[str, Any]]:
        """The groups to search, and the filter that the stores apply before their top-k. It names
        sources in any of those groups, so it may admit too much, but never too little."""
        with self.ledger.read() as db:
            if not op.filter:
                groups = list(map(group_of, items.namespaces(db, op.namespace_prefix, self.now)))
                if not items.expired(db, op.namespace_prefix, self.now):
                    return groups, {}
            passes = value_filter(op.filter or {})
            wanted: list[Place] = []
            others = items.expired(db, op.namespace_prefix, self.now)
            for row in items.under(db, op.namespace_prefix, self.now):
                (wanted if passes(values.decode(row.value)) else others).append(row.place)
        return _narrowed(wanted, others)

    def _read(self, row: Row, refresh: bool) -> dict[str, Any]:
        if refresh and row.ttl is not None:
            self.to_refresh.add(row.place)
        return {
            "namespace": tuple(json.loads(row.namespace)),
            "key": json.loads(row.key),
            "value": values.decode(row.value),
            "created_at": datetime.fromtimestamp(row.created, UTC),
            "updated_at": datetime.fromtimestamp(row.updated, UTC),
        }


def _narrowed(wanted: Sequence[Place], others: Sequence[Place]) -> tuple[list[str], dict[str, Any]]:
    """Each name costs the stores a test of every row, so the shorter list is given."""
    groups, names = {group for group, _ in wanted}, {name for _, name in wanted}
    barred = {name for group, name in others if group in groups} - names
    if len(barred) < len(names):
        return sorted(groups), {"exclude": {"sources": sorted(barred)}}
    return sorted(groups), {"sources": sorted(names)}


def _bounds(op: SearchOp | ListNamespacesOp) -> tuple[int, int]:
    if not all(isinstance(number, int) and number >= 0 for number in (op.limit, op.offset)):
        raise InputError("limit and offset are whole numbers, 0 or more")
    return op.offset, op.offset + op.limit
