"""Doc comments and docstrings without their markers."""

import inspect
import re

_MAX_DOC = 1000
_MARKER = re.compile(r"^[ \t]*(?:/\*+!?|//+!?|\*+(?!\S)|#+|--+) ?", re.MULTILINE)
_QUOTES = re.compile(r"[rRuU]?(\"\"\"|'''|\"|')(.*)\1", re.DOTALL)


def clean_comment(comment: str) -> str:
    return _MARKER.sub("", comment[: 2 * _MAX_DOC].replace("*/", "")).strip()[:_MAX_DOC]


def clean_docstring(literal: str) -> str:
    match = _QUOTES.fullmatch(literal)
    return inspect.cleandoc(match[2][: 2 * _MAX_DOC]).strip()[:_MAX_DOC] if match else ""
