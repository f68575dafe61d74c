import gzip
import hashlib
import json

import pytest

from sennit import InputError, Sennit, SennitError
from sennit.stores.ledger import keys, schema
from sennit.stores.ledger.modelled import answers
from sennit.stores.ledger.schema import KEPT
from sennit.text.languages import LANGUAGES
from tests.inspection import found, rows, sql

TURNS = [
    {"id": name, "parent": "talk", "text": f"Turn {name}: 港口 \x00 \u2028 log", "group": "组"}
    for name in "zam"
]


def kept(home):
    """Events by order, since their numbers are each home's own."""
    every = {table.name: sorted(rows(home)[table.name]) for table in KEPT}
    log = 'SELECT "group", id, kind, time, source, query, note FROM events ORDER BY 1, sequence'
    return every | {"events": sql(home / "ledger.db", log)}


@pytest.fixture
def export(memory, tmp_path):
    memory.add([*TURNS, {"id": "jam", "text": "Quince jam."}], quick=True)
    memory.export(tmp_path / "export.jsonl")
    return tmp_path / "export.jsonl"


def test_every_table_is_either_exported_or_rebuilt():
    rebuilt = {"chunks", "terms", "names", "pending", "counters", "dates", "listings"}
    rebuilt |= {"replies", "shown", "versions"}
    assert {table.name for table in KEPT} == set(schema.metadata.tables) - rebuilt


def test_an_import_carries_all_that_was_paid_for_and_can_be_repeated(hosted, folder, tmp_path):
    server, settings = hosted
    notes, file = folder({"jam.md": "# Jam\n\nQuince jam.", "bad.pdf": "x"}), tmp_path / "all.gz"
    with Sennit(tmp_path / "old", **settings) as old:
        old.index(notes)
        old.add(TURNS)
        old.feedback("notes/jam.md", query="jam", note="good")
        old.review("notes/jam.md", "easy")
        with old._home.ledger.write() as db:
            secret = keys.add(db, "laptop", None, can_write=True)
            answers.put(db, "default", "notes/jam.md", "other", {"key": "value"})
        empty = {table for table, count in old.export(file).items() if not count}
        # These are tested with their use.
        assert empty <= {"commits", "items", "tombstones", "transcripts", "pictures"}
        expected = kept(old.home)
    assert secret.encode() not in gzip.decompress(file.read_bytes())
    assert file.stat().st_mode & 0o077 == 0
    server.requests.clear()
    with Sennit(tmp_path / "new", base_urls=server.base_urls) as new:
        first, again = new.import_(file), new.import_(file)
        assert (first.added, again.added, again.unchanged) == (5, 0, 5)
        assert kept(new.home) == expected
        assert new.index(notes).unchanged == 1
        assert server.requests == []
        assert new.doctor().ok
        assert found(new, "quince")[0] == "notes/jam.md"


def test_one_group_with_local_vectors_merges_into_a_home_in_use(memory, tmp_path, run):
    memory.add([*TURNS, {"id": "private", "text": "Not for export."}])
    file = tmp_path / "group.jsonl"
    done = run("export", file, "--group", "组", "--all-vectors", "--json", home=memory.home)
    assert json.loads(done.stdout)["vectors"] == len(TURNS) + len(LANGUAGES)  # And the centres.
    assert "private" not in file.read_text()
    with Sennit(tmp_path / "other") as other:
        other.add([{"id": "own", "text": "Its own."}, TURNS[0] | {"text": "Older."}])
        report = json.loads(run("import", file, "--json", home=other.home).stdout)
        assert (report["added"], report["updated"], report["embedded"]) == (2, 1, 0)
        assert other.status().groups == {"default": 1, "组": 3}
        assert other.doctor().ok


def signed(change):
    """A change that keeps the checksum right, as another program's mistake would."""

    def damage(data):
        body = change(b"".join(data.splitlines(keepends=True)[:-1]))
        return body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode()

    return damage


@pytest.mark.parametrize(
    ("damage", "sign"),
    [
        (lambda data: data.replace(b"Quince", b"Quinze"), "checksum"),
        (lambda data: data[:-80], "damaged"),
        (lambda data: data[: data.rindex(b'{"sha256')], "cut short"),
        (lambda data: data + data, "checksum"),
        (lambda data: gzip.compress(data)[:-30], "damaged"),
        (lambda data: b"", "cut short"),
        (lambda data: b'{"id": "a", "text": "a record"}\n', "not an export"),
        (signed(lambda data: data.replace(b'export":1', b'export":2')), "upgrade Sennit"),
        (signed(lambda data: data.replace(b'"position":3', b'"position":"3"')), "position"),
        (signed(lambda data: data.replace(b'"position":3', b'"position":' + b"9" * 30)), "damaged"),
        (signed(lambda data: data.replace(b'"kind":"record"', b'"kind":"?"')), "row is wrong"),
        (signed(lambda data: data + b'{"table":"counters","row":{}}\n'), "row is wrong"),
    ],
)
def test_a_damaged_file_is_refused_whole(export, tmp_path, damage, sign):
    export.write_bytes(damage(export.read_bytes()))
    with Sennit(tmp_path / "new") as new:
        with pytest.raises(SennitError, match=sign):
            new.import_(export)
        assert (new.status().sources, new.status().pending) == (0, {})


def test_a_failed_export_leaves_the_earlier_one(memory, export):
    before = export.read_bytes()
    sql(memory.home / "ledger.db", "DROP TABLE api_keys")
    with pytest.raises(SennitError):
        memory.export(export)
    assert export.read_bytes() == before
    assert {path.name for path in export.parent.iterdir()} == {"home", export.name}


def test_an_export_overwrites_no_store(memory):
    memory.add({"id": "a", "text": "Alpha."}, quick=True)
    with pytest.raises(InputError, match="outside"):
        memory.export(memory.home / "ledger.db")
    with pytest.raises(SennitError, match="cannot write"):
        memory.export(memory.home.parent / "no" / "folder.jsonl")
