import pytest

from sennit.core.errors import StoreError
from sennit.stores import sqlite
from sennit.stores.ledger import Ledger


def test_no_commit_or_checkpoint_overlaps_another_connections(tmp_path, monkeypatch):
    """SQLite's own lock is free during a checkpoint, and so it is here."""
    ledger = Ledger(tmp_path)
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.05)

    def commit():
        with ledger.write():
            pass

    for write in (commit, ledger.scrub):
        with sqlite.sole_writer(tmp_path / "ledger.db"), pytest.raises(StoreError, match="locked"):
            write()
        write()
    assert ledger.counters()["revision"] == 1
    ledger.close()
