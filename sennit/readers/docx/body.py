"""A document's paragraphs, tables and notes."""

from collections.abc import Iterator
from dataclasses import replace

from lxml.etree import _Element as Element

from sennit.core.types.sources import Block, BlockKind
from sennit.readers.docx.numbering import BULLET, Numbering
from sennit.readers.docx.styles import Styles, is_on, paragraph_style
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.inline import APART, LOWERED, RAISED, STRUCK, marked, note_mark, settle
from sennit.readers.shared.links import describe
from sennit.readers.shared.names import Outline
from sennit.readers.shared.office.equations import office_math
from sennit.readers.shared.office.numerals import numeral
from sennit.readers.shared.office.xml_parts import children, local_name, number, value
from sennit.readers.shared.tables.cells import Cell, Span, cell, lay_out
from sennit.readers.shared.tables.rows import row_texts

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SCRIPTS = {"superscript": RAISED, "subscript": LOWERED}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_MAX_COLUMNS = 63
_NO_SHADE = frozenset({"", "auto", "FFFFFF", "ffffff"})
_FIRST_ROW = 0x20
# The Symbol font draws these for the codes of the first row: "5 mg" in it reads "5 μg".
_SYMBOLS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ£³´¸¹»¥®¬Ö¢²-",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥×÷≠≈∞→←√′″−",
)


