"""Formatting that changes what text says: 10⁵ is not 105, and a struck price is not the price.

A reader marks such text as it meets it, and `settle` writes the marks out once their neighbours are
known. The marks are noncharacters, which Unicode keeps for a program's own use.
"""

import re

from sennit.text.languages import cue

RAISED, LOWERED, STRUCK = "\ufdd0\ufdd1", "\ufdd2\ufdd3", "\ufdd4\ufdd5"
"""Each is an opening and a closing mark."""
APART = "\ufdd6"
"""Becomes a space only where two words or numbers would run together."""

_ANY = "\ufdd0-\ufdd5"
_MARK = re.compile(f"[{_ANY}{APART}]")
_JOINT = re.compile("|".join(pair[::-1] for pair in (RAISED, LOWERED, STRUCK)))
_INNERMOST = re.compile(f"([\ufdd0\ufdd2\ufdd4])([^{_ANY}]*+)[\ufdd1\ufdd3\ufdd5]")
_FRACTION = re.compile("\ufdd0(\\d+)\ufdd1[/⁄]\ufdd2(\\d+)\ufdd3")
_SPACED = r"[^\W\u2e80-\ud7af]"
_TOUCHING = re.compile(f"(?<={_SPACED}){APART}++(?={_SPACED})")
_ONE_TERM = re.compile(r"[-−+]?(?:\d+(?:\.\d+)?|[^\W\d]+)|\W|\([^()]*\)|\[[^\[\]]*\]")
_ORDINAL = cue(lambda language: language.ordinal_suffix)
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MAX_NESTING = 4


def marked(text: str, marks: str) -> str:
    return f"{marks[0]}{text}{marks[1]}" if text else ""


def note_mark(number: str) -> str:
    """As Markdown writes it. A plain `[1]` would pass for one of the context's citations."""
    return f"[^{number}]"


def grouped(text: str) -> str:
    """In brackets, unless it is one term."""
    plain = text.strip(f" {APART}")
    return plain if _ONE_TERM.fullmatch(plain) else f"({plain})"


def settle(text: str) -> str:
    if not _MARK.search(text):
        return text
    # Editors cut a word into runs wherever they please.
    text = _FRACTION.sub(rf"{APART}\1/\2{APART}", _JOINT.sub("", text))
    for _ in range(_MAX_NESTING):
        text = _INNERMOST.sub(_written, text)
    return _MARK.sub("", _TOUCHING.sub(" ", text))


def _written(match: re.Match[str]) -> str:
    before, text, after = match[2].partition(match[2].strip() or " ")
    if not any(map(str.isalnum, text)):
        return match[2]
    if match[1] == STRUCK[0]:
        text = f"~~{text}~~"
    elif match[1] == LOWERED[0]:
        # Search folds these to plain digits, so H₂O is still found as H2O.
        text = text.translate(_SUBSCRIPT_DIGITS) if text.isdecimal() else f"_{grouped(text)}{APART}"
    elif not (match.string[match.start() - 1].isdecimal() and _ORDINAL().fullmatch(text)):
        text = text if text.startswith("[^") else f"^{grouped(text)}{APART}"
    return f"{before}{text}{after}"
