"""JavaScript."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from sennit.code.language import QUOTED, SLASH_COMMENT, Grammar, Language, Rules
from sennit.code.module_paths import Files, ancestors, nearest
from sennit.core.types.sources import Import, Symbol

_BUILTINS = """Array ArrayBuffer Awaited BigInt Boolean Buffer Date Error Exclude Extract Function
Infinity InstanceType Intl Iterable Iterator JSON Map Math NaN NonNullable Number Object Omit
Parameters Partial Pick Promise PromiseLike PropertyKey Proxy RangeError Readonly ReadonlyArray
Record Reflect RegExp Required ReturnType Set String Symbol SyntaxError TypeError URL Uint8Array
WeakMap WeakSet afterEach any arguments beforeEach bigint boolean clearInterval clearTimeout console
decodeURIComponent describe document encodeURIComponent exports expect fetch globalThis import
isFinite isNaN it module number parseFloat parseInt process require setImmediate setInterval
setTimeout string test undefined unknown window"""
_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts")
_MODULE_ENDINGS = [index + end for index in ("", "/index") for end in _ENDINGS]
_NAME = re.compile(r"(?:type )?([\w$*]+)(?:(?: as | ?: ?)([\w$]+))?")


def _imports(statement: str) -> Iterator[Import]:
    plain = " ".join(SLASH_COMMENT.sub(" ", statement).split())
    quoted = QUOTED.search(plain)
    if not quoted or "${" in quoted[1]:
        return
    module = quoted[1]
    clause = re.sub(r"^(?:import|export)\b ?(?:type (?!from))?", "", plain[: quoted.start()])
    clause = re.sub(r"(?:\bfrom|(?:= ?)?\brequire ?\(|\() ?$", "", clause).strip()
    if not clause:
        yield Import(module)
    elif plain[quoted.end() :].startswith(")") and "{" not in clause:
        member = plain[quoted.end() + 1 :].strip(" .;")
        yield Import(module, member, clause.partition(":")[0])
    else:
        yield from _clause(module, clause)


def _clause(module: str, clause: str) -> Iterator[Import]:
    outside, _, inside = clause.partition("{")
    for name, alias in _NAME.findall(outside):
        if name != "*":
            yield Import(module, "default", name)
        else:
            yield Import(module, "" if alias else "*", alias)
    for item in inside.split(","):
        if match := _NAME.match(item.strip()):
            yield Import(module, match[1], match[2] or "")


def _find_module(files: Files, module: str, importer: str) -> str | None:
    stem, ending = posixpath.splitext(module)
    # TypeScript imports `./a.js` and means `./a.ts`.
    stem = stem if ending in _ENDINGS else module.rstrip("/")
    names = [module, *(stem + end for end in _MODULE_ENDINGS)]
    if module.startswith("."):
        folder = posixpath.dirname(importer)
        return files.first(posixpath.normpath(posixpath.join(folder, name)) for name in names)
    if module.startswith(("@/", "~/", "src/")):
        names = [name.partition("/")[2] for name in names if "/" in name]
        folders = (base + src for base in ancestors(importer) for src in ("/src", ""))
        return files.first(f"{folder}/{name}" for folder in folders for name in names)
    # A package of a monorepo, or a package that imports itself by name.
    package, _, inner = stem.removeprefix("@").partition("/")
    if module.startswith("@"):
        package, _, inner = inner.partition("/")
    bases = (f"{above}{package}/src/{inner}".rstrip("/") for above in ("packages/", ""))
    found = [p for base in bases for end in _MODULE_ENDINGS for p in files.ending(base + end)]
    return nearest(found, importer)


def _default_export(path: str, symbols: Mapping[str, Symbol], alias: str) -> str | None:
    marks = ("export default", "module.exports =")
    marked = (name for name, symbol in symbols.items() if symbol.signature.startswith(marks))
    stem = posixpath.basename(path).partition(".")[0].replace("-", "").lower()
    namesakes = (name for name in symbols if name.lower() == stem)
    return next((name for name in (*marked, alias, *namesakes) if name in symbols), None)


def grammar(loader: str, query: str) -> Grammar:
    return Grammar(loader, ("ecmascript.scm", query), _imports, frozenset(_BUILTINS.split()))


JAVASCRIPT = Language(
    "javascript",
    ".js .jsx .mjs .cjs",
    grammar("tree_sitter_javascript:language", "javascript.scm"),
    rules=Rules(
        _find_module,
        default_export=_default_export,
        is_constructor=str.istitle,
        constructors=lambda type_name: ("constructor",),
    ),
    signs=r"(?:export )?(?:default )?(?:async )?function\b[^$]*$|module\.exports"
    r"|(?:export )?(?:const|var) [\w${}, ]+ = .*[;{(]$|import .* from ['\"]|.*\) => \{$",
    entry_file="index",
    import_code=r"(?:import|export) (?:type )?(?:[\w$]++, )?\{[^{}]*+\}.*|export \*.*"
    r"|export default [\w$]++;?$|['\"]use \w++['\"];?"
    r"|(?:(?:const|let|var) (?:\{[^{}]*+\}|[\w$]++)|(?:module\.)?exports[.\w]*+) = "
    r"(?:require\([^()]*+\)[.\w]*+|(?<=exports = )[\w$]++);?$",
    raises="throw",
    frame_ending="[cm]?[jt]sx?",
    frame_line=r"^([\w$.]+)@",
)
