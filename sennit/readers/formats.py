"""Picks a file's reader, and turns whatever goes wrong into a reason to skip the file."""

import re
from collections.abc import Callable

from sennit.core.errors import InputError, SennitError, UnreadableError
from sennit.core.types.sources import Source
from sennit.readers import loaders
from sennit.readers.histories.files import CONTAINERS, HistoryError, read_history
from sennit.readers.json_files import read_json, read_jsonl
from sennit.readers.shared.decoding import decode, split_lines
from sennit.readers.shared.links import IMAGES, RECORDINGS
from sennit.readers.shared.names import document, split_name
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.secrets import SecretError, refuse_keys
from sennit.readers.shared.unread import known_as, real_format
from sennit.readers.text import read_text

REVISION = 3
"""Raise it when a reader is corrected: every file is then read again at the next `index`."""
TEXT_FORMATS: dict[str, Callable[[], loaders.TextReader]] = {
    **dict.fromkeys(("md", "markdown", "mdx", "mdown", "mkd", "qmd", "rmd"), loaders.markdown),
    **dict.fromkeys(("html", "htm", "xhtml"), loaders.html),
    **dict.fromkeys(("csv", "tsv"), loaders.csv),
    **dict.fromkeys(("srt", "vtt"), loaders.subtitles),
    "canvas": loaders.canvas,
    "ipynb": loaders.notebook,
}
BINARY_FORMATS: dict[str, Callable[[], loaders.BinaryReader]] = {
    **dict.fromkeys(("docx", "docm", "dotx"), loaders.docx),
    **dict.fromkeys(("pptx", "pptm", "ppsx", "potx"), loaders.pptx),
    **dict.fromkeys(("xlsx", "xlsm", "xltx", "xls", "ods"), loaders.sheets),
    **dict.fromkeys(("xml", "rss", "atom"), loaders.xml),
    **dict.fromkeys(IMAGES, loaders.image),
    "epub": loaders.epub,
    "pdf": loaders.pdf,
}
COLLECTIONS: dict[str, Callable[[], loaders.CollectionReader]] = {
    **dict.fromkeys(("eml", "mbox", "mbx"), loaders.mail),
    **dict.fromkeys(("apkg", "colpkg", "anki2", "anki21"), loaders.anki),
}
"""These take bytes, and give a source for each message or card."""
# Thunderbird and Apple Mail give their mailboxes no extension.
_MAILBOX = re.compile(rb"From [^\r\n]{0,400}[\r\n]{1,2}[!-9;-~]+:")
_RECORDS = frozenset({"jsonl", "ndjson"})
_NO_PROSE = frozenset({"svg", "excalidraw", "drawio", "base", "map", "rtf", "eps", "ps"})
_DATA = frozenset({"json", "geojson", "har"})
_MINIFIED_SIZE, _MINIFIED_MEAN_LINE = 5_000, 500


class MalformedRecordsError(UnreadableError):
    """A JSONL file has a bad line, perhaps only because the line is still being written."""


def may_hold_records(source_id: str) -> bool:
    """Whether naming the file changes how it is read."""
    return split_name(source_id)[1] in {"json", *_RECORDS, *CONTAINERS}


def has_size_limit(source_id: str, *, named: bool) -> bool:
    return not (named and split_name(source_id)[1] in {*_RECORDS, *CONTAINERS})


def read_file(
    data: bytes, source_id: str, options: ReadOptions, *, named: bool = False
) -> list[Source]:
    """Read a file, or raise `UnreadableError` with the reason to skip it.

    A JSONL file that the user `named` is their own records: it has no limit of size, and a
    mistake in it is an `InputError`. So is one in a named history.
    """
    extension = split_name(source_id)[1]
    if named and extension in _RECORDS:
        try:
            text = decode(data)
            history = read_history(text, source_id, options, named)
            return history or read_jsonl(text, source_id, options, named)
        except SennitError as error:
            raise InputError(f"{source_id}, {error}") from None
    if len(data) > options.max_bytes and has_size_limit(source_id, named=named):
        raise UnreadableError(f"too large: {len(data):,} bytes, over {options.max_bytes:,}")
    try:
        return _read(data, source_id, extension, options, named)
    except HistoryError as error:
        if named:
            raise InputError(f"{source_id}: {error}") from None
        raise MalformedRecordsError(str(error)) from None
    except SecretError:
        raise
    except Exception as error:  # On damaged files, parsers raise errors of every type.
        if extension in _RECORDS and isinstance(error, InputError):
            raise MalformedRecordsError(str(error)) from None
        damaged = f"damaged, or not a .{extension} file ({type(error).__name__})"
        reason = str(error) if isinstance(error, SennitError) else damaged
        real = real_format(data, extension, {*BINARY_FORMATS, *COLLECTIONS})
        raise UnreadableError(real or reason) from error


def _read(
    data: bytes, source_id: str, extension: str, options: ReadOptions, named: bool
) -> list[Source]:
    if not data:
        return [document(source_id, (), options.zone)]
    if load := COLLECTIONS.get(extension or ("mbox" if _MAILBOX.match(data) else "")):
        return load()(data, source_id, options) or [document(source_id, (), options.zone)]
    if extension in BINARY_FORMATS:
        source = BINARY_FORMATS[extension]()(data, source_id, options)
        refuse_keys(source.text)
        return [source]
    if extension in CONTAINERS and data.startswith(CONTAINERS[extension]):
        return read_history(data, source_id, options, named) or []
    if extension in RECORDINGS:
        raise UnreadableError("a recording; to transcribe it, save it in a folder that you index")
    # Most of these extensions are used for text too, and a binary file can pass for some encoding.
    if extension in _NO_PROSE or (known_as(extension) and b"\0" in data):
        raise UnreadableError(f".{extension} files are not read")
    return _read_decoded(decode(data), source_id, extension, options, named)


def _read_decoded(
    text: str, source_id: str, extension: str, options: ReadOptions, named: bool
) -> list[Source]:
    if may_hold_records(source_id) and (history := read_history(text, source_id, options, named)):
        return history
    refuse_keys(text)
    if not text.strip():
        return [document(source_id, (), options.zone)]
    if extension in TEXT_FORMATS:
        return [TEXT_FORMATS[extension]()(text, source_id, options)]
    if extension in _RECORDS:
        return read_jsonl(text, source_id, options, named)
    if extension == "json" and (sources := read_json(text, source_id, options, named)):
        return sources
    return [_read_other(text, source_id, options)]


def _read_other(text: str, source_id: str, options: ReadOptions) -> Source:
    from sennit.code.parsing import is_code, read_code

    mean_line = len(text) / len(split_lines(text))
    if is_code(source_id.rpartition("/")[2]):
        return read_code(text, source_id, options.max_chars)
    is_data = split_name(source_id)[1] in _DATA
    if is_data and len(text) > _MINIFIED_SIZE and mean_line > _MINIFIED_MEAN_LINE:
        raise UnreadableError("minified data; to index records, write them as JSONL")
    return read_text(text, source_id, options)
