"""`Sennit`, the one object that users hold. Its methods are grouped by job, a file each.

It is loaded on first use, so that a command which needs only one part imports no other.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sennit.client.whole import Sennit

__all__ = ["Sennit"]


def __getattr__(name: str) -> object:
    if name != "Sennit":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sennit.client.whole import Sennit

    return Sennit
