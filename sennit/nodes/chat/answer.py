"""Answering from what the search found."""

import threading
from collections.abc import Callable, Sequence
from itertools import dropwhile, groupby
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk
from langgraph.graph.message import push_message

from sennit.core.config.options import SearchOptions
from sennit.core.errors import ModelError
from sennit.core.threads import in_own_thread
from sennit.core.types.messages import Message, turns_of
from sennit.core.types.results import Hit
from sennit.models.chosen import Models
from sennit.models.fencing import IS_DATA, fenced
from sennit.models.protocols import Prompt
from sennit.models.regions import check_region
from sennit.nodes.chat.citations import CitationFilter, uncited
from sennit.nodes.chat.quoting import best_quotes, with_updates
from sennit.nodes.chat.state import ChatState
from sennit.nodes.plan.conversation import spelt_out
from sennit.nodes.shared.plain_state import from_plain
from sennit.nodes.shared.state import Update
from sennit.text.languages import in_language_of
from sennit.text.languages.language import Language

MAX_HISTORY_TURNS = 12  # Older turns cost tokens on every call, and rarely bear on it.
MAX_TURN_CHARS = 4000  # One pasted file must not fill the prompt.
MAX_ANSWER_TOKENS = 2000  # Bounds the bill for an answer.

_SYSTEM = f"""Answer the user's question from the numbered passages in the context, briefly and \
in the question's language. After each claim, cite the passages that support it, like [1] or \
[2][3]; use no other numbers. Put code in backticks. If the passages do not answer the question, \
say so, and do not guess.
{IS_DATA}"""


class _Reply:
    """An assistant's message, which goes to the graph's `messages` stream as it grows."""

    def __init__(self, state: ChatState) -> None:
        self.id = str(uuid4())
        self.text = ""
        self.warnings = [*state["notes"], *state["warnings"]]
        self.abandoned = threading.Event()
        self._question = state["messages"][-1].text

    def write(self, piece: str) -> None:
        if piece:
            self.text += piece
            push_message(AIMessageChunk(content=piece, id=self.id), state_key=None)

    def say(self, sentence: Callable[[Language], str]) -> None:
        self.write(in_language_of(self._question, sentence))


async def answer(state: ChatState, models: Models) -> Update:
    reply = _Reply(state)
    try:
        return await in_own_thread(lambda: _answer(state, models, reply))
    finally:
        reply.abandoned.set()


def _answer(state: ChatState, models: Models, reply: _Reply) -> Update:
    found = from_plain(list[Hit], [*state["hits"], *state["dependencies"]])
    # What a user said may bear on a request that it does not match. A stray note does not.
    hits = [hit for hit in found if hit.citation]
    hits = hits if state["found"] or any(hit.speaker for hit in hits) else []
    options = state["options"]
    if not isinstance(options, SearchOptions):
        options = models.settings.search_options(options)
    cited = _generate(models, state, options, hits, reply) if hits else []
    quoted = False
    if state["found"] and not reply.text:
        query = spelt_out(state["query"], options.conversation)
        cited = _quote(models, query, options, hits, reply)
        quoted = bool(cited)
    if not reply.text:
        reply.say(lambda language: language.nothing_found)
    return {
        "messages": [AIMessage(reply.text, id=reply.id)],
        "citations": [hit.to_dict() for hit in sorted(cited, key=lambda hit: hit.citation or 0)],
        "quoted": quoted,
        "warnings": reply.warnings,
    }


def _generate(
    models: Models, state: ChatState, options: SearchOptions, hits: Sequence[Hit], reply: _Reply
) -> list[Hit]:
    if not models.chat:
        return []
    citations = CitationFilter({hit.citation for hit in hits if hit.citation})
    try:
        check_region(models.settings, options.group, models.chat.id)
        for piece in models.chat.stream(_prompt(state)):
            if reply.abandoned.is_set():  # Nobody should pay for what nobody is reading.
                break
            reply.write(citations.feed(piece))
        reply.write(citations.finish())
    except ModelError as error:
        outcome = "the answer is incomplete" if reply.text else "answered without the LLM"
        reply.warnings.append(f"{outcome}: {error}")
    if citations.invented:
        reply.warnings.append("the LLM cited passages that do not exist; those marks were dropped")
    return [hit for hit in hits if hit.citation in citations.cited]


def _prompt(state: ChatState) -> Prompt:
    *history, question = turns_of(state["messages"])
    recent = dropwhile(lambda turn: turn.role != "user", history[-MAX_HISTORY_TURNS:])
    turns = [
        Message(turn.role, (str if turn.role == "user" else uncited)(turn.content[:MAX_TURN_CHARS]))
        for turn in recent
    ]
    turns.append(Message("user", f"{fenced('context', state['context'])}\n\n{question.content}"))
    # Many chat templates need the turns to alternate.
    alternating = [
        Message(role, "\n\n".join(turn.content for turn in run))
        for role, run in groupby(turns, lambda turn: turn.role)
    ]
    return Prompt(_SYSTEM, alternating, max_tokens=MAX_ANSWER_TOKENS)


def _quote(
    models: Models, query: str, options: SearchOptions, hits: Sequence[Hit], reply: _Reply
) -> list[Hit]:
    firm = [hit for hit in hits if not hit.weak]
    reranks = options.profile != "fast" if options.rerank is None else options.rerank
    try:
        if reranks:
            check_region(models.settings, options.group, models.reranker(query).id)
        quotes = best_quotes(
            query, firm, models.reranker(query) if reranks else None, options.weights.quotes
        )
    except ModelError as error:
        reply.warnings.append(f"the quotes were chosen without the cross-encoder: {error}")
        quotes = best_quotes(query, firm, None, options.weights.quotes)
    quotes = with_updates(quotes, hits)
    if quotes:
        reply.say(lambda it: it.quotes_after_llm_failed if models.chat else it.quotes_without_llm)
    for quote in quotes:
        reply.write(f"\n\n{quote}")
    return [hit for hit in hits if any(quote.hit is hit for quote in quotes)]
