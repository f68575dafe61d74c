"""Reads an expression's node as a path of names."""

import re
from functools import cache
from typing import TYPE_CHECKING

from sennit.code.names import CALL, LITERAL, ROOT, UNKNOWN, Path
from sennit.code.parsing.syntax import Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_DEPTH = 10
_WHOLE = ("", "name", "literal", "backslashed")

# Node types as grammars usually name them, by how they are read. `Grammar.shapes` adds others.
_MEMBERS = re.compile(
    r"attribute|(?:member|selector|field|navigation)_expression|field_access|method_reference"
    r"|(?:scoped|qualified|nested)_(?:\w+_)?(?:identifier|type|specifier)"
)
_SHAPES = {
    "call": re.compile(r"call|call_expression"),
    "new": re.compile(r"(?:new|object_creation|struct)_expression|composite_literal"),
    "invocation": re.compile(r"method_invocation"),
    "member": _MEMBERS,
    "declarator": re.compile(r"\w+_declarator"),
    "first": re.compile(
        r"await|(?:await|parenthesized|non_null|pointer)_expression|navigation_suffix"
        r"|(?:generic|template)_(?:function|type|method)|expression_list|parameter_declaration"
    ),
    "last": re.compile(r"(?:unary|reference|try)_expression|(?:pointer|reference)_type"),
    "name": re.compile(
        r"\w*identifier|(?:operator|destructor)_name|operator_cast|string_content|primitive_type"
        r"|this|self|super|crate|(?:self|super)_expression"
    ),
    "literal": re.compile(
        r"\w*(?:string|_literal|_comprehension)|list|dictionary|set|tuple|array|regex"
    ),
}


def expression_path(node: "Node | None", syntax: Syntax, depth: int = 0) -> Path:
    if node is None or depth > _MAX_DEPTH:
        return (UNKNOWN,)
    shape = _shape(node, syntax)
    if shape == "name":
        name = syntax.text(node)
        return (syntax.grammar.synonyms.get(name, name),)
    if shape == "backslashed":
        return tuple(step or ROOT for step in syntax.text(node).split("\\"))
    if shape in ("", "literal") or not node.named_child_count:
        return (LITERAL,) if shape == "literal" else (UNKNOWN,)
    steps: Path = ()
    for part in _parts(node, shape):
        path = expression_path(part, syntax, depth + 1)
        steps = path if path[0] == UNKNOWN else steps + path
    if shape == "invocation" and len(steps) > 1 and steps[-1] == syntax.grammar.constructor:
        steps = steps[:-1]
    return (*steps, CALL) if shape in ("call", "new", "invocation") else steps or (UNKNOWN,)


def name_position(node: "Node", syntax: Syntax) -> int:
    """Where the last name of a path ends: before arguments, and in a chain, lines further down."""
    while (shape := _shape(node, syntax)) not in _WHOLE and node.named_child_count:
        parts = _parts(node, shape)
        if not parts or parts[-1] is None:
            break
        node = parts[-1]
    return node.end_byte


def _parts(node: "Node", shape: str) -> list["Node | None"]:
    field = node.child_by_field_name
    if shape in ("call", "first"):
        return [node.named_child(0)]
    if shape == "new":
        return [field("constructor") or field("type") or field("name")]
    if shape == "invocation":
        owner = field("object") or field("receiver") or field("scope")
        return [part for part in (owner, field("name") or field("method")) if part]
    if shape in ("access", "untyped"):
        return [node.child(0) if shape == "access" else None, field("name")]
    if shape == "dotted_type":
        return [part for part in node.named_children if part.type.endswith("identifier")]
    count = node.named_child_count
    if shape == "declarator":
        return [field("declarator") or node.named_child(count - 1)]
    if shape == "member" and count > 1:
        return [node.named_child(0), node.named_child(count - 1)]
    return [node.named_child(count - 1)]


@cache
def _usual_shape(node_type: str) -> str:
    return next((name for name, types in _SHAPES.items() if types.fullmatch(node_type)), "")


def _shape(node: "Node", syntax: Syntax) -> str:
    return syntax.grammar.shapes.get(node.type) or _usual_shape(node.type)
