"""What a caller may see and do."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sennit.core.config.options import check_group
from sennit.core.errors import InputError, SennitError
from sennit.interfaces.http.limits import MAX_GROUPS, MAX_HITS, MAX_TIMEOUT_SECONDS

if TYPE_CHECKING:
    from sennit.client import Sennit

_CEILINGS = {
    "k": MAX_HITS,
    "store_timeout": MAX_TIMEOUT_SECONDS,
    "loop_timeout": MAX_TIMEOUT_SECONDS,
}


class ForbiddenError(SennitError):
    """The caller's key does not reach this far."""


@dataclass(frozen=True, slots=True)
class Access:
    groups: tuple[str, ...] | None = None
    """None is every group."""
    can_write: bool = True

    def check(self, groups: str | Iterable[str], write: bool = False) -> None:
        """The refusal is the same whether or not the group exists."""
        if write and not self.can_write:
            raise ForbiddenError("this key may only read: use one made with --write")
        for group in [groups] if isinstance(groups, str) else groups:
            if self.groups is not None and group not in self.groups:
                raise ForbiddenError(f"this key is not for group {group[:40]!r}")

    def choose(
        self, asked: str | Sequence[str] | None, default: Sequence[str], write: bool = False
    ) -> tuple[str, ...]:
        """The groups asked for; else the default ones that the key has; else all that it has."""
        if asked is None:
            allowed = self.groups or default
            groups = tuple(group for group in default if group in allowed) or tuple(allowed)
        else:
            groups = tuple(map(check_group, [asked] if isinstance(asked, str) else asked))
            if not 0 < len(groups) <= MAX_GROUPS:
                raise InputError(f"name 1 to {MAX_GROUPS} groups")
        self.check(groups, write)
        return groups


def checked_options(memory: "Sennit", access: Access, given: Mapping[str, Any]) -> dict[str, Any]:
    """A remote caller's search options, within its groups and the limits. This may block."""
    options = {name: value for name, value in given.items() if value is not None}
    chosen = memory.settings.search_options(options)  # A recipe may set any option, the group too.
    groups = access.choose(chosen.group if "group" in options else None, chosen.group)
    for name, ceiling in _CEILINGS.items():
        if name in options and getattr(chosen, name) > ceiling:
            raise InputError(f"option {name!r}: a server allows at most {ceiling}")
    # Any other name would be opened as a folder, a model to download or a hosted provider.
    if "embedder" in options and chosen.embedder not in (names := memory.vector_sets(groups)):
        raise InputError(f"option 'embedder' must name a vector set: {', '.join(names) or 'none'}")
    return options | {"group": groups}
