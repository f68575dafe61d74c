"""Go."""

import posixpath
import re
from collections.abc import Iterator

from sennit.code.language import QUOTED, Grammar, Language, Rules
from sennit.code.module_paths import Files, ancestors
from sennit.code.names import UNKNOWN, Path, type_path
from sennit.core.types.sources import Import, Symbol

_BUILTINS = """any append bool byte cap clear close comparable complex complex128 complex64 copy
delete error float32 float64 imag int int16 int32 int64 int8 len make map max min new panic print
println real recover rune string uint uint16 uint32 uint64 uint8 uintptr"""
_STANDARD = re.compile(
    "archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|io|log|math|mime"
    "|net|os|path|regexp|runtime|sync|testing|text|time|unicode|context|errors|strings|bytes|sort"
)
_VERSION = re.compile(r"[/.]v\d+$")
_CALL = re.compile(r"(?:created by )?(?:\S*/)?\w+\.((?:\(\*?\w+\)\.)?[\w.]+)")


def _imports(statement: str) -> Iterator[Import]:
    if quoted := QUOTED.search(statement):
        alias = statement[: quoted.start()].strip()
        yield Import(quoted[1], "*") if alias == "." else Import(quoted[1], "", alias)


def _find_module(files: Files, module: str, importer: str) -> str | None:
    """Without go.mod's text, the module's own prefix is whatever leaves a known folder."""
    steps = module.split("/")
    hosted = "." in steps[0]
    if _STANDARD.fullmatch(steps[0]) and steps[0] != importer.partition("/")[0]:
        return None
    bases = ancestors(importer)
    for start in range(min(2, len(steps) - 1) if hosted else 1, len(steps)):
        for base in bases:
            if found := _package(files, "/".join([base, *steps[start:]])):
                return found
    top = next((base for base in bases if posixpath.basename(base) == steps[-1]), None)
    return _package(files, top) if top else None


def _package(files: Files, folder: str) -> str | None:
    """A package is a folder; the file named after it, or else its first, stands for it."""
    inside = files.by_folder.get(folder, ())
    sources = (path for path in inside if path.endswith(".go") and not path.endswith("_test.go"))
    return files.first([f"{folder}/{posixpath.basename(folder)}.go"]) or next(sources, None)


def _returned_type(symbol: Symbol) -> Path:
    after = symbol.signature.partition(f"{symbol.name}(")[2]
    results = re.search(r"\) \(?([^(),]+)[^()]*\)?$", after)
    return type_path(results[1].split()[-1]) if results and results[1].strip() else (UNKNOWN,)


def _frame_above(prefix: str, path: str, above: str) -> str:
    match = _CALL.match(above) if path.endswith(".go") and not prefix else None
    return re.sub(r"[(*)]", "", match[1]) if match else ""


GO = Language(
    "go",
    ".go",
    Grammar(
        "tree_sitter_go:language",
        ("go.scm",),
        _imports,
        frozenset(_BUILTINS.split()),
        directives=("//go:",),
    ),
    rules=Rules(
        _find_module,
        module_name=lambda module: _VERSION.sub("", module).rpartition("/")[2].removeprefix("go-"),
        package_of=posixpath.dirname,
        returned_type=_returned_type,
        implicit_interfaces=True,
        open_types=True,
        imports_packages=True,
    ),
    signs=r"package \w+$|func \(\w+ \*?\w+|func \w+\((?:\w+,? [^:]*)?\)[^>]*\{$|import \($"
    r"|type \w+ (?:struct|interface)|[\w, ]+ := ",
    test_code=r"func Test\w*\(\w+ \*testing\.",
    example_file=r"^example.*_test\.go$",
    import_code=r"import ?\([^()]*+\)",
    raises=r"panic|Errorf|errors\.New",
    frame_ending="go",
    frame_above=_frame_above,
)
