"""PowerPoint, through python-pptx: each slide's title, then its shapes as read, then its notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.package import Package
from pptx.shapes.group import GroupShape

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.pptx.figures import figure_blocks
from sennit.readers.pptx.text import text_of
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import describe
from sennit.readers.shared.names import LONGEST_HEADING, document
from sennit.readers.shared.office.archives import OLD_CONTAINER, Archive
from sennit.readers.shared.options import ReadOptions

_TITLES = {PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE}
# These say the same on every slide.
_MARGINS = {
    PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.SLIDE_NUMBER,
    PP_PLACEHOLDER.SLIDE_IMAGE,
}  # fmt: skip
_MAX_CUTS = 50
_Extent = tuple[int, int]
_Placed = tuple[tuple[_Extent, _Extent], list[Block]]
"""A shape's blocks, after where it starts and ends downward and across."""


def read_pptx(data: bytes, source_id: str, options: ReadOptions) -> Source:
    if data.startswith(OLD_CONTAINER):
        raise UnreadableError("encrypted, or an older .ppt; save it as .pptx with no password")
    archive = Archive(data, options.max_bytes)
    # `pptx.Presentation` would refuse a slide show or a template.
    main: Any = Package.open(archive.markup_only()).main_document_part
    if not hasattr(main, "presentation"):
        raise UnreadableError("an archive, but not a PowerPoint presentation")
    blocks: list[Block] = []
    seen = set()
    for number, slide in enumerate(main.presentation.slides, 1):
        if slide.part not in seen:
            seen.add(slide.part)
            blocks += (replace(block, label=f"slide {number}") for block in _slide(slide))
    if not blocks and any(name.startswith("ppt/media/") for name in archive.names):
        raise UnreadableError("holds only images")
    title = next((block.text for block in blocks[:1] if block.kind == "heading"), None)
    return document(source_id, blocks, options.zone, title)


def _slide(slide: Any) -> Iterator[Block]:
    _choose_alternatives(slide.element)
    shapes = list(slide.shapes)
    titles = [shape for shape in shapes if _role(shape) in _TITLES]
    title = " ".join(" ".join(text_of(shape.element) for shape in titles).split())
    headings = (title[:LONGEST_HEADING],) if title else ()
    if title:
        yield Block(title, "heading", headings=headings)
    blocks = list(_shapes([shape for shape in shapes if _role(shape) not in _TITLES]))
    if slide.has_notes_slide:
        blocks += _shapes(list(slide.notes_slide.shapes))
    yield from (replace(block, headings=headings) for block in blocks)


def _choose_alternatives(slide: Any) -> None:
    """A shape with an equation comes with a picture of itself, and python-pptx sees neither."""
    for either in list(slide.iter("{*}AlternateContent")):
        choice = either.find("{*}Choice")
        for element in list(() if choice is None else choice):
            either.addprevious(element)
        either.getparent().remove(either)


def _shapes(shapes: Sequence[Any]) -> Iterator[Block]:
    said = ((shape, list(_shape(shape))) for shape in shapes if _role(shape) not in _MARGINS)
    # Frames and backdrops say nothing, and would hide the gaps between the others.
    placed = [(_extents(shape), blocks) for shape, blocks in said if blocks]
    return (block for _, blocks in _in_reading_order(placed) for block in blocks)


def _shape(shape: Any) -> Iterator[Block]:
    if isinstance(shape, GroupShape):
        yield from _shapes(list(shape.shapes))
    elif shape.has_text_frame:
        if text := text_of(shape.element):
            yield Block(text)
    else:
        yield from figure_blocks(shape)
    for named in shape.element.iterfind("*/{*}cNvPr"):
        if words := describe(named.get("title") or "", named.get("descr") or ""):
            yield Block(normalize(words), "media")


def _role(shape: Any) -> Any:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _extents(shape: Any) -> tuple[_Extent, _Extent]:
    top, left = shape.top or 0, shape.left or 0
    return (top, top + (shape.height or 0)), (left, left + (shape.width or 0))


def _in_reading_order(placed: list[_Placed], cuts: int = _MAX_CUTS) -> list[_Placed]:
    """Cut at the widest gap, down or across, so that a column is read to its end."""
    widest, parts = -1, None
    for axis in (0, 1) if cuts else ():
        ordered = sorted(placed, key=lambda item: item[0][axis])
        end = ordered[0][0][axis][1] if ordered else 0
        for index, (extents, _) in enumerate(ordered[1:], 1):
            if (gap := extents[axis][0] - end) > widest:
                widest, parts = gap, (ordered, index)
            end = max(end, extents[axis][1])
    if parts is None:
        return sorted(placed, key=lambda item: (item[0][0][0], item[0][1][0]))
    ordered, index = parts
    return _in_reading_order(ordered[:index], cuts - 1) + _in_reading_order(
        ordered[index:], cuts - 1
    )
