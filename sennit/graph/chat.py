"""The chat graph.

messages → resolve → retrieval (the subgraph) → answer → keep → messages
"""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

from langgraph.graph import END, START, StateGraph

from sennit.core.config.options import SearchOptions
from sennit.core.errors import SennitError
from sennit.core.threads import in_own_thread
from sennit.graph.binding import Binding
from sennit.graph.schemas import ChatContext, context_options
from sennit.graph.writing import remember
from sennit.home import Home
from sennit.memory.storing import check_thread, said_in
from sennit.memory.walls import context_value, group_to_remember_in, thread_of_run
from sennit.nodes.chat.answer import answer
from sennit.nodes.chat.resolve import resolve
from sennit.nodes.chat.state import ChatInput, ChatState
from sennit.nodes.chat.usage import record_use
from sennit.nodes.shared.state import Update


def chat_graph(
    retrieval: Any, home: Home | None = None, checkpointer: Any = None, *, private: bool = False
) -> Any:
    """`retrieval` is the retrieval graph over the same home. Nobody watches or checkpoints a
    `private` graph, so its search is spared turning its state into JSON."""
    bind = Binding(home)
    builder = StateGraph(ChatState, context_schema=ChatContext, input_schema=ChatInput)
    builder.add_node("resolve", bind.bound("resolve", _threaded(partial(_resolve, private))))
    builder.add_node("retrieval", retrieval)
    builder.add_node(
        "answer", bind.bound("answer", lambda state, home, _: answer(state, home.models))
    )
    builder.add_node("keep", bind.bound("keep", _threaded(_keep)))

    builder.add_edge(START, "resolve")
    builder.add_edge("resolve", "retrieval")
    builder.add_edge("retrieval", "answer")
    builder.add_edge("answer", "keep")
    builder.add_edge("keep", END)
    return builder.compile(checkpointer, name="chat")


def _threaded(step: Callable[[ChatState, Home, object], Update]) -> Any:
    return lambda state, home, context: in_own_thread(lambda: step(state, home, context))


def _options(home: Home, context: object) -> SearchOptions:
    return home.settings.search_options(context_options(context, home.settings.user_field))


def _resolve(private: bool, state: ChatState, home: Home, context: object) -> Update:
    if context_value(context, "remember"):
        group_to_remember_in(
            context_options(context, home.settings.user_field).get("group"), home.settings
        )
    update = resolve(state, home.models, _options(home, context))
    if private:
        update["options"] = home.settings.search_options(update["options"])
    return update


def _keep(state: ChatState, home: Home, context: object) -> Update:
    """The answer has been given by now, so a failure to write costs a warning."""
    group = _options(home, context).group[0]
    try:
        if context_value(context, "record") is not False:
            record_use(state, home.catalog, home.behavior, group)
        if context_value(context, "remember"):
            # Quotes are in the home already, and "nothing found" is nothing to find later.
            is_news = state["citations"] and not state["quoted"]
            *asked, reply = state["messages"]
            last = takewhile(lambda message: message.type == "human", reversed(asked))
            said = said_in([*reversed(list(last)), *[reply] * bool(is_news)])
            remember(home, group, check_thread(thread_of_run()), said)
    except SennitError as error:
        return {"warnings": [*state["warnings"], f"the turn was not fully recorded: {error}"]}
    return {}
