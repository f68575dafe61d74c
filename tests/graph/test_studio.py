"""Both graphs of `langgraph.json`, and the store, through a real `langgraph dev`."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from langgraph_sdk import get_sync_client

from tests.models.providers import Providers
from tests.waiting import eventually

ROOT = Path(__file__).parents[2]
WHY = "Why did we pick Fastlane?"

# Notes and stops any look-up of another host, before it leaves the machine.
WATCHMAN = """
import sys
LOOPBACK = ("127.0.0.1", b"127.0.0.1", "localhost")
def watch(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in LOOPBACK:
        print("CALLED OUT", arguments[0], file=sys.stderr, flush=True)
        raise OSError("no network in this test")
sys.addaudithook(watch)
print("WATCHING", file=sys.stderr, flush=True)
"""
STORE = """
from sennit import Sennit
from sennit.langchain import SennitStore
store = SennitStore(Sennit(llm=""))
"""


@pytest.fixture(scope="module")
def studio(examples_home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    home = shutil.copytree(examples_home, folder / "home")
    served = json.loads((ROOT / "langgraph.json").read_text()) | {
        "store": {"path": "./store.py:store"}
    }
    (folder / "langgraph.json").write_text(json.dumps(served))
    (folder / "store.py").write_text(STORE)
    (folder / "sitecustomize.py").write_text(WATCHMAN)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log, url = folder / "log.txt", f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "langgraph_cli", "dev", "--no-browser", "--no-reload"]
    with Providers() as providers, log.open("w") as output:
        settings = {"K": 3, "LLM": "openai:gpt-4o-mini", "LLM_SEARCH": False, "LLM_CONTEXT": False}
        settings |= {"HOME": home, "BASE_URLS": json.dumps(providers.base_urls)}
        environment = {
            **{n: v for n, v in os.environ.items() if not n.upper().endswith("_PROXY")},
            **{f"SENNIT_{name}": str(value) for name, value in settings.items()},
            **providers.keys,
            "LANGGRAPH_STRICT_MSGPACK": "true",
            "PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)]),
        }
        # `langgraph.json` has to set these by itself.
        for name in json.loads((ROOT / "langgraph.json").read_text())["env"]:
            del environment[name]
        server = subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            eventually(lambda: is_up(url, server, log))
            with get_sync_client(url=url, api_key=None) as client:
                yield SimpleNamespace(client=client, providers=providers)
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()
    assert "WATCHING" in log.read_text()
    assert not re.findall(r".*(?:CALLED OUT|Blocking call|[Dd]eseriali[sz]).*", log.read_text())


def is_up(url, server, log):
    assert server.poll() is None, log.read_text()
    with suppress(httpx.HTTPError):
        return httpx.get(f"{url}/ok", trust_env=False).is_success
    return False


def test_the_retrieval_graph(studio):
    client = studio.client
    (assistant,) = client.assistants.search(graph_id="retrieval")
    schemas = client.assistants.get_schemas(assistant["assistant_id"])
    assert list(schemas["input_schema"]["properties"]) == ["query"]
    assert "hits" in schemas["state_schema"]["properties"]
    form = {name: f.get("default") for name, f in schemas["context_schema"]["properties"].items()}
    assert {"k", "profile", "fusion", "group", "filter"} <= form.keys()

    thread = client.threads.create()["thread_id"]
    first = client.runs.wait(thread, "retrieval", input={"query": WHY}, context=form)
    assert len(first["hits"]) == 3
    assert "Fastlane" in first["hits"][0]["text"]
    assert first["warnings"] == []

    edited = form | {"k": 1, "fusion": "rrf"}
    second = client.runs.wait(thread, "retrieval", input={"query": "隐私合规"}, context=edited)
    assert [hit["source"] for hit in second["hits"]] == ["notes/隐私合规.md"]
    nodes = [step["node"] for step in second["trace"]["nodes"]]
    assert (nodes.count("plan"), "rrf" in nodes, "weighted" in nodes) == (1, True, False)

    states = {
        s["next"][0]: s["values"] for s in client.threads.get_history(thread, limit=7) if s["next"]
    }
    assert states["rrf"]["plan"]["text"] == "隐私合规"
    assert states["pack"]["candidates"][0]["chunk"]["source"] == "notes/隐私合规.md"


def test_the_custom_store(studio):
    store, ada = studio.client.store, ["memories", "ada"]
    store.put_item(ada, "trip", {"text": "I take the night train to Vienna."}, ttl=60)
    store.put_item(ada, "pet", {"text": "My ferret is called Biscuit."})
    assert store.get_item(ada, "pet")["value"] == {"text": "My ferret is called Biscuit."}
    assert store.list_namespaces()["namespaces"] == [ada]
    found = store.search_items(["memories"], query="the name of my ferret")["items"]
    assert [(item["key"], item["score"] is None) for item in found] == [
        ("pet", False),
        ("trip", False),
    ]
    store.delete_item(ada, "pet")
    assert [item["key"] for item in store.search_items(ada)["items"]] == ["trip"]


def test_the_chat_graph(studio):
    client = studio.client
    studio.providers.script(
        "It shares certificates [1][9].", {"query": "who chose Fastlane"}, "We did [1]."
    )
    thread = client.threads.create()["thread_id"]
    parts = client.runs.stream(
        thread,
        "chat",
        input={"messages": [{"role": "user", "content": WHY}]},
        context={"remember": True, "record": None, "group": "default"},
        stream_mode="messages-tuple",
    )
    pieces = [part.data[0]["content"] for part in parts if part.event == "messages"]
    assert len(pieces) > 1
    assert "".join(pieces) == "It shares certificates [1]."

    state = client.runs.wait(thread, "chat", input={"messages": [("user", "Who decided that?")]})
    assert (state["query"], len(state["messages"])) == ("who chose Fastlane", 4)
    assert state["citations"][0]["citation"] == 1
    assert state["warnings"] == []
    only_turns = {"filter": {"parents": [thread]}}
    found = client.runs.wait(None, "retrieval", input={"query": "certificates"}, context=only_turns)
    assert found["hits"][0]["text"] == "It shares certificates [1]."
