"""An answer as a tree, in which each citation names the one hit that it leads to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sennit.core.types.results import Answer, Hit
from sennit.interfaces.http.display.markdown import Node, parse
from sennit.text.terms import terms


def of_answer(answer: Answer) -> list[Node]:
    blocks = parse(answer.text, citations=True)
    claim = ""
    for block in blocks:
        since = ""
        for piece in _pieces(block):
            if isinstance(piece, str):
                since += piece
                continue
            claim, since = since if terms(since) else claim, ""
            if cited := [hit for hit in answer.citations if hit.citation == piece["number"]]:
                piece["hit"] = _closest(claim, cited).id
            else:
                piece |= {"tag": "span", "children": [f"[{piece.pop('number')}]"]}
        if terms(since):  # A block of code is cited from the line below it.
            claim = since
    return blocks


def _pieces(node: Node) -> Iterator[Node | str]:
    """Its text, and its citations where they stand."""
    if node["tag"] == "citation":
        yield node
        return
    for child in node["children"]:
        yield from [child] if isinstance(child, str) else _pieces(child)
    if node["tag"] in {"p", "br", "td"}:
        yield " "


def _closest(claim: str, hits: Sequence[Hit]) -> Hit:
    """Hits that follow each other in their source share a number."""
    wanted = _wording(claim)
    return max(hits, key=lambda hit: len(wanted & _wording(hit.text)))


def _wording(text: str) -> set[object]:
    found = terms(text)
    return {*found, *pairwise(found)}
