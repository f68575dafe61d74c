"""Python."""

import builtins
import posixpath
import re
import sys
from collections.abc import Iterator

from sennit.code.language import Grammar, Language, Rules
from sennit.code.module_paths import Files, nearest
from sennit.core.types.sources import Import

_MODULE_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_RELEASE_SUFFIX = re.compile(r"[-_~ ](?:v?\d.*|main|master)$")


def _imports(statement: str) -> Iterator[Import]:
    plain = " ".join(re.sub(r"#.*|[()\\]", " ", statement).split())
    origin, _, names = f" {plain}".partition(" import ")
    module = origin.removeprefix(" from").replace(" ", "")
    for item in filter(str.strip, names.split(",")):
        name, _, alias = item.strip().partition(" as ")
        yield Import(module, name, alias) if module else Import(name, "", alias)


def _find_module(files: Files, module: str, importer: str) -> str | None:
    dotted = module.lstrip(".")
    relative, level = dotted.replace(".", "/"), len(module) - len(dotted)
    if level:
        base = posixpath.join(importer, *[".."] * level, relative)
        return _file(files, posixpath.normpath(base))
    if dotted.partition(".")[0] in sys.stdlib_module_names:
        return None
    # An import starts in a folder that is not itself a package.
    found = [
        path
        for end in _MODULE_ENDINGS
        for path in files.ending(relative + end)
        if not _is_package(files, path.removesuffix(relative + end))
    ]
    return nearest(found, importer) or _renamed_package(files, relative)


def _find_child(files: Files, parent: str, name: str) -> str | None:
    folder, file = posixpath.split(parent)
    is_package = file in ("__init__.py", "__init__.pyi")
    return _file(files, posixpath.join(folder, name)) if is_package else None


def _file(files: Files, stem: str) -> str | None:
    return files.first(stem + end for end in _MODULE_ENDINGS)


def _is_package(files: Files, folder: str) -> bool:
    # The indexed folder may hold a stray __init__.py and still be where imports start.
    return folder.count("/") > 1 and f"{folder}__init__.py" in files.paths


def _renamed_package(files: Files, relative: str) -> str | None:
    """The indexed folder is a package, under a name such as `requests-2.33`."""
    package, slash, rest = relative.partition("/")
    for root in files.roots:
        name = _RELEASE_SUFFIX.sub("", root).replace("-", "_")
        if name == package and f"{root}/__init__.py" in files.paths:
            return _file(files, root + slash + rest)
    return None


PYTHON = Language(
    "python",
    ".py .pyi .pyw sconstruct sconscript",
    Grammar("tree_sitter_python:language", ("python.scm",), _imports, frozenset(dir(builtins))),
    rules=Rules(
        _find_module,
        _find_child,
        module_name=lambda module: module.partition(".")[0],
        # A package needs no __init__.py.
        submodule=lambda module, name: f"{module.removesuffix('.')}.{name}",
        constructors=lambda type_name: ("__new__", "__init__", "__post_init__"),
        imports_bind_root=True,
    ),
    signs=r"(?:async )?def \w+\(.*[:(,]$|class \w+(?:\(.*\))?:$|from [\w.]+ import "
    r"|import [a-z_][\w.]*(?: as \w+)?$|(?:if|elif|for|with|except)\b.*:$",
    test_file=r"^conftest\.\w+$",
    test_code=r"class \w+\((?:\w+\.)?TestCase\)",
    entry_file="__init__",
    import_code=r"from [\w.]++ import (?:\([^()]*+\)|.*)|__all__ \+?= [\[(][^\])]*+[\])]",
    raises="raise|assert",
    frame_ending="pyi?",
    frame_with_echo=r'File "([^"]+)", line (\d{1,9})(?:, in ([\w.<>]+))?',
    outermost_first=(".py",),
)
