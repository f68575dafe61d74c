"""BERT and XLM-R as ONNX graphs."""

import numpy as np

from sennit.models.local.builder import FUSED, Builder, ints
from sennit.models.local.recipe import first_position

# GELU never falls below -0.17, so that for a peak of 1 or more it needs few steps below zero.
GELU_ZERO = 38


class Bert(Builder):
    def encoder(self, *, classify: bool) -> str:
        """Each token's state or, with `classify`, each sequence's logits."""
        state, norm = self.embeddings(), "embeddings.LayerNorm"
        layers = self._config["num_hidden_layers"]
        for index in range(layers):
            name = f"encoder.layer.{index}"
            # A classifier reads the first token alone, so its last layer can skip the others.
            state = self.attention(state, norm, name, classify and index == layers - 1)
            state, norm = self.feed_forward(state, name), f"{name}.output.LayerNorm"
        return self.classifier(state) if classify else state

    def embeddings(self) -> str:
        words = self._look_up("embeddings.word_embeddings")
        types = self._read("embeddings.token_type_embeddings.weight")
        if len(types) > 1:
            words = self._op("Add", words, self._op("Gather", types, "token_type_ids"))
        else:
            words = self._op("Add", words, types[0])
        table = self._read("embeddings.position_embeddings.weight")[first_position(self._config) :]
        width = self._op("Shape", "input_ids", start=1)
        positions = self._op("Slice", table, ints(0), width)
        return self._add_and_norm(words, positions, "embeddings.LayerNorm")

    def attention(self, state: str, norm: str, layer: str, first_only: bool) -> str:
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        evened, factors = self._even_out(state, norm, parts)
        asking = evened
        if first_only:
            state, asking = self._first_token(state), self._first_token(evened)
        inputs = [
            self._dense(value, part, factors)
            for value, part in zip((asking, evened, evened), parts, strict=True)
        ]
        if not self._quantize:
            inputs += ["", self._padding()]
        heads = self._config["num_attention_heads"]
        attended = self._op("MultiHeadAttention", *inputs, domain=FUSED, num_heads=heads)
        output = self._dense(attended, f"{layer}.attention.output.dense")
        return self._add_and_norm(output, state, f"{layer}.attention.output.LayerNorm")

    def feed_forward(self, state: str, layer: str) -> str:
        up, down = f"{layer}.intermediate.dense", f"{layer}.output.dense"
        evened, factors = self._even_out(state, f"{layer}.attention.output.LayerNorm", [up])
        inner = self._op("Gelu", self._dense(evened, up, factors), domain=FUSED)
        dense = self._dense_by_token if self._quantize else self._float_dense
        return self._add_and_norm(dense(inner, down), state, f"{layer}.output.LayerNorm")

    def classifier(self, state: str) -> str:
        is_bert = self._config["model_type"] == "bert"
        pooler = "pooler.dense" if is_bert else "classifier.dense"
        head = "classifier" if is_bert else "classifier.out_proj"
        pooled = self._op("Tanh", self._float_dense(self._op("Flatten", state), pooler))
        return self._float_dense(pooled, head)

    def _dense_by_token(self, value: str, name: str) -> str:
        """A scale for each token, since after GELU a few tokens dwarf the rest."""
        peaks = self._op("Max", self._op("ReduceMax", value, axes=[-1]), np.array(1, np.float32))
        return self._stepped_dense(value, name, peaks, zero=GELU_ZERO)

    def _add_and_norm(self, value: str, skip: str, name: str) -> str:
        gain, shift = self._read(f"{name}.weight"), self._read(f"{name}.bias")
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        total = self._op("Add", value, skip)
        return self._op("LayerNormalization", total, gain, shift, epsilon=epsilon)
