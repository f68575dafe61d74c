"""Finding the source that a user names."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from sennit.core.errors import NotFoundError
from sennit.core.types.chunks import Chunk
from sennit.core.types.events import Event
from sennit.core.types.filters import Scope, facet
from sennit.stores.behavior.history import History
from sennit.stores.behavior.subjects import attached, pages_of
from sennit.stores.ledger import chunks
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
