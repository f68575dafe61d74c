"""Markdown as Obsidian and Foam write it."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, BlockKind, Source
from sennit.readers.flashcards import Flashcard, find_flashcards, is_deck, note_schedule
from sennit.readers.shared import links
from sennit.readers.shared.decoding import split_lines
from sennit.readers.shared.names import Outline, document, split_name
from sennit.readers.shared.notes.front_matter import split_front_matter, with_properties
from sennit.readers.shared.notes.markup import without_comments, without_data_urls, without_drawing
from sennit.readers.shared.options import MAX_DEPTH, ReadOptions
from sennit.readers.shared.tables.cells import plain_row
from sennit.readers.shared.tables.rows import row_texts
from sennit.readers.shared.values import unique

_MAX_TOKENS = 300_000
_KINDS: dict[str, BlockKind] = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "blockquote_open": "quote",
    "table_open": "table",
    "fence": "code",
    "code_block": "code",
}
# Fences that a plug-in replaces with its own output.
_QUERIES = frozenset({
    "dataview", "dataviewjs", "datacore", "datacorejsx", "query", "tasks", "base", "expander",
    "foam-query", "foam-query-js", "compressed-json", "button", "table-of-contents",
})  # fmt: skip
_INLINE_QUERY = re.compile(r"(?<!`)`\$?= ?(?:this|dv)\.[^`\n]*`")
_BLOCK_ID = re.compile(r"(?:^| )\^([A-Za-z0-9][A-Za-z0-9_-]{2,40})$", re.MULTILINE)
# Foam appends these to a note, to mirror its wikilinks for other tools.
_DEFINITION = re.compile(r"\[(?!\^)[^\[\]]+\]: (<[^<>]+>|\S+)(?: [\"'].*[\"'])?")
_LIST_ITEM = re.compile(r"\s*+(?:[-*+]|\d+[.)]) ")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"\*\*|==|`")


class _Tokens(list[Token]):
    """Stops the parser early, since a few bytes of list or table cost it a kilobyte."""

    def append(self, token: Token) -> None:
        if len(self) >= _MAX_TOKENS:
            raise UnreadableError("too many paragraphs, list items and table cells; split it")
        super().append(token)


def read_markdown(text: str, source_id: str, options: ReadOptions) -> Source:
    lines = split_lines(without_data_urls(text))
    properties, end = split_front_matter(lines)
    body = "\n" * end + "\n".join(lines[end:])
    if "excalidraw-plugin" in properties or split_name(source_id)[0].endswith(".excalidraw"):
        body = without_drawing(body)
    blocks = markdown_blocks(body, options.max_chars, Outline())
    source = document(source_id, blocks, options.zone, leading_title(blocks))
    if properties:
        source = with_properties(source, properties, end, options.zone)
    if mark := note_schedule(properties, options.zone):
        source = replace(source, marks=(mark,))
    return _with_flashcards(source, body, options) if is_deck(source.tags, body) else source


def _with_flashcards(source: Source, body: str, options: ReadOptions) -> Source:
    """A card's lines become one block, whatever Markdown makes of them."""
    text, tokens = without_comments(body), _Tokens()
    _parser().block.parse(text, _parser(), {}, tokens)
    shown, prose = _views(split_lines(text), tokens)
    if not (found := find_flashcards(split_lines(body), prose, options.zone)):
        return source
    rest = list(shown)
    for flashcard in found:
        rest[flashcard.start : flashcard.end] = [""] * (flashcard.end - flashcard.start)
    blocks = markdown_blocks("\n".join(rest), options.max_chars, Outline())
    headings = [block for block in blocks if block.kind == "heading"]
    for flashcard in found:
        above = bisect(headings, flashcard.start, key=_first_line)
        blocks += _card_blocks(
            flashcard, shown, prose, headings[above - 1].headings if above else ()
        )
    properties = (block for block in source.blocks if block.kind == "properties")
    return replace(
        source,
        blocks=(*properties, *sorted(blocks, key=_first_line)),
        cards=tuple(flashcard.card for flashcard in found),
        marks=(*source.marks, *(mark for flashcard in found for mark in flashcard.marks)),
    )


def _card_blocks(
    flashcard: Flashcard, shown: list[str], prose: list[str], headings: tuple[str, ...]
) -> list[Block]:
    own = slice(flashcard.start, flashcard.end)
    blocks = _blocks("paragraph", shown[own], prose[own], flashcard.start, headings)
    return [replace(block, card=flashcard.card.id) for block in blocks]


def _first_line(block: Block) -> int:
    return block.lines[0] if block.lines else 0


def leading_title(blocks: list[Block]) -> str | None:
    if not blocks or blocks[0].kind != "heading" or not blocks[0].headings:
        return None
    first = blocks[0]
    return first.headings[-1] if first.text.startswith("# ") or first.text.endswith("=") else None


