from urllib.parse import quote

import pytest
from prometheus_client.parser import text_string_to_metric_families

JSON = {"Content-Type": "application/json"}


def test_a_search_equals_the_librarys(api, library):
    options = {"k": 3, "max_tokens": 300, "now": "2026-01-01", "filter": {"until": "2025-03-06"}}
    found = api.post("/v1/search", json={"query": "Fastlane", "group": None, **options}).json()
    expected = library.search("Fastlane", **options, cache=False).to_dict()
    assert found["hits"]
    assert found | {"trace": None} == expected | {"trace": None}


def test_highlights_point_into_each_hit(api):
    found = api.post("/v1/search", json={"query": "隐私政策", "highlight": True}).json()
    text, spans = found["hits"][0]["text"], found["highlights"][0]
    assert "隐私政策" in {text[start:end] for start, end in spans}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"query": None}, "'query'"),
        ({"query": " "}, "empty"),
        ({"query": "x" * 20_001}, "20000"),
        ({"k": 201}, "field 'k' must be at most 200"),
        ({"k": "many"}, "field 'k' must be a whole number"),
        ({"as_of": []}, "field 'as_of' must be a valid string"),
        ({"store_timeout": 61}, "60"),
        ({"group": [str(n) for n in range(101)]}, "100"),
        ({"group": ""}, "group"),
        ({"home": "elsewhere"}, "unknown field 'home'"),
        ({"reranker": "elsewhere"}, "unknown field 'reranker'"),
        ({"stores": ["attic"]}, "unknown store"),
        ({"as_of": "soonish"}, "soonish"),
    ],
)
def test_a_bad_search_is_told_why(api, body, cause):
    reply = api.post("/v1/search", json={"query": "x", **body})
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert len(reply.text) < 300


@pytest.mark.parametrize(
    "path", ["search", "graph", "ask", "records", "forget", "feedback", "read", "learn"]
)
def test_no_body_breaks_the_server(api, path):
    bodies = [b"", b"{", b"[]", b"\xff", b"[" * 100_000, b'{"query": "x", "k": NaN}']
    bodies += [b'{"\\ud800": 1}', b'{"entity": "\\ud800"}', b'{"sources": ["\\ud800"]}']
    for body in bodies:
        reply = api.post(f"/v1/{path}", content=body, headers=JSON)
        assert 400 <= reply.status_code < 500, body[:30]
        assert isinstance(reply.json()["detail"], str)
    assert "Content-Type" in api.post(f"/v1/{path}", data={"query": "x"}).json()["detail"]


def test_records_are_listed_and_read(api, library):
    page = api.get("/v1/records", params={"limit": 3, "offset": 2}).json()
    assert page == [source.to_dict() for source in library.list()[2:5]]
    for source in ("notes/signing.md", "notes/术语表.md"):
        for safe in ("", "/"):
            found = api.get(f"/v1/records/{quote(source, safe=safe)}").json()
            assert found == library.get(source).to_dict()
    assert api.get("/v1/records/nothing").status_code == 404
    assert api.get("/v1/records", params={"limit": 1001}).status_code == 422


def test_the_graph_as_it_stood(api):
    body = {"entity": "Puddle", "as_of": "2025-07-01", "edge_types": "has release manager"}
    assert [e["object"] for e in api.post("/v1/graph", json=body).json()["edges"]] == ["Tomas"]
    nodes = api.post("/v1/graph", json={"query": "Drizzlecast", "over": "nodes"}).json()["nodes"]
    assert "Drizzlecast" in [node["name"] for node in nodes]
    assert "either" in api.post("/v1/graph", json={}).json()["detail"]


def test_metrics_count_searches_and_name_no_query(api):
    def samples():
        families = text_string_to_metric_families(api.get("/metrics").text)
        return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}

    before = samples()
    for _ in range(2):
        api.post("/v1/search", json={"query": "where is ForecastCache defined", "k": 4})
    api.get("/v1/records/ForecastCache")
    api.get("/v1/status", headers={"Host": "other.test"})
    after = samples()
    grown = {key: value - before.get(key, 0) for key, value in after.items()}
    ran = grown["sennit_searches_total", "miss"]
    assert ran + grown.get(("sennit_searches_total", "hit"), 0) == 2
    assert grown["sennit_store_seconds_count", "graph"] == ran
    assert grown["sennit_node_seconds_count", "pack"] == ran
    assert grown["sennit_hit_score_count",] == grown["sennit_hits_sum",] == 8
    assert grown["sennit_intents_total", "find_definition"] == 2
    assert grown["sennit_errors_total", "404"] == grown["sennit_errors_total", "403"] == 1
    assert grown["sennit_request_seconds_count", "search", "200"] == 2
    assert any(key[0] == "sennit_disclosures_total" for key in after)
    assert after["sennit_hosted_cost_dollars_total",] == 0
    assert "ForecastCache" not in str(after)


def test_the_schema_is_served_but_no_page_that_loads_from_elsewhere(api):
    schema = api.get("/openapi.json").json()
    assert {"query", "k", "filter"} <= set(schema["components"]["schemas"]["Search"]["properties"])
    assert api.get("/health").json() == {"status": "ok"}
    assert "default-src 'none'" in api.get("/").headers["Content-Security-Policy"]
    for path in (
        "/docs",
        "/redoc",
        "/static/..%2Fapp.py",
        "/static/index.html",
        "/static/search/..%2F..%2Fapp.py",
        "/proof",
    ):
        assert api.get(path).status_code == 404
