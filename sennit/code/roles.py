"""What a piece of code is for, by the conventions of its language."""

import re
from typing import Literal

Role = Literal["source", "test", "example", "reexport", "legacy"]

_TEST_FOLDER = re.compile(
    r"(?i:(?:\w+[._-])?tests?|__(?:tests|mocks)__|specs?|testdata|e2e|fixtures)|\w+Tests?"
)
_TEST_FILE = re.compile(
    r"(?:^tests?_.*|^(?:tests?|conftest)|[._-](?:tests?|spec|unittest|test-d)|[a-z\d]Tests?"
    r"|[a-z\d]TestCase|[a-z]IT)\.\w+$|^Test[A-Z]\w*\.(?:java|kt|cs)$"
)
_TEST_CODE = re.compile(
    r"^[ \t]*(?:#\[(?:cfg\(test\)|(?:\w+::)?test\b)|@(?:Parameterized)?Test\b"
    r"|TEST(?:_[FP]|_CASE)?\("
    r"|func Test\w*\(\w+ \*testing\.|class \w+\((?:\w+\.)?TestCase\))",
    re.MULTILINE,
)
_EXAMPLE_FOLDER = re.compile(
    r"_?(?:examples?|samples?|demos?|docs?_src|tutorials?|playground)", re.IGNORECASE
)
_EXAMPLE_FILE = re.compile(r"^(?:examples?|demo)[._]|[._](?:example|stories)\.")
_LEGACY_FOLDER = re.compile(
    r"_?(?:compat|legacy|deprecated|vendor(?:ed)?|third[_-]?party|3rdparty|node_modules)",
    re.IGNORECASE,
)
_LEGACY_FILE = re.compile(r"\.d\.[cm]?ts$|^_?(?:compat|legacy|deprecated)\.\w+$")
# In `com/example/app`, "example" is part of a package's name.
_PACKAGE_ROOTS = frozenset({"com", "org", "net", "io"})

_COMMENT = re.compile(
    r'/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|//.*|#(?!\s?(?:include|define)).*'
)
_IMPORT = re.compile(
    r"""\s*+(?:
        from[ ][\w.]++[ ]import[ ](?:\([^()]*+\)|.*)
      | import[ ]?\([^()]*+\)
      | (?:import|export)[ ](?:type[ ])?(?:[\w$]++,[ ])?\{[^{}]*+\}.*
      | import[ ].* | export[ ]\*.* | export[ ]default[ ][\w$]++;?$
      | (?:pub(?:\(\w+\))?[ ])?(?:use[ ][^;]*+|mod[ ]\w++|extern[ ]crate[ ]\w++);
      | (?:(?:const|let|var)[ ](?:\{[^{}]*+\}|[\w$]++)|(?:module\.)?exports[.\w]*+)[ ]=[ ]
        (?:require\([^()]*+\)[.\w]*+|(?<=exports[ ]=[ ])[\w$]++);?$
      | __all__[ ]\+?=[ ][\[(][^\])]*+[\])]
      | \#[ ]?include.* | package[ ][\w.]++;? | using[ ][\w.]++; | ['"]use[ ]\w++['"];?
    )""",
    re.VERBOSE | re.MULTILINE,
)


def code_role(source_id: str, text: str) -> Role:
    """The role of the chunk `text` of a source."""
    *folders, name = source_id.replace("\\", "/").split("/")
    # The indexed folder's own name says nothing of one file against another.
    folders = folders[1:]
    own = [
        f for above, f in zip(["", *folders], folders, strict=False) if above not in _PACKAGE_ROOTS
    ]
    if name.startswith("example") and name.endswith("_test.go"):
        return "example"
    if _TEST_FILE.search(name) or any(map(_TEST_FOLDER.fullmatch, own)) or _TEST_CODE.search(text):
        return "test"
    if _EXAMPLE_FILE.search(name) or any(map(_EXAMPLE_FOLDER.fullmatch, own)):
        return "example"
    if _LEGACY_FILE.search(name) or any(map(_LEGACY_FOLDER.fullmatch, own)):
        return "legacy"
    return "reexport" if _only_imports(text) else "source"


def _only_imports(text: str) -> bool:
    code = "\n".join(line.rstrip() for line in _COMMENT.sub("", text).splitlines()).strip()
    position = 0
    while match := _IMPORT.match(code, position):
        position = match.end()
    return bool(code) and position == len(code)
