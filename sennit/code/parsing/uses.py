"""A file's imports, and its references to names that a repository might define."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from sennit.code.names import CALL, LITERAL, UNKNOWN, Path, is_common_method, write_path
from sennit.code.parsing.definitions import Definition
from sennit.code.parsing.expressions import expression_path, name_position
from sennit.code.parsing.scopes import SUPER, Scopes
from sennit.code.parsing.syntax import Syntax
from sennit.core.types.sources import Import, Reference

if TYPE_CHECKING:
    from tree_sitter import Node

_Kind = Literal["calls", "inherits", "uses"]
_KEYWORDS = frozenset({"self", "this", "cls", "Self", "prototype", SUPER})
_MAX_MENTION = 120


def find_uses(
    syntax: Syntax, definitions: Sequence[Definition]
) -> tuple[list[Import], list[Reference]]:
    statements = list(_import_statements(syntax))
    imports = [
        (node, imported)
        for node in statements
        for imported in syntax.grammar.parse_import(syntax.text(node))
    ]
    scopes = Scopes(syntax, definitions, {syntax.rules.bound_name(i) for _, i in imports})
    found, references = [], []
    for node, written in imports:
        scope = scopes.at(node.start_byte)
        imported = _as_seen_from_file(syntax, written, scope)
        found.append(imported)
        named = imported.name not in ("", "*")
        name, module = (imported.name, imported.module) if named else (imported.module, "")
        # One statement may list its names over many lines.
        listed = named and re.search(rf"\b{re.escape(name)}\b(?![./])", syntax.text(node))
        below = listed.string.count("\n", 0, listed.start()) if listed else 0
        line = syntax.line(node.start_byte) + below
        references.append(Reference(name, "imports", line, _scope_name(scope), module))
    references += _Finder(syntax, scopes, statements).references()
    references.sort(key=lambda reference: reference.line)
    return list(dict.fromkeys(found)), references


def _import_statements(syntax: Syntax) -> Iterator["Node"]:
    end = 0
    for node in sorted(syntax.nodes["import"], key=lambda node: node.start_byte):
        if node.start_byte >= end:
            end = node.end_byte
            yield node


def _as_seen_from_file(syntax: Syntax, imported: Import, scope: Definition | None) -> Import:
    while scope and scope.symbol.kind != "namespace":
        scope = scope.outer
    return (
        replace(imported, module=syntax.rules.nested_import(imported.module)) if scope else imported
    )


def _scope_name(scope: Definition | None) -> str:
    return scope.symbol.qualified if scope and scope.symbol.kind != "suite" else ""


class _Finder:
    def __init__(self, syntax: Syntax, scopes: Scopes, imports: Sequence["Node"]) -> None:
        self._syntax = syntax
        self._scopes = scopes
        self._names = {name.encode() for name in scopes.names}
        self._import_lines = {
            line
            for node in (*imports, *syntax.nodes["package"])
            if node.type != "call_expression"
            for line in range(syntax.line(node.start_byte), syntax.last_line(node) + 1)
        }
        # Where a name ends that is accounted for, so that `a.b` is not also read as `b`.
        self._taken = {
            name_position(match["name"][0], syntax)
            for match in syntax.definitions
            if "define.extension" not in match
        }
        self._taken.update(node.end_byte for node in syntax.nodes["label"])
        self._heads: set[int] = set()

    def references(self) -> Iterator[Reference]:
        nodes = self._syntax.nodes
        for node in nodes["inherits"]:
            yield from self._read(node, "inherits", name_position(node, self._syntax))
        for node in nodes["calls"]:
            yield from self._read(node, "calls", name_position(node, self._syntax))
        named = [*nodes["uses"], *filter(self._is_notable, nodes["mention"])]
        for node in sorted(named, key=lambda node: (node.start_byte, -node.end_byte)):
            if (position := name_position(node, self._syntax)) not in self._taken:
                yield from self._read(node, "uses", position)

    def _is_notable(self, mention: "Node") -> bool:
        start, end = mention.start_byte, mention.end_byte
        if end in self._taken or end - start > _MAX_MENTION:
            return False
        text = self._syntax.source[start:end]
        head, _, member = text.replace(b"::", b".").partition(b".")
        if member and head in (b"self", b"this", b"cls"):
            return member in self._names
        return b"(" not in text and (head in self._names or head[:1].isupper())

    def _read(self, node: "Node", kind: _Kind, position: int) -> Iterator[Reference]:
        syntax = self._syntax
        self._taken.add(position)
        is_head = node.start_byte in self._heads
        self._heads.add(node.start_byte)
        line = syntax.line(position - 1)
        if line in self._import_lines:
            return
        path = expression_path(node, syntax)
        if node.type == "string_content":
            path = tuple(path[0].split("."))
        if kind == "calls" and path[-1] == CALL:
            path = path[:-1]
        name = path[-1]
        # Of `a.b.c`, the start is worth its own reference only as a type or a constant.
        if kind == "uses" and is_head and not name.lstrip("_")[:1].isupper():
            return
        if not name.replace("$", "_").lstrip("#").rstrip("?!").isidentifier() or name in _KEYWORDS:
            return
        scope = self._scopes.at(node.start_byte)
        receiver = self._receiver(path, kind, scope)
        defines = scope and scope.symbol.name == name and kind == "uses" and not receiver
        if receiver is not None and not defines:
            yield Reference(name, kind, line, _scope_name(scope), write_path(receiver))

    def _receiver(self, path: Path, kind: _Kind, scope: Definition | None) -> Path | None:
        """None if the path leads to a local, or to the language's own library with no chance of an
        extension method."""
        receiver = self._scopes.typed(path[:-1], scope) if len(path) > 1 else ()
        head, rules = (receiver or path)[0], self._syntax.rules
        is_rare = not is_common_method(path[-1]) and path[-1] not in rules.common_methods
        # Of `Console.Beep()`, the receiver is written as it is: a type, and no value of one.
        is_on_value = receiver and (receiver != path[:-1] or head == LITERAL)
        if kind == "calls" and rules.extended_type and is_rare and is_on_value and head != UNKNOWN:
            return receiver
        if head == LITERAL or (not receiver and self._scopes.is_local(head, scope)):
            return None
        if head == UNKNOWN:
            return (UNKNOWN,) if kind == "calls" and not is_common_method(path[-1]) else None
        is_builtin = head in self._syntax.grammar.builtins and head not in self._scopes.names
        return None if is_builtin and head != SUPER else receiver
