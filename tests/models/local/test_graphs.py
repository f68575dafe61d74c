import json
import subprocess
import sys

import pytest

from sennit.core.errors import ModelError
from sennit.models import open_embedder
from sennit.models.hub import cache_folder, open_repo
from sennit.models.local.graphs import find_graph
from tests.models.local.samples import INT8


def graph_of(folder, quantize=True):
    return find_graph(open_repo(str(folder)), classify=False, quantize=quantize)


def test_a_checkpoint_is_converted_once_until_it_changes(tiny):
    path = graph_of(tiny)
    inode = path.stat().st_ino
    assert graph_of(tiny).stat().st_ino == inode
    weights = tiny / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-2] + b"\0\0")
    assert graph_of(tiny) != path


def test_two_processes_share_one_conversion_and_clear_up_after_a_kill(tiny):
    path = graph_of(tiny)
    whole = path.read_bytes()
    scratch = path.with_name(f"{path.name}.partial123")
    scratch.mkdir()
    path.rename(scratch / path.name)
    script = f"from sennit.models import *; open_embedder({str(tiny)!r}, ModelOptions()).embed('a')"
    children = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    assert [child.wait() for child in children] == [0, 0]
    assert path.read_bytes() == whole
    assert not scratch.exists()


def test_a_published_graph_is_used_unless_int8_can_be_made(tiny):
    (tiny / "model.onnx").write_bytes(b"")
    assert graph_of(tiny, quantize=False) == tiny / "model.onnx"
    assert graph_of(tiny).is_relative_to(cache_folder())
    (tiny / "model.safetensors").unlink()
    assert graph_of(tiny) == tiny / "model.onnx"


def test_damaged_files_are_named(tiny):
    graph_of(tiny).write_bytes(b"damaged")
    with pytest.raises(ModelError, match=r"int8\.onnx.*Delete it"):
        open_embedder(str(tiny), INT8).embed(["a"])
    (tiny / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(ModelError, match=r"model\.safetensors is damaged"):
        graph_of(tiny)


def test_a_cache_that_cannot_be_written_names_the_cure(tiny, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tiny / "config.json"))
    with pytest.raises(ModelError, match="XDG_CACHE_HOME"):
        graph_of(tiny)


def test_another_architecture_names_the_extra(tiny, monkeypatch):
    (tiny / "config.json").write_text(json.dumps({"model_type": "modernbert"}))
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ModelError, match=r"sennit\[torch\]"):
        open_embedder(str(tiny), INT8).embed(["a"])
