"""Deciding what a turn searches for."""

from dataclasses import asdict

from langchain_core.messages import HumanMessage

from sennit.core.config.options import MAX_CONVERSATION_TURNS, SearchOptions
from sennit.core.errors import InputError, ModelError
from sennit.core.types.messages import turns_of
from sennit.models.chosen import Models
from sennit.models.regions import check_region
from sennit.nodes.chat.follow_ups import rewritten
from sennit.nodes.chat.state import ChatState
from sennit.nodes.chat.turns import without
from sennit.nodes.plan.node import check_query
from sennit.nodes.shared.state import Update


def resolve(state: ChatState, models: Models, options: SearchOptions) -> Update:
    messages = state["messages"]
    if not messages or not isinstance(messages[-1], HumanMessage):
        raise InputError("there is no question: end the messages with one from the user")
    question, history = check_query(messages[-1].text), turns_of(messages[:-1])
    query, notes, history = question, [], history or list(options.conversation)
    if history and models.chat:
        try:
            check_region(models.settings, options.group, models.chat.id)
            query, history = rewritten(models.chat, history, question), []
        except ModelError as error:
            notes.append(f"the follow-up was resolved without the LLM: {error}")
    return {
        "query": query,
        # If this question was asked and remembered before, it would be its own best hit.
        "options": without(options, turns_of(messages[-1:]))
        | {
            "recall": True,
            "conversation": [asdict(turn) for turn in history[-MAX_CONVERSATION_TURNS:]],
        },
        "notes": notes,
    }