def markdown_blocks(text: str, max_chars: int, outline: Outline) -> list[Block]:
    text = without_comments(text)
    lines, tokens = split_lines(text), _Tokens()
    _parser().block.parse(text, _parser(), {}, tokens)
    shown, prose = _views(lines, tokens)
    blocks: list[Block] = []
    for index, token in enumerate(tokens):
        if token.level or token.map is None or token.type not in _KINDS:
            continue
        kind, (start, end) = _KINDS[token.type], token.map
        if kind == "heading":
            label = _EMPHASIS.sub("", links.as_shown(tokens[index + 1].content))
            outline.enter(int(token.tag[1]), _BLOCK_ID.sub("", label).strip())
        elif kind == "code" and any(prose[start:end]):
            kind = "paragraph"
        # The id of a list, a quote or a table stands on a line of its own, after it.
        alone = _BLOCK_ID.fullmatch(shown[start].strip()) if end - start == 1 else None
        if alone and blocks and kind == "paragraph":
            blocks[-1] = replace(blocks[-1], id=alone[1])
        elif kind == "table" and end - start > 2 and sum(map(len, shown[start:end])) > max_chars:
            blocks += _rows(shown[start:end], start, outline.path)
        else:
            blocks += _blocks(kind, shown[start:end], prose[start:end], start, outline.path)
    return blocks


@cache
def _parser() -> MarkdownIt:
    # The reference rule would swallow footnotes, and the HTML rule the Markdown inside <details>.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH})
    parser.block.ruler.push("end_of_quote", _ends_quote, {"alt": ["blockquote"]})
    return parser.enable("table").disable(["reference", "html_block"])


def _ends_quote(state: StateBlock, _start: int, _end: int, probing: bool) -> bool:
    """A quote ends at a line with no `>`. Looking past such lines takes quadratic time."""
    return probing and state.parentType == "blockquote"


def _views(lines: list[str], tokens: list[Token]) -> tuple[list[str], list[str]]:
    """The lines without queries, and again without any code: links and tags are sought there."""
    shown, prose = list(lines), list(lines)
    for token in tokens:
        if token.type not in {"fence", "code_block"} or token.map is None:
            continue
        start, end = token.map
        language = token.info.strip().partition(" ")[0].lower()
        blank = [""] * len(lines[start:end])
        if language in _QUERIES:
            shown[start:end] = blank
        # An admonition, and an outline that was pasted with its indent, only look like code.
        if not (
            language.startswith("ad-") or (not token.markup and _LIST_ITEM.match(lines[start]))
        ):
            prose[start:end] = blank
    return shown, prose


def _blocks(
    kind: BlockKind, shown: list[str], prose: list[str], start: int, headings: tuple[str, ...]
) -> Iterator[Block]:
    if kind == "paragraph" and all(map(_is_local_definition, shown)):
        return
    text, words, ids = "\n".join(shown), "\n".join(prose), []
    if kind != "code" and "=" in text:
        text = _INLINE_QUERY.sub("", text)
    if kind != "code" and "^" in text:
        ids = _BLOCK_ID.findall(text)
        text = _BLOCK_ID.sub("", text)
    if not text.strip("#> \t\n").strip():
        return
    text, words = text.rstrip(), links.without_code(words)
    first = start + 1 + len(text) - len(text.lstrip("\n"))
    lines = (first, start + 1 + text.count("\n"))
    images = links.find_images(words)
    if not (images and links.is_only_images(text)):
        yield Block(
            text.lstrip("\n"),
            kind,
            lines,
            headings=headings,
            id=ids[-1] if ids else None,
            links=unique((*links.find_links(words), *map(_defined_page, prose))),
            tags=links.find_tags(words),
        )
    for description, path in images:
        yield Block(description, "media", lines, headings=headings, media=path)


def _defined_page(line: str) -> str:
    match = _DEFINITION.fullmatch(line) if line.startswith("[") else None
    return links.linked_page(match[1].strip("<>")) if match and ".md" in match[1] else ""


def _is_local_definition(line: str) -> bool:
    return line.startswith(("[//begin]: ", "[//end]: ", "[//]: ")) or (
        line.endswith(('"', "'")) and bool(_defined_page(line))
    )


def _rows(lines: list[str], start: int, headings: tuple[str, ...]) -> Iterator[Block]:
    header = plain_row(_cells(lines[0]), header=True)
    texts = row_texts([header, {}, *(plain_row(_cells(line)) for line in lines[2:])])
    for number, text in enumerate(texts, start + 1):
        if text:
            words = links.without_code(text)
            yield Block(
                text,
                "table",
                (number, number),
                headings=headings,
                links=links.find_links(words),
                tags=links.find_tags(words),
            )


def _cells(line: str) -> list[str]:
    return _CELL_BORDER.split(line.strip().removeprefix("|"))
