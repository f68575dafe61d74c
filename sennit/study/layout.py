"""A board as JSON Canvas 1.0: a group for each cluster, and a grid of cards in each."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width
from uuid import uuid4

from sennit.core.types.cards import BOARD_PREFIX
from sennit.study.choosing import Item
from sennit.study.clusters import Tie
from sennit.study.faces import about, embedding, face

WIDTH, SOURCE_HEIGHT = 420, 280
GAP, MARGIN, JOINT = 120, 40, 10
"""Between cards, which leaves room for an edge's label; around them; and above a card's source."""
LINE_HEIGHT, LINE_WIDTH = 26, 42
"""In pixels, and in narrow letters, at Obsidian's default size."""
MAX_COLUMNS = 4
_TARGET = re.compile(r"\]\(\S+\)")

Node = dict[str, Any]


def canvas_of(
    items: Sequence[Item],
    ties: Sequence[Tie],
    clusters: Sequence[Sequence[int]],
    colors: Mapping[str, str],
    board: Path | None,
) -> dict[str, list[Node]]:
    key = ", ".join(f"{color.lstrip('#')} for **{rating}**" for color, rating in colors.items())
    legend = f"Recall each card, then colour it: {key}. The next `sennit index` records that."
    nodes = [_node("text", 0, 0, WIDTH + 2 * MARGIN, _height(legend), text=legend)]
    groups = [(items[each[0]].card.title, each) for each in clusters if len(each) > 1]
    if loose := [each[0] for each in clusters if len(each) == 1]:
        groups.append(("Other" if groups else "To review", loose))
    cards: dict[int, Node] = {}
    for label, places in groups:
        top = max(node["y"] + node["height"] for node in nodes) + GAP
        columns = min(MAX_COLUMNS, math.ceil(math.sqrt(len(places))))
        inside: list[Node] = []
        for start in range(0, len(places), columns):
            y = max((node["y"] + node["height"] + GAP for node in inside), default=top + MARGIN)
            for column, place in enumerate(places[start : start + columns]):
                made = _card(items[place], MARGIN + column * (WIDTH + GAP), y, board)
                cards[place] = made[0]
                inside += made
        width = max(node["x"] for node in inside) + WIDTH + MARGIN
        height = max(node["y"] + node["height"] for node in inside) + MARGIN - top
        # Nodes are drawn in order, so a group comes before what it holds.
        nodes += [_node("group", 0, top, width, height, label=label), *inside]
    return {"nodes": nodes, "edges": [_edge(cards[t.start], cards[t.end], t.label) for t in ties]}


def _card(item: Item, x: int, y: int, board: Path | None) -> list[Node]:
    text = face(item)
    card = _node("text", x, y, WIDTH, _height(text), text=f"{text}\n\n{about(item)}")
    if not (shown := embedding(item, board)):
        return [card]
    return [card, _node("file", x, y + card["height"] + JOINT, WIDTH, SOURCE_HEIGHT, **shown)]


def _height(text: str) -> int:
    lines = _TARGET.sub("", text).split("\n")
    widths = (sum(1 + (east_asian_width(letter) in "WF") for letter in line) for line in lines)
    return 2 * MARGIN + LINE_HEIGHT * sum(math.ceil(width / LINE_WIDTH) or 1 for width in widths)


def _node(kind: str, x: int, y: int, width: int, height: int, **fields: str) -> Node:
    return {"id": _id(), "type": kind, "x": x, "y": y, "width": width, "height": height, **fields}


def _edge(start: Node, end: Node, label: str | None) -> Node:
    if start["x"] == end["x"]:
        sides = ("left", "left")  # Below a card stands its source.
    else:
        sides = ("right", "left") if start["x"] < end["x"] else ("left", "right")
    ends = {"fromNode": start["id"], "fromSide": sides[0], "toNode": end["id"], "toSide": sides[1]}
    return {"id": _id(), **ends, **({"label": label} if label else {})}


def _id() -> str:
    """Never that of another board's card, whose colour has been counted already."""
    return BOARD_PREFIX + uuid4().hex[:16]
