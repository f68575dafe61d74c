import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from sennit import InputError
from sennit.interfaces.http import guard
from sennit.stores.ledger import keys
from tests.interfaces.http.serving import key_for, served
from tests.waiting import eventually


@contextmanager
def behind_guard(memory, host="127.0.0.1", **options):
    """`/hold` keeps its place in flight for as long as `client.held` is not empty."""
    held = []

    async def echo(request):
        if request.url.path == "/hold":
            held.append(request)
            while held:
                await asyncio.sleep(0.01)
        access = getattr(request.state, "access", None)
        return JSONResponse(
            {"size": len(await request.body()), "access": access and asdict(access)}
        )

    app = Starlette(routes=[Route("/{path:path}", echo, methods=["GET", "POST"])])
    with served(guard.guarded(app, memory, host=host, public={"/open"}, **options)) as client:
        client.held = held
        yield client


def test_only_this_machines_names_and_pages_get_through(memory):
    with behind_guard(memory, allowed_hosts=["Notes.test"]) as http:
        own = f"127.0.0.1:{http.base_url.port}"
        allowed = [
            {},
            {"Host": "localhost:1"},
            {"Host": "[::1]:1"},
            {"Host": "notes.test"},
            {"Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"},
            {"Origin": "https://notes.test"},
        ]
        refused = [
            {"Host": "other.test"},
            {"Host": "localhost.other.test"},
            {"Host": "other.test@localhost"},
            {"Host": "[oops"},
            {"Origin": "http://other.test"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "cross-site"},
        ]
        assert [h for h in allowed if http.get("/", headers=h).status_code != 200] == []
        assert [h for h in refused if http.get("/", headers=h).status_code != 403] == []
        assert http.get("/open", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200
        assert http.get("/open", headers={"Host": "other.test"}).status_code == 403


def test_a_key_is_asked_for_once_one_exists(memory):
    with behind_guard(memory, reader_key="local") as http:
        assert http.get("/").json()["access"] == {"groups": None, "can_write": True}
        ada = key_for(memory, "ada", ["ada", "团队"])
        assert http.get("/").headers["WWW-Authenticate"] == "Bearer"
        assert http.get("/", headers={"Authorization": b"Bearer \xe9"}).status_code == 401
        assert http.get("/open").status_code == 200
        assert http.post("/open").status_code == 401
        found = http.get("/", headers=ada).json()["access"]
        assert found == {"groups": ["ada", "团队"], "can_write": False}
        found = http.get("/", headers={"X-API-Key": "local"}).json()["access"]
        assert found == {"groups": None, "can_write": False}


def test_an_exposed_server_never_runs_without_keys(memory):
    guard.check_binding(memory, "::1")
    for host in ("0.0.0.0", "", "notes.test"):
        with pytest.raises(InputError, match="sennit keys add"):
            guard.check_binding(memory, host)
    only = key_for(memory, "only")
    guard.check_binding(memory, "0.0.0.0")
    with behind_guard(memory, host="0.0.0.0") as http:
        assert http.get("/", headers=only | {"Host": "notes.test"}).status_code == 200
        with memory._home.ledger.write() as db:
            keys.revoke(db, "only")
        assert http.get("/", headers=only).status_code == 401
        assert http.get("/").status_code == 401


def test_a_large_body_is_refused_whether_or_not_it_is_declared(memory):
    with behind_guard(memory, max_body_bytes=100, larger_bodies={"/big": 200}) as http:
        assert http.post("/", content=b"x" * 100).json()["size"] == 100
        assert "100 bytes" in http.post("/", content=b"x" * 101).json()["detail"]
        assert http.post("/", content=iter([b"x" * 60] * 2)).status_code == 413
        assert http.post("/big", content=iter([b"x" * 60] * 2)).json()["size"] == 120


def test_a_body_that_stalls_loses_its_place(memory, monkeypatch):
    monkeypatch.setattr(guard, "BODY_SECONDS", 0.05)
    refusals = []

    def stalled():
        yield b"x"
        eventually(lambda: refusals)

    with behind_guard(memory, on_refusal=refusals.append) as http:
        assert http.post("/", content=stalled()).status_code == 408


def test_work_past_the_limit_is_refused_at_once(memory):
    with behind_guard(memory, max_in_flight=2) as http, ThreadPoolExecutor() as pool:
        holding = [pool.submit(http.get, "/hold") for _ in range(2)]
        eventually(lambda: len(http.held) == 2)
        refused, public = http.get("/"), http.get("/open")
        http.held.clear()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert public.status_code == 200
        assert [future.result().status_code for future in holding] == [200, 200]
        assert http.get("/").status_code == 200
