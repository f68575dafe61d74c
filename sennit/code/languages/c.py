"""C."""

import posixpath
import re
from collections.abc import Iterator

from sennit.code.language import QUOTED, Grammar, Language, Rules
from sennit.code.module_paths import Files, nearest
from sennit.code.names import type_before_name
from sennit.core.types.sources import Import, Symbol

_BUILTINS = """EOF FILE NULL abort assert bool calloc char const_cast double dynamic_cast exit
fclose fflush float fopen fprintf fputs fread free fwrite int long malloc memcmp memcpy memmove
memset printf puts realloc reinterpret_cast size_t snprintf sprintf static_cast std strchr strcmp
strcpy strdup strlen strncmp strncpy va_end va_list va_start void"""
# Macros that derail the C grammars: `class API Name`, `__BEGIN_DECLS`, `void f() __THROW;`.
_MACRO_NOISE = re.compile(
    rb"(?:(?<=class )|(?<=struct ))[A-Z_][A-Z0-9]*_[A-Z0-9_]+(?= +(?!final\b)\w+\s*(?:[:{]|final))"
    rb"|^[ \t]*[A-Z_][A-Z0-9]*_[A-Z0-9_]+$"
    rb"|(?<=\) )(?:__THROW(?:NL)?|[A-Z_]{0,30}NOEXCEPT)\b"
    rb"|(?<= )[A-Z_]{1,30}VISIBILITY ?\(\w+\)"
    rb"|^[ \t]*[A-Z][A-Z0-9_]{0,30}_(?:API|EXPORT|EXTERN|INLINE)(?= \w+[ *&]+\w)",
    re.MULTILINE,
)
_CONDITIONAL = re.compile(rb"[ \t]*#[ \t]*(if|el|endif)")


def _hide_macros(source: bytes) -> bytes:
    return _MACRO_NOISE.sub(lambda match: b" " * len(match[0]), source)


def _keep_first_branches(source: bytes) -> bytes:
    """Branches that each open a brace, or each start a definition, cannot be parsed together."""
    lines = []
    depth, hidden_from, continued = 0, 0, False
    for line in _hide_macros(source).split(b"\n"):
        match = _CONDITIONAL.match(line)
        directive = match[1] if match else b""
        if directive == b"if":
            depth += 1
        elif directive == b"el":
            hidden_from = hidden_from or depth
        elif directive == b"endif":
            hidden_from = 0 if hidden_from == depth else hidden_from
            depth = max(depth - 1, 0)
        is_directive = bool(directive) or continued
        lines.append(b" " * len(line) if is_directive or hidden_from else line)
        continued = is_directive and line.endswith(b"\\")
    return b"\n".join(lines)


def _imports(statement: str) -> Iterator[Import]:
    if quoted := QUOTED.search(statement):
        yield Import(quoted[1])


def _find_header(files: Files, module: str, importer: str) -> str | None:
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
    return files.first([beside]) or nearest(files.ending(module), importer)


def _is_global(path: str, symbol: Symbol) -> bool:
    is_private = symbol.signature.startswith("static ") or symbol.kind == "macro"
    return ".h" in posixpath.basename(path) or not is_private


GRAMMAR = Grammar(
    "tree_sitter_c:language",
    ("c.scm",),
    _imports,
    frozenset(_BUILTINS.split()),
    has_methods=False,
    masks=(_hide_macros, _keep_first_branches),
)
C = Language(
    "c",
    ".c .h",
    GRAMMAR,
    rules=Rules(
        _find_header,
        is_global=_is_global,
        returned_type=type_before_name,
        constructors=lambda type_name: (type_name,),
        implicit_self=True,
        open_types=True,
        open_namespaces=True,
        imports_break_ties=True,
    ),
    signs=r"# ?(?:include|define|ifn?def|pragma)\b|typedef |(?:static )?(?:void|int|char) \*?\w+\(",
    import_code="# ?include.*",
    raises="perror|abort|assert",
    frame_ending="[ch](?:pp|xx|c|h)?",
    # As gdb and Valgrind print them.
    frame_prefix=r"^#\d+ +(?:0x[\da-f]+ in )?([\w:~.]+)|^==\d+== +(?:at|by) 0x\w+: ([\w:~]+)",
)
