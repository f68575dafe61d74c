"""What was filled into a form. A viewer draws it over the page, whose own text lacks it."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from sennit.readers.pdf.words import Line, PageText, Word

_SWITCHES = {raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON}
_CHOICES = {raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX}
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def fill_in(lines: list[Line], page: pdfium.PdfPage, text: PageText) -> list[Line]:
    """A value joins the printed line that it stands in. Elsewhere it follows its field's name."""
    for name, value in _fields(page, text):
        beside = [line for line in lines if value.bottom < line[0].middle[1] < value.top]
        if beside:
            line = min(beside, key=lambda line: min(_distance(word, value) for word in line))
            value.bottom, value.top = line[0].bottom, line[0].top
            line.insert(sum(word.left <= value.left for word in line), value)
            continue
        value.text = f"{name}: {value.text}" if name else value.text
        above = [n for n, line in enumerate(lines) if line[0].middle[1] > value.top]
        nearest = min(above, key=lambda n: _distance(lines[n][0], value), default=-1)
        lines.insert(nearest + 1, [value])
    return lines


def _distance(word: Word, value: Word) -> float:
    across = max(0, word.left - value.right, value.left - word.right)
    return across + abs(word.middle[1] - value.middle[1])


def _fields(page: pdfium.PdfPage, text: PageText) -> Iterator[tuple[str, Word]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, rect = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        name, value = _field(page.formenv, annotation)
        if value.strip() and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            raw.FPDFAnnot_GetRect(annotation, rect)
            (left, right), (bottom, top) = (
                sorted((rect.left, rect.right)),
                sorted((rect.bottom, rect.top)),
            )
            yield name, Word(" ".join(value.split()), *text.upright(left, bottom, right, top))
        raw.FPDFPage_CloseAnnot(annotation)


def _field(form: Any, annotation: Any) -> tuple[str, str]:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    # This is how a form that has no fields gets filled in.
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return "", _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return "", ""
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind < 0:
        # Tools that merge or split files often drop the list of fields.
        name, value = (
            _string(raw.FPDFAnnot_GetStringValue, annotation, key) for key in (b"T", b"V")
        )
        return name, value
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, annotation).rpartition(".")[2]
    if kind in _SWITCHES:
        return name, "[x]" if raw.FPDFAnnot_IsChecked(form, annotation) else "[ ]"
    if raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return "", ""
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation) if kind in _CHOICES else 0)
    chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, n)]
    labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, n) for n in chosen)
    return name, labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
