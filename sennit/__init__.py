"""Cited context for AI agents from notes, conversations and code."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sennit.client import Sennit
    from sennit.core.errors import InputError, NotFoundError, SennitError
    from sennit.core.types.results import Answer, Hit, SearchResult

__all__ = ["Answer", "Hit", "InputError", "NotFoundError", "SearchResult", "Sennit", "SennitError"]

# Loaded on first use, so that `sennit --help` imports no heavy library.
_MODULES = {
    "Answer": "core.types.results",
    "Sennit": "client",
    "Hit": "core.types.results",
    "SearchResult": "core.types.results",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'sennit' has no attribute {name!r}")
    return getattr(import_module(f"sennit.{_MODULES.get(name, 'core.errors')}"), name)


def __dir__() -> list[str]:
    return __all__
