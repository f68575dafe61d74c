from concurrent.futures import ThreadPoolExecutor, as_completed

from sennit import Sennit
from sennit.interfaces.http.app import create_app
from sennit.interfaces.http.limits import MAX_WAITING_WRITES
from tests.interfaces.http.serving import served
from tests.waiting import eventually

TEA = {"id": "tea", "text": "Ada drinks jasmine tea."}


def sources(http, query, **options):
    found = http.post("/v1/search", json={"query": query, **options}).json()
    return [hit["source"] for hit in found["hits"]]


def test_records_are_added_whole_or_not_at_all_and_forgotten(http, memory):
    refused = http.post("/v1/records", json={"records": [TEA, {"id": "no text"}]})
    assert "record 2" in refused.json()["detail"]
    assert memory.list() == []
    assert http.post("/v1/records", json={"records": [TEA]}).json()["added"] == 1
    assert sources(http, "jasmine") == ["tea"]
    assert "name it" in http.post("/v1/forget", json={"all": True}).json()["detail"]
    assert http.post("/v1/forget", json={"sources": ["tea"]}).json()["removed"] == 1
    assert sources(http, "jasmine") == []


def test_uploads_are_read_by_their_kind_and_never_written_as_files(http, memory):
    files = [
        ("files", ("茶.md", "# 茶\n\n茉莉花茶很香。")),
        ("files", ("brew.py", "def brew():\n    return 'tea'\n")),
        ("files", ("broken.pdf", "not a PDF")),
    ]
    report = http.post("/v1/files", files=files, data={"group": "ada", "folder": "/in/"}).json()
    assert [file["source"] for file in report["skipped"]] == ["in/broken.pdf"]
    stored = {(s.source, s.kind, s.path) for s in memory.list(group="ada")}
    assert stored == {("in/茶.md", "document", None), ("in/brew.py", "code", None)}
    assert sources(http, "茉莉花", group="ada")[0] == "in/茶.md"
    assert http.post("/v1/files", files={"files": ("../a.md", "a")}).status_code == 422
    assert "100" in http.post("/v1/files", files=[files[0]] * 101).json()["detail"]


def test_an_upload_takes_no_other_files_place_unasked(http, memory):
    def send(*texts, **form):
        files = [("files", ("a.md", text)) for text in texts]
        return http.post("/v1/files", files=files, data={"quick": True, **form})

    def stored():
        return {s.source: memory.get(s.source).text for s in memory.list()}

    assert (send("One", "Two").status_code, stored()) == (409, {})
    assert [send("One").json()["unchanged"] for _ in "12"] == [0, 1]
    assert (send("Two").status_code, stored()) == (409, {"uploads/a.md": "One"})
    both = [("files", (name, text)) for name, text in (("a.md", "2"), ("b.md", "1"), ("b.md", "2"))]
    assert http.post("/v1/files", files=both).json()["names"] == ["uploads/a.md", "uploads/b.md"]
    send("Two", if_exists="keep_both")
    send("Three", if_exists="replace")
    assert stored() == {"uploads/a.md": "Three", "uploads/a (2).md": "Two"}


def test_feedback_events_and_reviews(http, memory):
    memory.add(TEA)
    assert http.post("/v1/feedback", json={"source": "tea", "query": "drinks"}).is_success
    assert http.post("/v1/feedback", json={"source": "x", "query": "drinks"}).status_code == 404
    events = {"events": [{"id": "e1", "kind": "viewed", "source": "tea"}]}
    assert [http.post("/v1/events", json=events).json()["recorded"] for _ in "12"] == [1, 0]
    card = http.post("/v1/reviews", json={"source": "tea", "rating": "easy", "at": "2025-01-01"})
    assert card.json()["reviews"] == 1
    assert http.get("/v1/due", params={"at": "2025-01-02"}).json() == []
    assert [c["name"] for c in http.get("/v1/due", params={"at": "2025-06-01"}).json()] == ["tea"]
    assert http.get("/v1/status").json()["events"] == 3
    http.post("/v1/reviews", json={"source": "tea", "rating": "again", "note": "said coffee"})
    assert http.post("/v1/board", json={}).json()["cards"][0]["notes"] == ["said coffee"]
    memory.add({"id": "cup", "text": "A cup of tea."})
    assert http.get("/v1/similar", params={"source": "cup"}).json()[0]["source"] == "tea"


