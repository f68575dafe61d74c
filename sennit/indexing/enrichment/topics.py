"""Asking how well each unit of a source continues the one before it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from sennit.core.config.settings import Chunking
from sennit.core.ids import digest
from sennit.core.types.messages import Message
from sennit.core.types.sources import Block, Source
from sennit.indexing.chunks.chunking import boundary_key
from sennit.indexing.chunks.readable import readable
from sennit.indexing.chunks.units import pieces
from sennit.indexing.enrichment.family import Family
from sennit.indexing.enrichment.llm_calls import ONLY_DATA, Matter, Question, object_schema, quoted
from sennit.models.protocols import BadAnswerError, Prompt
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.ledger.modelled.answers import CONTINUITY

PAIRS_PER_CALL = 25
SIDE_CHARS = 400
MAX_TOKENS = 2048
LIKELY_TOKENS_PER_PAIR = 14

SYSTEM = (
    "Each pair holds the end of one paragraph or turn and the start of the next. For every pair, "
    "give its id and a `continuity` from 0 to 1: 1 if the second plainly carries on the subject of "
    f"the first, 0 if it starts an unrelated one. {ONLY_DATA}"
)
_SCORE = object_schema(id={"type": "integer"}, continuity={"type": "number"})
SCHEMA = object_schema(pairs={"type": "array", "items": _SCORE})


def boundaries(source: Source, rules: Chunking) -> dict[str, tuple[Block, Block]]:
    """By key, those at which the topic can decide: a heading or a list keeps to its neighbour."""
    if source.kind not in {"document", "conversation"}:
        return {}
    units = (piece for block in readable(source).blocks for piece in pieces(block, rules.max_chars))
    return {
        boundary_key(left, right): (left, right)
        for left, right in pairwise(units)
        if left.kind not in {"heading", "properties"} and right.kind != "list"
    }


def topic_questions(family: Family, rules: Chunking, model: str) -> Iterator[list[Question]]:
    for source in family.members if rules.topics == "llm" else ():
        pairs = boundaries(source, rules)
        unscored = (key for key in pairs if not family.has(source.id, CONTINUITY, key))
        for keys in batches(unscored, PAIRS_PER_CALL):
            matter = Matter(family, source.id, CONTINUITY, digest(*keys))
            if not matter.abandoned(model):
                prompt = Prompt(SYSTEM, [Message("user", _shown(keys, pairs))], "", MAX_TOKENS)
                likely = LIKELY_TOKENS_PER_PAIR * len(keys)
                yield [Question(matter, prompt, SCHEMA, partial(_read, keys), likely)]


def _shown(keys: Sequence[str], pairs: Mapping[str, tuple[Block, Block]]) -> str:
    return "\n".join(
        f'<pair id="{number}">\n<first>{quoted(left.text[-SIDE_CHARS:])}</first>\n'
        f"<second>{quoted(right.text[:SIDE_CHARS])}</second>\n</pair>"
        for number, (left, right) in enumerate(pairs[key] for key in keys)
    )


def _read(keys: Sequence[str], reply: dict[str, Any]) -> dict[str, str]:
    scores = {pair["id"]: pair["continuity"] for pair in reply["pairs"]}
    if not all(0 <= scores.get(number, -1) <= 1 for number in range(len(keys))):
        raise BadAnswerError("the model did not score every pair of paragraphs from 0 to 1")
    return {key: str(scores[number]) for number, key in enumerate(keys)}
