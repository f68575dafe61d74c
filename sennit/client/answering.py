"""Cited answers, through the chat graph."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Generator, Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Unpack

from langchain_core.messages import AIMessageChunk, HumanMessage

from sennit.client.searching import Searching
from sennit.core.bridge import run_sync
from sennit.core.cache import Cache
from sennit.core.config.keywords import AskKeywords
from sennit.core.config.options import SearchOptions
from sennit.core.types.messages import Message, read_messages, turns_of
from sennit.core.types.results import Answer, SearchResult
from sennit.graph.chat import chat_graph
from sennit.memory.storing import check_thread, last_turns
from sennit.nodes.chat.answer import MAX_HISTORY_TURNS
from sennit.nodes.plan.node import check_query
from sennit.nodes.shared.plain_state import from_plain

OPEN_THREADS = 1000


@dataclass(frozen=True, slots=True)
class _Question:
    text: str
    history: list[Message]
    options: SearchOptions
    thread: str | None
    remember: bool
    record: bool


class Answering(Searching):
    def chat_graph(self, checkpointer: Any = None) -> Any:
        """The compiled LangGraph graph that `ask` runs. Its state is `messages`; its context takes
        search options, `remember` and `record`."""
        return chat_graph(self.retrieval_graph, self._home, checkpointer)

    def ask(self, question: str, **options: Unpack[AskKeywords]) -> Answer:
        """A cited answer: the LLM's if one is set, else the best sentences, quoted.

        Takes the options of `search`, and:
        `history`: earlier messages, as `(role, text)`, `{"role", "content"}` or LangChain's own.
        `thread`: names a conversation, whose earlier turns are the history if none is given.
        `remember=True`: store the turn, so that searches find it and the thread outlives a restart.
        `record=False`: do not tell the behavior store what was cited.
        """
        return run_sync(self.aask(question, **options))

    async def aask(self, question: str, **options: Unpack[AskKeywords]) -> Answer:
        return await self._converse(self._question(question, **options), lambda piece: None)

    def ask_stream(
        self, question: str, **options: Unpack[AskKeywords]
    ) -> Generator[str | Answer, None, None]:
        """As `ask`, yielding the text in pieces and then the `Answer`. Closing it stops the LLM."""
        return _blocking(self.aask_stream(question, **options))

    def aask_stream(
        self, question: str, **options: Unpack[AskKeywords]
    ) -> AsyncGenerator[str | Answer, None]:
        return self._stream(self._question(question, **options))

    @cached_property
    def _chat_graph(self) -> Any:
        # False keeps it from joining the thread of a user's graph whose node calls `ask`.
        return chat_graph(self._graph, self._home, checkpointer=False, private=True)

    @cached_property
    def _unsaved(self) -> Cache[list[tuple[float, Message]]]:
        """The turns that were not remembered, with their times, by groups and thread."""
        return Cache(OPEN_THREADS)

    def _question(
        self,
        text: str,
        /,
        *,
        history: Iterable[Any] | None = (),
        remember: bool = False,
        thread: str | None = None,
        record: bool = True,
        **options: Any,
    ) -> _Question:
        check_thread(thread)
        chosen = self.settings.search_options(options)
        return _Question(
            check_query(text), turns_of(read_messages(history)), chosen, thread, remember, record
        )

    async def _stream(self, question: _Question) -> AsyncGenerator[str | Answer, None]:
        # In a task of its own, so that the reader may take each piece from another context.
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        task = asyncio.create_task(self._converse(question, pieces.put_nowait))
        task.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while (piece := await pieces.get()) is not None:
                yield piece
            yield await task
        finally:
            task.cancel()

    async def _converse(self, question: _Question, emit: Callable[[str], None]) -> Answer:
        history = question.history or list(question.options.conversation)
        history = history or await asyncio.to_thread(self._earlier, question)
        messages = [*((turn.role, turn.content) for turn in history), HumanMessage(question.text)]
        context = question.options.model_dump(exclude_unset=True)
        context["group"] = question.options.group
        with self._untraced():
            async for mode, value in self._chat_graph.astream(
                {"messages": messages},
                {"configurable": {"thread_id": question.thread}},
                context=context | {"remember": question.remember, "record": question.record},
                stream_mode=["messages", "values"],
            ):
                if mode == "values":
                    state = value
                elif isinstance(value[0], AIMessageChunk):
                    emit(value[0].content)  # type: ignore[arg-type]
        if question.thread and not question.remember:
            key = (question.options.group, question.thread)
            said = [(time.time(), turn) for turn in turns_of(state["messages"][-2:])]
            self._unsaved.put(key, [*(self._unsaved.get(key) or ()), *said][-MAX_HISTORY_TURNS:])
        return _answer(state)

    def _earlier(self, question: _Question) -> list[Message]:
        if not question.thread:
            return []
        groups = question.options.group
        home = self._home
        home.refresh()
        turns = last_turns(
            home.catalog, groups[0], question.thread, MAX_HISTORY_TURNS, home.withheld
        )
        turns += self._unsaved.get((groups, question.thread)) or ()
        return [turn for _, turn in sorted(turns, key=lambda timed: timed[0])]


def _answer(state: dict[str, Any]) -> Answer:
    result = {field.name: state[field.name] for field in fields(SearchResult)}
    return from_plain(Answer, {**state, "text": state["messages"][-1].content, "result": result})


def _blocking(items: AsyncGenerator[str | Answer, None]) -> Generator[str | Answer, None, None]:
    async def following() -> str | Answer | None:
        return await anext(items, None)

    try:
        while (item := run_sync(following())) is not None:
            yield item
    finally:
        run_sync(items.aclose())
