"""A real model that loads and runs in milliseconds."""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from tokenizers.implementations import BertWordPieceTokenizer


def write_tiny_bert(folder, tokenizer=None, *, width=8, positions=16, seed=0):
    """One layer of random weights. Without a `tokenizer.json`, it reads a letter at a time."""
    folder.mkdir()
    letters = [mark + c for mark in ("", "##") for c in string.ascii_lowercase + string.digits]
    vocabulary = {token: n for n, token in enumerate(["[UNK]", "[CLS]", "[SEP]", *letters])}
    read = Tokenizer.from_file(str(tokenizer)) if tokenizer else BertWordPieceTokenizer(vocabulary)
    read.save(str(folder / "tokenizer.json"))
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config | {"max_position_embeddings": positions}))
    rows = {"word": read.get_vocab_size(), "position": positions, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (size, width) for name, size in rows.items()}
    layer = "encoder.layer.0"
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value")]
    for name in [*attention, "attention.output.dense", "intermediate.dense", "output.dense"]:
        shapes |= {f"{layer}.{name}.weight": (width, width), f"{layer}.{name}.bias": (width,)}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (width,), f"{name}.LayerNorm.bias": (width,)}
    random = np.random.default_rng(seed)
    tensors = {name: random.normal(size=shape).astype(np.float16) for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors")
    return folder
