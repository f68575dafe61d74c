import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from sennit.models.hub import open_repo
from tests.models.local.samples import EMBEDDER


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A folder with a random one-layer BERT, and an empty cache for its graph."""
    folder = tmp_path / "tiny"
    folder.mkdir()
    shutil.copy(open_repo(EMBEDDER).fetch("tokenizer.json"), folder)
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps({**config, "max_position_embeddings": 16}))
    rows = {"word": 30522, "position": 16, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (size, 8) for name, size in rows.items()}
    layer = "encoder.layer.0"
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value")]
    for name in [*attention, "attention.output.dense", "intermediate.dense", "output.dense"]:
        shapes |= {f"{layer}.{name}.weight": (8, 8), f"{layer}.{name}.bias": (8,)}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (8,), f"{name}.LayerNorm.bias": (8,)}
    random = np.random.default_rng(0)
    tensors = {name: random.normal(size=shape).astype(np.float16) for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder
