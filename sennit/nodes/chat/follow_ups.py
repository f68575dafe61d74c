"""Turning a follow-up into a query that stands alone."""

import re
from collections.abc import Sequence

from sennit.core.config.options import MAX_QUERY_CHARS
from sennit.models.fencing import IS_DATA, fenced
from sennit.models.protocols import ChatModel, Message, Prompt
from sennit.text.languages import cue, word_list
from sennit.text.terms import INTERROGATIVES

MAX_TURNS = 6  # A follow-up leans on what was just said.
MAX_TURN_CHARS = 1000  # A turn's subject is in its opening.
MAX_CARRIED_WORDS = 12  # More would drown the question.
MAX_REPLY_TOKENS = 300  # Room for one query.

_SYSTEM = f"""Rewrite the question as one search query that is clear without the conversation: \
put in the names and subjects that it refers to. Keep its language, and add nothing else. If it \
is clear already, return it unchanged. Do not answer it.
{IS_DATA}"""
_SCHEMA = {
    "type": "object",
    "properties": {"query": {"type": "string"}},
    "required": ["query"],
    "additionalProperties": False,
}

_WORD = re.compile(r"[A-Za-z0-9_]+(?:[.-][A-Za-z0-9_]+)*|[^\W_A-Za-z0-9]+")
_PERSON = cue(lambda language: language.refers_to_person)
_THING = cue(lambda language: language.refers_to_thing)
_ELLIPSIS = cue(lambda language: language.ellipsis)
_ASKS_FOR_PERSON = cue(lambda language: language.asks_for_person)
_NO_TOPIC = word_list(lambda language: f"{language.stop_words} {language.chat_filler_words}")


def rewritten(chat: ChatModel, history: Sequence[Message], question: str) -> str:
    turns = (f"{turn.role}: {turn.content[:MAX_TURN_CHARS]}" for turn in history[-MAX_TURNS:])
    text = fenced("conversation", "\n".join(turns)) + "\n\n" + fenced("question", question)
    prompt = Prompt(_SYSTEM, [Message("user", text)], max_tokens=MAX_REPLY_TOKENS)
    query: str = chat.complete_json(prompt, _SCHEMA)["query"]
    return query.strip() or question


def resolved(history: Sequence[Message], question: str) -> str:
    """With no model: a question that leans on the last one borrows that one's subject."""
    earlier = answer = ""
    for turn in history[-MAX_TURNS * 2 :]:
        text = turn.content[:MAX_TURN_CHARS]
        if turn.role == "user":
            earlier, answer = _continued(earlier, answer, text), ""
        else:
            answer = text
    return _continued(earlier, answer, question)[:MAX_QUERY_CHARS]


def _continued(earlier: str, answer: str, question: str) -> str:
    own, topic = _topic(question), _topic(earlier)
    pronoun = _PERSON().search(question) or _THING().search(question)
    if pronoun and not _names(_topic(question[: pronoun.start()]), question):
        carried = _names(topic, earlier) or topic
        if pronoun.re is _PERSON() and _ASKS_FOR_PERSON().search(earlier):
            # A quoted answer begins with a remark of Sennit's own.
            people = _names(_topic(answer.split("\n\n>", 1)[-1]), "")
            carried = [*[name for name in people if name not in topic][:1], *carried]
    elif _ELLIPSIS().search(question):
        # "What about Nimbus?" asks the same of another subject.
        replaced = _names(topic, earlier) if _names(own, question) else []
        carried = [word for word in topic if word not in replaced]
    else:
        carried = [] if own else topic
    added = [word for word in carried if word not in own][:MAX_CARRIED_WORDS]
    return " ".join([question, *added])


def _topic(text: str) -> list[str]:
    bare = INTERROGATIVES().sub(" ", _ELLIPSIS().sub(" ", _PERSON().sub(" ", text)))
    return list(dict.fromkeys(w for w in _WORD.findall(bare) if w.lower() not in _NO_TOPIC()))


def _names(words: Sequence[str], text: str) -> list[str]:
    """Identifiers, and words with a capital that is not owed to standing first."""

    def is_name(word: str) -> bool:
        written = word[1:] if text.startswith(word) and text.isascii() else word
        return "_" in word or any(map(str.isupper, written))

    return list(filter(is_name, words))
