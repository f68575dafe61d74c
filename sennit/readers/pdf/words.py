"""The words of a page, where they stand once it is turned upright."""

import ctypes
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.inline import LOWERED, RAISED, marked, settle
from sennit.readers.shared.tables.cells import Cell, Row, cell

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""

# Fonts map glyphs to ligatures and to radicals that look like characters, and nobody types those.
_LOOKALIKE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_HYPHENATION = re.compile("[\x02\xad\ufffe]")
_WRAPPED_CHINESE = re.compile("(?<=[\u4e00-\u9fff，、])\n(?=[\u4e00-\u9fff])")
_BOLD = re.compile(rb"bold|black|heavy|cmbx|medi\b", re.IGNORECASE)
_SYMBOL_BULLET = "\uf0b7"
_HYPHEN = 2
# As shares of the height of a line's ordinary letters.
_WORD_GAP, _COLUMN_GAP, _SCRIPT_HEIGHT = 0.5, 0.8, 0.92
_RAISED, _LOWERED, _MAX_SHIFT = 0.15, 0.06, 0.7


@dataclass(slots=True, eq=False)
class Word:
    text: str
    left: float
    bottom: float
    right: float
    top: float
    index: int = -1
    """Of its first character on the page."""

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2


Line = list[Word]


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[Row]


class PageText:
    def __init__(self, textpage: pdfium.PdfTextPage, rotation: int) -> None:
        self._page, self._turns = textpage.raw, rotation // 90

    def upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        for _ in range(self._turns):
            left, bottom, right, top = bottom, -right, top, -left
        return left, bottom, right, top

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        rect, gap, marks = raw.FS_RECTF(), "\n", ""
        # The last character, and the last one that was neither raised nor lowered.
        last = base = Word("", 0, 0, 0, 0)
        for index in range(raw.FPDFText_CountChars(self._page)):
            code = raw.FPDFText_GetUnicode(self._page, index)
            if code <= ord(" ") and code != _HYPHEN:
                gap += chr(code) if chr(code).isspace() else ""
                continue
            raw.FPDFText_GetLooseCharBox(self._page, index, rect)
            box = self.upright(rect.left, rect.bottom, rect.right, rect.top)
            glyph = Word(chr(min(code, 0x10FFFF)), *box, index)
            was_script, marks = bool(marks), self._script(glyph, last, base)
            if "\n" in gap and (marks or was_script) and _follows(glyph, last, base):
                # PDFium takes a change of baseline for a new line.
                gap = " " if glyph.left - last.right > _RAISED * base.height else ""
            text = marked(glyph.text, marks) if marks else glyph.text
            if "\n" in gap:
                lines.append([])
            if gap or glyph.left - last.right > _WORD_GAP * base.height > 0:
                lines[-1].append(Word(text, *box, index))
            else:
                lines[-1][-1].text += text
                lines[-1][-1].right = max(lines[-1][-1].right, glyph.right)
            gap, last, base = "", glyph, base if marks else glyph
        return lines

    def _script(self, glyph: Word, last: Word, base: Word) -> str:
        if glyph.height >= _SCRIPT_HEIGHT * base.height or not _follows(glyph, last, base):
            return ""
        shift = (self._baseline(glyph) - self._baseline(base)) / base.height
        return (
            RAISED if _RAISED < shift < _MAX_SHIFT else LOWERED if -0.4 < shift < -_LOWERED else ""
        )

    def _baseline(self, glyph: Word) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._page, glyph.index, x, y)
        return self.upright(x.value, y.value, x.value, y.value)[1]

    def cell(self, lines: Sequence[Line]) -> Cell:
        ends = (lines[0][0], lines[-1][-1]) if lines else ()
        return cell(joined(lines), stressed=all(map(self._is_bold, ends)))

    def _is_bold(self, word: Word) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._page, word.index, name, len(name), None)
        return bool(_BOLD.search(name.value))


def _follows(glyph: Word, last: Word, base: Word) -> bool:
    is_next = -0.25 * base.height < glyph.left - last.right < _WORD_GAP * base.height
    return is_next and glyph.bottom < base.top and base.bottom < glyph.top


def parts_of(line: Line) -> list[Line]:
    """Cut where a gap is wide enough to lie between columns."""
    parts = [[line[0]]]
    for before, word in pairwise(line):
        if word.left - before.right > _COLUMN_GAP * before.height:
            parts.append([])
        parts[-1].append(word)
    return parts


def joined(lines: Iterable[Line]) -> str:
    text = "\n".join(" ".join(word.text for word in line) for line in lines)
    return _WRAPPED_CHINESE.sub("", plain(settle(text)))


def plain(text: str) -> str:
    # PDFium gives a character outside the basic plane as two halves.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = _LOOKALIKE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return normalize(_HYPHENATION.sub("", text).replace(_SYMBOL_BULLET, "•")).strip()
