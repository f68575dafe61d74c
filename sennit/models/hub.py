"""A model's files, from a folder or the Hugging Face Hub. What is cached never asks the network."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sennit.core.errors import ModelError

REPO_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
HUB_TIMEOUT = 10
MODEL_SUFFIXES = (".json", ".safetensors", ".onnx", ".onnx_data", ".bin")
SAMPLES_PER_FILE = 64
SAMPLE_BYTES = 16_384


@dataclass(frozen=True, slots=True)
class Repo:
    name: str
    revision: str
    """The Hub's commit, or a folder's fingerprint."""
    files: frozenset[str]
    folder: Path
    on_hub: bool = True

    def fetch(self, file: str) -> Path:
        if file not in self.files:
            raise ModelError(f"{self.name} has no {file}. Check the model's name.")
        path = self.folder / file
        if path.is_file() or not self.on_hub:
            return path
        with _hub(self.name) as hub:
            # This fails at once without a network, where the download would retry for 23 seconds.
            hub.model_info(self.name, timeout=HUB_TIMEOUT)
            cache = _hub_cache()
            return Path(
                hub.hf_hub_download(self.name, file, revision=self.revision, cache_dir=cache)
            )

    def read_json(self, file: str) -> Any:
        """An empty mapping where there is no such file."""
        if file not in self.files:
            return {}
        path = self.fetch(file)
        try:
            return json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise ModelError(f"Cannot read {path} ({error}). Restore or delete it.") from error


def open_repo(name: str) -> Repo:
    """List a model's files. A Hub model stays at the commit at which it was first listed."""
    if folder := local_folder(name):
        return Repo(name, fingerprint(folder), _files_in(folder), folder, on_hub=False)
    if not REPO_ID.fullmatch(name):
        raise ModelError(f"No model at {name!r}. Name a folder, or a Hugging Face 'owner/model'.")
    root = _hub_cache() / f"models--{name.replace('/', '--')}"
    listing = root / "sennit-files.json"
    try:
        revision, files = json.loads(listing.read_bytes())
    except (OSError, ValueError):
        revision, files = _list(name, root, listing)
    return Repo(name, revision, frozenset(files), root / "snapshots" / revision)


def local_folder(name: str) -> Path | None:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib raises on an unknown user)
    return path.resolve() if name and path.is_dir() else None


def fingerprint(folder: Path) -> str:
    """Identify a model by samples of its files: training changes weights everywhere."""
    digest = hashlib.sha256()
    for file in sorted(file for file in _files_in(folder) if file.endswith(MODEL_SUFFIXES)):
        size = (folder / file).stat().st_size
        digest.update(f"{file}:{size}".encode())
        with (folder / file).open("rb") as stream:
            for offset in range(0, size, max(size // SAMPLES_PER_FILE, SAMPLE_BYTES)):
                stream.seek(offset)
                digest.update(stream.read(SAMPLE_BYTES))
    return digest.hexdigest()[:12]


def cache_folder() -> Path:
    return _user_cache() / "sennit"


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f"{path.name}.partial") as scratch:
        partial = Path(scratch, path.name)
        with partial.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)


def silence_hub_telemetry() -> None:
    """Call before anything imports `huggingface_hub`, which reads this once."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def _list(name: str, root: Path, listing: Path) -> tuple[str, frozenset[str]]:
    try:
        with _hub(name) as hub:
            info = hub.model_info(name, timeout=HUB_TIMEOUT)
    except ModelError:
        # Another program may have filled the Hub's cache before the network went away.
        reference = root / "refs" / "main"
        if not reference.is_file():
            raise
        revision = reference.read_text().strip()
        return revision, _files_in(root / "snapshots" / revision)
    files = [sibling.rfilename for sibling in info.siblings]
    with suppress(OSError):  # A read-only cache may still hold every file.
        write_atomically(listing, json.dumps([info.sha, files]).encode())
    return info.sha, frozenset(files)


@contextmanager
def _hub(name: str) -> Iterator[Any]:
    silence_hub_telemetry()
    import huggingface_hub

    try:
        yield huggingface_hub
    # The Hub's client lets its own errors, its transport's and the file system's through.
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            cause, cure = f"HTTP {status}", "Check its name, set HF_TOKEN if it is private"
        else:
            cause = str(error).partition("\n")[0][:120] or type(error).__name__
            cure = "Check the network and the disk, set HF_ENDPOINT to a mirror"
        raise ModelError(
            f"Cannot download {name} from Hugging Face ({cause}). "
            f"{cure}, or name a local copy instead."
        ) from error


def _files_in(folder: Path) -> frozenset[str]:
    paths = (path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.is_file())
    names = (path.relative_to(folder).as_posix() for path in paths)
    return frozenset(name for name in names if not name.startswith("."))


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def _hub_cache() -> Path:
    """Where `huggingface_hub` keeps its files, found without the cost of importing it."""
    home = Path(os.environ.get("HF_HOME") or _user_cache() / "huggingface")
    cache = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE")
    return Path(os.path.expandvars(cache or home / "hub")).expanduser()
