"""Which file a link leads to, as Obsidian decides it."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import Connection

from sennit.readers.shared.links import link_name, page_name, page_path
from sennit.stores.ledger.derived import names
from sennit.stores.ledger.derived.names import Name
from sennit.stores.ledger.events import concept_key
from sennit.text.terms import fold


def file_key(source: str) -> str:
    return concept_key(page_name(source))


def resolve(link: str, origin: str, namesakes: Iterable[str]) -> str | None:
    """Of the sources with the link's file name: the one at that path, counted from the linking
    file if it starts with a dot and else from the top; or else one whose path ends so, first from
    below the linking file, and the shortest. The top is the folder that was indexed."""
    # Of files that differ only in their extension, a link means the note.
    ordered = sorted(namesakes, key=lambda source: (not source.endswith(".md"), source))
    paths = {fold(page_path(source)): source for source in reversed(ordered)}
    link, here = fold(link), posixpath.dirname(fold(origin))
    if link.startswith(("./", "../")):
        return paths.get(posixpath.normpath(posixpath.join(here, link)))
    top, link = here.partition("/")[0], link.lstrip("/")
    if exact := paths.get(f"{top}/{link}"):
        return exact
    # The indexed folder may itself lie deeper in the vault, from whose top the link counts.
    ending = [p for p in paths if f"/{p}".endswith(f"/{link}") or link.endswith(f"/{p}")]

    def distance(path: str) -> tuple[bool, bool, int, str]:
        return not path.startswith(f"{here}/"), not path.startswith(f"{top}/"), len(path), path

    return paths[min(ending, key=distance)] if ending else None


class Files:
    """The documents that some links may lead to, and those that share a title with any of them."""

    def __init__(self, db: Connection, group: str, keys: Collection[str]) -> None:
        rows = names.with_keys(db, group, ["file"], keys) if keys else []
        if titles := {row.entity for row in rows}.difference(keys):
            rows += names.with_keys(db, group, ["file"], titles)
        self._by_name: defaultdict[str, dict[str, Name]] = defaultdict(dict)
        self._by_title: defaultdict[str, set[str]] = defaultdict(set)
        for row in rows:
            if row.key == file_key(row.source):
                self._by_name[row.key][row.source] = row
            if row.key == row.entity:
                self._by_title[row.entity].add(row.source)

    def called(self, link: str) -> dict[str, Name]:
        return self._by_name.get(concept_key(link_name(link)), {})

    def is_shared(self, title_key: str) -> bool:
        """Pages with one title are one entity, so a link to one of them needs another."""
        return len(self._by_title.get(title_key, ())) > 1


def to_link_again(
    db: Connection, group: str, before: Iterable[Name], after: Iterable[Name]
) -> set[str]:
    """Given the `file` names of some keys, the sources whose links or entity may have changed."""
    old, new = set(before), set(after)
    if not (keys := {row.key for row in old ^ new}):
        return set()
    had, has = (Counter(r.key for r in rows if r.key == r.entity) for rows in (old, new))
    pages = {
        r.source for r in old & new if r.key == r.entity and (had[r.key] > 1) != (has[r.key] > 1)
    }
    linking = names.with_keys(db, group, ["stated"], keys | set(map(file_key, pages)))
    return pages | {name.source for name in linking}
