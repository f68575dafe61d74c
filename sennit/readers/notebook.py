"""Jupyter notebooks. A block's id is its cell's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.markdown import leading_title, markdown_blocks
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.names import Outline, document
from sennit.readers.shared.notes.markup import without_data_urls
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.values import Item, load_json, name_field, objects_field

# All that a figure or a widget leaves as text, such as <Figure size 640x480 with 1 Axes>.
_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?")


def read_notebook(text: str, source_id: str, options: ReadOptions) -> Source:
    notebook = load_json(text)
    if not isinstance(notebook, Mapping) or not notebook.keys() & {"cells", "worksheets"}:
        raise UnreadableError("not a Jupyter notebook: it has no 'cells'")
    sheets = objects_field(notebook, "worksheets") or [notebook]
    cells = [cell for sheet in sheets for cell in objects_field(sheet, "cells")]
    outline = Outline()
    blocks = [
        replace(block, lines=None, id=name_field(cell, "id") or f"cell-{number}")
        for number, cell in enumerate(cells, 1)
        for block in _cell(cell, outline, options.max_chars)
    ]
    return document(source_id, blocks, options.zone, leading_title(blocks))


def _cell(cell: Item, outline: Outline, max_chars: int) -> Iterator[Block]:
    source = _joined(cell.get("source", cell.get("input")))
    if cell.get("cell_type") != "code":
        yield from markdown_blocks(source, max_chars, outline)
    elif source:
        yield Block(source, "code", headings=outline.path)
    # The start of an output says what it is; the rest is usually a log or a dump.
    printed = "\n".join(filter(None, map(_output, objects_field(cell, "outputs"))))
    if printed:
        yield Block(printed[:max_chars], "quote", headings=outline.path)


def _output(output: Item) -> str:
    if "ename" in output:
        return _joined(f"{output['ename']}: {output.get('evalue', '')}")
    data = output.get("data") or {}
    text = _joined(output.get("text") or data.get("text/markdown") or data.get("text/plain"))
    is_noise = output.get("name") == "stderr" or _PLACEHOLDER.fullmatch(text)
    return "" if is_noise else text


def _joined(value: object) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return normalize(without_data_urls(text)).rstrip()
