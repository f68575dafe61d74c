"""A card's two sides as HTML, from its note's fields. See "Card Templates" in Anki's manual."""

import re
from collections.abc import Mapping

_TAG = re.compile(r"\{\{([^{}]*+)\}\}")
_CLOZE = re.compile(r"\{\{c(\d++(?:,\d++)*+)::|\}\}")
_OCCLUSION = "image-occlusion:"


def render(template: str, fields: Mapping[str, str], cloze: int, *, front: bool) -> str:
    """`cloze` is the number that this card asks for."""
    shown: list[str] = []
    sections: list[bool] = []
    for index, piece in enumerate(_TAG.split(template)):
        sign, name = piece.strip()[:1], piece.strip()[1:].strip()
        if index % 2 and sign in {"#", "^"}:
            is_filled = bool(fields.get(name, "").strip()) or name == f"c{cloze}"
            sections.append(is_filled == (sign == "#") and all(sections[-1:]))
        elif index % 2 and sign == "/":
            del sections[-1:]
        elif all(sections[-1:]):
            shown.append(_field(piece, fields, cloze, front=front) if index % 2 else piece)
    return "".join(shown)


def _field(tag: str, fields: Mapping[str, str], cloze: int, *, front: bool) -> str:
    *filters, name = (part.strip() for part in tag.split(":"))
    value = fields.get(name, "")
    # What is to be typed, and a hint that takes a click, are no part of the question.
    if any(f.startswith("tts") or (front and f in {"type", "hint"}) for f in filters):
        return ""
    return with_clozes(value, cloze if front else None) if "cloze" in filters else value


def with_clozes(text: str, hidden: int | None) -> str:
    """Each deletion is filled in, except those of one number. They can nest."""
    stack: list[tuple[str, list[str]]] = [("", [])]
    end = 0
    for mark in _CLOZE.finditer(text):
        stack[-1][1].append(text[end : mark.start()])
        end = mark.end()
        if mark[1]:
            stack.append((mark[1], []))
        elif len(stack) == 1:
            stack[-1][1].append(mark[0])
        else:
            numbers, pieces = stack.pop()
            pieces[-1], _, hint = pieces[-1].partition("::")
            if not pieces[0].startswith(_OCCLUSION):
                is_asked = str(hidden) in numbers.split(",")
                stack[-1][1].append(f"[{hint or '...'}]" if is_asked else "".join(pieces))
    return "".join(piece for _, pieces in stack for piece in pieces) + text[end:]
