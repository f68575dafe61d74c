"""Keeping the process no larger than what it uses."""

import ctypes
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


def return_free_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
