"""What an import statement imports, language by language."""

import re
from collections.abc import Iterator

from sennit.core.types.sources import Import

_QUOTED = re.compile(r"""["'`<]([^"'`<>\n]+)["'`>]""")
_SLASH_COMMENT = re.compile(r"(?<![:\w])//.*|/\*(?s:.*?)\*/")
_JS_NAME = re.compile(r"(?:type )?([\w$*]+)(?:(?: as | ?: ?)([\w$]+))?")
_GO_VERSION = re.compile(r"[/.]v\d+$")


def bound_name(imported: Import, language: str) -> str:
    """The name that an import brings into scope, if it brings exactly one."""
    if imported.alias or imported.name:
        return "" if imported.name == "*" else imported.alias or imported.name
    if language == "python":
        return imported.module.partition(".")[0]
    if language == "go":
        return _GO_VERSION.sub("", imported.module).rpartition("/")[2].removeprefix("go-")
    return imported.module.rpartition("::")[2] if language == "rust" else ""


def python(statement: str) -> Iterator[Import]:
    plain = " ".join(re.sub(r"#.*|[()\\]", " ", statement).split())
    origin, _, names = f" {plain}".partition(" import ")
    module = origin.removeprefix(" from").replace(" ", "")
    for item in filter(str.strip, names.split(",")):
        name, _, alias = item.strip().partition(" as ")
        yield Import(module, name, alias) if module else Import(name, "", alias)


def javascript(statement: str) -> Iterator[Import]:
    plain = " ".join(_SLASH_COMMENT.sub(" ", statement).split())
    quoted = _QUOTED.search(plain)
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
        yield from _javascript_clause(module, clause)


def _javascript_clause(module: str, clause: str) -> Iterator[Import]:
    outside, _, inside = clause.partition("{")
    for name, alias in _JS_NAME.findall(outside):
        if name != "*":
            yield Import(module, "default", name)
        else:
            yield Import(module, "" if alias else "*", alias)
    for item in inside.split(","):
        if match := _JS_NAME.match(item.strip()):
            yield Import(module, match[1], match[2] or "")


def go(statement: str) -> Iterator[Import]:
    if quoted := _QUOTED.search(statement):
        alias = statement[: quoted.start()].strip()
        yield Import(quoted[1], "*") if alias == "." else Import(quoted[1], "", alias)


def rust(statement: str) -> Iterator[Import]:
    plain = " ".join(_SLASH_COMMENT.sub(" ", statement).split())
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


def java(statement: str) -> Iterator[Import]:
    module, _, name = statement.rstrip("; \t\n").split()[-1].rpartition(".")
    if module:
        yield Import(module, name)


def c(statement: str) -> Iterator[Import]:
    if quoted := _QUOTED.search(statement):
        yield Import(quoted[1])


def swift(statement: str) -> Iterator[Import]:
    yield Import(statement.split()[-1].partition(".")[0])
