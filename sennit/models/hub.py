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

REPO_ID = re.compile(r"(?P<repo>(\w[\w.-]*/)?\w[\w.-]*)(@(?P<commit>[0-9a-f]{40}))?", re.ASCII)
PINNED = {
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "1427fd652930e4ba29e8149678df786c240d8825",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "ibm-granite/granite-embedding-97m-multilingual-r2": "d0638e6c9b1f30388df3fd3187951b547c422883",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
"""The default models' commits: those that were measured."""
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
        if not self.on_hub:
            return path
        if not path.is_file():
            with _hub(self.name) as hub:
                # This fails at once with no network, where the download would retry for 23 seconds.
                hub.model_info(self.name, timeout=HUB_TIMEOUT)
                cache = _hub_cache()
                path = Path(
                    hub.hf_hub_download(self.name, file, revision=self.revision, cache_dir=cache)
                )
        # `hf cache prune` deletes a commit that no ref names, and a download by commit writes none.
        reference = _root(self.name) / "refs" / f"sennit-{self.revision}"
        if not reference.is_file():
            with suppress(OSError):
                write_atomically(reference, self.revision.encode())
        return path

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
    """List a model's files. A Hub model is at the commit that follows `@` in its name, else at its
    pinned one, else at the one at which this machine first listed it."""
    if folder := local_folder(name):
        return Repo(name, fingerprint(folder), _files_in(folder), folder, on_hub=False)
    if not (match := REPO_ID.fullmatch(name)):
        raise ModelError(
            f"No model at {name!r}. Name a folder, or a Hugging Face 'owner/model', "
            "which may end in '@' and a full commit."
        )
    repo = match["repo"]
    commit = match["commit"] or PINNED.get(repo)
    revision, files = _listed(repo, commit) or _list(repo, commit)
    return Repo(repo, revision, files, _root(repo) / "snapshots" / revision)


def floating_repo(name: str) -> str | None:
    """The repository, if this is the name of a Hub model and gives no commit."""
    name = name.removeprefix("torch:")
    match = None if local_folder(name) else REPO_ID.fullmatch(name)
    return name if match and not match["commit"] else None


def first_listed(repo: str) -> str | None:
    """The commit that this machine took for the repository's latest."""
    listed = _listed(repo, None)
    return listed[0] if listed else None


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


def _root(repo: str) -> Path:
    return _hub_cache() / f"models--{repo.replace('/', '--')}"


def _listing(repo: str, commit: str | None) -> Path:
    return _root(repo) / (f"sennit-files-{commit}.json" if commit else "sennit-files.json")


def _listed(repo: str, commit: str | None) -> tuple[str, frozenset[str]] | None:
    for listing in (_listing(repo, commit), _listing(repo, None)):
        with suppress(OSError, ValueError):
            revision, files = json.loads(listing.read_bytes())
            if commit in (None, revision):
                return revision, frozenset(files)
    return None


def _list(repo: str, commit: str | None) -> tuple[str, frozenset[str]]:
    try:
        with _hub(f"{repo}@{commit}" if commit else repo) as hub:
            info = hub.model_info(repo, revision=commit, timeout=HUB_TIMEOUT)
    except ModelError:
        # Another program may have filled the Hub's cache before the network went away.
        main = _root(repo) / "refs" / "main"
        revision = commit or (main.read_text().strip() if main.is_file() else None)
        if not revision or not (files := _files_in(_root(repo) / "snapshots" / revision)):
            raise
        return revision, files
    revision, names = commit or info.sha, [sibling.rfilename for sibling in info.siblings]
    with suppress(OSError):  # A read-only cache may still hold every file.
        write_atomically(_listing(repo, commit), json.dumps([revision, names]).encode())
    return revision, frozenset(names)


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
