"""Whose memory a LangGraph run reads and writes."""

from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.config import get_config
from langgraph.runtime import get_runtime

from sennit.core.config.options import SearchOptions, check_group, group_of_user
from sennit.core.config.settings import Settings
from sennit.core.errors import InputError

Groups = tuple[str, ...]


def context_value(context: object, name: str, otherwise: Any = None) -> Any:
    """A subgraph gets its parent's context, which may be a mapping, a model or a dataclass."""
    if isinstance(context, Mapping):
        return context.get(name, otherwise)
    if isinstance(context, SearchOptions) and name not in context.model_fields_set:
        return otherwise
    return getattr(context, name, otherwise)


def run_context() -> object:
    return getattr(_runtime(), "context", None)


def groups_of_run(user_field: str) -> Groups:
    """The context's `group`, or else that of the run's user. None outside a run."""
    runtime = _runtime()
    context = getattr(runtime, "context", None)
    if (group := context_value(context, "group")) not in (None, ()):
        return _checked(group)
    server = getattr(runtime, "server_info", None)
    # With no authentication, LangGraph's server configures every run with an empty `user_id`.
    named = (context_value(context, user_field), _configurable().get(user_field) or None)
    user = next((name for name in named if name is not None), _identity(server and server.user))
    if user is not None and not str(user).strip():
        raise InputError(f"the run's {user_field!r} is empty: give the user's id")
    return () if user is None else (group_of_user(user),)


def with_run(shared: str | Sequence[str] | None, user_field: str) -> Groups:
    """The run's groups, and then those that its component was given. Writes go to the first."""
    return tuple(dict.fromkeys((*groups_of_run(user_field), *_checked(shared))))


def group_to_remember_in(groups: str | Sequence[str] | None, settings: Settings) -> str:
    """With no group named, every user's words would end up in one, and in each other's prompts."""
    own = settings.group if "group" in settings.model_fields_set else ()
    if named := _checked(groups) or own:
        return named[0]
    raise InputError(
        f"nothing says whose memory this is: put `{settings.user_field}` or `group` in the run's "
        'context or, if there is only one user, give group="default"'
    )


def thread_of_run() -> object:
    return _configurable().get("thread_id")


def _checked(groups: str | Sequence[str] | None) -> Groups:
    if groups is None or groups == ():
        return ()
    # An empty one is refused: it must not open another.
    listed = groups if isinstance(groups, list | tuple) else [groups]
    return tuple(check_group(str(group)) for group in listed or [""])


def _identity(user: Any) -> str | None:
    """Studio signs its developer in, who is no user of the app."""
    is_developer = type(user).__name__ == "StudioUser" or getattr(user, "kind", "") == "StudioUser"
    return None if user is None or is_developer else user.identity or None


def _runtime() -> Any:
    try:
        return get_runtime()
    except (RuntimeError, KeyError):
        return None


def _configurable() -> Mapping[str, Any]:
    try:
        return get_config().get("configurable", {})
    except RuntimeError:
        return {}
