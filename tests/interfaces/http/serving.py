"""A real server on a thread, for tests."""

import socket
import threading
from contextlib import contextmanager

import httpx
import uvicorn

from sennit.stores.ledger import keys
from tests.waiting import PATIENCE_SECONDS


@contextmanager
def served(app):
    """Always listens on loopback, whatever host the app was told of. Yields a client."""
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="on", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            # With no TLS to verify, loading the certificates would only cost time.
            with httpx.Client(
                base_url=url, timeout=PATIENCE_SECONDS, trust_env=False, verify=False
            ) as http:
                yield http
        finally:
            server.should_exit = True
            thread.join(PATIENCE_SECONDS)


def key_for(memory, name, groups=None, write=False):
    """Headers that carry a new key."""
    with memory._home.ledger.write() as db:
        return {"Authorization": f"Bearer {keys.add(db, name, groups, can_write=write)}"}
