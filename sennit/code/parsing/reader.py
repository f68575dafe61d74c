"""Reads code with its grammar where there is one, and by its layout where there is none."""

from collections.abc import Sequence
from dataclasses import replace

from sennit.code.language import Language
from sennit.code.languages import languages_of
from sennit.code.parsing.blocks import Region, cut_blocks
from sennit.code.parsing.definitions import find_definitions
from sennit.code.parsing.generated import refuse_generated
from sennit.code.parsing.guess import UNNAMED, dialect, guess_language
from sennit.code.parsing.patterns import match_symbols
from sennit.code.parsing.syntax import Syntax
from sennit.code.parsing.uses import find_uses
from sennit.core.errors import InputError
from sennit.core.types.sources import Code, Source, Symbol


def read_code(text: str, source_id: str, max_chars: int) -> Source:
    """Cut a file into blocks of at most `max_chars`, or of one line where that is longer.

    Raises UnreadableError if the file is minified or generated.
    """
    if max_chars < 1:
        raise InputError(f"max_chars is {max_chars}; make it 1 or more")
    name = source_id.replace("\\", "/").rpartition("/")[2]
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    refuse_generated(name, lines)
    named = languages_of(name) or [guess_language(text) or UNNAMED]
    language = dialect(text, named[1:]) or named[0]
    code, regions, syntax = _outline(text, lines, language)
    statements = syntax.statement_lines(max_chars // 4) if syntax else set()
    blocks = cut_blocks(lines, regions, statements, max_chars)
    references = tuple(dict.fromkeys(code.references))
    return Source(source_id, "code", blocks, name, code=replace(code, references=references))


def guess_code(text: str) -> Code | None:
    """What text with no file name defines and uses, or None if it is not code."""
    language = guess_language(text)
    if language is None:
        return None
    text = text.replace("\r\n", "\n")
    if language.signs_are_loose:
        language = replace(language, grammar=None)
    code, _, _ = _outline(text, text.split("\n"), language)
    return replace(code, references=tuple(dict.fromkeys(code.references)))


def _outline(
    text: str, lines: Sequence[str], language: Language
) -> tuple[Code, list[Region], Syntax | None]:
    if language.grammar is None:
        matched = () if language.is_data else match_symbols(lines)
        return Code(language.name, matched), list(map(_region, matched)), None
    syntax = Syntax(text, language.grammar, language.rules)
    definitions = find_definitions(syntax)
    imports, references = find_uses(syntax, definitions)
    parsed = [definition.symbol for definition in definitions if definition.visible]
    rescued = _rescue(syntax, lines, parsed)
    symbols = sorted([*parsed, *rescued], key=lambda symbol: (symbol.lines[0], -symbol.lines[1]))
    regions = [Region(d.symbol.lines, d.headings, d.symbol.kind) for d in definitions]
    declared = min(syntax.nodes["package"], key=lambda node: node.start_byte, default=None)
    package = syntax.text(declared).replace("\\", ".").replace("`", "") if declared else ""
    code = Code(language.name, tuple(symbols), tuple(references), tuple(imports), package)
    return code, [*regions, *map(_region, rescued)], syntax


def _rescue(syntax: Syntax, lines: Sequence[str], parsed: Sequence[Symbol]) -> list[Symbol]:
    """Definitions that a syntax error hid from the parser."""
    if not syntax.nodes["error"]:
        return []
    spans = {(syntax.line(n.start_byte), syntax.last_line(n)) for n in syntax.nodes["error"]}
    broken = {line for first, last in spans for line in range(first, last + 1)}
    known = {symbol.name for symbol in parsed}
    return [
        symbol
        for symbol in match_symbols(lines)
        if symbol.name not in known
        and not broken.isdisjoint(range(symbol.lines[0], symbol.lines[1] + 1))
    ]


def _region(symbol: Symbol) -> Region:
    return Region(symbol.lines, tuple(symbol.qualified.split(".")), symbol.kind)
