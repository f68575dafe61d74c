"""Threads that real graphs wrote, through real checkpointers."""

import operator
import sqlite3
from datetime import datetime
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.channels import DeltaChannel
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph, add_messages

from sennit import SennitError
from sennit.langchain import thread_records
from tests.readers.histories.exports import read, said

THREAD = {"configurable": {"thread_id": "t1", "user_id": "ada"}}
TURNS = [
    ("user", "Hello."),
    ("assistant", "Noted."),
    ("user", "I keep bees."),
    ("assistant", "Noted."),
]


def concatenated(held, writes):
    return [*held, *(message for write in writes for message in write)]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "checkpoints.sqlite"


@pytest.fixture
def saver(file):
    with SqliteSaver.from_conn_string(str(file)) as opened:
        yield opened


def chatted(saver, reducer=add_messages):
    builder = StateGraph(TypedDict("State", {"messages": Annotated[list, reducer]}))
    builder.add_node("reply", lambda state: {"messages": [AIMessage("Noted.")]})
    graph = builder.add_edge(START, "reply").compile(saver)
    for text in ("Hello.", "I keep bees."):
        graph.invoke({"messages": [HumanMessage(text)]}, THREAD)
    return graph


@pytest.mark.parametrize(
    "reducer",
    [
        add_messages,
        operator.add,
        DeltaChannel(concatenated),
        DeltaChannel(concatenated, snapshot_frequency=3),
    ],
)
def test_each_turn_has_the_time_of_its_first_checkpoint(saver, file, memory, reducer):
    graph = chatted(saver, reducer)
    states = list(graph.get_state_history(THREAD))[::-1]
    times = [
        next(datetime.fromisoformat(s.created_at) for s in states if s.values["messages"][n:])
        for n in range(4)
    ]
    records = list(thread_records(saver))
    assert [(record["speaker"], record["text"]) for record in records] == TURNS
    assert [datetime.fromisoformat(record["time"]) for record in records] == times
    # The checkpointer is still open, so all of this lies in its write-ahead log.
    assert memory.index(file, quick=True).added == 4
    stored = [memory.get(record["id"], group="user:ada") for record in records]
    assert [(s.time, s.parent) for s in stored] == [(time, "t1") for time in times]
    graph.invoke({"messages": [HumanMessage("Bye.")]}, THREAD)
    assert memory.index(file, quick=True).added == 2
    assert memory.add(thread_records(saver, ["t1"]), quick=True).added == 0


def test_trimmed_turns_stay_and_summaries_and_other_branches_do_not(saver):
    graph = chatted(saver)
    before = graph.get_state(THREAD)
    graph.invoke({"messages": [HumanMessage("I keep wasps.")]}, THREAD)
    summary = HumanMessage("So far: bees.", additional_kwargs={"lc_source": "summarization"})
    trimmed = [RemoveMessage(message.id) for message in before.values["messages"]]
    graph.update_state(before.config, {"messages": [*trimmed, summary]})
    assert [(r["speaker"], r["text"]) for r in thread_records(saver)] == TURNS


def test_a_servers_threads_and_histories():
    messages = [HumanMessage("Hello.", id="a").model_dump(), AIMessage("Noted.").model_dump()]
    thread = {"thread_id": "t1", "created_at": "2025-03-01T12:00:00Z", "metadata": {"title": "Hi"}}
    whole = read(
        [thread | {"values": {"messages": messages}}, thread | {"thread_id": "t2", "values": None}]
    )
    assert (said(whole), whole[0].title) == (TURNS[:2], "Hi")
    history = [
        {
            "values": {"messages": messages[:n]},
            "created_at": f"2025-03-01T12:0{n}:00Z",
            "checkpoint": {"thread_id": "t1", "checkpoint_ns": "", "checkpoint_id": str(n)},
            "parent_checkpoint": {"checkpoint_id": str(n - 1)},
        }
        for n in (2, 1)
    ]
    assert [(s.id, s.time.minute) for s in read(history)] == [(whole[0].id, 1), (whole[1].id, 2)]


def test_what_cannot_be_read_as_plain_data_is_refused(saver, file):
    chatted(saver)
    saver.conn.execute("UPDATE checkpoints SET type = 'pickle'")
    with pytest.raises(SennitError, match="thread_records"):
        read(saver.conn.serialize(), file.name)
    other = sqlite3.connect(":memory:")
    other.execute("CREATE TABLE orders (id)")
    with pytest.raises(SennitError, match="a database; export its tables"):
        read(other.serialize(), "shop.db")
    other.close()
