"""Bytes to text that every store accepts."""

import re
import unicodedata

from sennit.core.errors import UnreadableError
from sennit.readers.shared.options import MAX_LINE_CHARS, MAX_LINES

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+[A-Za-z]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_RUN_OF_MARKS = re.compile(r"[^\w\s\x00-\x7f]{64}")
_GRAPHEME_JOINER = "\u034f"


def decode(data: bytes) -> str:
    """The encoding is chardet's choice, which follows what an HTML or XML file declares."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError("binary, or text in an unknown encoding; save text as UTF-8")
    return normalize(data.decode(encoding, "replace"))


def normalize(text: str) -> str:
    """Composed accents, line feeds, and no terminal colours to cling to the next word."""
    text = storable(text).replace("\r\n", "\n").replace("\r", "\n")
    text = _COLOUR_CODE.sub("", text)
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _RUN_OF_MARKS.sub(_interrupt, text))


def storable(text: str) -> str:
    """Replace NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def split_lines(text: str) -> list[str]:
    """Split at line feeds alone, as editors count lines."""
    if text.count("\n") > MAX_LINES:
        raise UnreadableError(f"over {MAX_LINES:,} lines; split it")
    lines = text.split("\n")
    if len(text) > MAX_LINE_CHARS and max(map(len, lines)) > MAX_LINE_CHARS:
        raise UnreadableError(f"a line is over {MAX_LINE_CHARS:,} characters long")
    return lines


def _interrupt(run: re.Match[str]) -> str:
    """Normalizing sorts a run of accents in quadratic time; Unicode's cure is to break the run."""
    return run[0] + _GRAPHEME_JOINER if any(map(unicodedata.combining, run[0])) else run[0]
