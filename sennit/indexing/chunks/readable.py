"""A source as its reader sees it."""

from dataclasses import replace

from sennit.core.types.sources import Block, Source
from sennit.indexing.entities import facts


def readable(source: Source) -> Source:
    """With the text that its chunks will show: a fact as a sentence, a turn with its speaker."""
    if source.kind == "fact" and not source.blocks:
        return replace(source, blocks=(Block(facts.sentence(source.facts[0])),))
    if source.kind == "record" or not any(block.speaker for block in source.blocks):
        return source
    named = (replace(b, text=f"{b.speaker}: {b.text}") if b.speaker else b for b in source.blocks)
    return replace(source, blocks=tuple(named))
