"""What a piece of code is for, by the conventions of its language."""

import re
from typing import Literal

from sennit.code.languages import any_of

Role = Literal["source", "test", "example", "reexport", "legacy"]

_TEST_FOLDER = re.compile(
    r"(?i:(?:\w+[._-])?tests?|__(?:tests|mocks)__|specs?|testdata|e2e|fixtures)|\w+Tests?"
)
# `%s` stands for what the languages add.
_TEST_FILE = r"%s|(?:^tests?(?:_.*)?|[._-](?:tests?|spec|unittest)|[a-z\d]Test(?:s|Case)?)\.\w+$"
_TEST_CODE = r"(?m)^[ \t]*(?:%s)"
_EXAMPLE_FOLDER = re.compile(
    r"_?(?:examples?|samples?|demos?|docs?_src|tutorials?|playground)", re.IGNORECASE
)
_EXAMPLE_FILE = re.compile(r"^(?:examples?|demo)[._]|[._](?:example|stories)\.")
_LEGACY_FOLDER = re.compile(
    r"_?(?:compat|legacy|deprecated|vendor(?:ed)?|third[_-]?party|3rdparty|node_modules)",
    re.IGNORECASE,
)
_LEGACY_FILE = r"%s|^_?(?:compat|legacy|deprecated)\.\w+$"
# In `com/example/app`, "example" is part of a package's name.
_PACKAGE_ROOTS = frozenset({"com", "org", "net", "io"})

_CHANGELOG = re.compile(
    r"/(?:change[-_]?logs?|changes|history|news|release[-_]?notes|releases)(?:[./]|$)",
    re.IGNORECASE,
)

_DOCUMENTATION = re.compile(
    r"/(?i:docs?|documentation|guides?|manual|wiki|website)/.|/(?i:readme)[^/]*$"
    r"|^[^/]+/[A-Z][A-Z_-]+\.\w+$"
)

_COMMENT = re.compile(
    r'/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|//.*|#(?!\s?(?:include|define)).*'
)
_IMPORT = r"(?m)\s*+(?:%s|import .*|package [\w.]++;?)"


def code_role(source_id: str, text: str) -> Role:
    """The role of the chunk `text` of a source."""
    *folders, name = source_id.replace("\\", "/").split("/")
    # The indexed folder's own name says nothing of one file against another.
    folders = folders[1:]
    own = [
        f for above, f in zip(["", *folders], folders, strict=False) if above not in _PACKAGE_ROOTS
    ]
    if any_of("example_file").search(name):
        return "example"
    in_tests = any_of("test_file", _TEST_FILE).search(name) or any(map(_TEST_FOLDER.fullmatch, own))
    if in_tests or any_of("test_code", _TEST_CODE).search(text):
        return "test"
    if _EXAMPLE_FILE.search(name) or any(map(_EXAMPLE_FOLDER.fullmatch, own)):
        return "example"
    if any_of("legacy_file", _LEGACY_FILE).search(name) or any(map(_LEGACY_FOLDER.fullmatch, own)):
        return "legacy"
    return "reexport" if _only_imports(text) else "source"


def is_changelog(source_id: str) -> bool:
    return bool(_CHANGELOG.search(source_id))


def is_documentation(source_id: str) -> bool:
    """Whether a document that lies among code is about that code, going by its place."""
    return bool(_DOCUMENTATION.search(source_id)) or is_changelog(source_id)


def _only_imports(text: str) -> bool:
    code = "\n".join(line.rstrip() for line in _COMMENT.sub("", text).splitlines()).strip()
    position = 0
    while match := any_of("import_code", _IMPORT).match(code, position):
        position = match.end()
    return bool(code) and position == len(code)
