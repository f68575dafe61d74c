"""Memory for an agent from `create_agent`, with no tool call."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, NotRequired, cast

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langgraph.runtime import Runtime

from sennit.client import Sennit
from sennit.core.config.options import MAX_QUERY_CHARS
from sennit.core.errors import ModelError, StoreError
from sennit.core.types.messages import is_summary, turns_of
from sennit.core.types.results import Hit
from sennit.interfaces.langchain.searching import LOG, check_options, in_runs_group, report
from sennit.memory.prompts import Prompt, room_for_context
from sennit.memory.runs import RunNote, note_of, said_and_notices
from sennit.memory.storing import check_thread
from sennit.memory.walls import context_value, group_to_remember_in, run_context, thread_of_run
from sennit.nodes.chat.turns import without

_REPLIES = ("ai", "tool")
_Request = ModelRequest[Any]
_Response = ModelResponse[Any]


class _State(AgentState[Any]):
    sennit: NotRequired[Annotated[RunNote | None, PrivateStateAttr]]


class SennitMiddleware(AgentMiddleware[_State, Any]):
    """Shows the model what Sennit recalls for each message of the user's, and stores what is said.

    `remember=False`, here or in a run's context, stores nothing. `tool_results=True` stores those
    too. `user_field` names the context's field for the user. The rest are search options.
    """

    state_schema = _State

    def __init__(
        self, memory: Sennit, *, remember: bool = True, tool_results: bool = False, **options: Any
    ) -> None:
        check_options(memory, options)
        self._memory = memory
        self._remember = remember
        self._tool_results = tool_results
        self._options = options

    def hits(self, messages: Sequence[BaseMessage]) -> list[Hit]:
        """The memories that the model was given for the last message of the user's among these.

        Pass the `messages` that the agent returned. Those that have been forgotten are left out.
        """
        given = self._memory.prompts.earlier(None, messages).given
        last = max((at for at, m in enumerate(messages) if isinstance(m, HumanMessage)), default=0)
        return given[last].hits if last in given else []

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        note = self._new_note(state)
        if not note["remember"]:
            with _carrying_on("without marking the turn as off the record"):
                self._pass_over(note, note["given"])
        return {"sennit": note}

    async def abefore_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return await asyncio.to_thread(self.before_agent, state, runtime)

    def wrap_model_call(
        self, request: _Request, handler: Callable[[_Request], _Response]
    ) -> _Response:
        prompt = self._prompt(request)
        response = handler(request.override(messages=cast("Any", prompt.to_send())))
        self._note(request, prompt, response)
        return response

    async def awrap_model_call(
        self, request: _Request, handler: Callable[[_Request], Awaitable[_Response]]
    ) -> _Response:
        prompt = await asyncio.to_thread(self._prompt, request)
        response = await handler(request.override(messages=cast("Any", prompt.to_send())))
        await asyncio.to_thread(self._note, request, prompt, response)
        return response

    def after_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        note = state.get("sennit") or self._new_note(state)
        said, notices = said_and_notices(note, state["messages"], _answer(state))
        with _carrying_on("without storing the turn"):
            self._pass_over(note, notices if note["remember"] else [*said, *notices])
            if note["remember"]:
                where = {"group": note["groups"][0], "thread": check_thread(thread_of_run())}
                self._memory.remember(said, **where, tool_results=self._tool_results)
        return {"sennit": None}

    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return await asyncio.to_thread(self.after_agent, state, runtime)

    def _new_note(self, state: Any) -> RunNote:
        settings, groups = (
            self._memory.settings,
            in_runs_group(self._memory, self._options)["group"],
        )
        remember = self._remember and context_value(run_context(), "remember") is not False
        if remember:  # A run that cannot be stored fails before it has cost anything.
            group_to_remember_in(groups, settings)
        return note_of(groups or settings.group, remember, state["messages"], _answer(state))

    def _pass_over(self, note: RunNote, messages: Sequence[BaseMessage]) -> None:
        if self._remember:
            self._memory.prompts.pass_over(note["groups"][0], thread_of_run(), messages)

    def _groups(self, request: _Request) -> list[str]:
        state: Any = request.state
        note: RunNote = state.get("sennit") or self._new_note(state)
        return note["groups"]

    def _prompt(self, request: _Request) -> Prompt:
        memory, messages, groups = self._memory, request.messages, self._groups(request)
        prompt = Prompt.with_nothing_known(messages)
        with _carrying_on("without memory"):
            prompt = memory.prompts.earlier(groups, messages)
            # The user's messages since the model last spoke. A tool loop's later steps have none.
            first = max((n + 1 for n, m in enumerate(messages) if m.type in _REPLIES), default=0)
            asking = [n for n in range(first, len(messages)) if _is_users(messages[n])]
            query = "\n".join(messages[n].text for n in asking).replace("\0", " ").strip()
            if query:
                own = {name: value for name, value in self._options.items() if name != "user_field"}
                chosen = memory.settings.search_options(own | {"group": groups})
                options = without(chosen, turns_of(messages))
                options |= {"conversation": messages[:first], "already_shown": prompt.held()}
                options["max_tokens"] = room_for_context(chosen.max_tokens, memory.count_tokens)
                result = memory.recall(query[-MAX_QUERY_CHARS:], **options)
                if result.hits:  # A new user's empty memory is nothing to warn of.
                    report(result)
                prompt.given[asking[-1]] = memory.prompts.keep(result)
        return prompt

    def _note(self, request: _Request, prompt: Prompt, response: _Response) -> None:
        replies = (message for message in response.result if isinstance(message, AIMessage))
        if reply := next(replies, None):
            with _carrying_on("without noting what memory it gave"):
                self._memory.prompts.note_reply(self._groups(request), prompt, reply)


def _is_users(message: BaseMessage) -> bool:
    return isinstance(message, HumanMessage) and not is_summary(message)


def _answer(state: _State) -> object:
    return state.get("structured_response")


@contextmanager
def _carrying_on(how: str) -> Iterator[None]:
    try:
        yield
    except (StoreError, ModelError) as error:
        LOG.warning("the agent went on %s: %s", how, error)
