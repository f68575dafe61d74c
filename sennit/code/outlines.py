"""A file's code, arranged for looking names up."""

import re
from collections import defaultdict

from sennit.code.parsing.imports import bound_name
from sennit.code.parsing.paths import CALL, UNKNOWN, Path, read_path, type_path
from sennit.core.types.sources import Code, Import, Reference, Symbol

_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}
_PARAMETERS = re.compile(r"\([^()]*\)")
_FALLIBLE = re.compile(r"^(?:\w+::)*(?:Result|Option)<")
_MAX_NESTING = 4


class Outline:
    def __init__(self, source_id: str, code: Code) -> None:
        self.id = source_id
        self.language = code.language
        self.family = _FAMILIES.get(code.language, code.language)
        self.imports = code.imports
        self.stars = [imported.module for imported in code.imports if imported.name == "*"]
        self.bound: dict[str, list[Import]] = defaultdict(list)
        for imported in code.imports:
            self.bound[bound_name(imported, code.language)].append(imported)
        self.symbols: dict[str, Symbol] = {}
        self.named: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in sorted(code.symbols, key=_weight):
            self.symbols[symbol.qualified] = symbol
        for symbol in self.symbols.values():
            self.named[symbol.name].append(symbol)
        self.owners = {qualified.rpartition(".")[0] for qualified in self.symbols}
        self.bases: dict[str, list[Reference]] = defaultdict(list)
        for reference in code.references:
            if reference.kind == "inherits":
                self.bases[reference.scope].append(reference)

    def is_free(self, symbol: Symbol) -> bool:
        """Whether it stands at the top of the file, or inside namespaces only."""
        outer = self.symbols.get(owner := symbol.qualified.rpartition(".")[0])
        return not owner or (outer is not None and outer.kind == "namespace")


def _weight(symbol: Symbol) -> tuple[bool, bool, int]:
    """Of several definitions of a name, the last is the implementation that overloads precede."""
    return symbol.kind != "declaration", symbol.kind != "namespace", symbol.lines[0]


def value_type(symbol: Symbol, family: str) -> Path:
    """The type of a variable, or that a function returns, as its signature gives it."""
    before, _, after = symbol.signature.partition(f"{symbol.name}(")
    if symbol.kind in ("variable", "constant"):
        return _variable_type(symbol)
    if family in ("java", "c"):
        words = re.sub(r"<.*>|[\w:]*::$|[*&]", "", before).split() if after else []
        return type_path(words[-1]) if words else (UNKNOWN,)
    if family == "go":
        results = re.search(r"\) \(?([^(),]+)[^()]*\)?$", after)
        return type_path(results[1].split()[-1]) if results and results[1].strip() else (UNKNOWN,)
    flat = symbol.signature
    for _ in range(_MAX_NESTING):
        flat = _PARAMETERS.sub("\0", flat)
    returned = re.search(r"(?:->|\0:) ?(.*?)(?: where .*| =>)?$", flat)
    return type_path(_FALLIBLE.sub("", returned[1])) if returned else (UNKNOWN,)


def _variable_type(symbol: Symbol) -> Path:
    declaration, _, value = symbol.signature.partition(" = ")
    if ": " in declaration:
        return type_path(declaration.partition(": ")[2])
    made = re.fullmatch(r"(?:new |&)?([\w.]+)(?:\([^()]*\)|\{.*)", value)
    return (*read_path(made[1]), CALL) if made else (UNKNOWN,)