def test_writes_that_wait_hold_up_neither_searches_nor_feedback(http, memory):
    memory.add(TEA)
    with ThreadPoolExecutor(MAX_WAITING_WRITES + 1) as pool:
        with memory._home.ledger.writer_lock():
            writes = [
                pool.submit(http.post, "/v1/records", json={"records": TEA, "quick": True})
                for _ in range(MAX_WAITING_WRITES + 1)
            ]
            assert "writes are waiting" in next(as_completed(writes)).result().json()["detail"]
            assert sources(http, "jasmine") == ["tea"]
            assert http.post("/v1/feedback", json={"source": "tea", "query": "tea"}).is_success
        statuses = sorted(write.result().status_code for write in writes)
    assert statuses == [200] * MAX_WAITING_WRITES + [503]


def test_status_shows_the_step_that_is_running(http, memory, monkeypatch):
    embedder, go = memory._home.models.embedder(memory.status().embedder), []
    embed = embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts: eventually(lambda: go) and embed(texts))
    with ThreadPoolExecutor() as pool:
        write = pool.submit(http.post, "/v1/records", json={"records": TEA})
        step = eventually(lambda: http.get("/v1/status").json()["indexing"])
        go.append(True)
        assert set(step) == {"step", "done", "total"}
        assert write.result().is_success
    assert http.get("/v1/status").json()["indexing"] is None


def test_two_servers_see_each_others_writes(http, memory):
    # Another setting gives it stores and caches of its own, as another process would have.
    with Sennit(memory.home, k=5) as other, served(create_app(other)) as second:
        http.post("/v1/records", json={"records": TEA})
        assert sources(second, "jasmine") == ["tea"]
        http.post("/v1/records", json={"records": {"id": "more", "text": "Jasmine grows here."}})
        assert set(sources(second, "jasmine")) == {"tea", "more"}


def test_records_and_votes_are_seen_and_corrected(http):
    said = {"parent": "talk", "speaker": "Ada", "tags": ["drink"], "time": "2025-03-01"}
    http.post("/v1/records", json={"records": [TEA | said, {"id": "a/b", "text": "Jam."}]})
    (listed,) = http.get("/v1/records", params={"filter": '{"tags": "drink"}'}).json()
    assert (listed["speaker"], listed["opening"]) == ("Ada", TEA["text"])
    for wrong in ("{", "[]", '{"colour": 1}'):
        assert http.get("/v1/records", params={"filter": wrong}).status_code in {400, 422}

    assert http.patch("/v1/records/tea", json={"text": "Oolong.", "time": None}).is_success
    got = http.get("/v1/records/tea").json()
    assert [got[key] for key in ("text", "time", "speaker", "tags")] == [
        "Oolong.",
        None,
        "Ada",
        ["drink"],
    ]
    assert http.patch("/v1/records/a/b", json={"tags": "food"}).json()["updated"] == 1
    assert http.patch("/v1/records/nope", json={"title": "x"}).status_code == 404

    http.post("/v1/feedback", json={"source": "tea", "query": "drinks"})
    (vote,) = http.get("/v1/events", params={"kind": "helpful"}).json()
    assert http.post("/v1/retract", json={"ids": vote["id"]}).json() == {"retracted": 1}

    assert "empty" in http.post("/v1/forget", json={"filter": {}}).json()["detail"]
    for dry_run in (True, False):
        report = http.post("/v1/forget", json={"filter": {"tags": "drink"}, "dry_run": dry_run})
        assert [info["source"] for info in report.json()["forgotten"]] == ["tea"]
    assert [info["source"] for info in http.get("/v1/records").json()] == ["a/b"]
