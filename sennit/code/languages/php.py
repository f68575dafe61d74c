"""PHP."""

import re
from collections.abc import Iterator

from sennit.code.language import Grammar, Language, Rules
from sennit.core.types.sources import Import

_BUILTINS = """array array_key_exists array_keys array_map array_merge bool callable count empty
explode float implode in_array int is_array is_string isset iterable mixed object preg_match sprintf
str_replace string strlen strpos strtolower substr trim void"""
_COMMON_METHODS = (
    "getCode getFile getIterator getLine getPrevious getTimestamp getTrace setTimezone"
)
_CLAUSE = re.compile(r"(?:(?:function|const)\s+)?([\w\\]+)(?:\s+as\s+(\w+))?\s*(?:[,;}]|$)")
_COMMENT = re.compile(r"//.*|#.*|/\*(?s:.*?)\*/")


def _imports(statement: str) -> Iterator[Import]:
    shared, _, listed = _COMMENT.sub("", statement)[len("use") :].rpartition("{")
    prefix = "".join(shared.split()[-1:])
    for written, alias in _CLAUSE.findall(listed):
        module, _, name = (prefix + written).strip("\\").replace("\\", ".").rpartition(".")
        yield Import(module, name, alias)


PHP = Language(
    "php",
    ".php",
    Grammar(
        "tree_sitter_php:language_php",
        ("php.scm",),
        _imports,
        frozenset(_BUILTINS.split()),
        shapes={
            **dict.fromkeys(("name", "variable_name", "relative_scope"), "name"),
            **dict.fromkeys(("function_call_expression", "object_creation_expression"), "call"),
            **dict.fromkeys(("qualified_name", "namespace_name"), "backslashed"),
            "member_call_expression": "invocation",
            "nullsafe_member_call_expression": "invocation",
            "scoped_call_expression": "invocation",
            "member_access_expression": "member",
            "nullsafe_member_access_expression": "member",
            "class_constant_access_expression": "member",
        },
        synonyms={"$this": "this", "static": "self", "parent": "super"},
    ),
    rules=Rules(
        # Outside any namespace, only functions are seen from inside one.
        is_global=lambda path, symbol: symbol.kind == "function",
        constructors=lambda type_name: ("__construct",),
        common_methods=frozenset(_COMMON_METHODS.split()),
        declares_packages=True,
    ),
    signs=r"<\?php|(?:\w+ )*function \w+\(.*\$|\$\w+(?:->\w+)? = ",
    signs_are_loose=True,
    frame_ending="php",
)
