import ctypes
import os
import tarfile
import tempfile
from pathlib import Path

import pytest

from sennit import Sennit, SennitError
from sennit.stores.ledger.engine import migrations
from tests.inspection import Child, files_of, found, sql

FIXTURES = Path(__file__).parent / "fixtures"
FORMATS = range(1, migrations.current_format() + 1)


def unpack(number, place):
    with tarfile.open(FIXTURES / f"format-{number}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(place)
    return place / "home"


def check_reading(memory):
    result = memory.search("who keeps the quince jam?")
    assert (result.hits[0].source, result.warnings) == ("jam", [])
    assert found(memory, "港口", group="研究") == ["港"]
    assert "likes" in {edge.source for edge in memory.graph("Odile").edges}
    assert memory.status().events == 2


def check(memory):
    check_reading(memory)
    memory.add({"id": "t3", "parent": "talk", "text": "By train?"})
    assert memory.doctor().problems == []


@pytest.mark.parametrize("number", FORMATS)
def test_a_home_of_each_format_opens(number, tmp_path):
    with Sennit(unpack(number, tmp_path)) as memory:
        check(memory)


def read_without_the_right_to_write(home, place, settings):
    if os.geteuid() == 0:
        # With no capabilities, root obeys file modes.
        header, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, nothing) == 0
    tempfile.tempdir = str(place / "temporary")
    with Sennit(home, **settings) as memory:
        for write in (
            lambda: memory.add({"id": "new", "text": "A medlar was planted."}),
            lambda: memory.feedback("jam", query="jam"),
            lambda: memory.forget("jam"),
            memory.rebuild,
        ):
            with pytest.raises(SennitError, match="read-only"):
                write()
        check_reading(memory)
        assert memory.doctor().problems == []
        memory.export(place / "export.jsonl")
    return [path.name for path in (place / "temporary").glob("sennit-*")]


@pytest.mark.parametrize(("number", "apart"), [*((n, False) for n in FORMATS), (1, True)])
def test_a_read_only_home_of_each_format_is_read_and_left_as_it_is(number, apart, tmp_path, memory):
    home, settings = unpack(number, tmp_path / "theirs"), {}
    (tmp_path / "temporary").mkdir()
    if apart:  # Like a server's, this store stays writable.
        moved = (home / "documents").rename(home.with_name("documents"))
        settings = {"documents_url": str(moved), "recent_chunks": 0}
    before, paths = files_of(home.parent), [home, *home.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        left = Child(read_without_the_right_to_write, home, tmp_path, settings).result()
    finally:
        for path in paths:
            path.chmod(0o755)
    assert (left, files_of(home.parent)) == ([], before)
    memory.import_(tmp_path / "export.jsonl")
    check_reading(memory)


@pytest.mark.parametrize("number", FORMATS)
def test_an_export_of_each_format_imports(number, memory):
    memory.import_(FIXTURES / f"format-{number}.jsonl")
    check(memory)


def test_the_schema_does_not_change_without_a_migration(memory, tmp_path):
    def schema(home):
        return sorted(sql(home / "ledger.db", "SELECT name, sql FROM sqlite_master"))

    assert schema(unpack(FORMATS[-1], tmp_path / "fixture")) == schema(memory.home)


def test_a_newer_format_is_refused_with_no_byte_changed(tmp_path, run):
    home = unpack(1, tmp_path)
    sql(home / "ledger.db", "UPDATE counters SET value = 99 WHERE name = 'format'")
    before = files_of(home)
    for command in ("status", "rebuild", "doctor"):
        result = run(command, home=home)
        assert result.exit_code == 1
        assert "upgrade Sennit" in result.stderr
    assert files_of(home) == before


def test_migrations_run_once_in_order_and_all_or_none(tmp_path, monkeypatch):
    home, ledger = unpack(FORMATS[-1], tmp_path), tmp_path / "home" / "ledger.db"

    def steps(*statements):
        later = [lambda db, s=s: db.exec_driver_sql(s) for s in statements]
        monkeypatch.setattr(migrations, "MIGRATIONS", [*released, *later])

    released, create = migrations.MIGRATIONS, "CREATE TABLE later (n INTEGER)"
    steps(create, "INSERT INTO nowhere VALUES (1)")
    with pytest.raises(SennitError, match="nowhere"):
        Sennit(home)
    steps(create)
    Sennit(home).close()
    steps(create, "INSERT INTO later VALUES (1)", "UPDATE later SET n = n + 1")
    for _ in range(2):
        Sennit(home).close()
    assert sql(ledger, "SELECT n FROM later") == [(2,)]
    assert sql(ledger, "SELECT value FROM counters WHERE name = 'format'") == [(FORMATS[-1] + 3,)]


def test_opening_an_old_home_with_other_settings_than_its_owners_drops_no_vector(tmp_path):
    home, keys = unpack(1, tmp_path), "SELECT key FROM vectors"
    before = set(sql(home / "ledger.db", keys))
    sql(
        home / "ledger.db",
        "INSERT INTO vectors SELECT 'theirs', model, vector FROM vectors LIMIT 1",
    )
    Sennit(home, timezone="Pacific/Pago_Pago").close()
    assert before | {("theirs",)} <= set(sql(home / "ledger.db", keys))
    with Sennit(home) as memory:
        check(memory)
    assert ("theirs",) not in sql(home / "ledger.db", keys)