class Body:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles, self._numbering = styles, numbering
        self._outline = Outline()
        self._marks: dict[str, dict[str, str]] = {"footnote": {}, "endnote": {}}

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in children(parent):
            name = local_name(element)
            if name == "p":
                yield from self._paragraph(element)
            elif name == "tbl" and any(len(_own(row, "tc")) > 1 for row in _own(element, "tr")):
                path = self._outline.path
                yield from (Block(text, "table", headings=path) for text in self._table(element))
                yield from self._pictures(element)
            else:
                yield from self.blocks(element)

    def notes(self, root: Element, kind: str) -> Iterator[Block]:
        """Each after the mark that the text has for it."""
        self._outline = Outline()
        for note in children(root):
            mark = self._marks[kind].get(value(note, "id"))
            for index, block in enumerate(self.blocks(note)):
                yield replace(block, text=f"{mark}: {block.text}") if mark and not index else block

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        style = self._styles.name(paragraph_style(paragraph))
        marker, text = self._numbering.take(paragraph), self._text(paragraph)
        if text and not style.startswith("toc "):
            kind: BlockKind = "quote" if "quote" in style else "paragraph"
            level = self._styles.heading_level(paragraph)
            if level is not None:
                kind, text = "heading", f"{marker.strip(BULLET)} {text}".lstrip()
                self._outline.enter(level, " ".join(text.split()))
            elif marker or style.startswith("list"):
                kind, text = "list", f"{marker or BULLET} {text}"
            yield Block(text, kind, headings=self._outline.path)
        yield from self._pictures(paragraph)

    def _pictures(self, element: Element) -> Iterator[Block]:
        for picture in element.iter("{*}docPr"):
            if words := describe(picture.get("title") or "", picture.get("descr") or ""):
                yield Block(normalize(words), "media", headings=self._outline.path)

    def _text(self, paragraph: Element) -> str:
        return normalize(settle("".join(map(self._piece, children(paragraph))))).strip()

    def _piece(self, element: Element) -> str:
        name = local_name(element)
        if name == "t":
            return element.text or ""
        if name in _CHARACTERS or name.endswith("Pr"):
            return _CHARACTERS.get(name, "")
        if name in {"oMath", "oMathPara"}:
            return f"{APART}{office_math(element)}{APART}"
        if name in _NOTES:
            return self._mark(_NOTES[name], value(element, "id"))
        if name == "sym":
            code = int(value(element, "char") or "20", 16)
            is_known = value(element, "font") == "Symbol"
            return chr(code & 0xFF).translate(_SYMBOLS) if is_known else APART
        if name == "txbxContent":
            return "\n".join(("", *self._lines(element), ""))
        if name == "ruby":
            parts = {local_name(part): self._piece(part) for part in children(element)}
            return f"{parts.get('rubyBase', '')}({parts.get('rt', '')})"
        text = "".join(map(self._piece, children(element)))
        return self._formatted(text, element.find("{*}rPr")) if name == "r" else text

    def _formatted(self, text: str, properties: Element | None) -> str:
        if properties is None:
            return text
        if value(properties.find("{*}rFonts"), "ascii") == "Symbol":
            text = "".join(chr(ord(c) & 0xFF) if "\uf020" <= c <= "\uf0ff" else c for c in text)
            text = text.translate(_SYMBOLS)
        if marks := _SCRIPTS.get(value(self._styles.of_run(properties, "vertAlign"))):
            text = marked(text, marks)
        struck = any(is_on(self._styles.of_run(properties, name)) for name in ("strike", "dstrike"))
        return marked(text, STRUCK) if struck else text

    def _mark(self, kind: str, note_id: str) -> str:
        marks = self._marks[kind]
        written = numeral(len(marks) + 1, "i" if kind == "endnote" else "1")
        return marks.setdefault(note_id, note_mark(written))

    def _lines(self, parent: Element) -> Iterator[str]:
        """What a cell or a text box holds."""
        for element in children(parent):
            name = local_name(element)
            if name == "p":
                yield f"{self._numbering.take(element)} {self._text(element)}".strip()
            elif name == "tbl":
                yield from (f"({text})" for text in self._table(element))
            elif not name.endswith("Pr"):
                yield from self._lines(element)

    def _table(self, table: Element) -> list[str]:
        lines: list[list[Span]] = []
        above: dict[int, Cell] = {}
        for row in _own(table, "tr"):
            skipped = min(number(row.find("{*}trPr/{*}gridBefore")), _MAX_COLUMNS)
            line: list[Span] = [(Cell(""), 1, skipped)] if skipped else []
            column, header = skipped, is_on(row.find("{*}trPr/{*}tblHeader"))
            for element in _own(row, "tc"):
                text = " ".join(self._lines(element))
                found = cell(text, header=header, stressed=self._is_stressed(element))
                if _continues(element, "vMerge"):
                    found = above.get(column, found)
                elif _continues(element, "hMerge") and line:
                    found = line[-1][0]
                across = min(number(element.find("{*}tcPr/{*}gridSpan")) or 1, _MAX_COLUMNS)
                line.append((found, 1, across))
                above[column] = found
                column += across
            lines.append(line)
        return list(filter(None, row_texts(lay_out(lines), hint=self._hint(table))))

    def _is_stressed(self, element: Element) -> bool:
        if value(element.find("{*}tcPr/{*}shd"), "fill") not in _NO_SHADE:
            return True
        for paragraph in element.iterchildren("{*}p"):
            for run in paragraph.iter("{*}r"):
                if (run.findtext("{*}t") or "").strip():
                    bold = self._styles.of_run(run.find("{*}rPr"), "b")
                    style = paragraph_style(paragraph)
                    if not is_on(
                        self._styles.inherited(style, "{*}rPr/{*}b") if bold is None else bold
                    ):
                        return False
        return True

    def _hint(self, table: Element) -> int:
        """Every new table has its header row turned on, but only some styles show it."""
        look = table.find("{*}tblPr/{*}tblLook")
        switch = value(look, "firstRow") or str(int(value(look) or "0", 16) & _FIRST_ROW)
        if switch in {"0", "false", "off"}:
            return 0
        style = value(table.find("{*}tblPr/{*}tblStyle"))
        return 1 if self._styles.inherited(style, "{*}tblStylePr") is None else 2


def _own(parent: Element, name: str) -> list[Element]:
    """Rows and cells may be wrapped in content controls."""
    found = []
    for element in children(parent):
        if local_name(element) == name:
            found.append(element)
        elif local_name(element) in {"sdt", "sdtContent", "customXml"}:
            found += _own(element, name)
    return found


def _continues(element: Element, merge: str) -> bool:
    found = element.find(f"{{*}}tcPr/{{*}}{merge}")
    return found is not None and value(found) != "restart"
