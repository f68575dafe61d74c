"""Joining a source's units into semantic chunks.

Units start apart, and the most cohesive neighbours join first. Unlike filling chunks from the top,
this is local: an edit moves no boundary beyond its own neighbourhood, so little is embedded again.
"""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sennit.core.config.settings import Chunking
from sennit.core.ids import digest
from sennit.core.types.labels import division
from sennit.core.types.sources import Block, Source
from sennit.indexing.chunks.units import pieces
from sennit.stores.ledger.modelled.answers import CONTINUITY, Answers
from sennit.text.terms import is_content, terms

SEPARATOR = "\n\n"
MIN_SECTION_CHARS = 250
"""A shorter section is too slight to stand alone, so a heading after it ends no chunk."""
MIN_TOPIC_TERMS = 25
"""With fewer distinct words, sharing none says nothing about the topic."""
MAX_CONCLUSION_CHARS = 400
MAX_SECONDS = 60
"""A passage of a recording is cited by its start, so all of it must begin soon after that."""
_GLUED = 2.0
_ACROSS_HEADING = -1.0


@dataclass(frozen=True, slots=True)
class Unit:
    block: Block
    terms: list[str]


@dataclass(frozen=True, slots=True)
class _Stretch:
    first: int
    last: int
    chars: int
    nodes: frozenset[str]
    topic: frozenset[str]


def units_of(source: Source, max_chars: int) -> list[Unit]:
    blocks = (piece for block in source.blocks for piece in pieces(block, max_chars))
    return [Unit(block, terms(block.text)) for block in blocks]


def boundary_key(left: Block, right: Block) -> str:
    return digest(left.text, right.text)


def join_units(units: Sequence[Unit], rules: Chunking, answers: Answers) -> list[Sequence[Unit]]:
    if len(units) < 2:
        return [units] if units else []
    starting = {index: _stretch(index, unit) for index, unit in enumerate(units)}
    ending = dict(starting)
    pulls = {
        index: _pull(units, index, starting[index - 1].topic, starting[index].topic)
        for index, (left, right) in enumerate(pairwise(units), 1)
        if not _must_part(left.block, right.block, rules)
    }
    topics = [stretch.topic for stretch in starting.values()]
    for index in sorted(pulls, key=lambda i: (-pulls[i], *_tie_break(units, topics, i, pulls[i]))):
        left, right = ending[index - 1], starting[index]
        chars, nodes = left.chars + len(SEPARATOR) + right.chars, left.nodes | right.nodes
        if chars > rules.max_chars or len(nodes) > rules.max_nodes:
            continue
        if (units[right.last].block.offset or 0) - (
            units[left.first].block.offset or 0
        ) > MAX_SECONDS:
            continue
        if pulls[index] == _ACROSS_HEADING and left.chars >= MIN_SECTION_CHARS:
            continue
        if pulls[index] < _GLUED:
            judged = None
            if rules.topics == "llm":
                key = boundary_key(units[index - 1].block, units[index].block)
                judged = answers.get((CONTINUITY, key))
            if _changes_topic(left, right, rules, judged):
                continue
        del ending[index - 1], starting[index]
        joined = _Stretch(left.first, right.last, chars, nodes, left.topic | right.topic)
        starting[left.first] = ending[right.last] = joined
    return [units[first : stretch.last + 1] for first, stretch in sorted(starting.items())]


def _stretch(index: int, unit: Unit) -> _Stretch:
    nodes = frozenset([unit.block.node] if unit.block.node else [])
    return _Stretch(
        index, index, len(unit.block.text), nodes, frozenset(filter(is_content, set(unit.terms)))
    )


def _must_part(left: Block, right: Block, rules: Chunking) -> bool:
    """A hit has one page, one slide, chapter or card, and one media file to point at."""
    paused = (
        left.time
        and right.time
        and abs((right.time - left.time).total_seconds()) > rules.max_gap_minutes * 60
    )
    places = [
        (block.page, division(block.label), block.media, block.card) for block in (left, right)
    ]
    return bool(paused) or places[0] != places[1]


def _pull(
    units: Sequence[Unit], index: int, before: frozenset[str], after: frozenset[str]
) -> float:
    """How strongly the unit at `index` belongs with the one before it."""
    left, right = units[index - 1].block, units[index].block
    if left.kind in {"heading", "properties"}:
        return _GLUED + 2
    if left.card:
        return _GLUED
    if right.kind == "heading":
        return _ACROSS_HEADING
    if right.kind == "list" or left.text.rstrip().endswith((":", "：")):
        return _GLUED + 1
    leads_on = index + 1 < len(units) and units[index + 1].block.kind == "list"
    if left.kind == "list" and len(right.text) <= MAX_CONCLUSION_CHARS and not leads_on:
        return _GLUED + 0.5
    same_node = left.node is not None and left.node == right.node
    return _GLUED if same_node else _cohesion(before, after)


def _tie_break(
    units: Sequence[Unit], topics: Sequence[frozenset[str]], index: int, pull: float
) -> tuple[float, int]:
    """Neighbours that share no word are judged with their own neighbours, and then by lot. Taking
    equals in order would fill chunks from the top, and one edit would shift all that follow."""
    wider = 0.0
    if not pull:
        before, after = topics[max(0, index - 2) : index], topics[index : index + 2]
        wider = _cohesion(frozenset().union(*before), frozenset().union(*after))
    return -wider, zlib.crc32(units[index].block.text.encode("utf-8", "replace"))


def _changes_topic(left: _Stretch, right: _Stretch, rules: Chunking, judged: str | None) -> bool:
    if judged is not None:
        return float(judged) < rules.min_continuity
    if rules.topics == "off" or min(len(left.topic), len(right.topic)) < MIN_TOPIC_TERMS:
        return False
    return _cohesion(left.topic, right.topic) < rules.min_cohesion


def _cohesion(left: frozenset[str], right: frozenset[str]) -> float:
    return len(left & right) / math.sqrt(len(left) * len(right)) if left and right else 0.0
