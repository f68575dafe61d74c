"""Tells files that a tool wrote from files that people read."""

import re

from sennit.core.errors import UnreadableError

_LOCK_FILE = re.compile(r"[.-]lock(\.(json|ya?ml|hcl))?$|^go\.sum$|^pylock\..*toml$")
_MINIFIED_FILE = re.compile(r"[.-]min\.(css|[cm]?js)$")
_GENERATED_FILE = re.compile(
    r"(_pb2(_grpc)?\.pyi?|\.pb(\.gw)?\.(go|cc|h|swift)|\.(g|freezed)\.dart|\.designer\.cs"
    r"|\.generated\.\w+)$"
)
# A comment that says so of this file; one that merely speaks of generated code does not count.
_BANNER = re.compile(
    r"""^[ \t]*(?:[#/*;!<-]+|\"\"\")?[ \t]*(?:
        @generated\b
      | <?auto-?generated[ ]?(?:/?>|file\b|by\b|from\b)
      | automatically[ ]generated[ ](?:by|from|file)\b
      | .{0,80}\bgenerated\b.{0,160}\bdo[ ]not[ ](?:edit|modify)\b
      | .{0,20}\bdo[ ]not[ ](?:edit|modify)\b.{0,80}generated\b
      | (?:(?:note|warning):[ ])?this[ ](?:file|code)[ ](?:is|was|has[ ]been)[ ]
        (?:auto-?|automatically[ ]|machine[ -])?@?generated\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_COMMENT_MARKS = ("#", "/", "*", ";", "--", "<!--", '"""')
_BANNER_LINES = 30
_LONG_LINE = 1000
_MINIFIED_SHARE = 0.6
_MINIFIED_SPACES = 0.1


def refuse_generated(name: str, lines: list[str]) -> None:
    lowered = name.lower()
    if _LOCK_FILE.search(lowered):
        raise UnreadableError(f"{name} is a lock file; index the manifest that it is made from")
    if _MINIFIED_FILE.search(lowered) or _is_minified(lines):
        raise UnreadableError(f"{name} is minified; index its source instead")
    if _GENERATED_FILE.search(lowered) or _has_banner(lines):
        raise UnreadableError(f"{name} is generated; index what it is generated from instead")


def _has_banner(lines: list[str]) -> bool:
    for line in lines[:_BANNER_LINES]:
        stripped = line.strip()
        if stripped.startswith(_COMMENT_MARKS):
            if _BANNER.match(stripped):
                return True
        elif stripped.endswith((";", "{", ")", ":", "(")):
            # The code has begun, and a banner from here on is what a generator prints.
            return False
    return False


def _is_minified(lines: list[str]) -> bool:
    # Long lines of prose, as in a prompt, have spaces or are not ASCII.
    dense = sum(
        len(line)
        for line in lines
        if len(line) > _LONG_LINE
        and line.count(" ") < _MINIFIED_SPACES * len(line)
        and len(line.encode("ascii", "ignore")) > len(line) / 2
    )
    return dense > _MINIFIED_SHARE * sum(map(len, lines))
