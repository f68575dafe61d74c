"""Near copies of code, in any language, whatever their variables are called.

Code is cut into overlapping runs of tokens, each taken twice: as bare shape, and with its literals
and the names that it calls or reads as members. Likeness is Dice's coefficient over those runs.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

from sennit.core.types.sources import Lines

RUN = 4  # Tokens.
MIN_LIKENESS = 0.6  # Unrelated functions of one project seldom pass it.
WHOLE_DEFINITION = 0.1
"""A definition is reported in place of the best stretch of it, unless it is this much less like."""

_TOKEN = re.compile(
    r"""//.*|\#.*|/\*(?s:.*?)(?:\*/|\Z)|\"\"\"(?s:.*?)(?:\"\"\"|\Z)|'''(?s:.*?)(?:'''|\Z)
    |(?P<literal>"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|\d[\w.]*)
    |(?P<word>[\w$]+)|(?P<sign>->|::|\S)""",
    re.VERBOSE,
)
# Not those that are everyday variables in other languages, such as `end`, `val` and `match`.
_KEYWORDS = frozenset(
    """and as async await break case catch class const continue def defer do elif else elsif
    ensure except finally for foreach function if import in instanceof is lambda let new not or
    raise rescue return struct switch throw try unless var while with yield""".split()  # noqa: SIM905
)
_ACCESS = frozenset({".", "->", "::"})

Runs = Counter[int]


@dataclass(frozen=True, slots=True)
class Tokens:
    shapes: Sequence[int]
    """The hash of the run that starts at each token."""
    wordings: Sequence[int]
    lines: Sequence[int]

    def span(self, lines: Lines) -> range:
        """Where the runs start that lie within these lines."""
        first, end = bisect_left(self.lines, lines[0]), bisect_right(self.lines, lines[1])
        return range(first, max(first, end - RUN + 1))

    def runs(self, span: range | None = None) -> Runs:
        part = slice(None) if span is None else slice(span.start, span.stop)
        return Counter(chain(self.shapes[part], self.wordings[part]))


def tokenize(text: str) -> Tokens:
    """Comments and layout are left out."""
    found = [match for match in _TOKEN.finditer(text) if match.lastgroup]
    written = ["", *(match[0] for match in found), ""]
    shapes, wordings = [], []
    for match, before, token, after in zip(found, written, written[1:], written[2:], strict=False):
        kind = match.lastgroup
        shapes.append(token if kind == "sign" or token in _KEYWORDS else f" {kind}")
        is_kept = kind != "word" or token in _KEYWORDS or before in _ACCESS or after == "("
        wordings.append(token.strip("\"'") if is_kept else "")
    breaks = [match.start() for match in re.finditer("\n", text)]
    lines = np.searchsorted(breaks, [match.start() for match in found]) + 1
    return Tokens(_hashed("shape", shapes), _hashed("wording", wordings), lines.tolist())


def _hashed(view: str, tokens: Sequence[str]) -> list[int]:
    return [hash((view, run)) for run in zip(*(tokens[n:] for n in range(RUN)), strict=False)]


def likeness(one: Runs, other: Runs) -> float:
    return 2 * (one & other).total() / max(1, one.total() + other.total())


def copies_in(
    file: Tokens, sample: Runs, definitions: Sequence[Lines]
) -> Iterator[tuple[Lines, float]]:
    """The stretches of a file that are like the sample. One may come more than once."""
    size = min(sample.total() // 2, len(file.shapes))
    if not size:
        return
    views = zip(file.shapes, file.wordings, strict=True)
    sums = np.cumsum([0, *((shape in sample) + (wording in sample) for shape, wording in views)])
    shared = sums[size:] - sums[:-size]
    spans = {lines: file.span(lines) for lines in definitions}
    while shared[start := int(shared.argmax())] >= MIN_LIKENESS * 2 * size:
        shared[max(0, start - size + 1) : start + size] = 0
        stretch = (file.lines[start], file.lines[start + size + RUN - 2])
        alike = likeness(sample, file.runs(range(start, start + size)))
        whole = [
            (likeness(sample, file.runs(span)), lines)
            for lines, span in spans.items()
            if start + size // 2 in span and len(span) < 2 * size
        ]
        if whole and max(whole)[0] >= max(MIN_LIKENESS, alike - WHOLE_DEFINITION):
            alike, stretch = max(whole)
        if alike >= MIN_LIKENESS:
            yield stretch, alike


def like_pairs(pieces: Sequence[Runs], least: float) -> Iterator[tuple[int, int, float]]:
    """Every pair that is at least so alike. Such a pair must share one of the rarest runs of each
    (prefix filtering), so few others are compared."""
    numbered = [{(run, n) for run, count in runs.items() for n in range(count)} for runs in pieces]
    counts = Counter(chain.from_iterable(numbered))
    shared = least / (2 - least)  # The least share of a piece that its match has too.
    holders = defaultdict(list)
    for piece, runs in enumerate(numbered):
        rarest = sorted(runs, key=lambda run: (counts[run], run))
        for run in rarest[: int(len(runs) * (1 - shared)) + 2]:
            holders[run].append(piece)
    for one, other in {pair for same in holders.values() for pair in combinations(same, 2)}:
        ours, theirs = numbered[one], numbered[other]
        if (alike := 2 * len(ours & theirs) / (len(ours) + len(theirs))) >= least:
            yield one, other, alike
