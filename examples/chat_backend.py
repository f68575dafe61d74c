"""A chat back end with a memory for each user: `python examples/chat_backend.py`.

It needs `sennit[langchain]`. Set CHAT_MODEL to a LangChain model's name, such as
`anthropic:claude-haiku-4-5`. With none, it needs no key, and only lists what a model would have
been shown.
"""

import os
from pathlib import Path
from typing import Annotated

import uvicorn
from fastapi import Body, FastAPI
from langchain.agents import create_agent
from langchain_core.language_models import SimpleChatModel
from langgraph.checkpoint.memory import InMemorySaver

from sennit import Sennit
from sennit.langchain import SennitMiddleware


class NoModel(SimpleChatModel):
    _llm_type = "none"

    def _call(self, messages, *_, **__):
        return "No model is set. It would have been shown the sources below."


memory = Sennit()
memory.index(Path(__file__).parent / "workspace" / "notes", group="shared")
# Each user's own group is searched beside the shared one, and their turns are stored in it.
remembering = SennitMiddleware(memory, group="shared", max_tokens=1000)
agent = create_agent(
    os.environ.get("CHAT_MODEL") or NoModel(),
    middleware=[remembering],
    checkpointer=InMemorySaver(),
)
app = FastAPI()


@app.post("/chat/{user}/{thread}")
def chat(user: str, thread: str, message: Annotated[str, Body(embed=True, pattern=r"\S")]):
    # In a real service, `user` comes from the login and not from the address.
    config = {"configurable": {"thread_id": f"{user}/{thread}"}}
    messages = agent.invoke({"messages": message}, config, context={"user_id": user})["messages"]
    sources = [{"place": hit.place, "text": hit.text} for hit in remembering.hits(messages)]
    return {"reply": messages[-1].text, "sources": sources}


@app.get("/about/{user}")
def about(user: str):
    return [statement.to_dict() for statement in memory.about(group=f"user:{user}")]


if __name__ == "__main__":
    uvicorn.run(app, port=8000)
