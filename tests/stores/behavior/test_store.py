from datetime import UTC, datetime

import numpy as np
import pytest

from sennit.core.errors import ModelError
from sennit.core.types.events import Event
from sennit.stores.behavior import BehaviorStore
from sennit.stores.behavior.history import Subject
from sennit.stores.behavior.questions import Embedding, Matrix
from sennit.stores.ledger import Ledger, events

NOW = datetime(2025, 1, 1, tzinfo=UTC)


@pytest.fixture
def ledger(tmp_path):
    opened = Ledger(tmp_path)
    yield opened
    opened.close()


def helpful(name, source):
    return Event(name, "g", "helpful", NOW, source, query=f"about {source}", note=f"note{name}")


def test_follows_another_writer_by_reading_only_what_changed(ledger, monkeypatch):
    reader, writer, read, load = BehaviorStore(ledger), BehaviorStore(ledger), [], events.load
    monkeypatch.setattr(events, "load", lambda *a: read.append(load(*a)) or read[-1])

    def seen():
        with reader.history("g") as history:
            return {s: [e.id for e in history.of(Subject(s))] for s in "abc"}

    assert (seen(), read) == ({"a": [], "b": [], "c": []}, [])
    writer.append("g", [helpful("1", "a"), helpful("2", "b")])
    assert seen() == {"a": ["1"], "b": ["2"], "c": []}
    with ledger.write() as db:
        events.move(db, "g", "a", "c")
    assert seen() == {"a": [], "b": ["2"], "c": ["1"]}
    with ledger.write() as db:
        events.forget(db, "g", ["c"])
    writer.append("g", [helpful("3", "b")])
    assert seen() == {"a": [], "b": ["2", "3"], "c": []}
    assert [[event.id for event in batch] for batch in read] == [["1", "2"], ["1"], ["3"]]
    with reader.history("g") as history:
        assert list(history.questions.events) == ["about b"]
        assert not history.notes({"note1": 1.0})


def test_a_query_is_embedded_once_for_each_model_and_forgotten_with_its_events(ledger):
    calls = []

    def model(name, size):
        return Embedding(name, lambda text: calls.append(name) or np.ones(size, np.float32))

    BehaviorStore(ledger).append("g", [helpful("1", "a")])
    for name, size in [("small", 2), ("large", 4), ("small", 2)]:
        found = BehaviorStore(ledger).embed("g", ["about a"], model(name, size))
        assert len(found["about a"]) == size
    assert calls == ["small", "large"]
    with ledger.write() as db:
        events.forget(db, "g", ["a"])
    assert BehaviorStore(ledger).stored_vectors("g", "small", ["about a"]) == {}


def test_a_failing_model_leaves_queries_for_later(ledger):
    def fail(_):
        raise ModelError("down")

    store = BehaviorStore(ledger)
    assert store.embed("g", ["x"], Embedding("m", fail)) == {}


def test_the_matrix_keeps_its_rows_through_growth_and_removal():
    rows, matrix = np.eye(40, dtype=np.float32), Matrix()
    matrix.add({str(n): row for n, row in enumerate(rows)})
    for gone in ("3", "38", "0"):
        matrix.remove(gone)
    for n in set(range(40)) - {0, 3, 38}:
        assert matrix.nearest(rows[n], 1) == [str(n)]
    assert "3" not in matrix
