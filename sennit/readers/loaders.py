"""Each format's reader, imported with its library on first use."""

from collections.abc import Callable

from sennit.core.types.sources import Source
from sennit.readers.shared.options import ReadOptions

TextReader = Callable[[str, str, ReadOptions], Source]
BinaryReader = Callable[[bytes, str, ReadOptions], Source]
CollectionReader = Callable[[bytes, str, ReadOptions], list[Source]]


def markdown() -> TextReader:
    from sennit.readers.markdown import read_markdown

    return read_markdown


def html() -> TextReader:
    from sennit.readers.html import read_html

    return read_html


def csv() -> TextReader:
    from sennit.readers.csv import read_csv

    return read_csv


def subtitles() -> TextReader:
    from sennit.readers.subtitles import read_subtitles

    return read_subtitles


def canvas() -> TextReader:
    from sennit.readers.canvas import read_canvas

    return read_canvas


def notebook() -> TextReader:
    from sennit.readers.notebook import read_notebook

    return read_notebook


def docx() -> BinaryReader:
    from sennit.readers.docx import read_docx

    return read_docx


def pptx() -> BinaryReader:
    from sennit.readers.pptx import read_pptx

    return read_pptx


def sheets() -> BinaryReader:
    from sennit.readers.sheets import read_sheets

    return read_sheets


def xml() -> BinaryReader:
    from sennit.readers.xml import read_xml

    return read_xml


def image() -> BinaryReader:
    from sennit.readers.image import read_image

    return read_image


def epub() -> BinaryReader:
    from sennit.readers.epub import read_epub

    return read_epub


def pdf() -> BinaryReader:
    from sennit.readers.pdf import read_pdf

    return read_pdf


def mail() -> CollectionReader:
    from sennit.readers.mail import read_mail

    return read_mail


def anki() -> CollectionReader:
    from sennit.readers.anki import read_anki

    return read_anki
