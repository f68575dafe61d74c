"""Queries that an LLM writes."""

from collections.abc import Sequence

from sennit.core.errors import ModelError
from sennit.core.types.chunks import Chunk
from sennit.core.types.messages import Message
from sennit.core.types.reports import Progress
from sennit.models.fencing import IS_DATA, fenced
from sennit.models.protocols import ChatModel, Prompt

PASSAGES_PER_CALL = 10
MAX_QUESTION_CHARS = 500

_SYSTEM = f"""You write test questions for a search over someone's notes, conversations and code.
For each passage, write the one question that its owner might ask weeks later, without seeing it, \
and that this passage answers.
- Use your own words. Keep a name only where the question needs it.
- It must stand alone: never say "the passage" or "this".
- Write in the passage's language, in one short sentence.
- Leave out a passage that nobody would search for.
{IS_DATA}"""

_SCHEMA = {
    "type": "object",
    "properties": {
        "questions": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {"passage": {"type": "integer"}, "question": {"type": "string"}},
                "required": ["passage", "question"],
                "additionalProperties": False,
            },
        }
    },
    "required": ["questions"],
    "additionalProperties": False,
}


def questions(
    passages: Sequence[Chunk], chat: ChatModel, progress: Progress, warnings: list[str]
) -> list[tuple[Chunk, str]]:
    """If a call fails, those that were already paid for are kept."""
    made: list[tuple[Chunk, str]] = []
    for start in range(0, len(passages), PASSAGES_PER_CALL):
        progress("Writing questions", start, len(passages))
        try:
            made += _ask(dict(enumerate(passages[start : start + PASSAGES_PER_CALL], 1)), chat)
        except ModelError as error:
            if not made:
                raise
            warnings.append(f"the LLM stopped after {len(made)} questions: {error}")
            break
    return made


def _ask(batch: dict[int, Chunk], chat: ChatModel) -> list[tuple[Chunk, str]]:
    shown = (f"Passage {n}:\n{fenced('passage', chunk.embedded)}" for n, chunk in batch.items())
    prompt = Prompt(_SYSTEM, [Message("user", "\n\n".join(shown))], max_tokens=2000)
    written = {
        entry["passage"]: " ".join(entry["question"].split())[:MAX_QUESTION_CHARS]
        for entry in chat.complete_json(prompt, _SCHEMA)["questions"]
    }
    return [(chunk, written[n]) for n, chunk in batch.items() if written.get(n)]
