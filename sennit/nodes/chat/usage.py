"""Telling the behavior store what an answer cited."""

from datetime import UTC, datetime

from sennit.core.types.events import Event
from sennit.core.types.messages import turns_of
from sennit.nodes.chat.state import ChatState
from sennit.nodes.chat.turns import fingerprint
from sennit.stores.behavior import BehaviorStore
from sennit.stores.catalog import Catalog
from sennit.stores.ledger.events import use_id


def record_use(state: ChatState, catalog: Catalog, behavior: BehaviorStore, own_group: str) -> None:
    # A hit from a user's own retriever is no source of this home.
    chunks = catalog.chunks(hit["id"] for hit in state["citations"]).values()
    reply, now = state["messages"][-1].id, datetime.now(UTC)
    question = turns_of(state["messages"][:-1])[-1]
    asked = fingerprint(question.role, question.content)
    for group in {chunk.group for chunk in chunks}:
        # Others may read a shared group, so it learns that a source was used, and not what for.
        query, turn = (state["query"], asked) if group == own_group else (None, "shared")
        events = [
            Event(use_id(turn, reply, source), group, "used", now, source, query=query)
            for source in dict.fromkeys(chunk.source for chunk in chunks if chunk.group == group)
        ]
        behavior.append(group, events)
