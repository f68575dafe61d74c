import pytest

from sennit.models.hub import open_repo
from tests.models.local.samples import EMBEDDER
from tests.models.local.tiny import write_tiny_bert


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A folder with a random one-layer BERT, and an empty cache for its graph."""
    folder = write_tiny_bert(tmp_path / "tiny", open_repo(EMBEDDER).fetch("tokenizer.json"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder
