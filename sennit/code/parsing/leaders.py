"""What stands above a definition and belongs to it."""

import re
from typing import TYPE_CHECKING

from sennit.code.parsing.comments import clean_comment
from sennit.code.parsing.syntax import Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

_COMMENT_START = re.compile(rb"#|/[/*]")


class Leaders:
    """The comments, decorators and attributes of a file."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        nodes = syntax.nodes["leader"]
        self._ends = {node.start_byte: node.end_byte for node in nodes}
        self._comments = {node.start_byte for node in nodes if "comment" in node.type}
        self._by_last_line = {
            syntax.last_line(node): node for node in nodes if self._stands_alone(node)
        }

    def _stands_alone(self, node: "Node") -> bool:
        syntax = self._syntax
        if not syntax.starts_line(node.start_byte):
            return False
        after = self.skip(node.start_byte, within_line=True)
        return after >= len(syntax.source) or syntax.line(after) > syntax.last_line(node)

    def above(self, position: int, *, across_gap: bool) -> tuple[int, str]:
        """The line where a definition's leaders start, and the text of their comments.

        With `across_gap`, a `/** doc comment */` counts even if a blank line follows it.
        """
        first = self._syntax.line(position)
        if across_gap and self._syntax.is_blank(first - 1):
            doc = self._by_last_line.get(first - 2)
            if doc and doc.start_byte and self._syntax.source.startswith(b"/**", doc.start_byte):
                first -= 1
        comments = []
        while node := self._by_last_line.get(first - 1):
            text = self._syntax.text(node)
            if text.startswith(("//!", "#!")):
                break  # These speak of the file.
            first = self._syntax.line(node.start_byte)
            if node.start_byte in self._comments and not text.startswith(
                self._syntax.grammar.directives
            ):
                comments.append(text.rstrip())
        return first, clean_comment("\n".join(reversed(comments)))

    def skip(self, position: int, *, within_line: bool = False) -> int:
        """The first position from here that is not in a leader."""
        source = self._syntax.source
        while position in self._ends and self._ends[position] > position:
            position = self._ends[position]
            while source[position : position + 1].isspace():
                position += 1
            if within_line and self._syntax.starts_line(position):
                break
        return position

    def without_comments(self, start: int, end: int) -> str:
        kept = []
        for mark in _COMMENT_START.finditer(self._syntax.source, start, end):
            if mark.start() >= start and mark.start() in self._comments:
                kept.append(self._syntax.between(start, mark.start()))
                start = self._ends[mark.start()]
        return " ".join([*kept, self._syntax.between(start, end)])
