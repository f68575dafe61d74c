"""EPUB books: the pages of the spine in order, cut into chapters by the table of contents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from urllib.parse import unquote

from lxml.etree import _Element as Element

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.html import parse_html
from sennit.readers.html.elements import squeeze
from sennit.readers.html.notation import spell_out, styles_by_class
from sennit.readers.html.page import Page
from sennit.readers.shared.decoding import decode
from sennit.readers.shared.names import LONGEST_HEADING, document
from sennit.readers.shared.office.archives import Archive, resolve
from sennit.readers.shared.office.xml_parts import value
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.values import unique
from sennit.text.languages import cue

_NUMBERED = cue(lambda language: language.chapter_number)
_LEADING_NUMBER = re.compile(r"(\d{1,3})(?:[.:)]?\s|$)")
_OUTSIDE = re.compile(r"\b(?:frontmatter|backmatter|cover|title-?page|toc|copyright-page)\b")
_LONGEST_LABEL = 60


@dataclass(frozen=True, slots=True)
class _Entry:
    """A line of the table of contents."""

    anchor: str
    title: str
    outermost: bool


@dataclass(frozen=True, slots=True)
class _Chapter:
    title: str
    outside: bool
    """The book calls it front or back matter."""
    blocks: list[Block] = field(default_factory=list)


def read_epub(data: bytes, source_id: str, options: ReadOptions) -> Source:
    archive = Archive(data, options.max_bytes)
    path = value(archive.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    package = archive.xml(path)
    chapters = [chapter for chapter in _chapters(archive, package, path) if chapter.blocks]
    if not chapters:
        raise UnreadableError("holds only images")
    blocks = [
        # Links and pictures lead to places within the book, not to files beside it.
        replace(
            block, label=label, headings=_headings(chapter, block), lines=None, links=(), media=None
        )
        for chapter, label in zip(chapters, _labels(chapters), strict=True)
        for block in chapter.blocks
    ]

    def named(field: str) -> tuple[str, ...]:
        return unique(map(_words, package.iterfind(f"{{*}}metadata//{{*}}{field}")))

    source = document(source_id, blocks, options.zone, next(iter(named("title")), None))
    return replace(source, people=named("creator"), tags=named("subject"))


def _chapters(archive: Archive, package: Element, path: str) -> list[_Chapter]:
    items = {resolve(path, value(item, "href")): item for item in package.iter("{*}item")}
    names = {value(item, "id"): name for name, item in items.items()}
    present = {name: item for name, item in items.items() if name in archive.names}
    spine = unique(names.get(value(entry, "idref")) for entry in package.iter("{*}itemref"))
    _refuse_locked(archive, spine)
    contents = _contents(archive, present)
    sheets = (name for name, item in present.items() if value(item, "media-type") == "text/css")
    # Only class names are sought there, and they are ASCII.
    classes = styles_by_class("".join(archive.read(name).decode("latin-1") for name in sheets))
    outside = {
        resolve(path, value(reference, "href"))
        for reference in package.iter("{*}reference")
        if _OUTSIDE.fullmatch(value(reference, "type")) and "#" not in value(reference, "href")
    }
    chapters: list[_Chapter] = []
    for name in spine:
        if "html" not in value(items[name], "media-type") or _is_navigation(items[name]):
            continue
        if name not in present:
            raise UnreadableError(f"damaged: it lacks its page {squeeze(name)[:100]}")
        if (root := parse_html(decode(archive.read(name)))) is None:
            continue
        kinds = " ".join(
            e.get("epub:type", "") for e in (*root.findall("body"), *root.findall("body/*")[:1])
        )
        page = Page()
        spell_out(root, classes)
        page.read(root)
        starts = _starts(page, contents.get(name, ()), continues=bool(chapters and contents))
        for index, block in enumerate(page.blocks):
            if index in starts:
                chapters.append(
                    _Chapter(starts[index], name in outside or bool(_OUTSIDE.search(kinds)))
                )
            chapters[-1].blocks.append(block)
    return chapters


def _refuse_locked(archive: Archive, spine: Sequence[str]) -> None:
    """Many books that are free to read scramble their fonts."""
    if "META-INF/encryption.xml" in archive.names:
        locked = archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        if {resolve("", value(each, "URI")) for each in locked}.intersection(spine):
            raise UnreadableError("encrypted (DRM); index a copy that has none")


def _contents(archive: Archive, items: dict[str, Element]) -> dict[str, list[_Entry]]:
    """By page. EPUB 3 keeps its table of contents in a web page, and EPUB 2 in an NCX file."""
    contents: dict[str, list[_Entry]] = {}
    for name in sorted(items, key=lambda name: not _is_navigation(items[name])):
        if _is_navigation(items[name]):
            root = parse_html(decode(archive.read(name)))
            lists = [] if root is None else list(root.iter("nav"))
            toc = sorted(lists, key=lambda nav: "toc" not in nav.get("epub:type", ""))[:1]
            links = [(a, a.get("href", ""), a, "li") for nav in toc for a in nav.iter("a")]
        elif "dtbncx" in value(items[name], "media-type") and not contents:
            targets = archive.xml(name).iterfind(".//{*}navPoint/{*}content")
            links = [(c, value(c, "src"), c.getprevious(), "{*}navPoint") for c in targets]  # type: ignore[misc]
        else:
            continue
        for link, target, label, nesting in links:
            outermost = len(list(link.iterancestors(nesting))) < 2
            entry = _Entry(unquote(target.partition("#")[2]), _words(label), outermost)
            contents.setdefault(resolve(name, target), []).append(entry)
    return contents


def _starts(page: Page, entries: Sequence[_Entry], *, continues: bool) -> dict[int, str]:
    """Where chapters start, with their titles. A page may hold several, or part of one."""
    starts: dict[int, str] = {}
    for entry in entries:
        index = page.anchors.get(entry.anchor, 0)
        if entry.outermost or not index or _NUMBERED().match(entry.title):
            known = starts.get(index)
            # A part and its first chapter often start together.
            if not known or (_NUMBERED().match(entry.title) and not _NUMBERED().match(known)):
                starts[index] = entry.title
    opening = next((block.headings[-1] for block in page.blocks[:1] if block.headings), "")
    if opening or not continues:
        starts.setdefault(0, opening)
    return starts


def _labels(chapters: Sequence[_Chapter]) -> Iterator[str]:
    """The book's own numbers if it has them, so that a preface does not shift them all."""
    matches = [_NUMBERED().match(c.title) or _LEADING_NUMBER.match(c.title) for c in chapters]
    found = sum(map(bool, matches))
    has_own, counter = found > 1 or 2 * found >= len(chapters), count(1)
    for chapter, match in zip(chapters, matches, strict=True):
        if match and has_own:
            yield f"chapter {next(filter(None, match.groups()))}"
        elif has_own or chapter.outside:
            yield chapter.title[:_LONGEST_LABEL] or "untitled section"
        else:
            yield f"chapter {next(counter)}"


def _headings(chapter: _Chapter, block: Block) -> tuple[str, ...]:
    return block.headings or unique([chapter.title[:LONGEST_HEADING]])


def _is_navigation(item: Element) -> bool:
    return "nav" in value(item, "properties").split()


def _words(element: Element | None) -> str:
    return "" if element is None else squeeze("".join(map(str, element.itertext())))
