"""Finding a model's ONNX graph, or making it once."""

import hashlib
import shutil
from pathlib import Path

from sennit.core.errors import ModelError
from sennit.models.hub import Repo, cache_folder, write_atomically
from sennit.models.local.recipe import read_recipe

# Raise this whenever `convert` would write another graph.
CONVERTER_VERSION = 2
CHECKPOINT = "model.safetensors"
PUBLISHED_GRAPHS = ("onnx/model.onnx", "model.onnx")
# An ONNX file holds at most 2 GB.
MAX_CHECKPOINT_BYTES = 2_000_000_000


def find_graph(repo: Repo, *, classify: bool, quantize: bool) -> Path | None:
    """None where the model has no graph and none can be made."""
    published = next((file for file in PUBLISHED_GRAPHS if file in repo.files), None)
    # A published graph has float weights, so int8 is made from the checkpoint where it can be.
    if (quantize or not published) and _is_convertible(repo, classify):
        path = _cached_path(repo, classify, quantize)
        if path.is_file():
            return path
        if quantize or repo.fetch(CHECKPOINT).stat().st_size < MAX_CHECKPOINT_BYTES:
            _convert_once(repo, path, classify, quantize)
            return path
    if not published:
        return None
    for weights in repo.files & {f"{published}_data", f"{published}.data"}:
        repo.fetch(weights)
    return repo.fetch(published)


def _is_convertible(repo: Repo, classify: bool) -> bool:
    config = repo.read_json("config.json")
    if CHECKPOINT not in repo.files or config.get("auto_map"):
        return False
    if config.get("model_type") == "modernbert":
        return not classify and config.get("hidden_activation") in ("silu", "gelu")
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def _cached_path(repo: Repo, classify: bool, quantize: bool) -> Path:
    key = hashlib.sha256(f"{repo.revision}:{classify}:{CONVERTER_VERSION}".encode()).hexdigest()
    precision = "int8" if quantize else "fp32"
    return cache_folder() / "onnx" / f"{Path(repo.name).name}-{key[:16]}-{precision}.onnx"


def _convert_once(repo: Repo, path: Path, classify: bool, quantize: bool) -> None:
    from filelock import FileLock
    from safetensors import SafetensorError

    from sennit.models.local.convert import convert

    checkpoint, config = repo.fetch(CHECKPOINT), repo.read_json("config.json")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            for left_by_a_kill in path.parent.glob(f"{path.name}.partial*"):
                shutil.rmtree(left_by_a_kill, ignore_errors=True)
            if not path.is_file():
                first_only = read_recipe(repo).pooling == "cls"
                graph = convert(
                    checkpoint, config, classify=classify, first_only=first_only, quantize=quantize
                )
                write_atomically(path, graph)
    except (KeyError, SafetensorError) as error:
        raise ModelError(
            f"{checkpoint} is damaged or incomplete ({error}). Delete it, or copy it again."
        ) from error
    except OSError as error:
        raise ModelError(
            f"Cannot write to {path.parent} ({error.strerror}). "
            "Make room there, or set XDG_CACHE_HOME to another folder."
        ) from error
