"""What the LangChain classes share: their options, the group of their run, and their log."""

import logging
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from sennit.client import Sennit
from sennit.core.types.results import SearchResult
from sennit.memory.walls import with_run
from sennit.nodes.pack.node import NOTHING_FOUND

LOG = logging.getLogger("sennit")


def fields_of(model: type[BaseModel], memory: Sennit, given: Mapping[str, Any]) -> dict[str, Any]:
    """Keyword arguments that the LangChain class does not know are search options."""
    options = {name: value for name, value in given.items() if name not in model.model_fields}
    check_options(memory, options)
    own = {name: value for name, value in given.items() if name not in options}
    return own | {"memory": memory, "options": own.get("options", {}) | options}


def in_runs_group(memory: Sennit, options: Mapping[str, Any]) -> dict[str, Any]:
    """With the groups of the surrounding graph or agent ahead of the options' own."""
    rest = dict(options)
    groups = with_run(rest.get("group"), rest.pop("user_field", None) or memory.settings.user_field)
    return rest | {"group": groups or None}


def check_options(memory: Sennit, options: Mapping[str, Any]) -> None:
    memory.settings.search_options({n: v for n, v in options.items() if n != "user_field"})


def report(result: SearchResult) -> None:
    """LangChain's interfaces have no place for a warning, so it goes to the log."""
    for warning in result.warnings:
        if warning != NOTHING_FOUND:
            LOG.warning("%s", warning)
