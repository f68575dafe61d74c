"""What a file's name says: a title, and often a date."""

import re
from collections.abc import Iterable
from datetime import datetime, tzinfo

from sennit.core.errors import InputError
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.values import unique
from sennit.text.languages import cue
from sennit.text.times import parse_time

_DATE = cue(
    lambda language: language.date_in_file_name,
    neutral=r"(?<!\d)(?:19|20)\d\d(?:([-_. /])\d\d?\1\d\d?(?!\d)|\d{4}(?:\d{4}|\d{6})?(?!\d))"
    r"|(?<![\d.-])\d\d?([-_.])\d\d?\2(?:19|20)\d\d(?!\d)",
)
# Every block below a heading or a title carries it.
LONGEST_HEADING = 200
_DATED_FOLDERS = re.compile(r"/((?:19|20)\d\d/\d\d/\d\d)\.\w+$")


def split_name(source_id: str) -> tuple[str, str]:
    """A file's stem, and its extension in lower case with no dot."""
    name = normalize(source_id.rpartition("/")[2])
    stem, _, extension = name.rpartition(".")
    return (stem, extension.lower()) if stem else (name, "")


def date_in_name(source_id: str, zone: tzinfo) -> datetime | None:
    written = [match[0] for match in _DATE().finditer(split_name(source_id)[0])]
    for text in written + _DATED_FOLDERS.findall(source_id):
        try:
            return parse_time(text.replace("_", "-"), zone)
        except InputError:
            continue
    return None


def document(
    source_id: str,
    blocks: Iterable[Block],
    zone: tzinfo,
    title: str | None = None,
    time: datetime | None = None,
) -> Source:
    """A file's source, with its name standing in for what its content leaves unsaid."""
    stem, kept = split_name(source_id)[0], tuple(blocks)
    title = title and title[:LONGEST_HEADING]
    return Source(
        id=source_id,
        blocks=kept,
        title=title or stem,
        aliases=(stem,) if title and title != stem else (),
        time=time or date_in_name(source_id, zone),
        tags=unique(tag for block in kept for tag in block.tags),
    )


class Outline:
    """The headings above the current place in a document."""

    def __init__(self) -> None:
        self._levels: dict[int, str] = {}
        self.path: tuple[str, ...] = ()

    def enter(self, level: int, heading: str) -> None:
        self._levels = {at: text for at, text in self._levels.items() if at < level}
        self._levels[level] = heading[:LONGEST_HEADING]
        self.path = tuple(text for text in self._levels.values() if text)
