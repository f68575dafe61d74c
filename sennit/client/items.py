"""The items behind `sennit.langchain.SennitStore`."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from langgraph.store.base import GetOp, ListNamespacesOp, Op, PutOp, Result, SearchOp

from sennit.client.base import threaded
from sennit.client.searching import Searching
from sennit.core.errors import InputError
from sennit.indexing.upkeep import expiry
from sennit.memory.items import writing
from sennit.memory.items.reading import Reader
from sennit.memory.items.text import WHOLE_VALUE


class Items(Searching):
    def batch_items(
        self,
        ops: Iterable[Op],
        *,
        fields: Sequence[str] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> list[Result]:
        """Run operations of LangGraph's store. As in its own stores, the reads of a batch see none
        of its writes. The writes succeed or fail together.

        `fields` are searched of an item that names none, with these search `options`.
        """
        ops, home = list(ops), self._home
        now = datetime.now(home.zone)
        changes = writing.changes_of(
            (op for op in ops if isinstance(op, PutOp)),
            writing.checked_fields(fields or [WHOLE_VALUE]),
            now,
            self.settings.max_file_bytes,
        )
        with home.ledger.read() as db:
            lapsed = expiry.expired(db, self.settings, now.timestamp())
        if any(chosen.retention_days for chosen in self.settings.groups.values()):
            home.refresh()
            if home.withheld:  # Items are read from a table of their own, which knows no retention.
                self._write(lambda run: None, "no_models")
        reader = Reader(home.ledger, partial(self.search, **options or {}), now.timestamp(), lapsed)
        results = [_answer(reader, op) for op in ops]
        reader.refresh()
        if changes:
            self._write(lambda run: writing.commit(run, changes, now.timestamp()))
        return results

    def sweep_items(self) -> int:
        """Erase the items that have expired, and count them."""
        now = datetime.now(self._home.zone).timestamp()
        return self._write(lambda run: writing.commit(run, (), now), "no_models").removed

    abatch_items = threaded(batch_items)
    asweep_items = threaded(sweep_items)


def _answer(reader: Reader, op: Op) -> Result:
    if isinstance(op, GetOp):
        return reader.get(op)
    if isinstance(op, SearchOp):
        return reader.search(op)
    if isinstance(op, ListNamespacesOp):
        return reader.namespaces(op)
    if isinstance(op, PutOp):
        return None
    raise InputError(f"a {type(op).__name__} is no operation of LangGraph's store")
