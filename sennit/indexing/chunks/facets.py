"""What filters can match a chunk by; see `core.filters`."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePath

from sennit.core.errors import InputError
from sennit.core.types.filters import facet, metadata_facets
from sennit.core.types.sources import Source

MAX_LABELS_TIMES_PAGES = 1_000_000
PAGE_CHARS = 1000


def check_labels(source: Source) -> None:
    """Every chunk carries all of its source's tags and people, so their product must be bounded."""
    labels = len(source.tags) + len(source.people)
    if labels and labels * (len(source.text) // PAGE_CHARS + 1) > MAX_LABELS_TIMES_PAGES:
        raise InputError(
            f"{source.id[:40]!r} has {labels:,} tags and people, too many for its length: split it"
        )


def source_facets(source: Source) -> set[str]:
    found = {facet("source", source.id), *metadata_facets(source.metadata)}
    found.update(_folder_facets(source.id.rpartition("/")[0]))
    found |= label_facets(source.tags, source.people)
    if source.kind == "fact" and (stated_by := source.metadata.get("stated_by")):
        found.add(facet("source", stated_by))
    if source.path:
        found.update(_path_facets(source.path))
    if source.parent is not None:
        found.add(facet("parent", source.parent))
    return found


def label_facets(tags: Iterable[str], people: Iterable[str]) -> set[str]:
    tagged = {facet("tag", level) for tag in tags for level in (*_prefixes(tag), tag)}
    return tagged | {facet("person", person) for person in people}


@lru_cache(maxsize=256)
def _folder_facets(folder: str) -> list[str]:
    return [facet("folder", level) for level in _prefixes(f"{folder}/") if level]


@lru_cache(maxsize=256)
def _path_facets(path: str) -> list[str]:
    place = PurePath(path)
    above = _path_facets(str(place.parent)) if place.parent != place else []
    return [*above, facet("path", place.as_posix())]


def _prefixes(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:end]) for end in range(1, len(steps))]
