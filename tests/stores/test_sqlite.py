import pytest
from filelock import FileLock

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
        with FileLock(tmp_path / "commit.lock"), pytest.raises(StoreError, match="locked"):
            write()
        write()
    assert ledger.counters()["revision"] == 1
    ledger.close()
