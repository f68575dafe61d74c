import pytest

from sennit import Sennit
from tests.nodes.expand.code.shops import SHOPS


@pytest.fixture(scope="session")
def shops(tmp_path_factory):
    """A home with each language's shop in a group of that name. Do not write to it."""
    root = tmp_path_factory.mktemp("shops")
    with Sennit(root / "home", profile="fast") as memory:
        for language, files in SHOPS.items():
            for name, text in files.items():
                path = root / language / "shop" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            memory.index(root / language / "shop", group=language)
        yield memory
