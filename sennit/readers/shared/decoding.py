"""Bytes to text that every store accepts."""

import codecs
import re
import unicodedata

from sennit.core.errors import UnreadableError
from sennit.readers.shared.options import MAX_LINE_CHARS, MAX_LINES

_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252")
_SAMPLE_BYTES = 100_000
_NOT_ASCII = re.compile(rb"[^\x01-\x7f]")
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+[A-Za-z]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_RUN_OF_MARKS = re.compile(r"[^\w\s\x00-\x7f]{64}")
_GRAPHEME_JOINER = "\u034f"


def decode(data: bytes) -> str:
    text = data.decode("utf-8", "replace")
    errors = text.count("\ufffd") - data.count("\ufffd".encode())
    # Other encodings seldom form valid UTF-8, so a little damage leaves no doubt.
    is_utf8 = errors * 10 <= len(text) - len(text.encode("ascii", "ignore"))
    controls = len(data) - len(data.translate(None, _CONTROLS))
    if not is_utf8 or controls > 1 + len(data) // 100:
        text = data.decode(_detect(data), "replace")
    return normalize(text.removeprefix("\ufeff"))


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


def _detect(data: bytes) -> str:
    import chardet

    # The evidence starts at the first line that is not plain ASCII, however late that comes.
    odd = _NOT_ASCII.search(data)
    start = max(0, odd.start() - 200) if odd else 0
    sample = data[start : start + _SAMPLE_BYTES]
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise UnreadableError("binary, or text in an unknown encoding; save text as UTF-8")
    # Windows writes Big5 with its own additions, such as the euro sign.
    return "cp950" if codecs.lookup(encoding).name.startswith("big5") else encoding


def _interrupt(run: re.Match[str]) -> str:
    """Normalizing sorts a run of accents in quadratic time; Unicode's cure is to break the run."""
    return run[0] + _GRAPHEME_JOINER if any(map(unicodedata.combining, run[0])) else run[0]
