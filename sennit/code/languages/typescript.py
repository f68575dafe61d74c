"""TypeScript, which is resolved as JavaScript is."""

from sennit.code.language import Language
from sennit.code.languages.javascript import JAVASCRIPT, grammar

TYPESCRIPT = Language(
    "typescript",
    ".ts .mts .cts",
    grammar("tree_sitter_typescript:language_typescript", "typescript.scm"),
    rules=JAVASCRIPT.rules,
    dialect_signs=r"^(?:export )?(?:interface \w+|type \w+[ <]|import type )"
    r"|[\w)]\??: (?:string|number|boolean|void|any|unknown|Promise)\b",
    test_file=r"[._-]test-d\.\w+$",
    legacy_file=r"\.d\.[cm]?ts$",
)
_TSX_GRAMMAR = grammar("tree_sitter_typescript:language_tsx", "typescript.scm")
TSX = Language("tsx", ".tsx", _TSX_GRAMMAR, rules=JAVASCRIPT.rules)
