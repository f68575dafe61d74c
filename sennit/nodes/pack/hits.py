"""From a candidate to the hit that a user sees, cut to the grain that was asked for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from sennit.core.types.chunks import Candidate, Chunk, Part
from sennit.core.types.filters import seconds
from sennit.core.types.hit_ids import hit_id
from sennit.core.types.labels import join_labels
from sennit.core.types.results import Hit
from sennit.nodes.shared.state import Plan
from sennit.text.matching import share
from sennit.text.terms import fold, terms


def whole_hit(chunk: Chunk, score: float = 0.0, stores: Sequence[str] = ()) -> Hit:
    nodes = {part.node for part in chunk.parts}
    is_one = len(chunk.parts) == 1 or chunk.card
    return Hit(
        id=chunk.id,
        kind=chunk.kind,
        source=chunk.source,
        text=chunk.text,
        score=round(score, 4),
        stores=tuple(stores),
        group=chunk.group,
        title=chunk.title,
        headings=chunk.headings,
        lines=chunk.lines,
        page=chunk.page,
        label=chunk.label,
        path=chunk.path,
        url=chunk.url,
        media=chunk.media,
        offset=chunk.offset,
        parent=chunk.parent,
        node=nodes.pop() if len(nodes) == 1 else None,
        block=chunk.parts[0].block if chunk.parts and is_one else None,
        card=chunk.card,
        time=chunk.time,
        speaker=chunk.speaker,
        metadata=dict(chunk.metadata),
        fact=chunk.fact,
        symbol=chunk.symbols[0] if chunk.symbols else None,
    )


def hits_of(plan: Plan, candidate: Candidate, stores: Sequence[str]) -> list[Hit]:
    """One hit, except that each time node within the query's period is a hit of its own."""
    chunk = candidate.chunk
    whole = whole_hit(chunk, candidate.score, stores)
    named = {name.rpartition(".")[2] for name in plan.code.symbols}
    if symbol := next((s for s in chunk.symbols if s.name in named), None):
        whole = replace(whole, symbol=symbol)
    scope = plan.scope
    parts = [p for p in chunk.parts if scope.since <= seconds(p.time or chunk.time) <= scope.until]
    if len(chunk.parts) < 2 or chunk.card:
        return [whole]
    if not parts:
        return []
    if plan.grain == "block":
        return [_cut(whole, [max(parts, key=lambda part: _match(plan, chunk, [part]))])]
    if plan.grain == "node" and any(part.node or part.time for part in parts):
        nodes = [list(run) for _, run in groupby(parts, lambda part: part.node or part.time)]
        period = plan.period
        dated = [n for n in nodes if period and n[0].time and period.holds(n[0].time)]
        if not (plan.period_only and dated):
            dated = [max(dated or nodes, key=lambda node: _match(plan, chunk, node))]
        return [_cut(whole, node) for node in dated]
    return [whole if len(parts) == len(chunk.parts) else _cut(whole, parts)]


def _match(plan: Plan, chunk: Chunk, parts: Sequence[Part]) -> tuple[bool, float]:
    text = chunk.text[parts[0].start : parts[-1].end]
    phrase = fold(plan.text.strip().strip('"“”「」'))
    return phrase in fold(text), share(plan.rarity, set(terms(text)))


def _cut(whole: Hit, parts: Sequence[Part]) -> Hit:
    spans = [part.lines for part in parts if part.lines]
    nodes, speakers = {part.node for part in parts}, {part.speaker for part in parts}
    return replace(
        whole,
        text="\n\n".join(whole.text[part.start : part.end] for part in parts),
        lines=(spans[0][0], spans[-1][1]) if spans else None,
        label=join_labels(part.label for part in parts),
        offset=whole.offset if parts[0].offset is None else parts[0].offset,
        node=nodes.pop() if len(nodes) == 1 else None,
        block=parts[0].block if len(parts) == 1 else None,
        time=parts[0].time or whole.time,
        speaker=speakers.pop() if len(speakers) == 1 else None,
    )


def with_own_id(hit: Hit, chunk: Chunk) -> Hit:
    """A hit that shows only some turns of its chunk gets an id that forgets only those."""
    shown = [
        number
        for number, part in enumerate(chunk.parts)
        if part.speaker
        and hit.block in {None, part.block}
        and chunk.text[part.start : part.end] in hit.text
    ]
    if not shown or hit.text == chunk.text:
        return hit
    return replace(hit, id=hit_id(chunk.id, shown[0], shown[-1]))
