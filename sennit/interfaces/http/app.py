"""The ASGI app: the routes, inside the guard."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPBearer
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sennit.client import Sennit
from sennit.core.errors import StoreError
from sennit.interfaces.http import local, page
from sennit.interfaces.http.bodies import Problem
from sennit.interfaces.http.guard import busy, guarded
from sennit.interfaces.http.limits import MAX_IN_FLIGHT, MAX_UPLOAD_BYTES
from sennit.interfaces.http.metrics import Metrics
from sennit.interfaces.http.problems import explain_failures
from sennit.interfaces.http.routes import answers, library, reading, studying, writing
from sennit.interfaces.http.service import Served, Service

THREADS = 2 * MAX_IN_FLIGHT
"""Made on demand. Each answer in flight may hold one while it waits for a hosted model."""


def create_app(
    memory: Sennit,
    *,
    host: str = "127.0.0.1",
    allowed_hosts: Iterable[str] = (),
    secret: str | None = None,
) -> ASGIApp:
    """`secret` lets the command line on the same home search without a key."""
    service = Service(memory)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS, "sennit-read"))
        yield
        await asyncio.to_thread(service.close)

    # FastAPI's pages for the schema load their scripts from elsewhere.
    app = FastAPI(
        title="Sennit",
        version=version("sennit"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    explain_failures(app)
    for routes in (reading, answers, library, studying, writing):
        app.include_router(
            routes.router,
            dependencies=[Depends(HTTPBearer(auto_error=False))],  # For OpenAPI: the guard checks.
            responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}},
        )
    app.include_router(_probes(secret))
    app.include_router(page.router)
    return guarded(
        _observed(app, service.metrics),
        memory,
        host=host,
        allowed_hosts=allowed_hosts,
        public={*page.paths(), "/health", "/openapi.json", local.PROOF_PATH},
        larger_bodies={"/v1/files": MAX_UPLOAD_BYTES},
        reader_key=secret,
        on_refusal=service.metrics.error,
    )


def _probes(secret: str | None) -> APIRouter:
    router = APIRouter()

    @router.get("/health")
    def health(service: Served) -> dict[str, str]:
        """Needs no key. 503 while the ledger cannot be reached."""
        try:
            service.memory.ping()
        except StoreError:
            raise busy("the ledger cannot be reached") from None
        return {"status": "ok"}

    if secret:

        @router.get(local.PROOF_PATH, include_in_schema=False)
        async def prove(challenge: str) -> PlainTextResponse:
            return PlainTextResponse(local.proof(secret, challenge))

    return router


def _observed(app: ASGIApp, metrics: Metrics) -> ASGIApp:
    """Times each request, and gives each reply the page's headers."""

    async def observe(scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 500

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(page.HEADERS)
            await send(message)

        try:
            await app(scope, receive, sending)
        finally:
            if scope["type"] == "http":
                route = getattr(scope.get("endpoint"), "__name__", "unknown")
                metrics.request(route, status, time.perf_counter() - started)

    return observe
