import json

import pytest

from sennit import Sennit
from sennit.interfaces.http.app import create_app
from tests.interfaces.http.serving import key_for, served

FACT = {"subject": "Zanzibar", "predicate": "hides", "object": "Treasure"}
WRITES = {
    "/v1/records": {"records": [{"id": "n", "text": "new"}]},
    "/v1/feedback": {"source": "plan", "query": "q"},
    "/v1/events": {"events": [{"kind": "viewed", "source": "plan"}]},
    "/v1/reviews": {"source": "plan", "rating": "good"},
    "/v1/learn": {"source": "plan"},
    "/v1/forget": {"sources": ["plan"]},
}
READS = {
    "/v1/search": {"query": "Zanzibar"},
    "/v1/ask": {"question": "Zanzibar"},
    "/v1/graph": {"entity": "Zanzibar"},
    "/v1/browse": {},
    "/v1/read": {"source": "plan"},
    "/v1/activity": {},
}


@pytest.fixture(scope="module")
def tenants(tmp_path_factory):
    home = tmp_path_factory.mktemp("tenants") / "home"
    with Sennit(home, recipes={"theirs": {"group": "bob"}}) as memory:
        memory.add({"id": "plan", "text": "Ada sails to Lisbon."}, group="ada")
        memory.add([{"id": "plan", "text": "Bob flies to Zanzibar."}, FACT], group="bob")
        with served(create_app(memory)) as http:
            http.memory = memory
            http.reader = key_for(memory, "reader", ["ada"])
            http.admin = key_for(memory, "admin")
            http.writer = key_for(memory, "writer", ["ada"], write=True)
            yield http


def test_every_route_needs_a_key(tenants):
    for path, methods in tenants.get("/openapi.json").json()["paths"].items():
        for method in methods:
            assert tenants.request(method, path).status_code == (200 if path == "/health" else 401)


def test_a_key_reaches_no_other_group(tenants):
    for path, body in (WRITES | READS).items():
        reply = tenants.post(path, json=body | {"group": "bob"}, headers=tenants.writer)
        assert reply.status_code == 403, path
    for path in ("/v1/records", "/v1/records/plan", "/v1/due", "/v1/upcoming", "/v1/status"):
        reply = tenants.get(path, params={"group": ["ada", "bob"]}, headers=tenants.writer)
        assert reply.status_code == 403, path
    card = {"source": "plan", "group": "bob"}
    assert tenants.get("/v1/card", params=card, headers=tenants.writer).status_code == 403
    assert tenants.get("/metrics", headers=tenants.writer).status_code == 403
    assert tenants.get("/metrics", headers=tenants.admin).status_code == 200


def test_a_record_cannot_name_its_way_into_another_group(tenants):
    record = {"id": "plan", "text": "overwritten", "group": "bob"}
    files = {"files": ("r.jsonl", json.dumps(record))}
    replies = [
        tenants.post("/v1/records", json={"records": [record]}, headers=tenants.writer),
        tenants.post("/v1/files", files=files, headers=tenants.writer),
        tenants.post("/v1/files", files=files, data={"group": "bob"}, headers=tenants.writer),
    ]
    assert [reply.status_code for reply in replies] == [403] * 3
    assert "Zanzibar" in tenants.memory.get("plan", group="bob").text


def test_a_limited_key_works_in_its_own_group_and_learns_of_no_other(tenants):
    [theirs, *_] = tenants.memory.search("flies", group="bob").hits
    search = {"query": "flies", "recipe": "theirs"}
    replies = [
        tenants.post("/v1/search", json=search, headers=tenants.reader),
        tenants.get("/v1/records/plan", headers=tenants.reader),
        tenants.get("/v1/records", headers=tenants.reader),
        tenants.post("/v1/browse", json={}, headers=tenants.reader),
        tenants.post("/v1/read", json={"source": "plan"}, headers=tenants.reader),
        tenants.get("/v1/status", headers=tenants.reader),
    ]
    for reply in replies:
        assert "ada" in reply.text
        assert not any(word in reply.text for word in ("bob", "Zanzibar", str(tenants.memory.home)))
    status = replies[-1].json()
    assert (status["sources"], status["chunks"], status["cache_hit_rate"]) == (1, 1, 0)
    assert tenants.get(f"/v1/records/{theirs.id}", headers=tenants.reader).status_code == 404
    assert (
        tenants.post("/v1/read", json={"source": theirs.id}, headers=tenants.reader).status_code
        == 404
    )
    graph = tenants.post("/v1/graph", json=READS["/v1/graph"], headers=tenants.reader)
    assert graph.status_code == 404


def test_a_reading_key_writes_nothing(tenants):
    for path, body in WRITES.items():
        assert tenants.post(path, json=body, headers=tenants.reader).status_code == 403, path
    upload = tenants.post("/v1/files", files={"files": ("a.md", "a")}, headers=tenants.reader)
    assert upload.status_code == 403
    ask = {"question": "Where does Ada sail?", "stream": False}
    assert tenants.post("/v1/ask", json=ask, headers=tenants.reader).json()["citations"]
    assert tenants.memory.status().events == 0


def test_only_an_existing_vector_set_may_be_named(tenants, tmp_path):
    home, existing = tenants.memory._home, tenants.memory.status().embedder
    opened = set(home.models._embedders)
    for path in ("/v1/search", "/v1/ask"):
        for name in (str(tmp_path), f"{existing}/", f"torch:{existing}"):
            body = READS[path] | {"embedder": name}
            reply = tenants.post(path, json=body, headers=tenants.reader)
            assert reply.status_code == 422
            assert existing in reply.json()["detail"]
    assert set(home.models._embedders) == opened
    body = {"query": "Lisbon", "embedder": existing}
    assert tenants.post("/v1/search", json=body, headers=tenants.reader).json()["hits"]
