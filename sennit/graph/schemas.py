"""What a caller hands the graphs, and how a run's context becomes search options."""

from collections.abc import Mapping
from typing import Annotated, Any
from uuid import UUID

from langgraph.channels import EphemeralValue
from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from sennit.core.config.options import SearchOptions
from sennit.memory.walls import context_value, groups_of_run
from sennit.nodes.shared.state import RetrievalState

_ABSENT = object()
_OF_ONE_SEARCH = ("conversation", "already_shown")
"""Not read from a context, where "conversation" often names an id."""
_IN_CONTEXT = [name for name in SearchOptions.model_fields if name not in _OF_ONE_SEARCH]


class RetrievalInput(BaseModel):
    query: str = Field(description="What to find context for.")
    options: SkipJsonSchema[Any] = None
    """Search options for this run, over those of the context. Hidden from Studio's form."""


class RetrievalChannels(RetrievalState):
    """These last for one step, so that a search that fails or is cancelled leaves nothing behind
    for the next one on its thread."""

    options: Annotated[Any, EphemeralValue]
    again: Annotated[bool, EphemeralValue]
    """`grade` has just run, so a `plan` that follows is for another round of the same search."""


class RetrievalContext(BaseModel, extra="allow", use_attribute_docstrings=True):
    """Search options. One that is left empty comes from the home's settings."""

    user_id: str | int | UUID | None = None
    """With no `group`, the search is in this user's own: `user:` and the id."""
    home: str | None = None
    """The data folder. Default: as on the command line."""

    @classmethod
    def model_json_schema(cls, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """Studio fills its form with a schema's defaults and sends them back as if they had been
        chosen. So the options are offered with none; the home checks them when it adds its own."""
        own = super().model_json_schema(*args, **kwargs)
        options = _without_defaults(SearchOptions.model_json_schema(*args, **kwargs))
        options["properties"] = {name: options["properties"][name] for name in _IN_CONTEXT}
        return {**options, **own, "properties": own["properties"] | options["properties"]}


class ChatContext(RetrievalContext):
    """Search options, and what a turn leaves behind."""

    remember: bool | None = None
    """Store each turn, so that later searches find it. Default: no."""
    record: bool | None = None
    """Tell the behavior store what each answer cited. Default: yes."""


def context_options(context: object, user_field: str) -> dict[str, Any]:
    """The fields that are named like options. A context in which those names mean something else
    keeps its options apart, in `search_options`."""
    apart = context_value(context, "search_options", _ABSENT)
    holder = context if apart is _ABSENT else apart
    options = _filled({name: context_value(holder, name) for name in _IN_CONTEXT})
    groups = (context_value(context, "group"), context_value(holder, "group"))
    if all(group in (None, ()) for group in groups):
        groups = (None, groups_of_run(user_field) or None)
    # An empty group stays, to be refused: it must not open the default one.
    return options | next(({"group": group} for group in groups if group is not None), {})


def _filled(form: Mapping[str, Any]) -> dict[str, Any]:
    values = {n: _filled(v) if isinstance(v, Mapping) else v for n, v in form.items()}
    return {name: value for name, value in values.items() if value not in (None, "", [], {})}


def _without_defaults(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {key: _without_defaults(value) for key, value in schema.items() if key != "default"}
