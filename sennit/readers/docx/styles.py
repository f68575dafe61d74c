"""Formatting, which a paragraph or a run has itself or inherits through its style."""

import re

from lxml.etree import _Element as Element

from sennit.readers.shared.office.xml_parts import number, value

_HEADING = re.compile(r"heading ?(\d)")
_BODY_LEVEL = 9
_MAX_ANCESTORS = 20


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {value(style, "styleId"): style for style in root.iter("{*}style")}
        self._found: dict[tuple[str, str], Element | None] = {}

    def name(self, style_id: str) -> str:
        """Ids are translated (`berschrift1`, or just `1`), and names are not."""
        style = self._by_id.get(style_id)
        return (style_id if style is None else value(style.find("{*}name"))).lower()

    def inherited(self, style_id: str, path: str) -> Element | None:
        if (style_id, path) not in self._found:
            style, found = self._by_id.get(style_id), None
            for _ in range(_MAX_ANCESTORS):
                if style is None or (found := style.find(path)) is not None:
                    break
                style = self._by_id.get(value(style.find("{*}basedOn")))
            self._found[style_id, path] = found
        return self._found[style_id, path]

    def of_paragraph(self, paragraph: Element, path: str) -> Element | None:
        own = paragraph.find(path)
        return self.inherited(paragraph_style(paragraph), path) if own is None else own

    def of_run(self, properties: Element | None, name: str) -> Element | None:
        if properties is None:
            return None
        own = properties.find(f"{{*}}{name}")
        if own is not None:
            return own
        return self.inherited(value(properties.find("{*}rStyle")), f"{{*}}rPr/{{*}}{name}")

    def heading_level(self, paragraph: Element) -> int | None:
        """From 1, and 0 for the document's title."""
        name = self.name(paragraph_style(paragraph))
        if name == "title":
            return 0
        if heading := _HEADING.fullmatch(name):
            return int(heading[1])
        level = number(self.of_paragraph(paragraph, "{*}pPr/{*}outlineLvl"), default=_BODY_LEVEL)
        return level + 1 if level < _BODY_LEVEL else None


def paragraph_style(paragraph: Element) -> str:
    return value(paragraph.find("{*}pPr/{*}pStyle"))


def is_on(switch: Element | None) -> bool:
    return switch is not None and value(switch) not in {"0", "false", "off"}
