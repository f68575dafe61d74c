import pytest

from sennit import InputError

FAST = {"profile": "fast"}


def thread(name):
    return {"configurable": {"thread_id": name}}


def test_a_checkpointed_thread_streams_and_follows_up(examples, saver):
    graph = examples.chat_graph(saver)
    first = {"messages": "Why did we pick Fastlane?"}
    chunks = [m for m, _ in graph.stream(first, thread("a"), context=FAST, stream_mode="messages")]
    assert len(chunks) > 1
    state = graph.invoke({"messages": "Who decided that?"}, thread("a"), context=FAST)
    assert [message.type for message in state["messages"]] == ["human", "ai"] * 2
    assert state["messages"][1].content == "".join(chunk.content for chunk in chunks)
    assert "fastlane" in str(state["citations"]).lower()

    state = graph.invoke({"messages": "zygote quasar marzipan"}, thread("a"), context=FAST)
    assert (state["citations"], state["quoted"]) == ([], False)


async def test_the_context_says_whether_and_where_to_remember(memory, saver):
    graph = memory.chat_graph(saver)
    said = {"messages": "My ferret is called Biscuit."}
    await graph.ainvoke(said, thread("a"), context={"group": "bo"})
    await graph.ainvoke(said, thread("b"), context={"group": "ada", "remember": True})
    hits = (await memory.asearch("ferret", group=["ada", "bo"])).hits
    assert [(hit.group, hit.parent) for hit in hits] == [("ada", "b")]


def test_the_last_message_must_be_the_users(memory):
    with pytest.raises(InputError, match="no question"):
        memory.chat_graph().invoke({"messages": [("assistant", "Hello")]})
