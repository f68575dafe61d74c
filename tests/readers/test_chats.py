from datetime import UTC, datetime

import pytest
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, messages_to_dict

from sennit.readers.chats import read_chat
from sennit.readers.records import read_record
from tests.readers.files import read

MESSAGES = [
    SystemMessage("Be brief."),
    HumanMessage("Which port?", name="Ada"),
    AIMessage([{"type": "text", "text": "9077"}, {"type": "image", "url": "x"}]),
]
TURNS = [("Ada", "Which port?"), ("assistant", "9077")]


@pytest.mark.parametrize(
    "messages",
    [
        MESSAGES,
        messages_to_dict(MESSAGES),
        dumpd(MESSAGES),
        [message.model_dump() for message in MESSAGES],
        [{"role": "user", "name": "Ada", "content": "Which port?"}, ("ai", "9077")],
    ],
)
def test_every_spelling_of_a_chat(messages):
    source = read_record({"id": "c1", "messages": messages}, UTC)
    assert [(block.speaker, block.text) for block in source.blocks] == TURNS
    assert (source.kind, source.people) == ("conversation", ("Ada",))


def test_a_file_of_messages():
    source = read("chat.json", [{"role": "user", "content": "Hi", "timestamp": 1717113600}])
    assert (source.id, source.title, source.kind) == ("notes/chat.json", "chat", "conversation")
    assert source.time == source.blocks[0].time == datetime(2024, 5, 31, tzinfo=UTC)


@pytest.mark.parametrize(
    "result",
    [
        {"type": "tool_result", "tool_use_id": "t", "content": "Out of inodes."},
        {"type": "tool_result", "content": [{"type": "text", "text": "Out of inodes."}]},
        {"type": "mcp_tool_result", "content": [{"type": "image", "source": {}}, "Out of inodes."]},
        {"type": "tool-result", "output": {"type": "text", "value": "Out of inodes."}},
        {"toolResult": {"content": [{"text": "Out of inodes."}]}},
        {"functionResponse": {"name": "df", "response": {"said": "Out of inodes."}}},
    ],
)
def test_a_tools_result_is_the_tools_turn(result):
    message = {"role": "user", "content": [result, {"type": "text", "text": "Why?"}]}
    tool, user = read_chat({"messages": [message]}, "chat", UTC).blocks
    assert (tool.speaker, "Out of inodes." in tool.text) == ("tool", True)
    assert (user.speaker, user.text, user.id != tool.id) == ("user", "Why?", True)
