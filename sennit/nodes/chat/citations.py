"""Keeping only the citations that point at real hits, as the text arrives."""

import re
from collections.abc import Collection

FENCE_TICKS = 3  # As Markdown has it.

_NUMBERS = r"\^?[1-9]\d{0,2}(?:\s?[-–,;，、]\s?\d{1,3})*"
MARKER = re.compile(rf"( *)[\[【]({_NUMBERS})[\]】]")
_AT_END = re.compile(rf"{MARKER.pattern}\Z")
_RANGE = re.compile(r"(\d+)(?:\s?[-–]\s?(\d+))?")
_OPENING = " [【"
_INSIDE = frozenset("0123456789^-–,;，、")


class CitationFilter:
    """Holds back what may still become a marker. Code is left alone: `rows[0]` cites nothing."""

    def __init__(self, real: Collection[int]) -> None:
        self.cited: set[int] = set()
        self.invented = False
        self._real = real
        self._held = ""
        self._gap = ""
        """The spaces before a marker that was just dropped."""
        self._ticks = 0
        """The length of the run of backticks being read."""
        self._code = 0
        """The length of the run that opened the present code, if any."""

    def feed(self, piece: str) -> str:
        return "".join(map(self._read, piece))

    def finish(self) -> str:
        held, self._held, self._gap = self._held, "", ""
        return held

    def _read(self, character: str) -> str:
        if self._in_code(character):
            return self.finish() + character
        if character in _OPENING or (self._held.strip() and character in _INSIDE):
            self._held += character
            return ""
        marker = _AT_END.search(self._held + character) if character in "]】" else None
        if not marker:
            return self.finish() + character
        # What came before stays held: dropping the 9 from "[[9]8]" makes another marker.
        self._held = self._held[: marker.start()]
        gap = self._gap = marker[1] or self._gap
        kept = self._checked(marker[2])
        return self.finish() + gap + kept if kept else ""

    def _in_code(self, character: str) -> bool:
        if character == "`":
            self._ticks += 1
            return True
        if self._ticks:
            self._code = 0 if self._ticks == self._code else self._code or self._ticks
            self._ticks = 0
        if character == "\n" and self._code < FENCE_TICKS:
            self._code = 0
        return bool(self._code)

    def _checked(self, numbers: str) -> str:
        named = [n for a, b in _RANGE.findall(numbers) for n in range(int(a), int(b or a) + 1)]
        kept = [number for number in dict.fromkeys(named) if number in self._real]
        self.cited.update(kept)
        self.invented |= len(kept) < len(set(named))
        return "".join(f"[{number}]" for number in kept)


def uncited(text: str) -> str:
    """An earlier answer's numbers mean nothing beside a later search's."""
    dropping = CitationFilter(())
    return dropping.feed(text) + dropping.finish()
