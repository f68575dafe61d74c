"""Telling a file or folder that has moved from one that is new, or only unplugged."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from pathlib import Path

from sqlalchemy import Connection

from sennit.core.ids import digest_bytes
from sennit.indexing.files.walk import locate
from sennit.stores.ledger import files
from sennit.stores.ledger.files import File, Root

_SAYS_NOTHING = frozenset({"", digest_bytes(b"")})


def has_moved(db: Connection, old: Root, folder: Path, only: Path | None, max_bytes: int) -> bool:
    """Whether `folder`, or `only` this file in it, is the missing root of the same name.

    That root may just be unplugged, and two diaries have the same file names, so half of its
    files must be here and one at least unchanged.
    """
    if Path(old.path).exists():
        return False
    had = files.under(db, old).values()
    here = {file: path for file in had if (path := locate(folder, file.relative))}
    if not had or 2 * len(here) < len(had) or not (old.whole or only in {None, *here.values()}):
        return False
    return any(_holds(path, file, max_bytes) for file, path in here.items())


def _holds(path: Path, file: File, max_bytes: int) -> bool:
    if file.content in _SAYS_NOTHING:
        return False
    try:
        fits = path.is_file() and (file.named or path.stat().st_size <= max_bytes)
        return fits and digest_bytes(path.read_bytes()) == file.content
    except OSError:
        return False


def mostly_found(had: Collection[File], fresh: Iterable[File]) -> bool:
    """Whether a missing root's files have turned up under another folder's name."""
    contents = {file.content for file in fresh}
    telling = [file for file in had if file.content not in _SAYS_NOTHING]
    return 2 * sum(file.content in contents for file in telling) > len(telling)


def departed(
    db: Connection, roots: Mapping[str, Root], fresh: Sequence[File], surveyed: Container[str]
) -> list[File]:
    """Files outside the survey that held what these hold, and have left a folder that is there."""
    if not fresh:
        return []
    twins = files.holding(db, fresh[0].group, {file.content for file in fresh} - _SAYS_NOTHING)
    return [
        file
        for file in twins
        if file.id not in surveyed
        and (folder := Path(roots[file.root].path)).is_dir()
        and _is_in_use(folder, roots[file.root])
        and locate(folder, file.relative) is None
    ]


def _is_in_use(folder: Path, root: Root) -> bool:
    """An unplugged drive can leave an empty mount point behind."""
    try:
        return not root.whole or any(folder.iterdir())
    except OSError:
        return False


def pair(fresh: Sequence[File], left: Iterable[File]) -> dict[str, File]:
    """By a new file's id, one that left with the same content. Among copies, the name decides."""
    vacated: defaultdict[str, defaultdict[str, list[File]]] = defaultdict(lambda: defaultdict(list))
    for file in left:
        if file.content:
            vacated[file.content][_name(file)].append(file)
    pairs = {}
    for file in fresh:
        if file.content in vacated and (namesakes := vacated[file.content].get(_name(file))):
            pairs[file.id] = namesakes.pop(0)
    rest = {
        content: [file for namesakes in by_name.values() for file in namesakes]
        for content, by_name in vacated.items()
    }
    for file in fresh:
        if file.id not in pairs and rest.get(file.content):
            pairs[file.id] = rest[file.content].pop(0)
    return pairs


def _name(file: File) -> str:
    return file.id.rpartition("/")[2]
