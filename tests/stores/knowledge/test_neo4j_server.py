import os
import selectors
import socket
import threading
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest

from sennit.core.errors import InputError, StoreError
from sennit.stores.knowledge.neo4j.backend import Neo4jBackend
from sennit.stores.knowledge.neo4j.server import Server
from tests.stores.knowledge.graphs import episode, neo4j_settings


class Relay:
    """Stands in front of the test server, so that it can go down for one test alone."""

    def __init__(self):
        self.up = True
        self._target = urlsplit(os.environ["SENNIT_TEST_NEO4J_URL"])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._clients = []
        self.url = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        while self._clients:
            with suppress(OSError):
                self._clients.pop().shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._clients.append(client)
                threading.Thread(target=self._carry, args=(client,), daemon=True).start()

    def _carry(self, client):
        server = socket.create_connection((self._target.hostname, self._target.port))
        with client, server, selectors.DefaultSelector() as waiting, suppress(OSError):
            waiting.register(client, selectors.EVENT_READ, server)
            waiting.register(server, selectors.EVENT_READ, client)
            while self.up:
                key, _ = waiting.select()[0]
                if not (data := key.fileobj.recv(65536)):
                    return
                key.data.sendall(data)


@pytest.mark.parametrize(
    "url",
    ["localhost", "http://localhost", "bolt://", "bolt://host:s3cret", "bolt://me:s3cret@host"],
)
def test_a_wrong_url_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="graph_url") as refusal:
        Neo4jBackend(url, "neo4j", None)
    assert "s3cret" not in str(refusal.value)


def test_a_server_that_is_down_is_named_at_first_use():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"bolt://127.0.0.1:{reserved.getsockname()[1]}"
        backend = Neo4jBackend(url, "neo4j", "s3cret")
        with (
            closing(backend),
            pytest.raises(StoreError, match=f"{url} cannot be reached") as failure,
        ):
            backend.exists()
    assert "s3cret" not in str(failure.value)


@pytest.mark.services
def test_it_recovers_when_the_server_is_back():
    password = neo4j_settings()["graph_password"]
    with closing(Relay()) as relay, closing(Server(relay.url, "neo4j", password)) as server:
        assert server.run("RETURN 1") == [[1]]
        relay.cut()
        assert server.run("RETURN 2") == [[2]]
        relay.up = False
        relay.cut()
        with pytest.raises(StoreError, match="cannot be reached"):
            server.run("RETURN 3")
        relay.up = True
        assert server.run("RETURN 4") == [[4]]


@pytest.mark.services
@pytest.mark.parametrize("password", ["wrong-one", None])
def test_a_refused_password_says_what_to_set(password):
    backend = Neo4jBackend(neo4j_settings()["graph_url"], "neo4j", password)
    with closing(backend), pytest.raises(StoreError, match="NEO4J_PASSWORD"):
        backend.counts(None)


@pytest.mark.services
def test_a_missing_database_is_named():
    url, password = os.environ["SENNIT_TEST_NEO4J_URL"], neo4j_settings()["graph_password"]
    backend = Neo4jBackend(f"{url}/absent", "neo4j", password)
    with closing(backend), pytest.raises(StoreError, match="no database 'absent'"):
        backend.counts(None)


@pytest.mark.services
def test_destroying_spares_other_graphs_and_other_data():
    url, password = os.environ["SENNIT_TEST_NEO4J_URL"], neo4j_settings()["graph_password"]
    theirs = "(a:Entity {name: 'theirs'})-[:RELATES_TO]->(b:Episodic {name: 'theirs'})"
    with (
        closing(Server(url, "neo4j", password)) as server,
        closing(Neo4jBackend(f"{url}#tests", "neo4j", password)) as first,
        closing(Neo4jBackend(f"{url}#second", "neo4j", password)) as second,
    ):
        inventory = ("MATCH (n) RETURN count(n)", "SHOW INDEXES YIELD name RETURN count(name)")
        before = [server.run(query) for query in inventory]
        server.run(f"CREATE {theirs}")
        for backend in (first, second):
            backend.create()
            backend.write("g", [episode("same", "Ada", "knows", "Ben")], [])
        first.destroy()
        assert (first.exists(), second.counts(None)) == (False, (2, 1))
        second.destroy()
        assert server.run(f"MATCH {theirs} DETACH DELETE a, b RETURN count(*)") == [[1]]
        assert [server.run(query) for query in inventory] == before


@pytest.mark.services
@pytest.mark.parametrize(("scheme", "access"), [("bolt", "READ"), ("neo4j", "WRITE")])
def test_a_read_follows_the_last_write(scheme, access, caplog):
    url = os.environ["SENNIT_TEST_NEO4J_URL"].replace("bolt", scheme) + "#bookmarks"
    with closing(Server(url, "neo4j", neo4j_settings()["graph_password"])) as server:
        server.run("CREATE (:Sennit_Graph)")
        with caplog.at_level("DEBUG", "neo4j"):
            assert server.read("RETURN 1 AS row") == [1]
        server.run("MATCH (g:Sennit_Graph) DELETE g")
    [sent] = [line for line in caplog.messages if "C: RUN" in line]
    assert "'CYPHER 5 " in sent
    assert "'bookmarks': ['" in sent
    assert ("'mode': 'r'" in sent) == (access == "READ")
