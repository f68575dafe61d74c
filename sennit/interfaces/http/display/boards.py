"""The text nodes of a review board as trees."""

from typing import Any
from urllib.parse import parse_qsl

from sennit.core.types.cards import ABOUT_MARK
from sennit.core.types.study import Board
from sennit.interfaces.http.display.markdown import parse


def of_board(board: Board) -> dict[str, dict[str, Any]]:
    """By each node's id: its `text`, and the `name` of the card that it stands for, if any."""
    return {node["id"]: _face(node["text"]) for node in board.canvas["nodes"] if "text" in node}


def _face(written: str) -> dict[str, Any]:
    text, _, comment = written.partition(f"\n{ABOUT_MARK}")
    about = dict(parse_qsl(comment.partition(" ")[0]))
    name = "#".join(about[key] for key in ("source", "card", "concept") if key in about)
    return {"text": parse(text), "name": name or None}
