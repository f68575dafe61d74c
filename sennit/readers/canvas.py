"""JSON Canvas: its cards in reading order, and its edges as facts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from urllib.parse import parse_qsl

from sennit.core.errors import UnreadableError
from sennit.core.types.cards import ABOUT_MARK, BOARD_PREFIX, CardEdge, Mark, SourceCard, color_name
from sennit.core.types.sources import Block, Fact, Source
from sennit.readers.markdown import markdown_blocks
from sennit.readers.shared.decoding import normalize, storable
from sennit.readers.shared.links import as_shown, page_name, page_path
from sennit.readers.shared.names import Outline, document
from sennit.readers.shared.notes.markup import without_comments, without_data_urls
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.values import Item, load_json, name_field, objects_field, unique

_MAX_NODES = 5_000
_MAX_GROUP_DEPTH = 6
_LONGEST_NAME = 80
_MAX_EDGES = 50
_Edge = tuple[str, str | None, str]
_Box = tuple[float, float, float, float]


def read_canvas(text: str, source_id: str, options: ReadOptions) -> Source:
    canvas = load_json(without_data_urls(text))
    if not isinstance(canvas, Mapping):
        raise UnreadableError("not a canvas: it should be an object with 'nodes' and 'edges'")
    nodes = objects_field(canvas, "nodes")
    if len(nodes) > _MAX_NODES:
        raise UnreadableError(f"over {_MAX_NODES:,} cards; split it")
    nodes.sort(key=_box)
    nodes = [{**node, "id": name_field(node, "id") or f"n{n}"} for n, node in enumerate(nodes, 1)]
    marks = tuple(filter(None, map(_mark, nodes)))
    # What Sennit put on a review board only repeats its sources. The learner's own cards are new.
    nodes = [node for node in nodes if not node["id"].startswith(BOARD_PREFIX)]
    groups = [(_box(node), _name(node)) for node in nodes if node.get("type") == "group"]
    placed = [(_groups_around(_box(node), groups), node) for node in nodes]
    order = {path: rank for rank, path in enumerate(dict.fromkeys(path for path, _ in placed))}
    filled = {label for path, node in placed if node.get("type") != "group" for label in path}
    names = {node["id"]: _name(node) for node in nodes}
    edges = list(_edges(canvas))
    at_card = _edges_by_card(edges, names)
    blocks, cards = [], {}
    for path, node in sorted(placed, key=lambda pair: order[pair[0]]):
        name = node["id"]
        if node.get("type") == "group" and names[name] in filled:
            continue  # Its cards carry its label.
        place = {"lines": None, "id": name, "card": name, "label": f"card {name}"}
        blocks += [replace(b, headings=path + b.headings, **place) for b in _card(node, options)]
        group, own = path[-1] if path else None, tuple(at_card[name][:_MAX_EDGES])
        cards[name] = SourceCard(name, names[name], _color(node), group, own)
    facts = []
    for start, label, end in edges:
        ends = names.get(start), names.get(end)
        if ends[0] and ends[1]:
            facts.append(Fact(ends[0], label or "links to", ends[1]))
        if label:
            blocks.append(Block(" → ".join(filter(None, (ends[0], label, ends[1])))))
    return replace(
        document(source_id, blocks, options.zone),
        facts=tuple(dict.fromkeys(facts)),
        cards=tuple(cards.values()),
        marks=marks,
    )


def _edges(canvas: Item) -> Iterator[_Edge]:
    for edge in objects_field(canvas, "edges"):
        start, end = (name_field(edge, key) or "" for key in ("fromNode", "toNode"))
        if edge.get("fromEnd") == "arrow" and edge.get("toEnd") == "none":
            start, end = end, start
        if not (name_field(edge, "id") or "").startswith(BOARD_PREFIX):
            yield start, name_field(edge, "label"), end


def _edges_by_card(edges: list[_Edge], names: Mapping[str, str]) -> dict[str, list[CardEdge]]:
    found = defaultdict(list)
    for start, label, end in edges:
        if start in names and end in names:
            found[start].append(CardEdge(end, names[end], label, outgoing=True))
            found[end].append(CardEdge(start, names[start], label, outgoing=False))
    return found


def _color(node: Item) -> str | None:
    written = name_field(node, "color") if isinstance(node.get("color"), str | int) else None
    return color_name(written) if written else None


def _mark(node: Item) -> Mark | None:
    if not (color := _color(node)) or node.get("type") == "group":
        return None
    if not node["id"].startswith(BOARD_PREFIX):
        return Mark(node["id"], color)
    _, found, rest = str(node.get("text")).rpartition(ABOUT_MARK)
    about = {key: storable(value) for key, value in parse_qsl(rest.partition("-->")[0].strip())}
    is_named = found and ("source" in about or "concept" in about)
    return Mark(node["id"], color, about=about) if is_named else None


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
