"""An upgraded home is cut into chunks by whoever opens it first, such as `sennit status`, whose
settings may not be the owner's. So nothing that was paid for is dropped before a real write."""

from sqlalchemy import delete, select

from sennit.core.ids import digest
from sennit.indexing.run import Run
from sennit.stores.ledger import queue, schema, sources
from sennit.stores.ledger.engine.database import read_counters
from sennit.stores.ledger.engine.statements import upsert

_CUT = "cut"


def begin(run: Run) -> None:
    with run.ledger.write() as db:
        upsert(db, schema.counters, [{"name": _CUT, "value": _cutting(run)}])
        queue.cancel(db, queue.SWEEP)


def is_provisional(run: Run) -> bool:
    return _CUT in run.ledger.counters()


def confirm(run: Run) -> None:
    if not is_provisional(run):
        return
    with run.ledger.write() as db:
        if read_counters(db)[_CUT] != _cutting(run):
            groups = list(sources.count_by_group(db))
            queue.add_everything(db, queue.CHUNK, schema.sources.c.family, groups)
        queue.add(db, queue.SWEEP, "", db.scalars(select(schema.vectors.c.key)))
        db.execute(delete(schema.counters).where(schema.counters.c.name == _CUT))


def _cutting(run: Run) -> int:
    return int(digest(run.settings.chunking.model_dump_json(), run.settings.zone, size=7), 16)
