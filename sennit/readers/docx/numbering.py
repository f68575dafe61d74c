"""Automatic numbers, which Word counts as it draws and does not store."""

import re

from lxml.etree import _Element as Element

from sennit.readers.docx.styles import Styles, is_on, paragraph_style
from sennit.readers.shared.office.numerals import numeral
from sennit.readers.shared.office.xml_parts import number, value

BULLET = "-"
_STYLES = {
    "decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i",
    "upperRoman": "I", "chineseCounting": "chinese", "chineseCountingThousand": "chinese",
    "japaneseCounting": "chinese", "taiwaneseCounting": "chinese",
    "taiwaneseCountingThousand": "chinese",
    "ideographTraditional": "stems", "decimalEnclosedCircle": "①",
    "decimalEnclosedCircleChinese": "①",
}  # fmt: skip
_PLACEHOLDER = re.compile(r"%([1-9])")
_LONGEST_PATTERN = 100


class Numbering:
    """Lists that share a definition share their count, unless one says where it starts."""

    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {value(each, "numId"): each for each in root.iter("{*}num")}
        self._definitions = {value(d, "abstractNumId"): d for d in root.iter("{*}abstractNum")}
        self._levels: dict[str, tuple[str, dict[int, Element]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}

    def take(self, paragraph: Element) -> str:
        """What stands before the paragraph. Each is to be asked for once, in order."""
        list_id = value(self._styles.of_paragraph(paragraph, "{*}pPr/{*}numPr/{*}numId"))
        if list_id in {"", "0"}:
            return ""
        if list_id not in self._levels:
            self._levels[list_id] = self._load(list_id)
        shared, levels = self._levels[list_id]
        depth = self._depth(paragraph, levels)
        if depth not in levels or value(levels[depth].find("{*}numFmt")) == "bullet":
            self._count(list_id, shared, levels, depth)
            return BULLET
        counts = self._count(list_id, shared, levels, depth)
        legal = is_on(levels[depth].find("{*}isLgl"))

        def written(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            style = value(levels[at].find("{*}numFmt")) if at in levels else "none"
            if style == "none":
                return ""
            count = counts.get(at, _start(levels[at]))
            return numeral(count, "1" if legal else _STYLES.get(style, "1"))

        pattern = value(levels[depth].find("{*}lvlText"))[:_LONGEST_PATTERN]
        return _PLACEHOLDER.sub(written, pattern).strip()

    def _load(self, list_id: str) -> tuple[str, dict[int, Element]]:
        shared, definition = self._definition(list_id)
        link = None if definition is None else definition.find("{*}numStyleLink")
        if link is not None:
            linked = self._styles.inherited(value(link), "{*}pPr/{*}numPr/{*}numId")
            shared, definition = self._definition(value(linked))
        if definition is None:
            return shared, {}
        own = self._lists[list_id]
        for override in own.iterchildren("{*}lvlOverride"):
            if (start := override.find("{*}startOverride")) is not None:
                self._restarts[list_id, number(override, "ilvl")] = number(start)
        levels = (*definition.iter("{*}lvl"), *own.iter("{*}lvl"))
        return shared, {number(level, "ilvl"): level for level in levels}

    def _definition(self, list_id: str) -> tuple[str, Element | None]:
        own = self._lists.get(list_id)
        shared = "" if own is None else value(own.find("{*}abstractNumId"))
        return shared, self._definitions.get(shared)

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        given = self._styles.of_paragraph(paragraph, "{*}pPr/{*}numPr/{*}ilvl")
        if given is not None or not (style := paragraph_style(paragraph)):
            return number(given)
        return next(
            (n for n, level in levels.items() if value(level.find("{*}pStyle")) == style), 0
        )

    def _count(
        self, list_id: str, shared: str, levels: dict[int, Element], depth: int
    ) -> dict[int, int]:
        counts = self._counts.setdefault(shared, {})
        for at, level in levels.items():
            if at == depth:
                following = counts[at] + 1 if at in counts else _start(level)
                counts[at] = self._restarts.pop((list_id, at), following)
            elif at < depth:
                counts.setdefault(at, _start(level))
            elif depth < number(level.find("{*}lvlRestart"), default=at):
                counts.pop(at, None)
        return counts


def _start(level: Element) -> int:
    return number(level.find("{*}start"))
