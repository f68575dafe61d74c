"""Keeping a busy server's memory level."""

import asyncio
import ctypes
import gc
import platform

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_OWN_PAGES_FROM = 2**20
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_heap_compact() -> None:
    """By default glibc spreads threads over eight heaps a core, and each grows to the most that it
    has ever held. Python's threads take turns anyway, so they can share."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _OWN_PAGES_FROM)


async def return_free_memory() -> None:
    """Cycles that outlive a few requests would otherwise wait for a full collection, which comes
    only once there are a quarter as many of them as of all other objects."""
    gc.collect()
    if _GLIBC:
        await asyncio.to_thread(_GLIBC.malloc_trim, 0)
