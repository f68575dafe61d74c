"""Parses a file and runs its language's query, once."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cache
from itertools import accumulate
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from sennit.code import languages
from sennit.code.language import Grammar, Rules

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

Match = dict[str, list["Node"]]

# The query engine slows down with depth, and no definition that matters lies this deep.
_MAX_QUERY_DEPTH = 120
_SERIOUS_DAMAGE = 0.1
_SEQUENCE = re.compile(
    r"\w*(?:block|body|declaration_list|statement_list|_case)|module|program|source_file|statements"
    r"|body_statement|compilation_unit"
    r"|translation_unit|compound_statement|case_statement|preproc_(?:if|ifdef|else)|object(?:_type)?"
    r"|dictionary|list|array|literal_value|initializer_list|enumerator_list|enum_variant_list"
)


class Syntax:
    def __init__(self, text: str, grammar: Grammar, rules: Rules) -> None:
        from tree_sitter import Parser, QueryCursor

        self.grammar, self.rules = grammar, rules
        self.source = text.encode(errors="replace")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]
        language, query = _load(grammar)
        parser = Parser(language)
        roots = (parser.parse(mask(self.source) + b"\n").root_node for mask in grammar.masks)
        self._root = next(roots)
        for _ in grammar.masks[1:]:
            if _damage(self._root) > _SERIOUS_DAMAGE * (len(self.source) + 1):
                self._root = min(self._root, next(roots), key=_damage)
        cursor = QueryCursor(query)
        cursor.set_max_start_depth(_MAX_QUERY_DEPTH)

        self.nodes: dict[str, list[Node]] = defaultdict(list)
        """What the patterns with one capture found, by its name."""
        self.bindings: list[Match] = []
        definitions: list[tuple[int, Match]] = []
        for pattern, match in cursor.matches(self._root):
            if "name" in match:
                definitions.append((pattern, match))
            elif "local" in match or "field" in match:
                self.bindings.append(match)
            else:
                for capture, nodes in match.items():
                    self.nodes[capture] += nodes
        self.definitions = [match for _, match in sorted(definitions, key=lambda item: item[0])]

    def text(self, node: "Node") -> str:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    def line(self, position: int) -> int:
        return bisect_right(self._line_starts, min(position, len(self.source)))

    def last_line(self, node: "Node") -> int:
        """Not counting the line break that some nodes end with."""
        end = min(node.end_byte, len(self.source))
        while end - 1 > node.start_byte and self.source[end - 1 : end].isspace():
            end -= 1
        return self.line(max(end - 1, node.start_byte))

    def is_blank(self, line: int) -> bool:
        return not self.source[self._line_starts[line - 1] : self._line_starts[line]].strip()

    def starts_line(self, position: int) -> bool:
        while position and self.source[position - 1 : position] in (b" ", b"\t"):
            position -= 1
        return not position or self.source[position - 1 : position] == b"\n"

    def statement_lines(self, size: int) -> set[int]:
        """Lines that start a statement, member or item of something over `size` bytes."""
        lines: set[int] = set()
        stack = [self._root]
        while stack:
            node = stack.pop()
            children = node.named_children
            if _SEQUENCE.fullmatch(node.type):
                starts = (child.start_byte for child in children)
                lines.update(self.line(start) for start in starts if self.starts_line(start))
            stack += (child for child in children if child.end_byte - child.start_byte > size)
        return lines


@cache
def _load(grammar: Grammar) -> tuple["Language", "Query"]:
    from tree_sitter import Language, Query

    language = Language(resolve_name(grammar.loader)())
    folder = Path(languages.__file__).parent
    patterns = [(folder / name).read_text("utf-8") for name in grammar.queries]
    return language, Query(language, "\n".join([*patterns, "(ERROR) @error"]))


def _damage(root: "Node") -> int:
    """How many bytes lie in error nodes."""
    total, stack = 0, [root]
    while stack:
        node = stack.pop()
        if node.is_error:
            total += node.end_byte - node.start_byte
        else:
            stack += (child for child in node.children if child.has_error)
    return total
