"""Finding the source that a user names."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from sennit.core.errors import NotFoundError
from sennit.core.lines import one_line
from sennit.core.types.chunks import Chunk
from sennit.core.types.events import Event
from sennit.core.types.filters import Scope, facet
from sennit.indexing.files.places import indexed
from sennit.nodes.expand.code.codebase import MAX_NEAREST, MIN_LIKENESS, Codebase
from sennit.stores.behavior.history import History
from sennit.stores.behavior.subjects import attached, pages_of
from sennit.stores.ledger.derived import chunks, names
from sennit.stores.ledger.events import concept_key

_CARD = re.compile(r"(.+)(?:#| card )([^#\s]+)")
"""As `due` names one, or as a search cites it."""


def chunks_of(db: Connection, scope: Scope, name: str) -> list[Chunk]:
    """Those of the source with this id, title or alias, or of the file at this path."""
    [group] = scope.groups
    source = pages_of(db, group, {concept_key(name): name}).get(concept_key(name))
    found = chunks.of_sources(db, group, [source] if source else [])
    if not found and "\0" not in name:
        written = os.path.expanduser(name)  # noqa: PTH111  (pathlib fails on an unknown user)
        paths = {Path(written).absolute(), Path(os.path.realpath(written))}
        near = (
            c for p in paths for c in chunks.with_facet(db, [group], facet("path", p.as_posix()))
        )
        found = [chunk for chunk in near if chunk.path and Path(chunk.path) in paths]
    if not (found := list(filter(scope.admits, found))):
        raise NotFoundError(
            f"there is no source {name[:200]!r} in group {group!r}: index it first; "
            "`sennit list` shows the sources"
        )
    return found


def nearest_names(db: Connection, scope: Scope, name: str) -> list[str]:
    """The titles, ids and definitions' names that it may be a typo of."""
    from rapidfuzz import fuzz, process

    [group] = scope.groups
    listed = [(page.source, page.name) for page in names.with_role(db, group, "page")]
    if "/" in name or "." in name:
        listed += [(file.source, file.source) for file in indexed(db, [group])]
    known = {called for source, called in listed if (group, source) not in scope.withheld}
    known.update(Codebase(db, group, scope.withheld).nearest(name))
    best = process.extract(
        name,
        sorted(known),
        scorer=fuzz.ratio,
        processor=str.casefold,
        limit=MAX_NEAREST,
        score_cutoff=MIN_LIKENESS,
    )
    return [one_line(found) for found, *_ in best]


def attached_by_path(db: Connection, history: History, event: Event) -> Event:
    """As `attached` does it; failing that, to the file at that path, or to a card of that file."""
    try:
        return attached(db, history, [event])[0]
    except NotFoundError:
        name = event.source or ""
        readings = [(name, ""), *([(c[1], f"#{c[2]}")] if (c := _CARD.fullmatch(name)) else [])]
        for path, card in readings:
            with suppress(NotFoundError):
                source, *others = {c.source for c in chunks_of(db, Scope((history.group,)), path)}
                if not others:
                    return attached(db, history, [replace(event, source=source + card)])[0]
        raise
