"""What Git's rules and `.sennitignore` leave out. Paths and patterns are bytes, as in Git."""

import os
import re
import shutil
import subprocess
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import gitmatch

from sennit.readers.shared.decoding import decode

IGNORE_FILES = (".gitignore", ".sennitignore")
GIT_SECONDS = 10
_NEEDLESS = re.compile(r"(?:^|(?<=^!))/(?=\*{2,}(?:/|\s*$))|(?<=[^\\]\*\*)\*+|(?<=^\*\*)\*+")
"""A slash before a leading `**`, and a third star. Git passes over them, but gitmatch does not."""


@dataclass(frozen=True, slots=True)
class _Rule:
    folder: bytes
    """Where its patterns start from, ending in a slash."""
    pattern: gitmatch.Pattern[bytes]

    def matches(self, path: bytes, is_folder: bool) -> bool:
        return self.pattern.match(path.removeprefix(self.folder), is_folder)


@dataclass(frozen=True, slots=True)
class Ignores:
    """The rules that hold in one folder. The last that matches decides."""

    folder: bytes = b"/"
    """Its path, from the top of the repository or else from where the walk began."""
    rules: tuple[_Rule, ...] = ()
    any_case: bool = False

    def exclude(self, name: str, *, is_folder: bool = False) -> bool:
        path = self.folder + name.encode()
        matching = (rule for rule in reversed(self.rules) if rule.matches(path, is_folder))
        return next((not rule.pattern.negative for rule in matching), False)

    def describe(self) -> str:
        """Equal for two that leave out the same names."""
        rules = [(r.folder, r.pattern.pattern, r.pattern.ignorecase) for r in self.rules]
        return repr((self.folder, rules))

    def below(self, name: str) -> "Ignores":
        return replace(self, folder=self.folder + name.encode() + b"/")

    def with_those_of(self, folder: Path) -> "Ignores":
        """A repository's own settings yield to every ignore file."""
        if not os.path.lexists(folder / ".git"):
            known = self
        else:
            excludes, any_case = _git_settings(folder)
            known = replace(self, any_case=any_case)
            known = replace(known, rules=(*known._read(*excludes), *self.rules))
        own = known._read(*(folder / name for name in IGNORE_FILES))
        return replace(known, rules=(*known.rules, *own))

    def _read(self, *files: Path) -> list[_Rule]:
        lines = [
            _NEEDLESS.sub("", line).encode()
            for file in files
            if os.path.isfile(file)  # noqa: PTH113  (`Path` raises if a folder above is closed.)
            for line in decode(file.read_bytes()).split("\n")
        ]
        patterns = gitmatch.compile(lines, ignorecase=self.any_case).patterns
        return [_Rule(self.folder, pattern) for pattern in patterns]


def from_above(root: Path, outer: Path | None = None) -> Ignores:
    """The rules that reach a folder from the repository around it, or from an `outer` folder and
    its repository. It was named, so those that would leave out the folder itself, or one above it,
    are dropped."""
    root, outer = root.absolute(), (outer or root).absolute()
    top = next((up for up in (outer, *outer.parents) if os.path.lexists(up / ".git")), outer)
    found, folder = Ignores(), top
    for name in root.relative_to(top).parts:
        found, folder = found.with_those_of(folder), folder / name
        if found.exclude(shown := printable(name), is_folder=True):
            path = found.folder + shown.encode()
            kept = (r for r in found.rules if r.pattern.negative or not r.matches(path, True))
            found = replace(found, rules=tuple(kept))
        found = found.below(shown)
    return found


def printable(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))


def _git_settings(top: Path) -> tuple[list[Path], bool]:
    """The user's and the repository's lists of excludes, and whether case is ignored."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))  # noqa: PTH111
    users = _config(top, "path", "core.excludesFile") or config / "git" / "ignore"
    repository = top / ".git"
    if repository.is_file():  # A submodule, or a linked working tree.
        repository = top / os.fsdecode(repository.read_bytes()).removeprefix("gitdir:").strip()
        if (shared := repository / "commondir").is_file():
            repository /= os.fsdecode(shared.read_bytes()).strip()
    any_case = _config(top, "bool", "core.ignoreCase") == "true"
    return [top / users, repository / "info" / "exclude"], any_case


def _config(top: Path, kind: str, name: str) -> str:
    """Only Git knows which of its files, and of their conditional includes, apply here."""
    with suppress(OSError, subprocess.TimeoutExpired):
        if git := shutil.which("git"):
            command = [git, "-C", str(top), "config", f"--type={kind}", "--get", name]
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=GIT_SECONDS,
                check=False,
            )
            return os.fsdecode(done.stdout).strip()
    return ""
