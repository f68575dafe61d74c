"""The official client: in this process for the tools, then over a real pipe and loopback HTTP."""

import asyncio
import os
import re
import subprocess
import sys
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from sennit import Sennit
from sennit.interfaces.mcp.server import build
from sennit.interfaces.mcp.workspace import Workspace, project_around
from sennit.models.local.models import LocalEmbedder
from sennit.stores.ledger import keys
from tests.waiting import PATIENCE_SECONDS

READING = ["code_semantic_search", "search", "expand", "references", "outline", "similar"]
KETTLE = '''def boil(kettle):
    """Heat the water until it bubbles."""
    while kettle.temperature < 100:
        kettle.heat()
    return kettle
'''


@asynccontextmanager
async def connected(open_home, paths=(), **options):
    workspace = Workspace(open_home, paths)
    try:
        async with Client(build(workspace, **options)) as client:
            yield client
    finally:
        workspace.stop()


async def call(client, tool, *, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result.content[0].text
    return result.content[0].text


async def search_until(client, query, holds):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not holds(reply := await call(client, "code_semantic_search", query=query)):
            await asyncio.sleep(0.3)
    return reply


def first_id(reply):
    return re.search(r"ids for expand: \[1\] (\S+)", reply)[1]


async def test_replies_keep_to_the_budget_and_open_in_full(examples):
    count = examples._home.tokens.count
    async with connected(lambda: Sennit(examples.home)) as client:
        for budget in (60, 500):
            reply = await call(client, "search", query="why Fastlane", maxTokens=budget)
            assert "astlane" in reply
            assert count(reply) <= budget
        whole, parts, offset = examples.get("notes/signing.md").text, [], 0
        while offset is not None:
            page = await call(client, "expand", id="notes/signing.md", maxTokens=80, offset=offset)
            assert count(page) <= 80
            text, _, rest = page.partition("\n")[2].partition("\n[cut: continue with offset=")
            parts.append(text)
            offset = int(rest[:-1]) if rest else None
        assert len(parts) > 1
        assert "".join(parts) == whole


async def test_remember_feedback_forget(memory):
    async with connected(lambda: Sennit(memory.home)) as client:
        assert "nothing is indexed" in await call(client, "search", query="茶")
        said = await call(client, "remember", text="Odile 喜欢喝乌龙茶", tags=["taste"])
        reply = await call(client, "search", query="乌龙茶", tags=["taste"])
        assert (name := said.split()[-1]) in reply
        assert "Odile" not in await call(client, "search", query="乌龙茶", until="2020-01-01")
        await call(client, "feedback", source=first_id(reply), query="乌龙茶")
        assert memory.status().events == 1
        assert await call(client, "forget", source=name) == f"Forgot {name}"
        assert memory.list() == []


async def test_bad_arguments_say_what_to_do(examples):
    cases = [
        ("code_semantic_search", {"query": " "}, "empty"),
        ("code_semantic_search", {}, "'query': Field required"),
        ("code_semantic_search", {"query": "x", "intent": "guess"}, "find_usage"),
        ("code_semantic_search", {"query": "x", "disclosureLevel": "all"}, "signature_doc"),
        ("code_semantic_search", {"query": "x", "maxTokens": 0}, "'maxTokens'"),
        ("code_semantic_search", {"query": "x", "max_tokens": 9}, "it takes query, maxTokens"),
        ("search", {"query": "x", "since": "whenever"}, "whenever"),
        ("expand", {"id": __file__}, "search again"),
        ("expand", {"id": "notes/signing.md", "offset": 10**6}, "past the end"),
        ("remember", {"text": ""}, "empty"),
        ("remember", {"text": "x", "id": "notes/signing.md"}, "comes from a file"),
        ("feedback", {"source": "nothing", "query": "x"}, "no hit or source"),
        ("forget", {"source": "notes"}, "no hit or source"),
    ]
    async with connected(lambda: Sennit(examples.home)) as client:
        for tool, arguments, words in cases:
            assert words in await call(client, tool, fails=True, **arguments)


async def test_read_only_drops_the_writing_tools(memory):
    async with connected(lambda: Sennit(memory.home), read_only=True) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == READING
        assert "no tool 'remember'" in await call(client, "remember", fails=True, text="x")


async def test_a_home_that_cannot_be_opened_is_explained(tmp_path):
    async with connected(lambda: Sennit(tmp_path, colour="red")) as client:
        assert "unknown setting 'colour'" in await call(client, "search", fails=True, query="x")


async def test_results_say_that_indexing_goes_on(memory, folder, monkeypatch):
    original, gate = LocalEmbedder.embed, threading.Event()

    def held_back(self, texts):
        if any("bubbles" in text for text in texts):
            gate.wait()
        return original(self, texts)

    monkeypatch.setattr(LocalEmbedder, "embed", held_back)
    async with connected(lambda: Sennit(memory.home), [folder({"tea.py": KETTLE})]) as client:
        try:
            reply = await search_until(client, "boil", lambda reply: "embedding 0/" in reply)
        finally:
            gate.set()
        assert "def boil" in reply
        await search_until(client, "boil", lambda reply: "still indexing" not in reply)


def test_the_project_is_never_the_user_s_whole_home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    for marker in (".git", "repo/.git"):
        (tmp_path / marker).mkdir(parents=True)
    assert project_around(tmp_path / "repo/src") == tmp_path / "repo"
    assert project_around(tmp_path / "notes") == tmp_path / "notes"
    for wide in (tmp_path, tmp_path.parent, Path(tmp_path.anchor)):
        assert project_around(wide) is None


async def test_over_a_pipe_in_a_repository(folder):
    repository = folder({".git/HEAD": "", "tea.py": KETTLE}, "repo")
    # The client cannot be imported until the handshake is over, and it then prints.
    script = f"""
import os, sys, time
class Gate:
    def find_spec(self, name, *_):
        while name == "sennit.client" and not os.path.exists(".git/go"):
            time.sleep(0.05)
        if name == "sennit.client":
            print("noise"); os.write(1, b"noise")
sys.meta_path.insert(0, Gate())
sys.path.insert(0, {str(Path(__file__).parents[3])!r})
from sennit.interfaces.cli import main
main()
"""
    server = StdioServerParameters(
        command=sys.executable, args=["-c", script, "mcp"], cwd=repository, env=dict(os.environ)
    )
    async with Client(server, read_timeout_seconds=120) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert list(tools) == [*READING, "remember", "feedback", "forget"]
        arguments = tools["code_semantic_search"].input_schema["properties"]
        assert {name: schema.get("default") for name, schema in arguments.items()} == {
            "query": None,
            "maxTokens": 2000,
            "intent": None,
            "includeDependencies": True,
            "disclosureLevel": None,
            "path": None,
        }
        (repository / ".git/go").touch()
        await search_until(client, "boil", lambda reply: "[1] tea.py:" in reply)
        reply = await call(
            client,
            "code_semantic_search",
            query="boil",
            intent="find_definition",
            disclosureLevel="signature",
        )
        assert "kettle.heat()" not in reply
        assert "kettle.heat()" in await call(client, "expand", id=first_id(reply))
        (repository / "tea.py").write_text(KETTLE.replace("boil", "simmer"))
        await search_until(client, "simmer", lambda reply: "def simmer" in reply)
        await call(client, "remember", text="Never descale the kettle with bleach.")
        assert "bleach" in await call(client, "search", query="descale")


async def test_over_http_each_key_keeps_to_its_groups_and_rights(memory):
    memory.add([{"id": g, "text": f"{g} drinks tea", "group": g} for g in ("ada", "bo")])
    with memory._home.ledger.write() as db:
        reader = keys.add(db, "reader", ["ada"], can_write=False)
        writer = keys.add(db, "writer", ["bo"], can_write=True)
    words = ["mcp", "--http", "--port", "0", "--no-index", "--home", str(memory.home)]

    @asynccontextmanager
    async def holding(key):
        headers = {"Authorization": f"Bearer {key}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            yield client

    with subprocess.Popen(
        [sys.executable, "-m", "sennit", *words], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url = next(line for line in server.stderr if "MCP server is at" in line).split()[-1]
            assert httpx2.post(url, json={}, trust_env=False).status_code == 401
            async with holding(reader) as client:
                reply = await call(client, "search", query="tea")
                assert "ada drinks" in reply
                assert "bo drinks" not in reply
                assert "not for" in await call(client, "search", fails=True, query="x", group="bo")
                assert "no hit" in await call(client, "expand", fails=True, id="bo")
                assert "only read" in await call(client, "forget", fails=True, source="ada")
            async with holding(writer) as client:
                await call(client, "remember", text="bo likes scones", id="scones")
                assert "not for" in await call(
                    client, "remember", fails=True, text="x", group="ada"
                )
        finally:
            server.terminate()
    assert server.returncode == 0
    assert [info.source for info in memory.list(group="bo")] == ["bo", "scones"]


def test_an_open_address_needs_a_key(run, tmp_path, monkeypatch):
    monkeypatch.setattr("sennit.interfaces.mcp.http.bound", None)
    result = run("mcp", "--http", "--host", "0.0.0.0", "--no-index", home=tmp_path / "home")
    assert result.exit_code == 2
    assert "sennit keys add" in result.stderr


async def test_tools_that_can_replace_or_remove_say_so(tmp_path):
    async with connected(lambda: Sennit(tmp_path / "home")) as client:
        tools = (await client.list_tools()).tools
    assert {t.name for t in tools if t.annotations.destructive_hint} == {"remember", "forget"}
