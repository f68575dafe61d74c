"""Sennit for LangChain: a store, a retriever, a tool, and middleware for `create_agent`."""

from importlib import import_module
from typing import TYPE_CHECKING

from sennit.interfaces.langchain.retriever import SennitRetriever
from sennit.interfaces.langchain.store import SennitStore
from sennit.interfaces.langchain.threads import thread_records
from sennit.interfaces.langchain.tool import SennitTool
from sennit.models.objects import LangChainModel

if TYPE_CHECKING:
    from sennit.interfaces.langchain.middleware import SennitMiddleware

__all__ = [
    "LangChainModel",
    "SennitMiddleware",
    "SennitRetriever",
    "SennitStore",
    "SennitTool",
    "thread_records",
]


def __getattr__(name: str) -> object:
    """Only the middleware needs the `langchain` extra."""
    if name != "SennitMiddleware":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        import_module("langchain")
    except ImportError:
        raise ImportError(
            "the middleware needs LangChain: pip install 'sennit[langchain]'"
        ) from None
    return import_module("sennit.interfaces.langchain.middleware").SennitMiddleware
