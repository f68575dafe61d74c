"""Keeping users' text from starting a line that looks like one of ours."""

import re

_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_INVISIBLE = (
    r"\x00-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\ufe00-\ufe0f\ufeff"
)
_BREAK = re.compile(f"[{_BREAKS}]+")
_NUMBER = re.compile(r"[\[［【]\d+[\]］】]")
_LIKE_A_CITATION = re.compile(
    rf"(?<![^{_BREAKS}])((?:[^\S{_BREAKS}]|[{_INVISIBLE}])*+)(?={_NUMBER.pattern})"
)


def one_line(text: str) -> str:
    """For a name, a title or a message that is shown within a line."""
    return _BREAK.sub(" ", text)


def without_citation_lines(text: str) -> str:
    """A line that opens like `[9] notes.md` gains a backslash."""
    return _LIKE_A_CITATION.sub(r"\1\\", text) if _NUMBER.search(text) else text
