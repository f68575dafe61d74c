"""What the LangChain classes share: their options, the group of their run, and their log."""

import logging
from collections.abc import Mapping
from typing import Any

from langgraph.runtime import get_runtime
from pydantic import BaseModel

from sennit.client import Sennit
from sennit.core.types.results import SearchResult
from sennit.graph.schemas import context_value
from sennit.nodes.pack.node import NOTHING_FOUND

LOG = logging.getLogger("sennit")


def fields_of(model: type[BaseModel], memory: Sennit, given: Mapping[str, Any]) -> dict[str, Any]:
    """Keyword arguments that the LangChain class does not know are search options."""
    options = {name: value for name, value in given.items() if name not in model.model_fields}
    memory.settings.search_options(options)
    own = {name: value for name, value in given.items() if name not in options}
    return own | {"memory": memory, "options": own.get("options", {}) | options}


def in_runs_group(options: Mapping[str, Any]) -> dict[str, Any]:
    """The `group` in the context of the surrounding graph or agent outranks any other."""
    try:
        runtime = get_runtime()
    except (RuntimeError, KeyError):
        runtime = None
    group = context_value(runtime and runtime.context, "group")
    return dict(options) if group is None else {**options, "group": group}


def report(result: SearchResult) -> None:
    """LangChain's interfaces have no place for a warning, so it goes to the log."""
    for warning in result.warnings:
        if warning != NOTHING_FOUND:
            LOG.warning("%s", warning)
