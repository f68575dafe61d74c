"""Running the app: the socket, warm models, the note for the command line, and a clean stop."""

import asyncio
import gc
import logging
import secrets
import signal
import socket
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import uvicorn

from sennit.client import Sennit
from sennit.core.config.homes import find_home
from sennit.core.errors import SennitError
from sennit.core.heap import keep_heap_compact, return_free_memory
from sennit.interfaces.http import local
from sennit.interfaces.http.app import create_app
from sennit.interfaces.http.guard import check_binding, is_loopback
from sennit.text.languages import LANGUAGES

STOP_SECONDS = 10
"""How long requests in flight have to finish."""
KEEP_ALIVE_SECONDS = 75
"""Longer than most proxies keep a connection, so that none is closed under a request."""
TRIM_SECONDS = 15

_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def run(
    home: str | None,
    settings: Mapping[str, Any],
    *,
    host: str,
    port: int,
    allowed_hosts: Iterable[str],
    on_ready: Callable[[str], None],
) -> None:
    keep_heap_compact()
    # Taken before the settings are read, so that an edit in between counts as a difference.
    fingerprint = local.fingerprint(find_home(home), settings)
    # Uvicorn raises the signal again once it has stopped. This lets the cleaning up run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Sennit(home, **settings) as memory:
        check_binding(memory, host)
        with bound(host, port) as listener:
            address, port = listener.getsockname()[:2]
            address = _WILDCARDS.get(address, address)
            note = local.Note(address, port, secrets.token_urlsafe(32), fingerprint)
            app = create_app(memory, host=host, allowed_hosts=allowed_hosts, secret=note.secret)
            config = uvicorn.Config(
                app,
                lifespan="on",
                ws="none",
                log_level="warning",
                access_log=False,
                server_header=False,
                timeout_keep_alive=KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=STOP_SECONDS,
                callback_notify=_tidy_heap,
                timeout_notify=TRIM_SECONDS,
            )
            warm(memory)
            gc.freeze()  # What has been loaded stays, and no collection need look at it again.
            listener.listen(config.backlog)
            with local.announced(memory.home, note):
                name = host if is_loopback(host) else address
                on_ready(f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}")
                uvicorn.Server(config).run([listener])


async def _tidy_heap() -> None:
    """Cycles that outlive a few requests would otherwise wait for a full collection, which comes
    only once there are a quarter as many of them as of all other objects."""
    gc.collect()
    await asyncio.to_thread(return_free_memory)


def warm(memory: Sennit) -> None:
    try:
        memory.warm_up(" ".join(language.sample_words for language in LANGUAGES))
    except SennitError as error:
        logging.getLogger(__name__).warning("Warning: %s", error)


def bound(host: str, port: int) -> socket.socket:
    listener = None
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found, key=lambda entry: entry[0])
        # Asyncio turns off Nagle's 40 ms delay only on a socket that names its protocol.
        listener = socket.socket(family, kind, protocol)
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):  # On Windows this would share the port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        if listener:
            listener.close()
        raise SennitError(
            f"cannot listen on {host}:{port} ({error.strerror}): choose another --host or --port"
        ) from None
    return listener
