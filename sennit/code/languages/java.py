"""Java."""

import posixpath
from collections.abc import Iterator

from sennit.code.language import Grammar, Language, Rules
from sennit.code.module_paths import Files, nearest
from sennit.code.names import type_before_name
from sennit.core.types.sources import Import

_BUILTINS = """AutoCloseable Boolean Byte CharSequence Character Class Comparable Deprecated Double
Enum Error Exception Float FunctionalInterface IllegalArgumentException IllegalStateException
Integer InterruptedException Iterable Long Math NullPointerException Number Object Override Runnable
RuntimeException Short String StringBuilder SuppressWarnings System Thread Throwable
UnsupportedOperationException Void boolean byte char double float int java javax long var"""


def _imports(statement: str) -> Iterator[Import]:
    module, _, name = statement.rstrip("; \t\n").split()[-1].rpartition(".")
    if module:
        yield Import(module, name)


def _find_module(files: Files, module: str, importer: str) -> str | None:
    file = module.replace(".", "/") + ".java"
    named = files.by_name.get(posixpath.basename(file), ())
    # The indexed folder may lie inside the package tree.
    return nearest(files.ending(file) or [p for p in named if file.endswith(f"/{p}")], importer)


JAVA = Language(
    "java",
    ".java",
    Grammar("tree_sitter_java:language", ("java.scm",), _imports, frozenset(_BUILTINS.split())),
    rules=Rules(
        _find_module,
        # Tests share a package with the code, in a parallel tree.
        package_of=lambda path: f"{posixpath.dirname(path)}/".replace("/test/java/", "/main/java/"),
        returned_type=type_before_name,
        constructors=lambda type_name: (type_name,),
        runtime="jvm",
        implicit_self=True,
        imports_types=True,
    ),
    signs=r"package [\w.]+;|import (?:static )?[\w.*]+;|@(?:Override|Test)$"
    r"|(?:public|private|protected) (?:\w+ )*[\w<>\[\], ?.]+ [a-z]\w*(?:\(|;| =)"
    r"|public (?:\w+ )?(?:class|interface|enum) ",
    test_file=r"^Test[A-Z]\w*\.java$|[a-z]IT\.\w+$",
    test_code=r"@(?:Parameterized)?Test\b",
    raises="throw",
    frame_ending="java",
)
