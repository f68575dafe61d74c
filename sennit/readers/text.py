"""Plain text: a block for each run of lines."""

from collections.abc import Iterator
from itertools import groupby

from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import split_lines
from sennit.readers.shared.links import find_wikilinks
from sennit.readers.shared.names import document
from sennit.readers.shared.options import ReadOptions


def read_text(text: str, source_id: str, options: ReadOptions) -> Source:
    blocks = (
        Block(
            paragraph, lines=(line, line + paragraph.count("\n")), links=find_wikilinks(paragraph)
        )
        for line, paragraph in paragraphs(text)
    )
    return document(source_id, blocks, options.zone)


def paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Each run of lines between blank ones, after the number of its first line."""
    number = 1
    for filled, run in groupby(split_lines(text), key=lambda line: bool(line.strip())):
        lines = list(run)
        if filled:
            yield number, "\n".join(lines).rstrip()
        number += len(lines)
