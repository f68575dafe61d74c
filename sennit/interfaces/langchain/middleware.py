"""Memory for an agent from `create_agent`, with no tool call."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain_core.messages import BaseMessage, HumanMessage
from langgraph.config import get_config
from langgraph.runtime import Runtime

from sennit.client import Sennit
from sennit.core.config.options import SearchOptions
from sennit.core.errors import ModelError, StoreError
from sennit.core.types.results import SearchResult
from sennit.interfaces.langchain.searching import LOG, in_runs_group, report
from sennit.memory.storing import records_of
from sennit.models.fencing import IS_DATA, fenced
from sennit.nodes.chat.follow_ups import resolved
from sennit.nodes.chat.turns import turns_of, without

_INTRODUCTION = f"This was found in the user's memory. Use it where it helps. {IS_DATA}"

_Request = ModelRequest[Any]
_Response = ModelResponse[Any]


class SennitMiddleware(AgentMiddleware[AgentState[Any], Any]):
    """Shows the model what Sennit finds for the user's last message, and stores each finished turn
    unless `remember` is false. Other keyword arguments are search options.

    The context goes into the request only, so it never piles up in the thread.
    """

    def __init__(self, memory: Sennit, *, remember: bool = True, **options: Any) -> None:
        memory.settings.search_options(options)
        self._memory = memory
        self._remember = remember
        self._options = options

    def wrap_model_call(
        self, request: _Request, handler: Callable[[_Request], _Response]
    ) -> _Response:
        if search := self._search_for(request.messages):
            with _carrying_on("without memory"):
                request = _informed(request, self._memory.search(**search))
        return handler(request)

    async def awrap_model_call(
        self, request: _Request, handler: Callable[[_Request], Awaitable[_Response]]
    ) -> _Response:
        if search := self._search_for(request.messages):
            with _carrying_on("without memory"):
                request = _informed(request, await self._memory.asearch(**search))
        return await handler(request)

    def after_agent(self, state: AgentState[Any], runtime: Runtime[Any]) -> None:
        if records := self._records(state["messages"]):
            with _carrying_on("without storing the turn"):
                self._memory.add(records, group=self._chosen().group[0])

    async def aafter_agent(self, state: AgentState[Any], runtime: Runtime[Any]) -> None:
        if records := self._records(state["messages"]):
            with _carrying_on("without storing the turn"):
                await self._memory.aadd(records, group=self._chosen().group[0])

    def _chosen(self) -> SearchOptions:
        return self._memory.settings.search_options(in_runs_group(self._options))

    def _search_for(self, messages: Sequence[BaseMessage]) -> dict[str, Any] | None:
        at = _last_question(messages)
        if at is None or not (question := messages[at].text.strip()):
            return None
        query = resolved(turns_of(messages[:at]), question)
        return {"query": query, **without(self._chosen(), turns_of(messages))}

    def _records(self, messages: Sequence[BaseMessage]) -> list[dict[str, Any]]:
        at = _last_question(messages)
        if at is None or not self._remember:
            return []
        return records_of(messages[at:], get_config()["configurable"].get("thread_id"))


def _last_question(messages: Sequence[BaseMessage]) -> int | None:
    return max((at for at, m in enumerate(messages) if isinstance(m, HumanMessage)), default=None)


def _informed(request: _Request, result: SearchResult) -> _Request:
    """In the user's message, not the system prompt: there it would carry the developer's
    authority, and spoil the provider's cache of all that follows."""
    report(result)
    at = _last_question(request.messages)
    if at is None or not (result.found and result.context):
        return request
    messages = list(request.messages)
    asked = messages[at].content
    text = f"{_INTRODUCTION}\n{fenced('context', result.context)}\n\n"
    content = text + asked if isinstance(asked, str) else [{"type": "text", "text": text}, *asked]
    messages[at] = messages[at].model_copy(update={"content": content})
    return request.override(messages=messages)


@contextmanager
def _carrying_on(how: str) -> Iterator[None]:
    try:
        yield
    except (StoreError, ModelError) as error:
        LOG.warning("the agent went on %s: %s", how, error)
