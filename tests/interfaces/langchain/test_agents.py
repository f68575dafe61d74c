import asyncio
import sys
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import create_retriever_tool
from langgraph.checkpoint.memory import InMemorySaver

from sennit import InputError
from sennit.core.errors import StoreError
from sennit.langchain import SennitMiddleware, SennitRetriever, SennitTool


@dataclass
class Context:
    group: str


class Model(GenericFakeChatModel):
    prompts: list = []

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *args, **kwargs):
        self.prompts.append(messages)
        return super()._generate(messages, *args, **kwargs)


@pytest.fixture(params=["sync", "async"])
def say(request):
    def say(agent, text, group="ada", thread="t"):
        given = (
            {"messages": [{"role": "user", "content": text}]},
            {"configurable": {"thread_id": thread}},
        )
        if request.param == "sync":
            return agent.invoke(*given, context=Context(group))["messages"]
        return asyncio.run(agent.ainvoke(*given, context=Context(group)))["messages"]

    return say


def agent_of(model, **parts):
    return create_agent(model, context_schema=Context, checkpointer=InMemorySaver(), **parts)


@pytest.mark.parametrize(
    "make",
    [
        SennitTool,
        lambda m, **o: create_retriever_tool(SennitRetriever(m, **o), "search_memory", "x"),
    ],
)
def test_the_run_chooses_the_group_and_the_model_cannot(memory, say, make):
    memory.add([{"id": name, "text": f"{name} likes tea", "group": name} for name in ("ada", "bo")])
    call = {"name": "search_memory", "args": {"query": "tea", "group": "bo"}, "id": "1"}
    model = Model(messages=iter([AIMessage("", tool_calls=[call]), "Done."]))
    tool = make(memory, group="team", profile="fast")
    assert list(tool.args) == ["query"]
    reply = say(agent_of(model, tools=[tool]), "Who likes tea?")[2]
    assert "ada likes tea" in reply.content
    assert "bo likes" not in reply.content


def test_the_tool_tells_the_model_what_went_wrong(memory):
    call = {"name": "search_memory", "args": {"query": " "}, "id": "1", "type": "tool_call"}
    reply = SennitTool(memory).invoke(call)
    assert (reply.status, reply.content[:18]) == ("error", "the query is empty")
    assert "nothing is indexed" in SennitTool(memory).invoke("tea")


def test_middleware_recalls_other_threads_but_not_its_own_prompt(memory, say):
    model = Model(messages=iter(["Noted.", "Biscuit.", "Biscuit!", "No idea."]))
    agent = agent_of(model, middleware=[SennitMiddleware(memory, profile="fast")])
    fact, question = "My ferret is called Biscuit.", "What is my ferret called?"
    say(agent, fact)
    say(agent, question)
    assert "".join(message.text for message in model.prompts[-1]).count(fact) == 1

    kept = say(agent, [{"type": "text", "text": question}], thread="later")
    assert fact in model.prompts[-1][-1].text
    assert kept[0].text == question

    say(agent, question, group="bo", thread="bo's")
    assert model.prompts[-1][-1].text == question
    stored = memory.search("ferret Biscuit", group="ada", filter={"parents": "t"}).hits
    assert {hit.text for hit in stored} == {fact, "Noted.", question, "Biscuit."}


def test_middleware_may_only_read_and_outlives_a_failed_search(memory, say, caplog, monkeypatch):
    async def broken(*_, **__):
        raise StoreError("the disk is gone")

    agent = agent_of(
        Model(messages=iter(["Hi."])), middleware=[SennitMiddleware(memory, remember=False)]
    )
    with monkeypatch.context() as patch:
        patch.setattr(memory, "asearch", broken)
        assert say(agent, "Hello ferret")[-1].text == "Hi."
    assert "the disk is gone" in caplog.text
    assert memory.search("ferret", group="ada").hits == []


@pytest.mark.parametrize("kind", [SennitRetriever, SennitTool, SennitMiddleware])
def test_a_wrong_option_is_refused_at_once(memory, kind):
    with pytest.raises(InputError, match="did you mean 'max_tokens'"):
        kind(memory, max_token=5)


def test_only_the_middleware_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain", None)
    with pytest.raises(ImportError, match=r"sennit\[langchain\]"):
        from sennit.langchain import SennitMiddleware  # noqa: F401


@pytest.mark.parametrize("budget", [200, 260])
def test_the_words_around_the_memory_count_toward_the_budget(memory, budget):
    said = [("user", f"I planted {n} pear trees by gate {n * 7}.") for n in range(30)]
    memory.remember(said, group="ada")
    model, asked = Model(messages=iter(["Many."])), "Which pear trees did I plant?"
    middleware = SennitMiddleware(memory, group="ada", max_tokens=budget, remember=False, k=30)
    create_agent(model, middleware=[middleware]).invoke({"messages": asked})
    told = SennitTool(memory, group="ada", max_tokens=budget, k=30).invoke({"query": asked})
    for text in (model.prompts[-1][0].text.removesuffix(asked), told):
        assert budget * 0.7 < memory.count_tokens(text) <= budget
