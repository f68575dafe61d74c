"""What the names in a file are bound to, as far as the file itself can tell."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from sennit.code.names import CALL, UNKNOWN, Path, type_path
from sennit.code.parsing.definitions import TYPE_KINDS, Definition
from sennit.code.parsing.expressions import expression_path
from sennit.code.parsing.syntax import Match, Syntax

SUPER = "super"

_SELF = frozenset({"self", "this", "cls", "Self"})
_MAX_STEPS = 6
_VAGUE: Path = (UNKNOWN,)


class Scopes:
    def __init__(
        self, syntax: Syntax, definitions: Sequence[Definition], imported: Collection[str]
    ) -> None:
        self._syntax = syntax
        self._implicit_self = syntax.rules.implicit_self and syntax.grammar.has_methods
        self._definitions = definitions
        self._starts = [definition.start for definition in definitions]
        self._qualified = {definition.headings for definition in definitions}
        self._owners = {definition.headings[:-1] for definition in definitions}
        self.names = {d.symbol.name for d in definitions if d.visible} | set(imported)
        """Everything that the file defines or imports."""
        self._imported = imported
        self._locals: dict[Definition | None, dict[str, Path]] = defaultdict(dict)
        self._fields: dict[Path, dict[str, Path]] = defaultdict(dict)
        self._declared: set[tuple[object, str]] = set()
        for match in syntax.bindings:
            self._bind(match)

    def at(self, position: int) -> Definition | None:
        index = bisect_right(self._starts, position)
        definition = self._definitions[index - 1] if index else None
        while definition and definition.end <= position:
            definition = definition.outer
        return definition

    def is_local(self, name: str, scope: Definition | None) -> bool:
        return self._local(name, scope, typed_globals=False) is not None

    def typed(self, path: Path, scope: Definition | None) -> Path:
        """`path` with the variables and fields at its start replaced by their types."""
        if path[:2] == (SUPER, CALL):
            return (SUPER, *path[2:])
        start = self._self_type(scope) if path[0] in _SELF else None
        start = start or self._local(path[0], scope, typed_globals=True)
        if start is None:
            return (UNKNOWN,) if path[0] in _SELF else path
        rest = path[1:]
        while rest and rest[1:2] != (CALL,) and (known := self._field(start, rest[0])):
            start, rest = known, rest[1:]
        whole = start + rest
        return _VAGUE if whole[0] == UNKNOWN or len(whole) > _MAX_STEPS else whole

    def _field(self, owner: Path, name: str) -> Path | None:
        fields = self._fields.get(owner[:-1] if owner[-1] == CALL else owner)
        return fields.get(name) if fields else None

    def _local(self, name: str, scope: Definition | None, *, typed_globals: bool) -> Path | None:
        for outer in _outward(scope):
            if (*outer.headings, name) in self._qualified and outer.symbol.kind not in TYPE_KINDS:
                return None
            if name in self._locals[outer]:
                return self._locals[outer][name]
        if self._implicit_self and (owner := self._self_type(scope)):
            known = self._field(owner, name)
            if known and (typed_globals or (*owner, name) not in self._qualified):
                return known
        known = self._locals[None].get(name)
        if name in self._imported or name in self.names:
            useful = typed_globals and known != _VAGUE and name not in self._imported
            return known if useful and (name,) not in self._owners else None
        return known

    def _self_type(self, scope: Definition | None) -> Path | None:
        for outer in _outward(scope):
            if outer.symbol.kind in TYPE_KINDS:
                return outer.headings
            if outer.symbol.kind == "method" and len(outer.headings) > 1:
                return outer.headings[:-1]
        # A JavaScript constructor function.
        return scope.headings if scope and scope.headings in self._owners else None

    def _bind(self, match: Match) -> None:
        node = match["local" if "local" in match else "field"][0]
        *owner, name = expression_path(node, self._syntax)
        if owner and (len(owner) > 1 or owner[0] not in _SELF):
            return
        scope = self.at(node.start_byte)
        if scope and scope.symbol.name == name and scope.symbol.kind in ("variable", "constant"):
            scope = scope.outer
        value, declared = self._value(match, scope)
        in_type = scope is not None and scope.symbol.kind in TYPE_KINDS
        # A type parameter has no value, and is local to its class.
        is_field = "field" in match or (in_type and len(match) > 1)
        if not is_field:
            self._store(self._locals[scope], (scope, name), value, declared)
        elif self_type := self._self_type(scope):
            self._store(self._fields[self_type], (self_type, name), value, declared)

    def _value(self, match: Match, scope: Definition | None) -> tuple[Path, bool]:
        """A binding's type, and whether that is declared or only inferred."""
        if "type" in match:
            path = type_path(self._syntax.text(match["type"][0]))
            if path != _VAGUE:
                generic = self._local(path[0], scope, typed_globals=False) == _VAGUE
                own = self._self_type(scope) if path == ("Self",) else None
                return _VAGUE if generic else own or path, True
        if "value" in match:
            return self.typed(expression_path(match["value"][0], self._syntax), scope), False
        return _VAGUE, False

    def _store(
        self, table: dict[str, Path], key: tuple[object, str], value: Path, declared: bool
    ) -> None:
        name = key[1]
        known = table.get(name, _VAGUE)
        if key in self._declared:
            # Two blocks of one function can declare the same name.
            if declared and known != value:
                table[name] = _VAGUE
        elif declared:
            table[name] = value
            self._declared.add(key)
        elif known == _VAGUE:
            table[name] = value
        elif value not in (known, _VAGUE):
            table[name] = _VAGUE
            self._declared.add(key)


def _outward(scope: Definition | None) -> Iterator[Definition]:
    while scope:
        yield scope
        scope = scope.outer
