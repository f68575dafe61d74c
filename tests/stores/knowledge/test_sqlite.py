from contextlib import closing

import numpy as np
import pytest

from sennit.core.errors import StoreError
from sennit.stores.knowledge import signs
from sennit.stores.knowledge.sqlite.backend import SqliteBackend
from sennit.stores.sqlite import scrub
from sennit.text.terms import terms
from tests.stores.knowledge.graphs import SPACE, direction, episode, where


@pytest.fixture
def backend(tmp_path):
    with closing(SqliteBackend(tmp_path / "graph")) as opened:
        opened.create()
        yield opened


def add(backend, *seeds):
    backend.write("g", [episode(f"e{s}", "A", "is", "Bee", vector=direction(s)) for s in seeds], [])


def nearest(backend, seed):
    return backend.nearest_passages(SPACE, direction(seed), where(), 1)[0].passage


def test_a_search_after_a_write_loads_only_the_new_vectors(backend, tmp_path, monkeypatch):
    loaded, extended = [], signs.SignIndex.extended
    monkeypatch.setattr(
        signs.SignIndex,
        "extended",
        lambda self, new: loaded.append(len(new)) or extended(self, new),
    )
    add(backend, *range(50))
    assert nearest(backend, 7) == "e7"
    with closing(SqliteBackend(tmp_path / "graph")) as writer:
        add(writer, 50)
    assert nearest(backend, 50) == "e50"
    assert loaded == [50, 1]


def test_a_reader_follows_a_rebuild_by_another(backend, tmp_path):
    add(backend, *range(50))
    assert nearest(backend, 7) == "e7"
    with closing(SqliteBackend(tmp_path / "graph")) as writer:
        writer.create()
        add(writer, *range(100, 150))
    assert nearest(backend, 120) == "e120"


def test_ties_do_not_depend_on_the_order_of_writing(backend):
    add(backend, *range(99, 9, -1))
    assert [edge.id for edge in backend.match_edges(terms("Bee"), where(), 2)] == ["e10", "e11"]


def test_a_damaged_file_can_be_rebuilt(backend, tmp_path):
    (tmp_path / "graph" / "graph.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="sennit rebuild"):
        backend.counts(None)
    backend.create()
    assert backend.counts(None) == (0, 0)


def test_the_sign_index_offers_the_fewest_differing_bits():
    vectors = np.random.default_rng(0).normal(size=(200, 100)).astype(np.float32)
    rows = [(row, signs.signs(vector)) for row, vector in enumerate(vectors)]
    index = signs.SignIndex().extended(rows[:50]).extended(rows[50:])
    differing = ((vectors > 0) != (vectors[3] > 0)).sum(axis=1)
    expected = np.flatnonzero(differing <= np.sort(differing)[9])
    assert index.closest(vectors[3], 10) == expected.tolist()


def test_a_reader_can_write_after_another_connection_has_erased(backend, tmp_path):
    add(backend, 1)
    with closing(SqliteBackend(tmp_path / "graph")) as reader:
        assert nearest(reader, 1) == "e1"
        scrub(tmp_path / "graph" / "graph.db")
        add(reader, 2)
        assert nearest(reader, 2) == "e2"
