"""Imports Graphiti's search with its side effects off. Import this before any of `graphiti_core`.

Its packages' `__init__` files load every provider's SDK, which takes longer than all the rest of a
first search. So each of them runs only once somebody asks for a name that needs it.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, util
from typing import Any

os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"

_SWITCH = "PYTHON_DOTENV_DISABLED"
_BASE_CLASSES = {
    "graphiti_core": None,
    "graphiti_core.driver": None,
    "graphiti_core.cross_encoder": "CrossEncoderClient",
    "graphiti_core.embedder": "EmbedderClient",
    "graphiti_core.llm_client": "LLMClient",
}
"""By package, the one name that the search takes from it. Each is in its `client` module."""
_loading = threading.RLock()


@contextmanager
def _without_dotenv() -> Iterator[None]:
    """Graphiti reads any `.env` above the current folder into the environment as it is imported.
    The switch is put back afterwards, because the user's own `load_dotenv` must still work."""
    with _loading:
        earlier, os.environ[_SWITCH] = os.environ.get(_SWITCH), "1"
        try:
            yield
        finally:
            if earlier is None:
                del os.environ[_SWITCH]
            else:
                os.environ[_SWITCH] = earlier


def _defer(package: str) -> None:
    spec: Any = util.find_spec(package)
    module, waiting = util.module_from_spec(spec), [spec.loader]

    def find(name: str) -> Any:
        if name == _BASE_CLASSES[package]:
            return getattr(import_module(f"{package}.client"), name)
        if name == "__all__" or not name.startswith("_"):
            with _without_dotenv():
                if waiting:
                    waiting.pop().exec_module(module)
        if name not in vars(module):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return vars(module)[name]

    vars(module)["__getattr__"] = find
    sys.modules[package] = module
    if parent := package.rpartition(".")[0]:
        setattr(sys.modules[parent], package.rpartition(".")[2], module)


with _without_dotenv():
    for _package in () if "graphiti_core" in sys.modules else _BASE_CLASSES:
        _defer(_package)
    import_module("graphiti_core.search.search")
