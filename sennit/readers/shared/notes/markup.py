"""What an editor hides from a note's reader: comments, drawing data, pasted images.

Every line stays where it was, so that line numbers still hold.
"""

import re

_OPENING = re.compile(
    r"^[ \t>]*+(?:[-*+] +|\d{1,9}[.)] +)?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)"
    r"|``[^\n]{1,500}?``|`[^`\n]++`|(?P<comment>%%|<!--)",
    re.MULTILINE,
)
_FENCE_END = re.compile(r"^[ \t>]*+(`{3,}+|~{3,}+)[ \t]*+$", re.MULTILINE)
_CLOSING = {"%%": "%%", "<!--": "-->"}
_DATA_URL = re.compile(r"data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]+")
_DRAWING = re.compile(r"^##? Drawing$", re.MULTILINE)
_DRAWING_LABELS = re.compile(
    r"^(?:==⚠.*|%%|##? (?:Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles))$"
    r"|^[0-9a-f]{40}: .*|^\w{8}: (?=\[\[|http)",
    re.MULTILINE,
)


def without_data_urls(text: str) -> str:
    return _DATA_URL.sub("data:", text) if ";base64," in text else text


def without_drawing(text: str) -> str:
    """Keep the words of an Excalidraw file, which come before its shapes."""
    return _DRAWING_LABELS.sub("", _DRAWING.split(text, maxsplit=1)[0])


def without_comments(text: str) -> str:
    """Drop %%comments%% and HTML comments outside code. One that is never closed is text."""
    closable = {opening for opening, closing in _CLOSING.items() if closing in text}
    kept = []
    copied = position = 0
    while closable and (match := _OPENING.search(text, position)):
        position, opening = match.end(), match["comment"]
        if match["fence"]:
            position = _fence_end(text, position, match["fence"])
        elif opening in closable:
            end = text.find(_CLOSING[opening], position)
            if end < 0:
                closable.remove(opening)
            elif opening != "%%" or _is_comment(text, match.start(), end):
                kept += [text[copied : match.start()], "\n" * text.count("\n", position, end)]
                copied = position = end + len(_CLOSING[opening])
    return "".join(kept) + text[copied:]


def _is_comment(text: str, start: int, end: int) -> bool:
    """The %% of "100%% sure" must not swallow the paragraphs up to the next one."""
    return not text[start - 1 : start].strip() or text.find("\n\n", start, end) < 0


def _fence_end(text: str, position: int, fence: str) -> int:
    ends = (end.end() for end in _FENCE_END.finditer(text, position) if end[1].startswith(fence))
    return next(ends, len(text))
