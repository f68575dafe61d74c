"""Hides from the C grammars what only a preprocessor could read. Positions stay as they are."""

import re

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


def hide_macros(source: bytes) -> bytes:
    return _MACRO_NOISE.sub(lambda match: b" " * len(match[0]), source)


def keep_first_branches(source: bytes) -> bytes:
    """Branches that each open a brace, or each start a definition, cannot be parsed together."""
    lines = []
    depth, hidden_from, continued = 0, 0, False
    for line in source.split(b"\n"):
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
