import pytest

from tests.models.providers import Providers


@pytest.fixture
def hosted(monkeypatch):
    """A provider on loopback, and the settings that embed with it."""
    with Providers() as server:
        server.set_keys(monkeypatch)
        yield server, {"embedder": "openai:text-embedding-3-small", "base_urls": server.base_urls}
