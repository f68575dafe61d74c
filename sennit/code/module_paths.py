"""The paths of a repository, arranged for finding the file that an import names."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence


class Files:
    def __init__(self, paths: Collection[str]) -> None:
        self.paths = frozenset(paths)
        self.roots = sorted({path.partition("/")[0] for path in paths})
        self.by_name: dict[str, list[str]] = defaultdict(list)
        self.by_folder: dict[str, list[str]] = defaultdict(list)
        self._by_tail: dict[tuple[str, ...], list[str]] = defaultdict(list)
        """By the last folder too, since every package has an `__init__.py` or an `index.ts`."""
        for path in sorted(paths):
            folder, name = posixpath.split(path)
            self.by_name[name].append(path)
            self.by_folder[folder].append(path)
            self._by_tail[_tail(path)].append(path)

    def first(self, candidates: Iterable[str]) -> str | None:
        return next((path for path in candidates if path in self.paths), None)

    def ending(self, suffix: str) -> list[str]:
        named = self._by_tail.get(_tail(suffix)) if "/" in suffix else self.by_name.get(suffix)
        return [path for path in named or () if f"/{path}".endswith(f"/{suffix}")]


def _tail(path: str) -> tuple[str, ...]:
    return tuple(path.rsplit("/", 2)[-2:])


def nearest(paths: Sequence[str], to: str) -> str | None:
    """The path that shares the most folders with `to`; among equals, the least deep."""
    steps = to.split("/")

    def distance(path: str) -> tuple[int, int]:
        shared = posixpath.commonprefix([steps, path.split("/")])
        return -len(shared), path.count("/")

    return min(paths, key=distance, default=None)


def ancestors(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:end]) for end in range(len(steps) - 1, 0, -1)]
