"""XML, read by local names: the strict and the usual forms of a format differ in namespace."""

from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from sennit.core.errors import UnreadableError

MAX_TAGS = 3_000_000


def parse(data: bytes) -> Element:
    """Entities are left alone, so a file can neither name another nor blow itself up."""
    if data.count(b"<") > MAX_TAGS:
        raise UnreadableError(f"over {MAX_TAGS:,} tags; split it")
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))


def local_name(element: Element) -> str:
    tag: object = element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def children(element: Element) -> Iterator[Element]:
    return element.iterchildren("{*}*")


def value(element: Element | None, name: str = "val") -> str:
    pairs = () if element is None else element.items()
    return next((str(text) for key, text in pairs if str(key).rpartition("}")[2] == name), "")


def number(element: Element | None, name: str = "val", default: int = 0) -> int:
    text = value(element, name).strip()
    return int(text) if text.isdecimal() and len(text) < 10 else default
