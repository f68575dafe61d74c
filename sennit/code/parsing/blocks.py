"""Cuts a file into blocks of whole lines that follow its definitions."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, takewhile

from sennit.core.types.sources import Block, Lines

_TINY = 160
"""A definition shorter than this, in characters, is joined with others of its size."""
_SCRAP = 40
"""Anything else shorter than this, such as `public:` or a brace, sticks to a neighbour."""
_CLOSERS = ("}", ")", "]", "end", "#endif", "else", "elif", "except", "catch", "finally")
_LEADERS = ("#", "//", "/*", "*", "@", "--")


@dataclass(frozen=True, slots=True)
class Region:
    """The lines of a definition, or of a scope that defines nothing itself (`impl`)."""

    lines: Lines
    headings: tuple[str, ...]
    kind: str


@dataclass(slots=True)
class _Branch:
    region: Region
    children: list["_Branch"] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Piece:
    first: int
    last: int
    headings: tuple[str, ...]
    scope: tuple[str, ...]
    defines: bool
    joinable: bool


class _Page:
    def __init__(self, lines: Sequence[str], statements: Collection[int], max_chars: int) -> None:
        self.lines = ["", *lines]
        self.max_chars = max_chars
        self._statements = statements
        self._ends = [0, *accumulate(len(line) + 1 for line in lines)]

    def size(self, first: int, last: int) -> int:
        return self._ends[last] - self._ends[first - 1] - 1

    def trim(self, first: int, last: int) -> Lines:
        while first <= last and not self.lines[first].strip():
            first += 1
        while first <= last and not self.lines[last].strip():
            last -= 1
        return first, last

    def split(self, first: int, last: int) -> Iterator[Lines]:
        """Even parts that fit, without their outer blank lines."""
        first, last = self.trim(first, last)
        while first < last and self.size(first, last) > self.max_chars:
            cut = self._best_cut(first, last)
            yield self.trim(first, cut - 1)
            first, last = self.trim(cut, last)
        if first <= last:
            yield first, last

    def _best_cut(self, first: int, last: int) -> int:
        total = self.size(first, last)
        # Parts aim below the limit, which leaves room to reach a good boundary.
        target = total / math.ceil(total / (0.9 * self.max_chars))
        fitting = takewhile(
            lambda cut: self.size(first, cut - 1) <= self.max_chars, range(first + 1, last + 1)
        )
        return min(
            (cut for cut in fitting if self.lines[cut].strip()),
            key=lambda cut: (
                self._harm(cut) + 8 * ((self.size(first, cut - 1) - target) / target) ** 2
            ),
            default=first + 1,
        )

    def _harm(self, cut: int) -> float:
        """How badly a part reads when it starts at this line."""
        line, before = self.lines[cut], self.lines[cut - 1].strip()
        text = line.lstrip()
        indent = len(line[: len(line) - len(text)].expandtabs(4))
        return (
            indent / 8
            + 6 * (cut not in self._statements)
            + 3 * text.startswith(_CLOSERS)
            + 3 * before.startswith(_LEADERS)
            + 2 * before.endswith(("{", "(", "[", ":", "\\"))
            + bool(before)
        )


def cut_blocks(
    lines: Sequence[str], regions: Sequence[Region], statements: Collection[int], max_chars: int
) -> tuple[Block, ...]:
    """`statements` are the lines where one starts; without them, layout alone guides a cut."""
    page = _Page(lines, statements, max_chars)
    pieces = _absorb_scraps(page, _pieces(page, _nest(regions, len(lines))))
    pieces = _join(page, _join(page, pieces, _share_a_name), _are_small)
    return tuple(
        Block(
            "\n".join(page.lines[piece.first : piece.last + 1]),
            "code",
            (piece.first, piece.last),
            headings=piece.headings,
        )
        for piece in pieces
    )


def _nest(regions: Sequence[Region], length: int) -> _Branch:
    stack = [_Branch(Region((1, length), (), "namespace"))]
    for region in sorted(regions, key=lambda region: (region.lines[0], -region.lines[1])):
        while len(stack) > 1 and region.lines[1] > stack[-1].region.lines[1]:
            stack.pop()
        branch = _Branch(region)
        stack[-1].children.append(branch)
        stack.append(branch)
    return stack[0]


def _pieces(page: _Page, root: _Branch) -> Iterator[_Piece]:
    done = 0
    stack = [(root.region, iter(root.children))]
    while stack:
        outer, children = stack[-1]
        child = next(children, None)
        end = child.region.lines[0] - 1 if child else outer.lines[1]
        for first, last in page.split(done + 1, end):
            yield _Piece(first, last, outer.headings, outer.headings, False, True)
        done = max(done, end)
        if child is None:
            stack.pop()
            continue
        region = child.region
        # Definitions that share a line give it to the first of them.
        first, last = done + 1, region.lines[1]
        if first > last:
            continue
        size = page.size(first, last)
        if child.children and (region.kind == "namespace" or size > page.max_chars):
            stack.append((region, iter(child.children)))
            continue
        tiny = size < min(_TINY, page.max_chars / 4)
        defines = not (tiny and region.kind in ("constant", "variable", "macro", "property"))
        for start, end in page.split(first, last):
            yield _Piece(start, end, region.headings, outer.headings, defines, tiny)
        done = last


def _absorb_scraps(page: _Page, pieces: Iterator[_Piece]) -> list[_Piece]:
    kept: list[_Piece] = []
    for piece in pieces:
        if not kept or page.size(kept[-1].first, piece.last) > page.max_chars:
            kept.append(piece)
        elif _is_scrap(page, piece) and page.lines[piece.first].lstrip().startswith(_CLOSERS):
            kept[-1] = replace(kept[-1], last=piece.last)
        elif _is_scrap(page, kept[-1]) and kept[-1].scope:
            kept[-1] = replace(piece, first=kept[-1].first)
        else:
            kept.append(piece)
    return kept


def _is_scrap(page: _Page, piece: _Piece) -> bool:
    return piece.headings == piece.scope and page.size(piece.first, piece.last) < _SCRAP


def _join(
    page: _Page, pieces: list[_Piece], belong: Callable[[_Piece, _Piece, float], bool]
) -> list[_Piece]:
    joined: list[_Piece] = []
    for piece in pieces:
        before = joined[-1] if joined else piece
        fill = page.size(before.first, piece.last) / page.max_chars
        if joined and before.scope == piece.scope and belong(before, piece, fill):
            same = before.headings == piece.headings
            joined[-1] = replace(
                before,
                last=piece.last,
                headings=piece.headings if same else piece.scope,
                defines=before.defines or piece.defines,
                joinable=before.joinable and piece.joinable,
            )
        else:
            joined.append(piece)
    return joined


def _share_a_name(before: _Piece, after: _Piece, fill: float) -> bool:
    """Overloads, or a type and its `impl`."""
    return before.headings == after.headings and fill <= 1


def _are_small(before: _Piece, after: _Piece, fill: float) -> bool:
    # A block full of different definitions would match no question well.
    limit = 0.5 if before.defines or after.defines else 1
    return before.joinable and after.joinable and fill <= limit
