import pytest

from sennit import Sennit
from sennit.indexing.files.places import MAX_COVERING
from tests.interfaces.mcp.test_server import KETTLE, call, connected

FILES = {
    "tea/kettle.py": f"import os\n\n\n{KETTLE}\n\ndef pour(cup):\n    return cup\n",
    "tea/pot.py": "from .kettle import boil\n\n\ndef pour(pot):\n" + "    boil(pot)\n" * 30,
    "kettle.md": "# Kettle\n\nBoil fresh water.\n\nDescale it monthly.\n",
}


@pytest.fixture
def tea(memory, folder, monkeypatch):
    root = folder(FILES, "tea")  # The package has the name of its repository.
    memory.index(root)
    monkeypatch.chdir(root)
    return lambda: connected(lambda: Sennit(memory.home, profile="fast"))


async def test_what_is_cited_can_be_opened(tea, memory):
    async with tea() as client:
        result = await client.call_tool("code_semantic_search", {"query": "where is boil defined"})
        assert result.content[0].text.startswith("[1] tea/kettle.py:")
        assert "tea/pot.py" not in result.content[0].text
        assert result.structured_content["hits"][0]["path"] == "tea/kettle.py"
        bare = await call(client, "code_semantic_search", query="`boil`")
        assert bare == result.content[0].text
        for handle in ("boil", "kettle.boil", "tea/kettle.py:6", "tea/kettle.py:4-8"):
            assert await call(client, "expand", id=handle) == f"tea/kettle.py:4-8\n{KETTLE[:-1]}"
        assert "import os" in await call(client, "expand", id="tea/kettle.py")
        assert (
            await call(client, "expand", id="kettle.md:5-5") == "kettle.md:5-5\nDescale it monthly."
        )
        assert "tea/pot.py:4" in await call(client, "expand", id="pour", fails=True)
        assert "import os" in await call(client, "expand", id="../tea/tea/kettle.py:1-2")
        assert "nearest names are boil" in await call(client, "expand", id="boill", fails=True)
        assert "last is 12" in await call(client, "expand", id="tea/kettle.py:99-120", fails=True)

        for path, wanted in [("*.md", {"kettle.md"}), ("tea/p*", {"tea/pot.py"})]:
            result = await client.call_tool("search", {"query": "boil", "path": path})
            assert {hit["path"] for hit in result.structured_content["hits"]} == wanted
        assert "no indexed file" in await call(client, "search", query="x", path="no", fails=True)

        lines, offset = [], 0
        while offset is not None:
            asked = {"name": "boil", "maxTokens": 200, "offset": offset}
            page = (await client.call_tool("references", asked)).structured_content
            assert memory.count_tokens(page["text"]) <= 200
            lines += (site["line"] for site in page["sites"])
            offset = page.get("next_offset")
        assert (lines, page["total"]) == ([*range(5, 35), 1], 31)
        outline = await call(client, "outline", path="tea")
        assert outline.startswith("tea/kettle.py\n  4: def boil(kettle)")

        pasted = (
            await client.call_tool("similar", {"code": "boil(pan)\n" * 30})
        ).structured_content
        assert pasted["copies"][0]["path"] == "tea/pot.py"
        assert pasted["text"].endswith("tea/pot.py:4-34 pour")

        await call(client, "forget", source="tea/pot.py")
        assert {s.source for s in memory.list()} == {"tea/kettle.md", "tea/tea/kettle.py"}


def test_the_stores_take_the_longest_filter_that_a_glob_can_make(tea, memory):
    paths = memory.filter_for("*.md")["paths"] + [f"/{n}" for n in range(MAX_COVERING - 1)]
    result = memory.search("fresh water", filter={"paths": paths}, profile="fast")
    assert ([hit.source for hit in result.hits], result.warnings) == (["tea/kettle.md"], [])
