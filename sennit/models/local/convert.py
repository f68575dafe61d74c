"""A checkpoint as an ONNX graph."""

from pathlib import Path
from typing import Any

from safetensors import safe_open

from sennit.models.local.bert import Bert
from sennit.models.local.modern_bert import ModernBert


def convert(
    checkpoint: Path, config: dict[str, Any], *, classify: bool, first_only: bool, quantize: bool
) -> bytes:
    """The graph gives each token's state or, with `classify`, each sequence's logits."""
    with safe_open(checkpoint, "np") as tensors:
        if config["model_type"] == "modernbert":
            modern = ModernBert(tensors, config, quantize)
            return modern.serialize(modern.encoder(first_only=first_only))
        bert = Bert(tensors, config, quantize)
        return bert.serialize(bert.encoder(classify=classify))
