"""What every request passes first, over HTTP and MCP alike: its Host and Origin, its key, the work
in flight and the size of its body."""

import asyncio
import hmac
import ipaddress
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sennit.core.errors import InputError, StoreError
from sennit.interfaces.http.access import Access
from sennit.interfaces.http.limits import BODY_SECONDS, MAX_BODY_BYTES, MAX_IN_FLIGHT

if TYPE_CHECKING:
    from sennit.client import Sennit

__all__ = ["Access", "busy", "check_binding", "guarded", "is_loopback"]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_binding(memory: "Sennit", host: str) -> None:
    if not is_loopback(host) and not memory.list_keys():
        raise InputError(
            f"serving on {host!r} would open this home to the network: "
            "make an API key first, with `sennit keys add NAME`"
        )


def busy(cause: str) -> HTTPException:
    return HTTPException(503, f"{cause}: try again shortly", {"Retry-After": "1"})


def guarded(
    app: ASGIApp,
    memory: "Sennit",
    *,
    host: str,
    allowed_hosts: Iterable[str] = (),
    public: Collection[str] = (),
    max_body_bytes: int = MAX_BODY_BYTES,
    larger_bodies: Mapping[str, int] | None = None,
    max_in_flight: int = MAX_IN_FLIGHT,
    reader_key: str | None = None,
    on_refusal: Callable[[int], None] = lambda status: None,
) -> ASGIApp:
    """Wrap an app that listens on `host`. It finds an `Access` in `scope["state"]["access"]`.

    A GET of a `public` path needs no key and no place in flight. `larger_bodies` gives limits by
    path. `reader_key` is a key, kept nowhere, that reads every group.
    """
    return _Guard(
        app,
        memory,
        exposed=not is_loopback(host),
        allowed_hosts=frozenset(filter(None, map(_hostname, allowed_hosts))),
        public=public,
        body_limit=lambda path: (larger_bodies or {}).get(path, max_body_bytes),
        max_in_flight=max_in_flight,
        reader_key=reader_key,
        on_refusal=on_refusal,
    )


@dataclass(slots=True)
class _Guard:
    app: ASGIApp
    memory: "Sennit"
    exposed: bool
    allowed_hosts: frozenset[str]
    public: Collection[str]
    body_limit: Callable[[str], int]
    max_in_flight: int
    reader_key: str | None
    on_refusal: Callable[[int], None]
    in_flight: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            try:
                await self._admit(Request(scope, receive), send)
            except HTTPException as refusal:
                self.on_refusal(refusal.status_code)
                answer = JSONResponse(
                    {"detail": refusal.detail}, refusal.status_code, refusal.headers
                )
                await answer(scope, receive, send)
            except ClientDisconnect:
                return

    async def _admit(self, request: Request, send: Send) -> None:
        scope = request.scope
        public = request.method in {"GET", "HEAD"} and scope["path"] in self.public
        self._check_host(request.headers)
        self._check_origin(request.headers, public)
        if public:
            await self.app(scope, request.receive, send)
            return
        if self.in_flight >= self.max_in_flight:
            raise busy(f"the server has {self.max_in_flight} requests in flight")
        self.in_flight += 1
        try:
            access = await asyncio.to_thread(self._access, request.headers)
            receive = await _buffered(request, self.body_limit(scope["path"]))
            scope["state"] = {**scope.get("state", {}), "access": access}
            await self.app(scope, receive, send)
        finally:
            self.in_flight -= 1

    def _check_host(self, headers: Headers) -> None:
        """A page can point its own name at this address, but cannot hide that name."""
        name = _hostname(headers.get("host", ""))
        keys_suffice = self.exposed and not self.allowed_hosts
        if not (keys_suffice or is_loopback(name) or name in self.allowed_hosts):
            raise HTTPException(403, "this Host is not served here: add it with --allow-host")

    def _check_origin(self, headers: Headers, public: bool) -> None:
        if (origin := headers.get("origin")) is not None:
            site = origin.lower().partition("://")[2]
            ours = site == headers.get("host", "").lower() or _hostname(site) in self.allowed_hosts
        else:  # Browsers send no Origin for an image or a link.
            ours = public or headers.get("sec-fetch-site", "none") in {"none", "same-origin"}
        if not ours:
            raise HTTPException(403, "a page from another Origin may not call this server")

    def _access(self, headers: Headers) -> Access:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        secret = token.strip() if scheme.lower() == "bearer" else headers.get("x-api-key", "")
        if self.reader_key and hmac.compare_digest(secret.encode(), self.reader_key.encode()):
            return Access(can_write=False)
        try:
            if secret and (key := self.memory.find_key(secret)):
                return Access(key.groups, key.can_write)
            # Revoking the last key must not open an exposed server to everyone.
            if not self.exposed and not self.memory.list_keys():
                return Access()
        except StoreError:
            raise busy("the ledger cannot be reached") from None
        cause = "this API key is unknown or revoked" if secret else "this server needs an API key"
        cure = "send `Authorization: Bearer KEY` with one from `sennit keys add`"
        raise HTTPException(401, f"{cause}: {cure}", {"WWW-Authenticate": "Bearer"})


def _hostname(authority: str) -> str:
    try:
        return "" if "@" in authority else urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


async def _buffered(request: Request, limit: int) -> Receive:
    """Read the whole body first, so that the app never starts on one that is then refused."""
    too_large = HTTPException(413, f"the body passes {limit:,} bytes: send it in smaller parts")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for part in request.stream():
                body += part
                if len(body) > limit:
                    raise too_large
    except TimeoutError:
        raise HTTPException(408, f"the body did not arrive in {BODY_SECONDS} s") from None
    waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def receive() -> Message:
        return waiting.pop() if waiting else await request.receive()

    return receive
