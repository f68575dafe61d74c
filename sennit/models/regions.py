"""Where a group's text may be sent."""

from collections.abc import Iterable

from sennit.core.config.settings import LOCAL, GroupSettings, Settings
from sennit.core.errors import ModelError
from sennit.models.options import SELF_HOSTED, destination, is_hosted

AUTO = "auto"


def regional_embedders(settings: Settings, group: str) -> list[str]:
    """Those of the group's region and then of its fallbacks; none unless it is pinned."""
    chosen = settings.groups.get(group, GroupSettings())
    names = () if chosen.region == AUTO else (chosen.region, *chosen.fallback)
    return list(dict.fromkeys(settings.regions[name].embedder for name in names if name != AUTO))


def may_send(settings: Settings, groups: Iterable[str], model: str) -> bool:
    """Whether a chat model or a reranker may read these groups' text and queries.

    A pinned group allows this machine, the models that are said to run in its regions, and the
    providers of those regions' embedders. With `auto` among its fallbacks it also allows whatever
    the home uses.
    """
    server, region = destination(model), settings.model_regions.get(model)
    at_default_address = server in SELF_HOSTED and server not in settings.base_urls
    if not is_hosted(model) or region == LOCAL or (at_default_address and not region):
        return True
    return all(
        not {AUTO, region}.isdisjoint((chosen.region, *chosen.fallback))
        or (not region and server in map(destination, regional_embedders(settings, group)))
        for group in groups
        if (chosen := settings.groups.get(group))
    )


def check_region(settings: Settings, groups: Iterable[str], model: str) -> None:
    for group in groups:
        if not may_send(settings, [group], model):
            raise ModelError(
                f"group {group!r} is pinned to region {settings.groups[group].region!r}, so its "
                f'text is not sent to {model}: to allow that, add "auto" to its `fallback`'
            )
