"""What the middleware stores, whose memory it uses, and what a provider is sent."""

import json
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ModelCallLimitMiddleware,
    SummarizationMiddleware,
)
from langchain.agents.structured_output import ToolStrategy
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel

from sennit import InputError
from sennit.langchain import SennitMiddleware, SennitRetriever
from tests.inspection import written_in
from tests.interfaces.langchain.test_agents import Model
from tests.memory.test_storing import stored

THREAD = {"configurable": {"thread_id": "t"}}
ADA = {"group": "ada"}


def agent_of(memory, *replies, beside=(), options=None, **parts):
    model = Model(messages=iter(replies))
    middleware = [*beside, SennitMiddleware(memory, **options or {})]
    return create_agent(model, middleware=middleware, checkpointer=InMemorySaver(), **parts), model


def weather() -> str:
    """Tell the weather."""
    return "Sunny."


def test_every_message_of_an_invocation_is_stored_and_a_structured_answer(memory):
    class Pet(BaseModel):
        name: str

    call = AIMessage("", tool_calls=[{"name": "Pet", "args": {"name": "Biscuit"}, "id": "1"}])
    agent, _ = agent_of(memory, call, response_format=ToolStrategy(Pet))
    agent.invoke({"messages": ["I have a ferret.", "Name her."]}, THREAD, context=ADA)
    assert stored(memory) == ["I have a ferret.", "Name her.", '{"name":"Biscuit"}']


def test_a_summary_is_not_stored_and_the_message_that_it_replaced_is(memory):
    summarizer = Model(messages=iter(["A summary."] * 3))
    summarizing = SummarizationMiddleware(summarizer, trigger=("messages", 3), keep=("messages", 1))
    call = AIMessage("", tool_calls=[{"name": "weather", "args": {}, "id": "1"}])
    agent, _ = agent_of(memory, call, "It is sunny.", beside=[summarizing], tools=[weather])
    state = agent.invoke({"messages": "I am in Porto. Weather?"}, THREAD, context=ADA)
    assert "A summary." in state["messages"][0].text
    assert stored(memory) == ["I am in Porto. Weather?", "It is sunny."]


def test_a_notice_of_a_limit_is_no_answer(memory):
    agent, _ = agent_of(memory, "Hello.", beside=[ModelCallLimitMiddleware(thread_limit=1)])
    for text in ("One.", "Two."):
        state = agent.invoke({"messages": text}, THREAD, context=ADA)
    assert "limits exceeded" in state["messages"][-1].text
    assert stored(memory) == ["One.", "Hello.", "Two."]


def test_what_was_off_the_record_or_forgotten_is_not_stored_by_a_later_turn(memory):
    agent, _ = agent_of(memory, "A.", "B.", "C.")
    agent.invoke({"messages": "My PIN is 4821."}, THREAD, context=ADA)
    memory.forget("t", group="ada")
    agent.invoke({"messages": "A secret."}, THREAD, context=ADA | {"remember": False})
    agent.invoke({"messages": "Hello."}, THREAD, context=ADA)
    assert stored(memory) == ["Hello.", "C."]


@pytest.mark.parametrize(
    ("context", "configurable", "options", "group"),
    [
        ({"user_id": "ada"}, {}, {}, "user:ada"),
        ({"user_id": "team"}, {}, {"group": "team"}, "user:team"),
        ({}, {"user_id": 7}, {}, "user:7"),
        ({"customer": "c1", "user_id": "x"}, {}, {"user_field": "customer"}, "user:c1"),
        ({"group": "g", "user_id": "ada"}, {}, {}, "g"),
        ({}, {}, {"group": "team"}, "team"),
    ],
)
def test_whose_memory_a_turn_goes_to(memory, context, configurable, options, group):
    agent, _ = agent_of(memory, "Noted.", options=options)
    config = {"configurable": {"thread_id": "t", **configurable}}
    agent.invoke({"messages": "My locker code is 5521."}, config, context=context)
    assert memory.status().groups == {group: 2}


@pytest.mark.parametrize("context", [{}, {"user_id": ""}, {"group": ""}])
def test_a_run_that_names_nobody_is_refused_before_the_model_is_called(memory, context):
    agent, model = agent_of(memory, "Noted.")
    with pytest.raises(InputError, match=r"user_id|group"):
        agent.invoke({"messages": "My locker code is 5521."}, THREAD, context=context)
    assert model.prompts == []


