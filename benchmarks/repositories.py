"""Repositories that semble's code queries (MinishLab/semble, MIT) ask about, from registries.

Usage: python -m benchmarks.repositories FOLDER [NAME ...]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

_DOCS = (".md", ".rst")
_DOC_FOLDERS = ("doc", "docs")


@dataclass(frozen=True, slots=True)
class Release:
    name: str
    registry: Literal["pip", "npm", "debian", "maven"]
    package: str
    version: str
    code: str
    """The folder that the queries ask about."""
    labelled: str | None = None
    """What the labels call that folder, where they differ."""
    held_out: bool = False
    """No weight or rule was chosen by looking at its results."""


_KTOR = "ktor-client/ktor-client-core/common/src"
_JSON_NET = "Src/Newtonsoft.Json"
RELEASES = (
    Release("click", "pip", "click", "8.3.2", "src/click"),
    Release("requests", "pip", "requests", "2.33.1", "src/requests"),
    Release("flask", "pip", "flask", "3.1.3", "src/flask"),
    Release("starlette", "pip", "starlette", "0.52.1", "starlette"),
    Release("express", "npm", "express", "5.2.1", "lib"),
    Release("redux", "npm", "redux", "5.0.1", "src"),
    Release("zod", "npm", "zod", "4.3.6", "src", "packages/zod/src"),
    Release("sinatra", "debian", "ruby-sinatra", "4.1.1", "lib"),
    Release("monolog", "debian", "php-monolog", "3.9.0", "src/Monolog"),
    Release("httpx", "pip", "httpx", "0.28.1", "httpx", held_out=True),
    Release("axios", "npm", "axios", "1.13.2", "lib", held_out=True),
    Release("chi", "debian", "golang-github-go-chi-chi", "5.2.0", ".", held_out=True),
    Release("rack", "debian", "ruby-rack", "3.1.20", "lib/rack", held_out=True),
    Release("guzzle", "debian", "guzzle", "7.9.2", "src", held_out=True),
    Release("ktor", "maven", "io.ktor:ktor-client-core-jvm", "3.4.1", "commonMain", _KTOR, True),
    Release("newtonsoft-json", "debian", "newtonsoft-json", "6.0.8+dfsg", _JSON_NET, held_out=True),
)


@dataclass(frozen=True, slots=True)
class Repo:
    release: Release
    root: Path

    @property
    def folder(self) -> Path:
        return self.root / self.release.code

    @property
    def docs(self) -> list[Path]:
        """The documents at its top, and in its folder of them."""
        nested = (path for name in _DOC_FOLDERS for path in (self.root / name).rglob("*"))
        return sorted(path for path in (*self.root.iterdir(), *nested) if path.suffix in _DOCS)

    def staged(self, parent: Path, *, docs: bool) -> Path:
        """A copy of its code in `parent`, alone or with its documents laid in beside it."""
        folder = parent / self.folder.name
        if not folder.exists():
            ignore = shutil.ignore_patterns(*(f"*{ending}" for ending in _DOCS))
            shutil.copytree(self.folder, folder, ignore=ignore)
            for path in self.docs if docs else ():
                copy = folder / path.relative_to(self.root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, copy)
        return folder

    def label(self, source_id: str) -> str:
        """The path that the labels use for a source of `folder`, or of a staged copy."""
        inside = Path(source_id.partition("/")[2])
        top = "" if inside.suffix in _DOCS else self.release.labelled or self.release.code
        return (top / inside).as_posix()


def fetch(folder: Path, names: Collection[str]) -> dict[str, Repo]:
    """Download into `folder` those of the named releases that it does not hold yet."""
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    repos = {}
    for release in (release for release in RELEASES if release.name in names):
        root = folder / f"{release.name}-{release.version}"
        if not root.exists():
            _download(release, root)
        repos[release.name] = Repo(release, root)
    return repos


def _download(release: Release, root: Path) -> None:
    package, version = release.package, release.version
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary"]
    maven = ["mvn", "--quiet", "dependency:copy", "-DoutputDirectory=."]
    command, pattern = {
        "pip": ([*pip, package, f"{package}=={version}"], "*.tar.gz"),
        "npm": (["npm", "pack", "--silent", f"{package}@{version}"], "*.tgz"),
        "debian": (["apt-get", "source", "-qq", "--tar-only", package], "*.orig.tar.?z"),
        "maven": ([*maven, f"-Dartifact={package}:{version}:jar:sources"], "*.jar"),
    }[release.registry]
    # Renamed into place last, so that an interrupted download is not taken for a whole one.
    with tempfile.TemporaryDirectory(dir=root.parent) as name:
        scratch = Path(name)
        subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        (archive,) = scratch.glob(pattern)
        if version not in archive.name:
            raise SystemExit(f"Got {archive.name}, but the benchmark needs version {version}.")
        top = scratch / "unpacked"
        if release.registry == "maven":
            shutil.unpack_archive(archive, top, "zip")
        else:
            shutil.unpack_archive(archive, top, filter="data")
            (top,) = top.iterdir()
        top.rename(root)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Download the code benchmark's repositories.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=[release.name for release in RELEASES])
    arguments = parser.parse_args()
    for repo in fetch(arguments.folder, arguments.names).values():
        print(repo.release.name, repo.folder)
