"""JSON Canvas: its cards in reading order, and its edges as facts."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Fact, Source
from sennit.readers.markdown import markdown_blocks
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import as_shown, page_name, page_path
from sennit.readers.shared.markup import without_comments, without_data_urls
from sennit.readers.shared.names import Outline, document
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.values import Item, load_json, name_field, objects_field, unique

_MAX_NODES = 5_000
_MAX_GROUP_DEPTH = 6
_LONGEST_NAME = 80
_Box = tuple[float, float, float, float]


def read_canvas(text: str, source_id: str, options: ReadOptions) -> Source:
    canvas = load_json(without_data_urls(text))
    if not isinstance(canvas, Mapping):
        raise UnreadableError("not a canvas: it should be an object with 'nodes' and 'edges'")
    nodes = objects_field(canvas, "nodes")
    if len(nodes) > _MAX_NODES:
        raise UnreadableError(f"over {_MAX_NODES:,} cards; split it")
    nodes.sort(key=_box)
    groups = [(_box(node), _name(node)) for node in nodes if node.get("type") == "group"]
    placed = [(_groups_around(_box(node), groups), node) for node in nodes]
    order = {path: rank for rank, path in enumerate(dict.fromkeys(path for path, _ in placed))}
    blocks = [
        replace(block, lines=None, headings=path + block.headings, id=name_field(node, "id"))
        for path, node in sorted(placed, key=lambda pair: order[pair[0]])
        for block in _card(node, options)
    ]
    names = {name_field(node, "id"): _name(node) for node in nodes}
    facts = []
    for edge in objects_field(canvas, "edges"):
        ends = [names.get(name_field(edge, key)) for key in ("fromNode", "toNode")]
        if edge.get("fromEnd") == "arrow" and edge.get("toEnd") == "none":
            ends.reverse()
        label = name_field(edge, "label")
        if ends[0] and ends[1]:
            facts.append(Fact(ends[0], label or "links to", ends[1]))
        if label:
            blocks.append(Block(" → ".join(filter(None, (ends[0], label, ends[1])))))
    return replace(document(source_id, blocks, options.zone), facts=tuple(dict.fromkeys(facts)))


def _card(node: Item, options: ReadOptions) -> Iterator[Block]:
    if text := node.get("text"):
        yield from markdown_blocks(normalize(str(text)), options.max_chars, Outline())
    elif file := name_field(node, "file"):
        if pages := unique([page_path(file)]):
            yield Block(f"[[{page_name(file)}]]", links=pages)
    elif url := name_field(node, "url"):
        yield Block(url)
    elif label := name_field(node, "label"):
        yield Block(label, "heading")


def _name(node: Item) -> str:
    """What an edge calls this card: its page, or its first line."""
    if file := name_field(node, "file"):
        return page_name(file)
    text = without_comments(name_field(node, "text", "label", "url") or "")
    lines = (line for line in text.split("\n") if line.strip() and not line.startswith("```"))
    return as_shown(next(lines, "")).strip("#>*=- \t")[:_LONGEST_NAME]


def _box(node: Item) -> _Box:
    """Top, left, then bottom and right negated: sorted, a group comes before what it holds."""
    x, y, width, height = (float(node.get(key) or 0) for key in ("x", "y", "width", "height"))
    return y, x, -(y + height), -(x + width)


def _groups_around(box: _Box, groups: list[tuple[_Box, str]]) -> tuple[str, ...]:
    around = (
        label
        for (top, left, bottom, right), label in groups
        if top <= box[0] and left <= box[1] and bottom <= box[2] and right <= box[3]
    )
    return unique(islice(around, _MAX_GROUP_DEPTH))
