"""Definitions found by their look and indentation, where no grammar can find them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sennit.code.parsing.comments import clean_comment
from sennit.core.types.sources import Symbol

_MODIFIERS = (
    "public|private|protected|internal|static|final|abstract|sealed|open|override|virtual|async"
    "|export|default|pub|inline|suspend|data|partial|local|readonly|unsafe|extern|case"
)
_KEYWORDS = {
    "function": "def defp defmacro fn fun func function sub proc procedure rpc",
    "class": "class object record contract message service table view",
    "struct": "struct",
    "enum": "enum",
    "interface": "interface trait protocol",
    "namespace": "module defmodule namespace",
}
_KINDS = {word: kind for kind, words in _KEYWORDS.items() for word in words.split()}
_NAME = r"(?P<name>[^\W\d][\w$]*[?!]?)"
_DEFINITIONS = (
    re.compile(
        rf"(?:(?:{_MODIFIERS}) )*(?:enum (?=class))?"
        rf"(?P<keyword>{'|'.join(word for word in _KINDS if word not in ('table', 'view'))}) "
        rf"(?:<[^>]*> |\([^)]*\) )?(?:\w+(?:\.|::?))*{_NAME}"
        r"\s*(?:$|[({<:\[=;,]|(?:do|extends|implements|is|where|with)\b)"
    ),
    re.compile(
        r"create (?:or replace )?(?P<keyword>table|view|function|procedure) "
        rf"(?:if not exists )?(?:\w+\.)?[\"`]?{_NAME}",
        re.IGNORECASE,
    ),
    # `public void Run(`, `int main(void) {` and the shell's `build() {`.
    re.compile(rf"(?:(?:{_MODIFIERS}) )+(?:[\w<>\[\],.?]+ ){{0,3}}{_NAME}(?:<[\w, ]+>)?\([^;]*$"),
    re.compile(
        r"(?!(?:return|else|new|await|throw|if|for|while|switch|catch)\b)"
        rf"(?:[\w<>:,?]+[ *&]+){{1,4}}(?:\w+::)*{_NAME}\([^;()]*\)[\w ]*\{{$"
    ),
    re.compile(rf"{_NAME} ?\(\) ?\{{$"),
)
_CLOSER = re.compile(r"[})\]]|end\b", re.IGNORECASE)
_LEADERS = ("#", "//", "/*", "*", "--", "@")
_MAX_LINE = 300
_MAX_DEPTH = 16


def match_symbols(lines: Sequence[str]) -> tuple[Symbol, ...]:
    symbols: list[Symbol] = []
    scopes: list[tuple[int, int]] = []  # The indentation and index of each open definition.
    last_filled = 0

    def close(last: int) -> None:
        index = scopes.pop()[1]
        symbols[index] = replace(symbols[index], lines=(symbols[index].lines[0], last))

    for number, line in enumerate(lines, 1):
        text = line.strip()
        if not text:
            continue
        indent = len(line) - len(line.lstrip())
        while scopes and indent <= scopes[-1][0]:
            level = indent == scopes[-1][0]
            if level and (text[0] == "{" or (text[0] == ")" and text[-1] in "{:=")):
                break
            close(number if level and _CLOSER.match(text) else last_filled)
        last_filled = number
        if len(text) > _MAX_LINE or len(scopes) >= _MAX_DEPTH:
            continue
        if match := next(filter(None, (pattern.match(text) for pattern in _DEFINITIONS)), None):
            outer = symbols[scopes[-1][1]] if scopes else None
            scopes.append((indent, len(symbols)))
            symbols.append(_symbol(match, outer, lines, number))
    while scopes:
        close(last_filled)
    return tuple(symbols)


def _symbol(
    match: re.Match[str], outer: Symbol | None, lines: Sequence[str], number: int
) -> Symbol:
    name = match["name"]
    kind = _KINDS[match.groupdict().get("keyword", "function").lower()]
    if kind == "function" and outer and outer.kind not in ("function", "method", "namespace"):
        kind = "method"
    first = number
    while first > 1 and lines[first - 2].lstrip().startswith(_LEADERS):
        first -= 1
    comments = (line for line in lines[first - 1 : number - 1] if line.lstrip()[0] != "@")
    return Symbol(
        name,
        f"{outer.qualified}.{name}" if outer else name,
        kind,
        match.string.rstrip(" {:"),
        (first, number),
        clean_comment("\n".join(comments)),
    )
