"""Markdown as a tree of nodes. HTML in it stays text, and an image is only its description."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from textwrap import dedent
from typing import Any
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from sennit.core.types.sources import Lines
from sennit.readers.shared.links import linked_page, page_path

Node = dict[str, Any]
"""A `tag` with its `children`, which are nodes and strings. docs/http.md lists the other fields."""

MAX_DEPTH = 40
WRAPPED_WIDTH = 60
"""After a line this wide, the break is taken for the editor's and not the writer's."""

_WEB = re.compile("https?://|mailto:", re.IGNORECASE)
_WIKILINK = re.compile(r"(!?)\[\[([^\[\]\n]+)\]\]")
_HIGHLIGHT = re.compile(r"==(?=\S)([^=\n]+)(?<=\S)==")
_CITATION = re.compile(r"\[([0-9]{1,3})\]")
_TASK = re.compile(r"\[([ xX])\] ")
_CALLOUT = re.compile(r"\[!([\w-]+)\][+-]? *(.*)")
_LABELLED = re.compile(r"[^:：]{1,30}(?:: |：)")
_LEAVES = frozenset({"p", "pre", "tr", "h1", "h2", "h3", "h4", "h5", "h6"})


def element(tag: str, *children: Node | str, **fields: Any) -> Node:
    return {"tag": tag, "children": list(children), **fields}


def parse(
    text: str,
    *,
    found: Lines | None = None,
    properties: Collection[str] = (),
    citations: bool = False,
) -> list[Node]:
    """The blocks on the `found` lines say so. A first paragraph may list these `properties`."""
    tokens = _parser().parse(dedent(text), {"citations": citations})
    if any(t.level >= MAX_DEPTH - 1 for top in tokens for t in (top, *(top.children or ()))):
        return [element("plain", text)]  # The parser would drop what lies deeper.
    blocks: list[Node] = _nested(_steps(tokens, found))
    opening = tuple(f"{name}: " for name in properties)
    if blocks and blocks[0]["tag"] == "p" and text.startswith(opening):
        blocks[0]["tag"] = "properties"
    return blocks


Step = tuple[int, Node | str]
"""1 opens the node, -1 closes the last that was opened, and 0 adds it whole."""


def _nested(steps: Iterator[Step]) -> list[Any]:
    children: list[Node | str] = []
    for nesting, node in steps:
        if nesting < 0:
            break
        if isinstance(node, dict) and nesting:
            children.append(_dressed(node | {"children": _nested(steps)}))
        elif node:
            children.append(node)
    return children


def _steps(tokens: Sequence[Token], found: Lines | None) -> Iterator[Step]:
    for token in tokens:
        if token.type == "inline":
            yield from _inline_steps(token)
            continue
        node = element(token.tag)
        if token.type in {"fence", "code_block"}:
            node = element("pre", token.content.rstrip("\n"))
        if start := token.attrs.get("start"):
            node["start"] = start
        on_found = found and token.map and token.map[0] < found[1] and found[0] <= token.map[1]
        if on_found and node["tag"] in _LEAVES:
            node["found"] = True
        yield token.nesting, node


def _inline_steps(inline: Token) -> Iterator[Step]:
    lines, line = inline.content.split("\n"), 0
    for token in inline.children or ():
        if token.type in {"softbreak", "hardbreak"}:
            line += 1
            wrapped = token.type == "softbreak" and _is_wrapped(*lines[line - 1 : line + 1])
            yield 0, "\n" if wrapped else element("br")
        else:
            yield token.nesting, _inline_node(token)


def _is_wrapped(line: str, following: str = "") -> bool:
    width = sum(1 + (east_asian_width(letter) in "WF") for letter in line)
    return width >= WRAPPED_WIDTH and not _LABELLED.match(following)


def _inline_node(token: Token) -> Node | str:
    match token.type:
        case "text":
            return token.content
        case "code_inline":
            return element("code", token.content)
        case "image":
            return element("image", token.content or str(token.attrs["src"]).rpartition("/")[2])
        case "link_open" if _WEB.match(url := str(token.attrs["href"])):
            return element("a", href=url)
        case "link_open":
            page = linked_page(str(token.attrs["href"]))
            return element("page", link=page) if page else element("span")
        case "ours":
            return token.meta
    return element(token.tag)


def _dressed(node: Node) -> Node:
    """Obsidian's tasks and callouts, which begin the first paragraph of an item or a quote."""
    first = node["children"][0] if node["tag"] in {"li", "blockquote"} and node["children"] else {}
    words = first["children"] if isinstance(first, dict) and first.get("tag") == "p" else []
    if words and isinstance(words[0], str):
        if node["tag"] == "li" and (task := _TASK.match(words[0])):
            words[0] = ("☐ " if task[1] == " " else "☑ ") + words[0][task.end() :]
        elif node["tag"] == "blockquote" and (callout := _CALLOUT.fullmatch(words[0])):
            kind = callout[1].capitalize() + (": " if callout[2] else " ")
            words[:1] = [element("strong", kind), callout[2]]
    return node


@cache
def _parser() -> MarkdownIt:
    # The reference rule would swallow footnotes.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_DEPTH})
    parser.enable(["table", "strikethrough"]).disable("reference")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # `_inline_node` decides.
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    parser.inline.ruler.after("link", "citation", _citation)
    parser.inline.ruler.push("highlight", _highlight)
    return parser


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (match := _WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    target, _, alias = match[2].partition("|")
    label = alias or target.lstrip("#").replace("#", " › ")
    if page := page_path(target):
        return _take(state, silent, match, element("page", label, link=page))
    return _take(
        state, silent, match, element("image", target) if match[1] else element("span", label)
    )


def _citation(state: StateInline, silent: bool) -> bool:
    if not (
        state.env["citations"] and (match := _CITATION.match(state.src, state.pos, state.posMax))
    ):
        return False
    return _take(state, silent, match, element("citation", number=int(match[1])))


def _highlight(state: StateInline, silent: bool) -> bool:
    if not (match := _HIGHLIGHT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        end, (state.pos, state.posMax) = state.posMax, match.span(1)
        state.push("highlight_open", "u", 1)
        state.md.inline.tokenize(state)
        state.push("highlight_close", "u", -1)
        state.posMax = end
    state.pos = match.end()
    return True


def _take(state: StateInline, silent: bool, match: re.Match[str], node: Node) -> bool:
    if not silent:
        state.push("ours", "", 0).meta = node
    state.pos = match.end()
    return True
