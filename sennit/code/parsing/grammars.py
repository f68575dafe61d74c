"""The languages that have a grammar. To add one: an entry here and a file in `queries/`.

A query speaks through its captures:

- `@define.KIND` with `@name` is a definition; `@owner` qualifies it, and `@inner` is the node
  that holds its body. The first pattern to match a node decides. The kinds `extension` and
  `suite` shape blocks without defining a symbol.
- `@leader` is a comment or attribute, which belongs to the definition below it.
- `@calls`, `@inherits`, `@uses` and `@import` are references. A `@mention` is one only if it
  looks like the name of a definition, and a `@label` never is.
- `@local` and `@field` bind a name, to a `@type` or a `@value` where those are captured too.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module, resources
from typing import TYPE_CHECKING

from sennit.code.parsing import imports, standard_names
from sennit.core.types.sources import Import

if TYPE_CHECKING:
    from tree_sitter import Language, Query


@dataclass(frozen=True, slots=True)
class Grammar:
    wheel: str
    queries: tuple[str, ...]
    parse_import: Callable[[str], Iterable[Import]]
    builtins: frozenset[str]
    entry: str = "language"
    """The wheel's function that gives the language."""
    implicit_self: bool = False
    """Whether a method can name the members of its type bare."""
    preprocessed: bool = False


_TYPESCRIPT = ("ecmascript", "typescript")

GRAMMARS = {
    "python": Grammar("python", ("python",), imports.python, standard_names.PYTHON),
    "javascript": Grammar(
        "javascript", ("ecmascript", "javascript"), imports.javascript, standard_names.JAVASCRIPT
    ),
    "typescript": Grammar(
        "typescript",
        _TYPESCRIPT,
        imports.javascript,
        standard_names.JAVASCRIPT,
        entry="language_typescript",
    ),
    "tsx": Grammar(
        "typescript",
        _TYPESCRIPT,
        imports.javascript,
        standard_names.JAVASCRIPT,
        entry="language_tsx",
    ),
    "go": Grammar("go", ("go",), imports.go, standard_names.GO),
    "rust": Grammar("rust", ("rust",), imports.rust, standard_names.RUST),
    "java": Grammar("java", ("java",), imports.java, standard_names.JAVA, implicit_self=True),
    "c": Grammar("c", ("c",), imports.c, standard_names.C, preprocessed=True),
    "cpp": Grammar(
        "cpp", ("cpp", "c"), imports.c, standard_names.C, implicit_self=True, preprocessed=True
    ),
    "swift": Grammar("swift", ("swift",), imports.swift, standard_names.SWIFT, implicit_self=True),
}


@cache
def load(grammar: Grammar) -> tuple["Language", "Query"]:
    from tree_sitter import Language, Query

    wheel = import_module(f"tree_sitter_{grammar.wheel}")
    language = Language(getattr(wheel, grammar.entry)())
    folder = resources.files("sennit.code.parsing") / "queries"
    patterns = [(folder / f"{name}.scm").read_text("utf-8") for name in grammar.queries]
    return language, Query(language, "\n".join([*patterns, "(ERROR) @error"]))
