"""ModernBERT as an ONNX graph: rotary positions, local and global layers, and a gated MLP."""

from typing import Any

import numpy as np
from onnx import TensorProto

from sennit.models.local.builder import FUSED, Builder, ints
from sennit.models.local.recipe import MAX_TOKENS_CEILING

GLOBAL, LOCAL = "full_attention", "sliding_attention"
OUT_OF_REACH = -1e4
"""Added to an attention score, this leaves nothing of it."""
MIDDLE = 128
"""Stands for zero among unsigned bytes."""


class ModernBert(Builder):
    def encoder(self, *, first_only: bool) -> str:
        """Each token's state. Where only the first is read, the last layer skips the others."""
        state = self._norm(self._look_up("embeddings.tok_embeddings"), "embeddings.norm")
        length = self._op("Squeeze", self._op("Shape", "input_ids", start=1))
        positions = self._op("Range", np.array(0, np.int64), length, np.array(1, np.int64))
        window = self._window(positions)
        angles = {kind: self._angles(kind) for kind in (GLOBAL, LOCAL)}
        kinds = _layer_kinds(self._config)
        for index, kind in enumerate(kinds):
            name, reach = f"layers.{index}", window if kind == LOCAL else ""
            # The first layer reads the embeddings' norm, and has none of its own.
            norm = f"{name}.attn_norm" if index else "embeddings.norm"
            normed = self._norm(state, norm) if index else state
            cut = first_only and index == len(kinds) - 1
            attended = self._attention(normed, norm, f"{name}.attn", angles[kind], reach, cut)
            state = self._op("Add", self._first_token(state) if cut else state, attended)
            state = self._op("Add", state, self._mlp(state, name))
        return self._norm(state, "final_norm")

    def _attention(
        self, state: str, norm: str, name: str, angles: list[str], reach: str, first_only: bool
    ) -> str:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]
        evened, factors = self._even_out(state, norm, [f"{name}.Wqkv"])
        asking = evened
        if first_only:
            asking = self._first_token(evened)
            reach = reach and self._op("Slice", reach, ints(0), ints(1), ints(2))
        query, key, value = (
            self._dense(source, f"{name}.Wqkv", factors, _rows(part, width))
            for part, source in enumerate((asking, evened, evened))
        )
        query, key = (
            self._op("RotaryEmbedding", part, ints(0), *angles, domain=FUSED)
            for part in (query, key)
        )
        inputs = (query, key, value, "", self._padding(), reach)
        attended = self._op("MultiHeadAttention", *inputs, domain=FUSED, num_heads=heads)
        return self._dense_by_token(attended, f"{name}.Wo")

    def _mlp(self, state: str, layer: str) -> str:
        norm, up = f"{layer}.mlp_norm", f"{layer}.mlp.Wi"
        evened, factors = self._even_out(self._norm(state, norm), norm, [up])
        width = self._config["intermediate_size"]
        value, gate = (self._dense(evened, up, factors, _rows(part, width)) for part in (0, 1))
        if self._config["hidden_activation"] == "silu":
            active = self._op("QuickGelu", value, domain=FUSED, alpha=1.0)
        else:
            active = self._op("Gelu", value, domain=FUSED)
        return self._dense_by_token(self._op("Mul", active, gate), f"{layer}.mlp.Wo")

    def _dense_by_token(self, value: str, name: str) -> str:
        """A scale for each token, since a few tokens dwarf the rest."""
        if not self._quantize:
            return self._float_dense(value, name)
        peaks = self._op("ReduceMax", self._op("Abs", value), axes=[-1])
        peaks = self._op("Max", peaks, np.array(1e-6, np.float32))
        return self._stepped_dense(value, name, peaks, zero=MIDDLE)

    def _window(self, positions: str) -> str:
        """What a local layer adds to the attention scores."""
        column = self._op("Unsqueeze", positions, ints(0, 1, 3))
        distances = self._op("Abs", self._op("Sub", column, positions))
        far = self._op(
            "Greater", distances, np.array(self._config["local_attention"] // 2, np.int64)
        )
        far = self._op("Cast", far, to=TensorProto.FLOAT)
        return self._op("Mul", far, np.array(OUT_OF_REACH, np.float32))

    def _angles(self, kind: str) -> list[str]:
        """The cosines and sines by which each position turns."""
        size = self._config["hidden_size"] // self._config["num_attention_heads"]
        rates = _theta(self._config, kind) ** -(np.arange(0, size, 2) / size)
        angles = np.outer(np.arange(MAX_TOKENS_CEILING), rates)
        return [self._constant(turn(angles).astype(np.float32)) for turn in (np.cos, np.sin)]

    def _norm(self, value: str, name: str) -> str:
        gain, epsilon = self._read(f"{name}.weight"), self._config.get("norm_eps", 1e-5)
        return self._op("LayerNormalization", value, gain, self._bias(name), epsilon=epsilon)


def _layer_kinds(config: dict[str, Any]) -> list[str]:
    every, layers = config.get("global_attn_every_n_layers", 3), range(config["num_hidden_layers"])
    return config.get("layer_types") or [LOCAL if index % every else GLOBAL for index in layers]


def _theta(config: dict[str, Any], kind: str) -> float:
    """Transformers 5 saves it in a table for each kind of layer."""
    if table := config.get("rope_parameters"):
        return float(table[kind]["rope_theta"])
    local = config.get("local_rope_theta") if kind == LOCAL else None
    return float(local or config["global_rope_theta"])


def _rows(part: int, width: int) -> slice:
    return slice(part * width, (part + 1) * width)