def test_a_user_reads_their_own_and_the_shared_group_in_every_component(memory):
    for group in ("user:ada", "user:bo", "team"):
        memory.add({"id": "n", "text": f"The locker of {group} is blue."}, group=group)
    found = []

    def look() -> str:
        """Look."""
        found.extend(
            d.metadata["group"] for d in SennitRetriever(memory, group="team").invoke("locker")
        )
        found.extend(h["group"] for h in memory.retrieval_graph.invoke({"query": "locker"})["hits"])
        return "Done."

    call = AIMessage("", tool_calls=[{"name": "look", "args": {}, "id": "1"}])
    agent, model = agent_of(memory, call, "Blue.", options={"group": "team"}, tools=[look])
    agent.invoke({"messages": "Which locker is blue?"}, THREAD, context={"user_id": "ada"})
    assert sorted(found) == ["team", "user:ada", "user:ada"]
    assert [g in model.prompts[0][0].text for g in ("user:ada", "team", "user:bo")] == [1, 1, 0]


def test_a_run_that_is_resumed_without_its_context_keeps_its_user(memory):
    call = AIMessage("", tool_calls=[{"name": "weather", "args": {}, "id": "1"}])
    asking = HumanInTheLoopMiddleware({"weather": True})
    parts = {"beside": [asking], "options": {"group": "team"}, "tools": [weather]}
    agent, _ = agent_of(memory, call, "Sunny.", **parts)
    agent.invoke({"messages": "My code is 4412. Weather?"}, THREAD, context={"user_id": "ada"})
    agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), THREAD)
    assert memory.status().groups == {"user:ada": 2}


def test_with_no_checkpointer_what_was_off_the_record_stays_out(memory):
    agent = create_agent(Model(messages=iter(["A.", "B."])), middleware=[SennitMiddleware(memory)])
    first = agent.invoke({"messages": "A secret."}, context=ADA | {"remember": False})["messages"]
    agent.invoke({"messages": [*((m.type, m.text) for m in first), "Hello."]}, context=ADA)
    assert stored(memory) == ["Hello.", "B."]


@pytest.fixture
def claude():
    """A server that signs each thinking block with all that came before it, as Anthropic's does."""
    bodies = []

    def signature(messages):
        return sha256(json.dumps(messages, sort_keys=True).encode()).hexdigest()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
            bodies.append(messages)
            signed = all(
                block["signature"] == signature(messages[:at])
                for at, message in enumerate(messages)
                for block in message["content"]
                if isinstance(block, dict) and block["type"] == "thinking"
            )
            thought = {"type": "thinking", "thinking": "Hm.", "signature": signature(messages)}
            said = {"type": "text", "text": "I see."}
            if "Weather?" in json.dumps(messages[-1]):
                said = {"type": "tool_use", "id": f"u{len(bodies)}", "name": "weather", "input": {}}
            reply = {
                "id": f"msg_{len(bodies)}",
                "type": "message",
                "role": "assistant",
                "model": "m",
            }
            reply |= {"content": [thought, said], "usage": {"input_tokens": 1, "output_tokens": 1}}
            data = json.dumps(
                reply if signed else {"error": {"message": "changed prefix"}}
            ).encode()
            self.send_response(200 if signed else 400)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield ChatAnthropic(model="claude-haiku-4-5", base_url=url, api_key="k"), bodies
        server.shutdown()


@pytest.mark.parametrize("checkpointed", [True, False])
def test_a_prompt_is_sent_again_unchanged_until_its_memory_is_forgotten(
    memory, claude, checkpointed, monkeypatch
):
    (model, bodies), saver = claude, InMemorySaver() if checkpointed else None
    memory.remember("I drive a 2019 Corolla.", group="ada", thread="car")
    middleware = SennitMiddleware(memory)
    agent = create_agent(model, [weather], middleware=[middleware], checkpointer=saver)
    history, searches, recall = [], [], memory.recall
    monkeypatch.setattr(memory, "recall", lambda q, **o: searches.append(q) or recall(q, **o))

    def say(text):
        given = [text] if checkpointed else [*history, text]
        history[:] = agent.invoke({"messages": given}, THREAD, context=ADA)["messages"]

    say("What car do I have?")
    assert [hit.text for hit in middleware.hits(history)] == ["I drive a 2019 Corolla."]
    say("Is my car red? Weather?")
    assert len(bodies) == len(searches) + 1 == 3
    assert bodies[2][:3] == bodies[1]
    assert bodies[1][:1] == bodies[0]
    assert json.dumps(bodies[2]).count("Corolla") == 1
    assert "Corolla" not in repr((history, saver and vars(saver)))

    memory.forget("car", group="ada")
    assert not any(b"Corolla" in data for data in written_in(memory.home).values())
    say("Thanks.")
    assert "Corolla" not in json.dumps(bodies[-1])
    assert "thinking" not in json.dumps(bodies[-1])
    say("Bye.")
    assert json.dumps(bodies[-1]).count('"type": "thinking"') == 1
