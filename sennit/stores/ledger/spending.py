"""The books for hosted models."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from sqlalchemy import func, select

from sennit.core.errors import SpendingCapError
from sennit.core.types.reports import Spending
from sennit.models.protocols import Usage
from sennit.stores.ledger.engine.database import Ledger
from sennit.stores.ledger.engine.statements import upsert
from sennit.stores.ledger.schema import usage

MAX_WAIT_SECONDS = 60

_SUMS = [column.name for column in usage.c if not column.primary_key]
_TOTALS = select(*(func.coalesce(func.sum(usage.c[name]), 0) for name in _SUMS))


class LedgerMeter:
    """A `Meter` whose total is shared by every process on the home."""

    def __init__(self, ledger: Ledger, cap: float | None) -> None:
        self._ledger = ledger
        self._cap = cap
        self._held: list[float] = []
        self._released = threading.Condition()

    @contextmanager
    def reserve(self, cost: float) -> Iterator[None]:
        if self._cap is None or not cost:
            yield
            return
        if math.isinf(cost):
            raise SpendingCapError("a spending cap needs this model's price: add it under [prices]")
        with self._released:
            self._wait_for_room(cost, self._cap)
            self._held.append(cost)
        try:
            yield
        finally:
            with self._released:
                self._held.remove(cost)
                self._released.notify_all()

    def _wait_for_room(self, cost: float, cap: float) -> None:
        """Calls in flight mostly cost less than they hold, so it is worth waiting for them."""
        while (spent := self.spent().cost) + sum(self._held) + cost > cap:
            if spent + cost > cap or not self._released.wait(MAX_WAIT_SECONDS):
                raise SpendingCapError(
                    f"the spending cap of ${cap:g} is reached (${spent:.4f} spent): "
                    "raise `spending_cap` to go on"
                )

    def record(self, used: Usage, /) -> None:
        with self._ledger.transaction() as db:
            upsert(db, usage, [{**asdict(used), "calls": 1}], add=_SUMS)

    def spent(self, since: Spending | None = None) -> Spending:
        """All that was spent, or what was added to an earlier total."""
        with self._ledger.read() as db:
            sums = dict(zip(_SUMS, db.execute(_TOTALS).one(), strict=True))
        earlier = asdict(since or Spending())
        return Spending(**{n: type(earlier[n])(value) - earlier[n] for n, value in sums.items()})
