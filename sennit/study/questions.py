"""A question for each card of a board, written by the LLM from the card's passage."""

from collections.abc import Sequence

from sennit.core.errors import ModelError
from sennit.core.types.messages import Message
from sennit.core.types.study import BoardCard
from sennit.models.fencing import IS_DATA, fenced
from sennit.models.protocols import ChatModel, Prompt

CARDS_PER_CALL = 10
TOKENS_PER_QUESTION = 150
MAX_QUESTION_CHARS = 400

_SYSTEM = f"""You write review questions for a learner. For each numbered card, write one short \
question about its concept that its passage alone answers, in the passage's language. Do not give \
the answer away. Where the learner noted a mistake, aim the question at it.
{IS_DATA}"""
_QUESTION = {
    "type": "object",
    "properties": {"card": {"type": "integer"}, "question": {"type": "string"}},
    "required": ["card", "question"],
    "additionalProperties": False,
}
_SCHEMA = {
    "type": "object",
    "properties": {"questions": {"type": "array", "items": _QUESTION}},
    "required": ["questions"],
    "additionalProperties": False,
}


def ask(chat: ChatModel, cards: Sequence[BoardCard]) -> tuple[dict[int, str], list[str]]:
    """The questions by their cards' places, and warnings. With no passage there is none to cite."""
    shown = {
        place: "\n".join(
            (
                f"Card {place + 1}",
                fenced("concept", card.title),
                fenced("passage", card.passage.text),
                *(fenced("mistake", note) for note in card.notes),
            )
        )
        for place, card in enumerate(cards)
        if card.passage
    }
    places, questions, reason = list(shown), {}, "the LLM left them out"
    for start in range(0, len(places), CARDS_PER_CALL):
        part = places[start : start + CARDS_PER_CALL]
        message = Message("user", "\n\n".join(shown[place] for place in part))
        prompt = Prompt(_SYSTEM, [message], max_tokens=TOKENS_PER_QUESTION * (len(part) + 1))
        try:
            reply = chat.complete_json(prompt, _SCHEMA)
        except ModelError as error:
            reason = str(error)
            break
        for written in reply["questions"]:
            if (place := written["card"] - 1) in part and (text := written["question"].strip()):
                questions[place] = text[:MAX_QUESTION_CHARS]
    missing = len(places) - len(questions)
    return questions, [f"{missing} card(s) have no question: {reason}"] if missing else []
