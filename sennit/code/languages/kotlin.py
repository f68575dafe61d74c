"""Kotlin."""

import re
from collections.abc import Iterator

from sennit.code.language import Grammar, Language, Rules
from sennit.code.names import UNKNOWN, Path, type_after_arrow, type_path
from sennit.core.types.sources import Import, Symbol

_BUILTINS = """Any Array Boolean Byte ByteArray Char Deprecated Double Exception Float
IllegalArgumentException IllegalStateException Int JvmField JvmStatic List Long Map MutableList
MutableMap Nothing Pair Set Short String Suppress Throwable Unit also apply arrayOf check emptyList
error java kotlin lazy let listOf mapOf mutableListOf mutableMapOf println require requireNotNull
run setOf synchronized with"""
_COMMON_METHODS = """also associate firstOrNull forEachIndexed getOrElse getOrNull getOrPut
isNotEmpty joinToString let mapIndexed mapNotNull takeIf toDouble toFloat toInt toLong toMap toSet
toTypedArray use"""
_IMPORT = re.compile(r"import\s+([\w.]+)\.(\w+|\*)(?:\s+as\s+(\w+))?")


def _imports(statement: str) -> Iterator[Import]:
    if found := _IMPORT.match(statement.replace("`", "")):
        yield Import(found[1], found[2], found[3] or "")


def _declared_type(member: Symbol) -> Path:
    if member.kind == "property":
        return type_path(member.signature.partition(": ")[2].partition(" ")[0])
    return type_after_arrow(member)


def _extended_type(function: Symbol) -> str:
    found = re.search(rf"(\w+)(?:<[^(]*>)?\??\.{re.escape(function.name)}\(", function.signature)
    return found[1] if found else ""


KOTLIN = Language(
    "kotlin",
    ".kt .kts",
    Grammar(
        "tree_sitter_kotlin:language",
        ("kotlin.scm",),
        _imports,
        frozenset(_BUILTINS.split()),
        shapes={"user_type": "dotted_type", "this_expression": "name", "nullable_type": "first"},
        synonyms={"it": UNKNOWN},
        bodies=("function_body", "class_body", "enum_class_body", "block", "getter"),
    ),
    rules=Rules(
        is_global=lambda path, symbol: False,
        returned_type=_declared_type,
        extended_type=_extended_type,
        constructors=lambda type_name: ("constructor",),
        runtime="jvm",
        common_methods=frozenset(_COMMON_METHODS.split()),
        implicit_self=True,
        open_types=True,
        declares_packages=True,
    ),
    signs=r"(?:\w+ )*fun [\w<]|(?:private )?val \w+|package \w+\.[\w.]+$|data class ",
    signs_are_loose=True,
    test_file=r"^Test[A-Z]\w*\.kt$",
    frame_ending="kt",
)
