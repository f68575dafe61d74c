"""Real `sennit serve` processes, beside other writers and beside each other."""

import json
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from tests.servers import on_servers
from tests.waiting import eventually

SENNIT = (sys.executable, "-m", "sennit")


@contextmanager
def running(*arguments):
    with subprocess.Popen([*SENNIT, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def served(home, settings=()):
    flags = [f"--set={name}={json.dumps(value)}" for name, value in dict(settings).items()]
    with running("serve", "--port", 0, "--json", "--home", home, *flags) as process:
        url = json.loads(process.stdout.readline())["url"]
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
            yield client


def found(client, query):
    result = client.post("/v1/search", json={"query": query, "profile": "fast"}).raise_for_status()
    return {hit["source"] for hit in result.json()["hits"] if query in hit["text"]}


def add(client, name, text):
    client.post("/v1/records", json={"records": [{"id": name, "text": text}]}).raise_for_status()


def test_two_indexers_a_watcher_and_a_server_share_a_home(memory, folder):
    watched, one, two = (folder({"a.md": "A quince."}, name) for name in ("watched", "one", "two"))
    home = ("--home", memory.home)
    with (
        running("index", watched, "--watch", *home),
        running("index", one, *home) as first,
        running("index", two, *home) as second,
        served(memory.home) as client,
    ):
        add(client, "posted", "A quince.")
        assert (first.wait(), second.wait()) == (0, 0)
        eventually(lambda: len(found(client, "quince")) == 4)
        (watched / "a.md").write_text("A medlar.")
        eventually(lambda: found(client, "medlar") == {"watched/a.md"})
        assert found(client, "quince") == {"one/a.md", "two/a.md", "posted"}
    memory.add([])
    assert memory.doctor().problems == []


@pytest.mark.services
def test_stateless_servers_see_each_others_writes(tmp_path):
    with (
        on_servers() as shared,
        served(tmp_path / "a", shared) as a,
        served(tmp_path / "b", shared) as b,
    ):
        assert found(b, "quince") == set()
        add(a, "tree", "A quince.")
        assert found(b, "quince") == {"tree"}
        add(b, "tree", "A medlar.")
        assert (found(a, "quince"), found(a, "medlar")) == (set(), {"tree"})
