"""A file's code, arranged for looking names up."""

import re
from collections import defaultdict

from sennit.code.languages import language_named
from sennit.code.names import CALL, ROOT, UNKNOWN, Path, read_path, type_path
from sennit.core.types.sources import Code, Import, Reference, Symbol


class Outline:
    def __init__(self, source_id: str, code: Code) -> None:
        self.id = source_id
        self.rules = language_named(code.language).rules
        self.package = code.package
        self.imports = code.imports
        self.stars = [imported.module for imported in code.imports if imported.name == "*"]
        self.bound: dict[str, list[Import]] = defaultdict(list)
        for imported in code.imports:
            self.bound[self.rules.bound_name(imported)].append(imported)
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

    def full_name(self, qualified: str) -> str:
        return f"{self.package}.{qualified}".lstrip(".")

    def packages_seen(self) -> list[str]:
        """Those whose names it can use bare, the nearest first."""
        steps = self.package.split(".")
        outer = range(len(steps) - 1, -1, -1) if self.rules.sees_outer_packages else ()
        return [self.package, *(".".join(steps[:end]) for end in outer), *self.stars]

    def spellings(self, path: Path) -> list[str]:
        """The full names that a path may stand for here, the likeliest first."""
        if path[0] == ROOT:
            return [".".join(path[1:])]
        imported = [(i.module, i.name, *path[1:]) for i in self.bound.get(path[0], ())]
        seen = [(package, *path) for package in self.packages_seen()]
        whole = [path] if len(path) > 1 else []
        return [".".join(filter(None, steps)) for steps in imported or (*seen, *whole)]

    def is_free(self, symbol: Symbol) -> bool:
        """Whether it stands at the top of the file, or inside namespaces only."""
        outer = self.symbols.get(owner := symbol.qualified.rpartition(".")[0])
        return not owner or (outer is not None and outer.kind == "namespace")

    def value_type(self, symbol: Symbol) -> Path:
        """The type of a variable, or that a function returns, as its signature gives it."""
        is_variable = symbol.kind in ("variable", "constant")
        return _variable_type(symbol) if is_variable else self.rules.returned_type(symbol)


def _weight(symbol: Symbol) -> tuple[bool, bool, int]:
    """Of several definitions of a name, the last is the implementation that overloads precede."""
    return symbol.kind != "declaration", symbol.kind != "namespace", symbol.lines[0]


def _variable_type(symbol: Symbol) -> Path:
    declaration, _, value = symbol.signature.partition(" = ")
    if ": " in declaration:
        return type_path(declaration.partition(": ")[2])
    made = re.fullmatch(r"(?:new |&)?([\w.]+)(?:\([^()]*\)|\{.*)", value)
    return (*read_path(made[1]), CALL) if made else (UNKNOWN,)
