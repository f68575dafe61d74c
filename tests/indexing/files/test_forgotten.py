import json

from sennit import Sennit
from sennit.indexing.files.sync import sync
from tests.inspection import found


def held(memory):
    return sorted(info.source for info in memory.list())


def skipped(report):
    return [file.source for file in report.skipped if "forgotten" in file.reason]


def test_a_forgotten_file_stays_out_until_its_own_path_is_named(memory, folder, tmp_path):
    notes = folder({"pin.md": "The PIN is 4821.", "jam.md": "Quince."})
    memory.index(notes, quick=True)
    memory.forget("notes/pin.md")
    assert skipped(memory.index(notes, quick=True)) == ["notes/pin.md"]
    assert skipped(memory.status()) == ["notes/pin.md"]

    (notes / "pin.md").rename(notes / "code.md")
    assert skipped(memory.index(notes, quick=True)) == ["notes/code.md"]
    (notes / "code.md").write_text("The PIN is still 4821.")
    memory.export(tmp_path / "export.jsonl", group="default")
    with Sennit(tmp_path / "restored") as restored:
        restored.import_(tmp_path / "export.jsonl", quick=True)
        restored.index(notes, quick=True)
        assert held(restored) == ["notes/jam.md"]

    memory.index(notes / "code.md", quick=True)
    assert skipped(memory.index(notes, quick=True)) == []
    assert held(memory) == ["notes/code.md", "notes/jam.md"]


def test_a_forgotten_folder_returns_when_it_is_named_but_not_under_a_watch(memory, folder):
    notes = folder({"old/a.md": "Alpha.", "b.md": "Beta."})
    memory.index(notes, quick=True)
    memory.forget("notes/old")
    memory.forget(all=True)
    memory._write(lambda run: sync(run, "default", [notes]), "quick")
    assert held(memory) == []
    memory.index(notes, quick=True)
    assert held(memory) == ["notes/b.md"]
    memory.index(notes / "old", quick=True)
    assert held(memory) == ["notes/b.md", "notes/old/a.md"]


def test_forgotten_parts_stay_out_of_a_file_that_grows_or_moves(memory, folder):
    turns = [("user", "My PIN is 4821."), ("assistant", "4821, noted."), ("user", "I like jam.")]
    chat = [{"role": role, "content": text} for role, text in turns]
    lines = [json.dumps({"id": name, "text": f"About {name}."}) + "\n" for name in ("fig", "plum")]
    notes = folder({"chat.json": json.dumps(chat), "log.jsonl": "".join(lines)})
    memory.index(notes)
    hit = memory.search("My PIN is", grain="block", profile="fast").hits[0]
    memory.forget(hit.id, "notes/log.jsonl#fig")

    folder({"chat.json": json.dumps([*chat, {"role": "user", "content": "And medlars."}])})
    (notes / "log.jsonl").rename(notes / "fruit.jsonl")
    assert len(skipped(memory.index(notes))) == 2
    assert memory.get("notes/chat.json").text == "user: I like jam.\n\nuser: And medlars."
    assert held(memory) == ["notes/chat.json", "notes/fruit.jsonl#plum"]

    assert "is back" in memory.index(notes / "chat.json").warnings[0]
    assert found(memory, "4821")[0] == "notes/chat.json"
    assert "4821" in memory.get("notes/chat.json").text


def test_one_groups_record_is_forgotten_from_a_file_that_several_share(memory, folder):
    lines = (json.dumps({"id": "m1", "text": "Jam.", "group": group}) for group in ("ada", "bo"))
    data = folder({"log.jsonl": "\n".join(lines), "a.md": "Alpha."})
    memory.index(data, data / "log.jsonl", quick=True)
    memory.forget(group="ada", all=True)
    memory.index(data, quick=True)
    assert memory.status().groups == {"bo": 1, "default": 1}
