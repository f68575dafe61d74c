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
from sennit.memory.prompts import Prompt
from sennit.memory.runs import RunMarks, marks_after, marks_before, said_in_run
from sennit.memory.storing import check_thread
from sennit.memory.walls import context_value, group_to_remember_in, run_context, thread_of_run
from sennit.nodes.chat.turns import without

_Request = ModelRequest[Any]
_Response = ModelResponse[Any]


class _State(AgentState[Any]):
    sennit: NotRequired[Annotated[RunMarks, PrivateStateAttr]]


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
        if not self._remembers():
            return {"sennit": marks_after(state["messages"])}
        self._group()  # A run that cannot be stored fails before it has cost anything.
        return {"sennit": marks_before(state.get("sennit"), state["messages"], _answer(state))}

    async def abefore_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return self.before_agent(state, runtime)

    def wrap_model_call(
        self, request: _Request, handler: Callable[[_Request], _Response]
    ) -> _Response:
        prompt = self._prompt(request.messages)
        response = handler(request.override(messages=cast("Any", prompt.to_send())))
        self._note(prompt, response)
        return response

    async def awrap_model_call(
        self, request: _Request, handler: Callable[[_Request], Awaitable[_Response]]
    ) -> _Response:
        prompt = await asyncio.to_thread(self._prompt, request.messages)
        response = await handler(request.override(messages=cast("Any", prompt.to_send())))
        await asyncio.to_thread(self._note, prompt, response)
        return response

    def after_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any] | None:
        messages = state["messages"]
        if self._remembers():
            said = said_in_run(state.get("sennit"), messages, _answer(state))
            group, thread = self._group(), check_thread(thread_of_run())
            try:
                self._memory.remember(
                    said, group=group, thread=thread, tool_results=self._tool_results
                )
            except (StoreError, ModelError) as error:
                LOG.warning("the turn was not stored; the thread's next one will try: %s", error)
                return None
        return {"sennit": marks_after(messages)}

    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await asyncio.to_thread(self.after_agent, state, runtime)

    def _remembers(self) -> bool:
        return self._remember and context_value(run_context(), "remember") is not False

    def _group(self) -> str:
        groups = in_runs_group(self._memory, self._options)["group"]
        return group_to_remember_in(groups, self._memory.settings)

    def _wall(self) -> Sequence[str]:
        return in_runs_group(self._memory, self._options)["group"] or self._memory.settings.group

    def _prompt(self, messages: Sequence[BaseMessage]) -> Prompt:
        memory, prompt = self._memory, Prompt(messages, {}, {})
        with _carrying_on("without memory"):
            prompt = memory.prompts.earlier(self._wall(), messages)
            # The user's messages since the model last spoke. A tool loop's later steps have none.
            first = max((n + 1 for n, m in enumerate(messages) if not _is_users(m)), default=0)
            if query := "\n".join(m.text for m in messages[first:]).strip()[-MAX_QUERY_CHARS:]:
                chosen = memory.settings.search_options(in_runs_group(memory, self._options))
                options = without(chosen, turns_of(messages))
                options["conversation"] = messages[:first]
                options["already_shown"] = [h.id for g in prompt.given.values() for h in g.hits]
                result = memory.recall(query, **options)
                if result.hits:  # A new user's empty memory is nothing to warn of.
                    report(result)
                prompt.given[len(messages) - 1] = memory.prompts.keep(result)
        return prompt

    def _note(self, prompt: Prompt, response: _Response) -> None:
        replies = (message for message in response.result if isinstance(message, AIMessage))
        if reply := next(replies, None):
            with _carrying_on("without noting what memory it gave"):
                self._memory.prompts.note_reply(self._wall(), prompt, reply)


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
