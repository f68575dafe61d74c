"""Reading a query in the light of the messages before it.

Little is rewritten. The conversation becomes evidence of its own, which counts for as much as the
query leaves open, and only where its subject can answer the query: see `retrieve/scoring.py`.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest

from sennit.core.types.messages import Message
from sennit.nodes.plan.wording import rarity_of
from sennit.nodes.shared.state import FollowUp, Plan
from sennit.text.languages import cue, cues, word_list
from sennit.text.sentences import sentences
from sennit.text.terms import UNSPACED, query_terms, terms

MESSAGES = 4  # A follow-up leans on the last two exchanges.
MESSAGE_CHARS = 600  # A message's subject is in its opening, and each is embedded.
MAX_COUNTED_TERMS = 600  # One read of the vocabulary.
CARRIED_TERMS = 16  # With more, common words blur the subject.
ITEM_CHARS = 80  # An item's name, without what is said of it.
PARTS_PER_WORD = 2.5  # An unspaced word gives its characters and their pairs as terms.

_REFERS_BACK = cue(lambda language: language.refers_back)
_ORDINALS = cues(lambda language: language.ordinals, re.IGNORECASE)
_ITEM_WORDS = word_list(lambda language: language.item_words)
_FILLER = cue(lambda language: language.chat_filler)
_JOINER = cue(lambda language: language.list_joiners, neutral="[:：、]")
_SEPARATOR = cue(lambda language: language.list_joiners, neutral="[,;，；、]")
_NUMBERED = re.compile(
    r"(?:^|(?<=[\s:：;；。]))(?:#+ |\*\*)?\(?\d{1,2}[.)、．](?!\d)\s*", re.MULTILINE
)
_BULLETED = re.compile(r"^[-*•] +", re.MULTILINE)
_NEXT_WORD = re.compile(r" ([A-Za-z]+)\b")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def earlier(query: str, conversation: Sequence[Message]) -> list[Message]:
    """The latest first. Callers often pass the query's own message along with the others."""
    asked = Message("user", query.strip())
    return [m for back, m in enumerate(reversed(conversation)) if back or m != asked][:MESSAGES]


def completed(query: str, messages: Sequence[Message]) -> str:
    """With "the second one" spelt out, or the last question where it names no topic at all."""
    if not messages:
        return query
    if picked := _with_item(query, messages):
        return picked
    return query if _has_topic(query) else _with_last_question(query, messages)


def spelt_out(query: str, conversation: Sequence[Message]) -> str:
    """For matching by words alone, where a pronoun needs its subject beside it too."""
    messages = earlier(query, conversation)
    whole = completed(query, messages)
    leans = whole == query and _REFERS_BACK().search(query)
    return _with_last_question(query, messages) if leans else whole


def mentioned_terms(messages: Sequence[Message]) -> Counter[str]:
    """Each with its prominence: what the user said, and said last, counts most."""
    found: Counter[str] = Counter()
    for back, message in enumerate(messages):
        prominence = (1.0 if message.role == "user" else 0.5) * 0.6 ** (back // 2)
        found.update(dict.fromkeys(query_terms(message.content[:MESSAGE_CHARS]), prominence))
    return Counter(dict(found.most_common(MAX_COUNTED_TERMS)))


def follow_up(
    plan: Plan, messages: Sequence[Message], mentioned: Counter[str], counts: Mapping[str, int]
) -> FollowUp:
    weights = {
        term: min(1.0, prominence) * rarity_of(counts[term], plan.size)
        for term, prominence in mentioned.items()
        if term in counts and term not in plan.rarity
    }
    said = sum(
        rarity / (PARTS_PER_WORD if _UNSPACED.match(term) else 1)
        for term, rarity in plan.rarity.items()
    )
    return FollowUp(
        texts=tuple(message.content[:MESSAGE_CHARS] for message in messages),
        terms={t: weights[t] for t in nlargest(CARRIED_TERMS, weights, key=weights.__getitem__)},
        vagueness=1 / (1 + said / rarity_of(0, plan.size)),
        refers_back=bool(_REFERS_BACK().search(plan.text)),
    )


def _with_last_question(query: str, messages: Sequence[Message]) -> str:
    questions = (m.content[:MESSAGE_CHARS] for m in messages if m.role == "user")
    return f"{query} {next(filter(_has_topic, questions), '')}".rstrip()


def _has_topic(text: str) -> bool:
    # The added word stops `query_terms` from falling back on the stop words.
    return query_terms(f"{_FILLER().sub(' ', text)} x") != ["x"]


def _with_item(query: str, messages: Sequence[Message]) -> str | None:
    found = ((int(place), m) for place, said in _ORDINALS().items() if (m := said.search(query)))
    place, ordinal = next(found, (0, None))
    if ordinal is None:
        return None
    end = ordinal.end()
    if noun := _NEXT_WORD.match(query, end):
        heard = {term for message in messages for term in terms(message.content)}
        if noun[1] in _ITEM_WORDS():
            end = noun.end()
        elif _has_topic(noun[1]) and query_terms(noun[1])[-1] not in heard:
            return None  # "The second quarter" is no item of a list of hotels.
    if _has_topic(query[: ordinal.start()]) and _UNSPACED.match(ordinal[0]):
        return None  # It is qualified already, as in "the first phone that I bought".
    lists = (_items(message.content) for message in messages if message.role == "assistant")
    items = max(lists, key=lambda items: len(items) > 1, default=[])
    if len(items) < max(2, place):
        return None
    return f"{query[: ordinal.start()]}{items[place - (place > 0)]}{query[end:]}"


def _items(text: str) -> list[str]:
    """Those of a numbered or bulleted list, or else of the longest enumeration in a sentence."""
    parts = max(
        (marks.split(text)[1:] for marks in (_NUMBERED, _BULLETED)), key=lambda p: p[1:] != []
    )
    if len(parts) < 2:
        joined = (sentence for sentence in sentences(text) if _JOINER().search(sentence))
        listings = (re.split("[:：]", sentence)[-1] for sentence in joined)
        parts = max(map(_SEPARATOR().split, listings), key=len, default=[])
    lines = (part.strip().partition("\n")[0].replace("*", "") for part in parts)
    return [name for line in lines if (name := line[:ITEM_CHARS].strip(" .。;；,，"))]
