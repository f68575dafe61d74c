"""The ledger on PostgreSQL, LanceDB on S3 and the graph on Neo4j."""

import itertools
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import lancedb
import pytest

from sennit import Sennit, SennitError
from sennit.core.errors import StoreError
from sennit.stores.documents.locations import lance_options
from sennit.stores.ledger import schema
from tests.inspection import found
from tests.servers import on_servers
from tests.waiting import PATIENCE_SECONDS, eventually

pytestmark = pytest.mark.services

SERVICES = Path(__file__).parents[2] / ".ci" / "services"


@pytest.fixture(scope="module")
def settings():
    with on_servers() as chosen:
        yield chosen | {"store_timeout": PATIENCE_SECONDS}


@pytest.fixture
def one(settings, tmp_path):
    with Sennit(tmp_path / "one", **settings) as memory:
        yield memory


@pytest.fixture
def other(settings, tmp_path):
    with Sennit(tmp_path / "other", **settings) as memory:
        yield memory


@contextmanager
def stopped(service):
    subprocess.run([SERVICES, "stop", service], check=True)
    try:
        yield
    finally:
        subprocess.run([SERVICES, "start", service], check=True)


def test_a_laptop_home_moves_to_the_servers_and_back_unchanged(examples, one, other, tmp_path):
    odd = ["a", "B", "_c", "é", "Z z", "中", "nul\x00", "nul\x01\x02", "nul"]
    examples.add([{"id": name, "text": f"Odd {name}."} for name in odd], group="odd")
    examples.feedback("a", query="nul \x00 too", group="odd")
    there, back = tmp_path / "there.jsonl", tmp_path / "back.jsonl"
    examples.export(there, all_vectors=True)
    assert one.import_(there).embedded == 0
    other.export(back, all_vectors=True)
    assert back.read_bytes() == there.read_bytes()
    assert other.list(group="odd") == examples.list(group="odd")
    for query in ("why did we pick Fastlane?", "中国区上线", "forecast cache expiry"):
        assert found(other, query)[0] == found(examples, query)[0]
    assert other.doctor().problems == []
    assert {path.name for path in other.home.iterdir()} <= {".gitignore"}


def test_clients_see_each_others_writes_and_rebuilds_spare_other_tables(one, other, settings):
    url = settings["documents_url"]
    options = lance_options(url, settings["storage_options"])
    bucket = lancedb.connect(url, storage_options=options)
    bucket.create_table("theirs", [{"n": 1}])
    assert found(other, "medlar", group="shared") == []
    one.add({"id": "tree", "text": "A medlar."}, group="shared")
    assert found(other, "medlar", group="shared") == ["tree"]
    other.add({"id": "tree", "text": "A medlar in [[Lisbon]]."}, group="shared")
    assert "Lisbon" in one.search("medlar", group="shared").context
    one.rebuild()
    result = other.search("medlar", group="shared")
    assert (len(result.hits), result.warnings) == (1, [])
    other.forget(group="shared", all=True, purge=True)
    assert found(one, "medlar", group="shared") == []
    assert one.doctor().problems == []
    assert bucket.open_table("theirs").count_rows() == 1
    bucket.drop_table("theirs")


def test_a_writer_that_lost_its_lock_with_its_connection_cannot_commit(one, other):
    holder = (
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_locks WHERE locktype = 'advisory' AND "
        "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    )
    with one._home.ledger.writer_lock() as ledger:
        with other._home.ledger.read() as db:
            assert db.exec_driver_sql(holder).all() == [(True,)]
        other.add({"id": "second", "text": "It took the lock."}, group="fence")
        with pytest.raises(StoreError, match="another took it"), ledger.write() as db:
            db.execute(schema.sources.delete())
    one.add({"id": "third", "text": "And gave it back."}, group="fence")
    assert len(one.list(group="fence")) == 2


class Load:
    """One client writes and another searches, until told to stop."""

    def __init__(self, writer, reader, group):
        self.acknowledged, self.writes, self.searches = [], [], []
        self.stop = threading.Event()
        self._writer, self._reader, self._group = writer, reader, group

    def write(self):
        for number in itertools.takewhile(lambda _: not self.stop.wait(0.5), itertools.count()):
            record = {"id": f"r{number}", "text": f"[[Harbour]] log, entry {number}."}
            try:
                self.writes.append(self._writer.add(record, group=self._group).warnings)
                self.acknowledged.append(record["id"])
            except StoreError as error:
                self.writes.append([str(error)])

    def search(self):
        while not self.stop.wait(0.5):
            try:
                result = self._reader.search("Harbour", group=self._group, cache=False)
                self.searches.append(result.warnings)
            except SennitError as error:
                self.searches.append([str(error)])

    def next_round(self, condition):
        """A write and a search, both ended from now on, whose complaints meet the condition."""
        logs = [(log, len(log)) for log in (self.writes, self.searches)]
        eventually(lambda: all(any(map(condition, log[start:])) for log, start in logs))


@pytest.mark.parametrize(
    ("service", "named"), [("postgres", "ledger"), ("s3", "LanceDB"), ("neo4j", "Neo4j")]
)
def test_a_service_stopped_under_load_is_named_and_nothing_is_lost(one, other, service, named):
    one.add({"id": "doomed", "text": "The [[Harbour]] of Zanzibar."}, group=service)
    load = Load(one, other, service)
    with ThreadPoolExecutor() as threads:
        running = [threads.submit(load.write), threads.submit(load.search)]
        try:
            load.next_round(lambda complaints: not complaints)
            with stopped(service):
                load.next_round(lambda said: any(named in s and "running" in s for s in said))
                with pytest.raises(StoreError, match=named):
                    other.forget("doomed", group=service)
            load.next_round(lambda complaints: not complaints)
        finally:
            load.stop.set()
            for thread in running:
                thread.result()
    one.add([], group=service)
    checkup = other.doctor()
    assert (checkup.problems, checkup.pending) == ([], {})
    kept = set(found(other, "Harbour", group=service, k=500))
    assert set(load.acknowledged) <= kept
    # A forget that reached the ledger is finished later. One that did not changed nothing.
    assert ("doomed" in kept) == (service == "postgres")
    assert "sennit-test-only" not in repr(load.writes + load.searches)


def test_corrections_and_expiry_reach_every_server(one, other, folder):
    said = {"group": "corrected", "parent": "talk", "speaker": "user", "tags": "chat"}
    turns = [
        said | {"id": f"t{n}", "text": f"[[Odile]] has quince {n}.", "time": f"2025-03-0{n}"}
        for n in (1, 2)
    ]
    assert (
        one.add([*turns, said | {"id": "over", "text": "Quince.", "expires": "2020-01-01"}]).expired
        == 1
    )
    one.update("t2", text="Medlar and quince.", group="corrected")
    assert [info.source for info in other.list(group="corrected", filter={"tags": "chat"})] == [
        "t1",
        "t2",
    ]
    report = other.forget(filter={"until": "2025-03-01"}, group="corrected")
    assert [echo.id for echo in report.echoes] == ["t2"]
    notes = folder({"a.md": "Quince."})
    one.index(notes, group="corrected")
    other.forget("notes/a.md", group="corrected")
    assert len(one.index(notes, group="corrected").skipped) == 1
    assert found(one, "quince", group="corrected") == ["t2"]
    assert one.doctor().problems == []
