"""Files as an agent names them: by the paths that it can open from its working folder."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sennit.code.listings import the_one, undefined
from sennit.code.names import PATH_AND_LINES, as_name
from sennit.core.errors import InputError, NotFoundError
from sennit.core.lines import one_line

if TYPE_CHECKING:
    from sennit.client import Sennit
    from sennit.core.types.reports import Document

AROUND_LINES = 20  # To each side of a line that lies in no definition.
_SYMBOL = re.compile(r"[^\W\d][\w.$!?]*")


@dataclass(frozen=True, slots=True)
class Citing:
    is_local: bool
    """A remote caller is not told where the server keeps its other files."""

    def __call__(self, source: str, path: str | None) -> str:
        # A record, or one of a file's several sources, is not that file.
        if not path or not Path(path).as_posix().endswith(f"/{source.partition('/')[2]}"):
            return one_line(source)
        if Path(path).is_relative_to(here := Path.cwd()):
            return one_line(Path(path).relative_to(here).as_posix())
        return one_line(path if self.is_local else source)


def as_source(memory: "Sennit", cited: str, groups: tuple[str, ...]) -> str:
    """The source of a cited path. Anything else, and a memory with the same id, stays as it is."""
    with suppress(NotFoundError):
        if not memory.get(cited, group=groups).path:
            return cited
    with suppress(InputError):
        for place in memory.locate(cited, group=groups):
            if Path(place.path) == Path(os.path.abspath(cited)):  # noqa: PTH100  (keeps links)
                return place.source
    return cited


def open_handle(memory: "Sennit", handle: str, groups: tuple[str, ...], cite: Citing) -> "Document":
    """A hit's id, a source, a path with or without lines, or the name of a definition."""
    with suppress(NotFoundError):
        return _file(memory, handle, groups)
    if placed := PATH_AND_LINES.fullmatch(handle):
        first, last = int(placed[2]), int(placed[3]) if placed[3] else None
        return _lines(memory, _file(memory, placed[1], groups), first, last)
    found = memory.definitions(name, group=groups) if (name := as_name(handle)) else []
    if not (defined := the_one(handle, found, cite)):
        if _SYMBOL.fullmatch(name) and (
            nearest := memory.references(name, limit=0, group=groups).nearest
        ):
            raise InputError(undefined(name, nearest))
        raise NotFoundError(handle)
    return memory.lines(defined.source, *defined.symbol.lines, group=defined.group)


def _file(memory: "Sennit", name: str, groups: tuple[str, ...]) -> "Document":
    try:
        return memory.get(as_source(memory, name, groups), group=groups)
    except NotFoundError:
        places = memory.locate(name, group=groups) if name.strip() else []
        if len(places) != 1 or not places[0].path.endswith(f"/{name}"):
            raise
        return memory.get(places[0].source, group=places[0].group)


def _lines(memory: "Sennit", file: "Document", first: int, last: int | None) -> "Document":
    if last is None:
        around = memory.definition_at(file.source, first, group=file.group)
        near = (max(1, first - AROUND_LINES), first + AROUND_LINES)
        first, last = around.symbol.lines if around else near
    return memory.lines(file.source, first, last, group=file.group)
