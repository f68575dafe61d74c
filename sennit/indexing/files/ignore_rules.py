"""The patterns of a .gitignore or .sennitignore file."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from sennit.readers.shared.decoding import decode


@dataclass(frozen=True, slots=True)
class IgnoreRule:
    folder: str
    """Where its file lies: empty at the root, else ending in a slash."""
    glob: str
    spec: GitIgnoreSpec
    ignores: bool
    only_folders: bool

    def matches(self, relative: str, *, is_folder: bool) -> bool:
        """Git tests the entry itself, where pathspec also matches all that lies below a match.

        The difference shows in `*` followed by `!*/`, so each glob sees only as many parts of
        the path as it has itself.
        """
        path = relative.removeprefix(self.folder)
        if self.only_folders and not is_folder:
            return False
        if "/" not in self.glob:
            path = path.rpartition("/")[2]
        elif "**" not in self.glob and path.count("/") != self.glob.lstrip("/").count("/"):
            return False
        return self.spec.match_file(path)


def read_rules(path: Path, folder: str) -> tuple[IgnoreRule, ...]:
    rules = []
    for line in decode(path.read_bytes()).split("\n"):
        pattern = line if line.endswith("\\ ") else line.rstrip()
        glob = pattern.removeprefix("!").removesuffix("/")
        if glob and not pattern.startswith("#"):
            # Git passes over a malformed pattern, where pathspec raises.
            with suppress(ValueError, re.error):
                spec = GitIgnoreSpec.from_lines([glob])
                rules.append(IgnoreRule(folder, glob, spec, pattern[0] != "!", pattern[-1] == "/"))
    return tuple(rules)
