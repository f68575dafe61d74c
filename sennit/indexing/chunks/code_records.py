"""Code that arrives as records with no file name. The parts are parsed as the one file they are."""

from collections.abc import Sequence
from dataclasses import dataclass

from sennit.code.parsing import guess_code
from sennit.core.types.sources import Source, Symbol

MAX_FILE_NAMES = 5
_TYPES = frozenset({"class", "struct", "enum", "interface", "trait", "protocol", "union"})


@dataclass(frozen=True, slots=True)
class CodePlace:
    file: str
    """The file's main definitions, which stand in for its name."""
    scopes: tuple[str, ...]
    defined: tuple[Symbol, ...]


def place_code(parts: Sequence[tuple[Source, str]]) -> list[CodePlace] | None:
    """For consecutive pieces of text, each with its record. None if they are not code."""
    if not parts or any(source.people for source, _ in parts):
        return None
    texts = [text if text.endswith("\n") else f"{text}\n" for _, text in parts]
    if (code := guess_code("".join(texts))) is None:
        return None
    types = [symbol for symbol in code.symbols if symbol.kind in _TYPES] or code.symbols
    largest = sorted(types, key=lambda symbol: symbol.lines[0] - symbol.lines[1])
    file = ", ".join(list(dict.fromkeys(symbol.name for symbol in largest))[:MAX_FILE_NAMES])
    places, first = [], 1
    for text in texts:
        last = first + text.count("\n") - 1
        around = [s for s in code.symbols if s.lines[0] < first <= s.lines[1]]
        defined = tuple(s for s in code.symbols if first <= s.lines[0] <= last)
        if innermost := max(around, key=lambda symbol: symbol.lines[0], default=None):
            scopes = innermost.qualified.split(".")
        else:
            scopes = defined[0].qualified.split(".")[:-1] if defined else []
        places.append(CodePlace(file, tuple(scopes), defined))
        first = last + 1
    return places
