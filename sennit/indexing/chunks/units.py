"""Blocks, cut where one is too long to be a chunk."""

import bisect
import math
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from sennit.core.types.sources import Block
from sennit.text.sentences import sentence_spans

PIECES_PER_SECTION = 3
"""An edit changes no more pieces than its section has."""


def pieces(block: Block, max_chars: int) -> Iterator[Block]:
    """Even pieces that end at a line or a sentence where they can. No text is lost."""
    text = block.text
    if len(text) <= max_chars:
        if text.strip():
            yield block
        return
    line, seen = block.lines[0] if block.lines else 0, 0
    by_line = block.kind in {"code", "table", "list"}
    spans = (
        (first + start, first + end)
        for first, last in _sections(text, max_chars, by_line=by_line)
        for start, end in _even_spans(text[first:last], max_chars, by_line=by_line)
    )
    for start, end in spans:
        piece = text[start:end].rstrip()
        begins = start + len(piece) - len(piece := piece.lstrip("\n"))
        if not piece:
            continue
        line, seen = line + text.count("\n", seen, begins), begins
        lines = None
        if block.lines:
            lines = (min(line, block.lines[1]), min(line + piece.count("\n"), block.lines[1]))
        yield replace(block, text=piece, lines=lines)


def _sections(text: str, max_chars: int, *, by_line: bool) -> list[tuple[int, int]]:
    """Cut a very long block at places that its text picks, so that an edit moves no distant cut.

    Ends of lines come before ends of sentences, and among equals a checksum decides.
    """
    if len(text) <= PIECES_PER_SECTION * max_chars:
        return [(0, len(text))]
    ranks = {
        end: (text[end - 1] != "\n", zlib.crc32(text[start:end].encode("utf-8", "replace")))
        for start, end in pairwise([0, *_ends(text, by_line=by_line)])
    }
    cuts = [0, len(text)]
    for end in sorted(ranks, key=ranks.__getitem__):
        index = bisect.bisect_left(cuts, end)
        before, after = end - cuts[index - 1], cuts[index] - end
        if min(before, after) >= max_chars // 2 and before + after > PIECES_PER_SECTION * max_chars:
            cuts.insert(index, end)
    return list(pairwise(cuts))


def _ends(text: str, *, by_line: bool) -> list[int]:
    return [end for _, end in sentence_spans(text) if not by_line or text[end - 1] == "\n"]


def _even_spans(text: str, max_chars: int, *, by_line: bool) -> Iterator[tuple[int, int]]:
    ends = _ends(text, by_line=by_line)
    start = index = 0
    while len(text) - start > max_chars:
        left = len(text) - start
        ideal = start + left / math.ceil(left / max_chars)
        choices = []
        while index < len(ends) and ends[index] <= start + max_chars:
            choices.append(ends[index])
            index += 1
        end = min(choices, key=lambda e: abs(e - ideal), default=0)
        if not end:
            end = text.rfind(" ", start + max_chars // 4, math.ceil(ideal)) + 1 or math.ceil(ideal)
        index -= sum(choice > end for choice in choices)
        yield start, end
        start = end
    yield start, len(text)
