"""Reading uploaded files, so that none takes another's place unasked."""

import posixpath
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from typing import IO, Literal

from sennit.client import Sennit
from sennit.core.config.settings import Settings
from sennit.core.errors import NotFoundError, UnreadableError
from sennit.core.types.reports import Skipped
from sennit.core.types.sources import Source
from sennit.indexing import intake
from sennit.indexing.chunks.readable import readable
from sennit.interfaces.http.problems import NameTakenError
from sennit.readers import ReadOptions, read_file

IfExists = Literal["refuse", "replace", "keep_both"]


def read_uploads(
    memory: Sennit, files: Iterable[tuple[str, IO[bytes]]], group: str, if_exists: IfExists
) -> tuple[list[Source], list[Skipped]]:
    read: dict[str, list[Source]] = {}
    skipped, taken = [], []
    for name, file in files:
        data, (stem, extension) = file.read(), posixpath.splitext(name)
        try:
            for copy in count(1):
                free = name if copy == 1 else f"{stem} ({copy}){extension}"
                sources = _read(memory.settings, free, data, group)
                if if_exists == "replace" or not _is_taken(
                    memory, group, free, sources, read.get(free)
                ):
                    read.setdefault(free, []).extend(sources)
                    break
                if if_exists == "refuse":
                    taken.append(name)
                    break
        except UnreadableError as error:
            skipped.append(Skipped(name, str(error)))
    if taken:
        raise NameTakenError(taken)
    return [source for sources in read.values() for source in sources], skipped


def _is_taken(
    memory: Sennit, group: str, name: str, sources: list[Source], sent: list[Source] | None
) -> bool:
    """Records that bring ids of their own say by those what they replace."""
    earlier = {source.id: _content(source) for source in sent or ()}
    for source in (s for s in sources if s.group == group and f"{s.id}#".startswith(f"{name}#")):
        if earlier.get(source.id, _content(source)) != _content(source):
            return True
        try:
            stored = memory.get(source.id, group=source.group)
        except NotFoundError:
            continue
        if (stored.text, stored.metadata) != _content(source):
            return True
    return False


def _content(source: Source) -> tuple[str, object]:
    return readable(source).text, source.metadata


def _read(settings: Settings, name: str, data: bytes, group: str) -> list[Source]:
    options = ReadOptions(
        zone=settings.zone,
        max_chars=settings.chunking.max_chars,
        max_bytes=settings.max_file_bytes,
        ocr=settings.ocr,
    )
    now = datetime.now(UTC)
    read = read_file(data, name, options, named=True)
    return [intake.grouped(replace(source, modified=now), group) for source in read]
