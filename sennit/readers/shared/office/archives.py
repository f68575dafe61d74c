"""The zip files that documents, slides, sheets and books are, unpacked within a limit."""

import posixpath
import re
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from lxml.etree import _Element as Element

from sennit.core.errors import UnreadableError
from sennit.readers.shared.office.xml_parts import MAX_TAGS, parse

OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
"""Starts Office's formats from before 2007, and newer files that have a password."""
_MAX_PARTS = 100_000
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


class Archive:
    """All that is read from it counts toward one limit. Pictures and recordings are never read."""

    def __init__(self, data: bytes, limit: int) -> None:
        self._zip = ZipFile(BytesIO(data))
        self.names = dict.fromkeys(self._zip.namelist()).keys()
        self._limit = self._left = limit
        if len(self.names) > _MAX_PARTS:
            raise UnreadableError(f"holds over {_MAX_PARTS:,} files; split it")

    def read(self, name: str) -> bytes:
        self._left -= self._zip.getinfo(name).file_size
        if self._left < 0:
            raise UnreadableError(
                f"too large: unpacks to over {self._limit:,} bytes (max_file_bytes); split it"
            )
        # The size that an archive declares can be false, so the read itself is bounded.
        with self._zip.open(name) as file:
            return file.read(self._zip.getinfo(name).file_size)

    def xml(self, name: str) -> Element:
        return parse(self.read(name))

    def markup_only(self) -> BytesIO:
        """A copy for a library that would unpack everything, and knows no Strict Open XML."""
        buffer, tags = BytesIO(), 0
        with ZipFile(buffer, "w") as copy:
            for name in self.names:
                data = self.read(name) if name.lower().endswith((".xml", ".rels")) else b""
                tags += data.count(b"<")
                if tags > MAX_TAGS:
                    raise UnreadableError(f"over {MAX_TAGS:,} tags; split it")
                # Office writes none, and the entities of one could unpack without bound.
                if b"<!ENTITY" in data:
                    raise UnreadableError("damaged: it declares XML entities")
                copy.writestr(
                    name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
                )
        return buffer


def resolve(part: str, link: str) -> str:
    """The name of what a link within an archive leads to."""
    path = posixpath.join(posixpath.dirname(part), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")
