"""Two machines, whose caches hold one Hub model at two commits."""

import json
import shutil

import huggingface_hub
import pytest
from safetensors.numpy import load_file, save_file

from sennit import Sennit
from sennit.core.config.settings import DEFAULT_MODELS, PRESETS, Settings
from sennit.models import tokens
from sennit.models.hub import PINNED, open_repo
from sennit.models.local import models
from tests.inspection import sql
from tests.models.local.conftest import tiny

__all__ = ["tiny"]

NAME, OLD, NEW = "owner/model", "a" * 40, "b" * 40
RECORD = {"id": "jam", "text": "Odile keeps the quince jam."}


@pytest.fixture
def machine(tiny, tmp_path, monkeypatch):
    """Moves to a machine that first saw the model at this commit."""
    root = tmp_path / "hub" / "models--owner--model"
    files = sorted(file.name for file in tiny.iterdir())
    for commit, sign in ((OLD, 1), (NEW, -1)):
        folder = shutil.copytree(tiny, root / "snapshots" / commit)
        weights = load_file(tiny / "model.safetensors")
        save_file({name: sign * w for name, w in weights.items()}, folder / "model.safetensors")
        (root / f"sennit-files-{commit}.json").write_text(json.dumps([commit, files]))
    monkeypatch.setenv("HF_HUB_CACHE", str(root.parent))

    def forget_models():
        models.shared_embedder.cache_clear()
        tokens.shared_tokenizer.cache_clear()

    def move(commit):
        (root / "sennit-files.json").write_text(json.dumps([commit, files]))
        forget_models()

    yield move
    forget_models()


def vector(memory, name=NAME):
    memory._home.refresh()
    return memory._home.models.query_vector(name, "jam").tolist()


def test_every_default_is_pinned():
    presets = {
        name for it in (DEFAULT_MODELS, *PRESETS.values()) for name in (it.embedder, *it.rerankers)
    }
    assert {*presets, Settings().tokenizer, Settings().speech.model} <= PINNED.keys()
    assert open_repo(Settings().tokenizer).revision == PINNED[Settings().tokenizer]


@pytest.mark.parametrize("format_1", [False, True])
def test_a_home_keeps_to_the_commit_that_made_its_vectors(format_1, machine, tmp_path):
    home = tmp_path / "home"
    machine(OLD)
    with Sennit(home, embedder=NAME) as memory:
        memory.add(RECORD)
        first = vector(memory)
    if format_1:
        sql(home / "ledger.db", "DROP TABLE commits")
        sql(home / "ledger.db", "UPDATE counters SET value = 1 WHERE name = 'format'")
        Sennit(home).close()
    machine(NEW)
    with Sennit(home, embedder=NAME) as memory:
        assert memory.add([RECORD, {"id": "more", "text": "More jam."}]).embedded == 1
        assert vector(memory) == first == vector(memory, f"{NAME}@{OLD}")
        assert first != vector(memory, f"{NAME}@{NEW}")
    with Sennit(home) as memory:
        assert memory.migrate(f"{NAME}@{NEW}", drop_old=True).embedded == 2
    assert sql(home / "ledger.db", "SELECT * FROM commits") == []


def test_an_import_mixes_no_commits(machine, tmp_path):
    machine(OLD)
    with Sennit(tmp_path / "old", embedder=NAME) as memory:
        memory.add(RECORD)
        memory.export(tmp_path / "export.jsonl", all_vectors=True)
        first = vector(memory)
    machine(NEW)
    with Sennit(tmp_path / "empty") as memory:
        assert (memory.import_(tmp_path / "export.jsonl").embedded, vector(memory)) == (0, first)
    with Sennit(tmp_path / "new", embedder=NAME) as memory:
        memory.add({"id": "more", "text": "More jam."})
        report = memory.import_(tmp_path / "export.jsonl")
        assert (report.embedded, "another commit" in report.warnings[0]) == (1, True)
        assert vector(memory) != first


def test_a_commit_in_use_has_a_ref_so_that_pruning_spares_it(machine, tmp_path):
    open_repo(f"{NAME}@{OLD}").fetch("config.json")
    [repo] = huggingface_hub.scan_cache_dir(tmp_path / "hub").repos
    assert {revision.commit_hash for revision in repo.revisions if revision.refs} == {OLD}
