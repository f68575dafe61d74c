"""Finding one's way among the stored sources: by their kind, words, labels and links."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from sqlalchemy import Connection

from sennit.core.types.sources import Source
from sennit.indexing.chunks.readable import readable
from sennit.stores.ledger import sources
from sennit.stores.ledger.derived import names
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.ledger.events import concept_key
from sennit.text.terms import fold

MAX_COUNTED = 5000
"""Each must be decoded, so more would slow the first page of a large home."""
MAX_LABELS = 20


@dataclass(slots=True)
class Shelf:
    total: int = 0
    page: list[Source] = field(default_factory=list)
    labels: dict[str, Counter[str]] = field(default_factory=dict)

    def count(self, source: Source) -> None:
        for name, values in _labels(source).items():
            self.labels.setdefault(name, Counter()).update(dict.fromkeys(filter(None, values), 1))


def shelf(
    db: Connection, group: str, ids: Sequence[str], words: str, kinds: Collection[str], page: slice
) -> Shelf:
    found, wanted = Shelf(), fold(words).split()
    if not (wanted or kinds):
        for source in _loaded(db, group, ids[:MAX_COUNTED]):
            found.count(source)
        return Shelf(len(ids), list(_loaded(db, group, ids[page])), found.labels)
    places = range(len(ids))[page]
    for source in _loaded(db, group, ids):
        if (not kinds or source.kind in kinds) and _holds(source, wanted):
            if found.total in places:
                found.page.append(source)
            if found.total < MAX_COUNTED:
                found.count(source)
            found.total += 1
    return found


def linked(db: Connection, group: str, link: str, source: str) -> str | None:
    """Of the pages with the link's name: one at the path that it spells, and the nearest."""
    pages = names.with_keys(db, group, ["page"], [concept_key(posixpath.basename(link))])
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), link))

    def fit(page: str) -> tuple[bool, bool, int]:
        stem = posixpath.splitext(page)[0]
        shared = posixpath.commonprefix([page, source]).count("/")
        return stem == beside, f"/{stem}".endswith(f"/{link}"), shared

    return max(sorted(page.source for page in pages), key=fit, default=None)


def _loaded(db: Connection, group: str, ids: Sequence[str]) -> Iterator[Source]:
    for part in batches(ids):
        yield from map(sources.get(db, group, part).__getitem__, part)


def _holds(source: Source, words: Sequence[str]) -> bool:
    text = fold(f"{source.id}\n{source.title}\n{readable(source).text}") if words else ""
    return all(word in text for word in words)


def _levels(path: str) -> Iterator[str]:
    """A filter on a folder or a tag takes in those below it."""
    return accumulate(path.split("/"), "{}/{}".format)


def _labels(source: Source) -> dict[str, Iterable[str | None]]:
    return {
        "kinds": [source.kind],
        "folders": _levels(source.id.rpartition("/")[0]),
        "tags": [level for tag in source.tags for level in _levels(tag)],
        "people": [*source.people, *(block.speaker for block in source.blocks)],
        "parents": [source.parent],
    }
