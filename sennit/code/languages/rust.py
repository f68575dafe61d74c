"""Rust."""

import posixpath
import re
from collections.abc import Iterator

from sennit.code.language import SLASH_COMMENT, Grammar, Language, Rules
from sennit.code.module_paths import Files, ancestors
from sennit.core.types.sources import Import

_BUILTINS = """AsMut AsRef Box Clone Copy Debug Default Drop Eq Err Fn FnMut FnOnce From Hash Into
IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync
ToString TryFrom Vec alloc assert assert_eq assert_ne bool cfg char concat core dbg debug_assert
debug_assert_eq drop eprintln f32 f64 format i16 i32 i64 i8 isize matches panic print println std
str stringify todo u16 u32 u64 u8 unimplemented unreachable usize vec write writeln"""
_ROOTS = ("lib.rs", "main.rs")
_CALL = re.compile(r"\d+: +(?:0x[\da-f]+ - )?<?([\w:]+)(?:.*>(::\w+))?")


def _imports(statement: str) -> Iterator[Import]:
    plain = " ".join(SLASH_COMMENT.sub(" ", statement).split())
    match = re.search(r"\b(use|mod) ([^;]+)", plain)
    if not match:
        return
    prefixes = ["self::" if match[1] == "mod" else ""]
    for item, mark in re.findall(r"([^{},]*)([{},]|$)", match[2]):
        path, _, alias = item.strip().partition(" as ")
        if mark == "{":
            prefixes.append(prefixes[-1] + path)
            continue
        if path:
            whole = (prefixes[-1] + path).removesuffix("::self").removeprefix("::")
            module, _, name = whole.rpartition("::")
            yield Import(module, name, alias) if module else Import(name, "", alias)
        if mark == "}" and len(prefixes) > 1:
            prefixes.pop()


def _find_module(files: Files, module: str, importer: str) -> str | None:
    current: str | None = importer
    for index, step in enumerate(module.split("::")):
        if current is None:
            break
        if step == "crate":
            roots = (f"{folder}/{name}" for folder in ancestors(importer) for name in _ROOTS)
            # A file in tests/ or examples/ is the root of a crate of its own.
            current = files.first(roots) or importer
        elif step == "super":
            above = posixpath.dirname(_folder(current))
            current = _file(files, above) or files.first(f"{above}/{n}" for n in _ROOTS)
        elif step != "self":
            current = _find_child(files, current, step) or (None if index else _crate(files, step))
    return current


def _find_child(files: Files, parent: str, name: str) -> str | None:
    if not parent.endswith(".rs"):
        return None
    folder = posixpath.dirname(parent)
    is_root = posixpath.basename(folder) in ("tests", "examples", "benches", "bin")
    return _file(files, f"{folder if is_root else _folder(parent)}/{name}")


def _file(files: Files, stem: str) -> str | None:
    return files.first((f"{stem}.rs", f"{stem}/mod.rs"))


def _crate(files: Files, name: str) -> str | None:
    names = dict.fromkeys((name, name.replace("_", "-")))
    return next((path for name in names for path in files.ending(f"{name}/src/lib.rs")), None)


def _folder(path: str) -> str:
    """Where the submodules of a Rust file lie."""
    folder, name = posixpath.split(path)
    return folder if name in (*_ROOTS, "mod.rs") else path.removesuffix(".rs")


def _frame_above(prefix: str, path: str, above: str) -> str:
    match = _CALL.match(above) if prefix.strip() == "at" else None
    return match[1] + (match[2] or "") if match else ""


RUST = Language(
    "rust",
    ".rs",
    Grammar("tree_sitter_rust:language", ("rust.scm",), _imports, frozenset(_BUILTINS.split())),
    rules=Rules(
        _find_module,
        _find_child,
        module_name=lambda module: module.rpartition("::")[2],
        # Inside `mod tests { ... }`, `super` is the file itself.
        nested_import=lambda module: re.sub(r"^super(?=::|$)", "self", module),
        is_global=lambda path, symbol: symbol.kind == "macro",
        open_types=True,
        paths_name_modules=True,
    ),
    signs=r"(?:pub(?:\(\w+\))? )?(?:(?:async |unsafe |const )*fn \w|mod \w+(?:;| \{)|use \w+::)"
    r"|impl[ <]|#!?\[\w|let mut |pub (?:struct|enum|trait|type) ",
    test_code=r"#\[(?:cfg\(test\)|(?:\w+::)?test\b)",
    entry_file="mod|lib|main",
    import_code=r"(?:pub(?:\(\w+\))? )?(?:use [^;]*+|mod \w++|extern crate \w++);",
    raises="panic!?|bail!|Err",
    frame_ending="rs",
    frame_above=_frame_above,
)
