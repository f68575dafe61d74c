"""Turns a query's matches into nested definitions with their signatures and doc comments."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sennit.code.names import CALL, LITERAL, UNKNOWN, Path
from sennit.code.parsing.comments import clean_docstring
from sennit.code.parsing.expressions import expression_path
from sennit.code.parsing.leaders import Leaders
from sennit.code.parsing.syntax import Match, Syntax
from sennit.core.types.sources import Symbol

if TYPE_CHECKING:
    from tree_sitter import Node

TYPE_KINDS = frozenset({"class", "struct", "enum", "interface", "trait", "extension"})
FUNCTION_KINDS = frozenset({"function", "method", "property"})

_MAX_DEPTH = 16
_MAX_NAME = 120
_MAX_SIGNATURE = 400
_MAX_VALUE_SIGNATURE = 160
# Nodes that add only keywords, decorators or a semicolon to the one definition inside them.
_WRAPPERS = re.compile(
    r"decorated_definition|(?:export|expression)_statement"
    r"|(?:ambient|template|lexical|variable|type|const|var)_declaration"
)
_NAMING = ("type_definition", "assignment_expression", "variable_declarator")
_EXPORTS = ("module", "exports", "prototype")
_SELF = ("this", "self")
_PADDING = re.compile(r"(?<=[(\[]) |(?<=\w<) |,? (?=[)\]]|>\()")


@dataclass(frozen=True, eq=False, slots=True)
class Definition:
    symbol: Symbol
    start: int
    end: int
    headings: Path
    outer: "Definition | None"
    visible: bool
    """Whether it is a symbol of the file, and not only a scope."""


@dataclass(frozen=True, slots=True)
class _Found:
    kind: str
    path: Path
    node: "Node"
    whole: "Node"
    inner: "Node"


def find_definitions(syntax: Syntax) -> list[Definition]:
    """In the order of the text, each after the one that encloses it."""
    leaders = Leaders(syntax)
    definitions: list[Definition] = []
    stack: list[Definition] = []
    for found in sorted(_candidates(syntax), key=lambda f: (f.whole.start_byte, -f.whole.end_byte)):
        while stack and stack[-1].end < found.whole.end_byte:
            stack.pop()
        outer = stack[-1] if stack else None
        if outer and _is_second_name(found, outer):
            if found.path[-1] == outer.symbol.name:
                continue
            outer = outer.outer
        if len(stack) < _MAX_DEPTH and _is_kept(found, outer):
            stack.append(_define(syntax, leaders, found, outer))
            definitions.append(stack[-1])
    return definitions


def _is_second_name(found: _Found, outer: Definition) -> bool:
    """As in `typedef struct point {...} point_t` and `res.set = res.header = function`."""
    parent = found.node.parent
    if parent is None or parent.type not in _NAMING:
        return False
    return parent.type == "type_definition" or outer.end <= parent.end_byte + 1


def _candidates(syntax: Syntax) -> list[_Found]:
    imports = {node.id for node in syntax.nodes["import"]}
    found: dict[int, _Found] = {}
    for match in syntax.definitions:
        capture = next(name for name in match if name.startswith("define."))
        node, kind = match[capture][0], capture.removeprefix("define.")
        if node.id not in found and node.id not in imports and (path := _name(syntax, match, kind)):
            found[node.id] = _Found(kind, path, node, _whole(node), match.get("inner", [node])[0])
    return list(found.values())


def _name(syntax: Syntax, match: Match, kind: str) -> Path:
    node = match["name"][0]
    path = expression_path(node, syntax)
    if path[0] in (UNKNOWN, LITERAL) or CALL in path:
        if node.child_count and kind not in ("suite", "extension"):
            return ()
        path = (syntax.text(node).removeprefix(":").strip("\"'"),)
    if "owner" in match:
        path = expression_path(match["owner"][0], syntax) + path
    if len(path) > 1 and path[-1] == "exports":
        # module.exports = function name() {}
        own = match.get("inner", [node])[0].child_by_field_name("name")
        return (syntax.text(own) if own else "default",)
    path = (*(step for step in path[:-1] if step not in (*_EXPORTS, *_SELF, UNKNOWN)), path[-1])
    if path[-1].startswith("operator"):
        path = (*path[:-1], re.sub(r"(?<=\w\w)(?<!operator)\(.*", "", path[-1], flags=re.DOTALL))
    return tuple(" ".join(step[:_MAX_NAME].split()) for step in path) if path[-1].strip() else ()


def _whole(node: "Node") -> "Node":
    while (parent := node.parent) and _WRAPPERS.fullmatch(parent.type):
        # One of a group, such as Go's `const (...)`, stands for itself alone.
        if parent.child_count > 2 and parent.children[1].type == "(":
            break
        if sum(child.type == node.type for child in parent.children[:4]) > 1:
            break
        node = parent
    return node


def _is_kept(found: _Found, outer: Definition | None) -> bool:
    around = outer.symbol.kind if outer else "namespace"
    if found.kind == "variable":
        return around == "namespace" and found.path[-1] != "_"
    if found.kind == "declaration":
        is_constructor = outer is not None and found.path[-1].lstrip("~") == outer.symbol.name
        is_typed = found.node.child_by_field_name("type") is not None
        if not is_constructor and (found.path[-1].isupper() or not is_typed):
            return False  # The use of a macro.
    if found.kind in ("declaration", "constant"):
        return around not in FUNCTION_KINDS and found.path[-1] != "_"
    return found.kind == "suite" or around != "suite"


def _define(
    syntax: Syntax, leaders: Leaders, found: _Found, outer: Definition | None
) -> Definition:
    kind, name = found.kind, found.path[-1]
    around = outer.symbol.kind if outer else ""
    if kind == "function" and (around in TYPE_KINDS or len(found.path) > 1):
        kind = "method"
    first, comment = leaders.above(found.whole.start_byte, across_gap=kind != "variable")
    body = found.inner.child_by_field_name("body")
    if found.inner.type == "computed_property":
        body = found.inner
    if not body and syntax.grammar.bodies:
        body = next((c for c in found.inner.children if c.type in syntax.grammar.bodies), None)
    signature = _signature(syntax, leaders, found, body)
    if kind == "variable" and name.isupper():
        kind = "constant"
    headings = (*(outer.headings if outer else ()), *found.path)
    lines = (first, syntax.last_line(found.whole))
    doc = _docstring(syntax, body) or comment
    symbol = Symbol(name, ".".join(headings), kind, signature, lines, doc)
    visible = kind not in ("extension", "suite")
    return Definition(
        symbol, found.whole.start_byte, found.whole.end_byte, headings, outer, visible
    )


def _signature(syntax: Syntax, leaders: Leaders, found: _Found, body: "Node | None") -> str:
    start = leaders.skip(found.whole.start_byte)
    end = body.start_byte if body else found.whole.end_byte
    text = leaders.without_comments(start, min(end, start + 4 * _MAX_SIGNATURE))
    limit = _MAX_SIGNATURE
    if not body and found.kind not in (*FUNCTION_KINDS, "declaration"):
        limit = _MAX_VALUE_SIGNATURE
        if found.kind in TYPE_KINDS:
            text = text.partition("{")[0]
    text = _PADDING.sub("", " ".join(text.replace("\\\n", " ").split())).rstrip(" :;{")
    if body and found.node.type == "type_definition":
        text += f" {{…}} {found.path[-1]}"
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _docstring(syntax: Syntax, body: "Node | None") -> str:
    if body is None or body.type != "block" or not body.named_child_count:
        return ""
    statement = body.named_child(0)
    if statement is None or statement.type != "expression_statement":
        return ""
    literal = statement.child(0)
    return clean_docstring(syntax.text(literal)) if literal and literal.type == "string" else ""
