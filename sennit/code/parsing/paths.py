"""Expressions and types as paths of names: `self.pool().get` is self, pool, (), get."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

Path = tuple[str, ...]

CALL = "()"
"""A step: the result of calling what came before."""
UNKNOWN = "?"
"""A start: a value whose type is not known."""
LITERAL = '"'
"""A start: a value of one of the language's own types."""

_MAX_DEPTH = 10
_MAX_TYPE = 200

# Node types of all the grammars, by the way that they are read.
_MEMBERS = re.compile(
    r"attribute|(?:member|selector|field|navigation)_expression|field_access|method_reference"
    r"|(?:scoped|qualified|nested)_(?:\w+_)?(?:identifier|type|specifier)"
)
_SHAPES = {
    "call": re.compile(r"call|call_expression"),
    "new": re.compile(r"(?:new|object_creation|struct)_expression|composite_literal"),
    "invocation": re.compile(r"method_invocation"),
    "member": _MEMBERS,
    "swift_type": re.compile(r"user_type"),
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
_shape_by_type: dict[str, str] = {}

_TYPE_NOISE = re.compile(
    r"\b(?:const|mut|dyn|impl|struct|enum|volatile|inout|some|readonly)\b|(?<=[&<])'\w+"
    r"|\| *(?:None|null|undefined)\b|\b(?:None|null|undefined) *\||[\s\"'*&?!]"
)
_WRAPPER = re.compile(
    r"(?:\w+\.)*(?:(?:Optional|Type|type|Final|ClassVar)\["
    r"|(?:Box|Arc|Rc|Promise|Readonly|shared_ptr|unique_ptr)<)"
)
_VAGUE_TYPES = frozenset({"Any", "any", "auto", "object", "unknown", "Union", "var"})
_NAMED_TYPE = re.compile(r"[\w$]+(?:\.[\w$]+)*")


def expression_path(node: "Node | None", source: bytes, depth: int = 0) -> Path:
    if node is None or depth > _MAX_DEPTH:
        return (UNKNOWN,)
    shape = _shape(node.type)
    if shape == "name":
        return (source[node.start_byte : node.end_byte].decode(errors="replace"),)
    if shape in ("", "literal") or not node.named_child_count:
        return (LITERAL,) if shape == "literal" else (UNKNOWN,)
    steps: Path = ()
    for part in _parts(node, shape):
        path = expression_path(part, source, depth + 1)
        steps = path if path[0] == UNKNOWN else steps + path
    return (*steps, CALL) if shape in ("call", "new", "invocation") else steps or (UNKNOWN,)


def name_position(node: "Node") -> int:
    """Where the last name of a path ends: before arguments, and in a chain, lines further down."""
    while (shape := _shape(node.type)) not in ("", "name", "literal") and node.named_child_count:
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
        return [part for part in (field("object"), field("name")) if part]
    if shape == "swift_type":
        return [part for part in node.named_children if part.type == "type_identifier"]
    count = node.named_child_count
    if shape == "declarator":
        return [field("declarator") or node.named_child(count - 1)]
    if shape == "member" and count > 1:
        return [node.named_child(0), node.named_child(count - 1)]
    return [node.named_child(count - 1)]


def _shape(node_type: str) -> str:
    shape = _shape_by_type.get(node_type)
    if shape is None:
        matching = (name for name, types in _SHAPES.items() if types.fullmatch(node_type))
        shape = _shape_by_type[node_type] = next(matching, "")
    return shape


def type_path(annotation: str) -> Path:
    """The type whose methods a value has: `Foo` for `Optional[Foo]`, `&mut Foo` or `Foo<T>`."""
    text = _TYPE_NOISE.sub("", annotation[:_MAX_TYPE]).replace("::", ".").lstrip(":.")
    while wrapper := _WRAPPER.match(text):
        text = text[wrapper.end() :]
    if text.startswith("[") or text.endswith("[]"):
        return (LITERAL,)
    named = _NAMED_TYPE.match(text)
    if not named or "|" in text or named[0].rpartition(".")[2] in _VAGUE_TYPES:
        return (UNKNOWN,)
    return tuple(named[0].split("."))


def write_path(path: Path) -> str:
    return ".".join(path).replace(f".{CALL}", CALL)


def read_path(text: str) -> Path:
    return tuple(text.replace(CALL, f".{CALL}").split(".")) if text else ()
