"""A hit's id is its chunk's, followed by the numbers of the turns if it shows only some of them."""

import re

_SOME_TURNS = re.compile(r"([0-9a-f]+)#([0-9]{1,6})-([0-9]{1,6})")


def hit_id(chunk: str, first: int, last: int) -> str:
    return f"{chunk}#{first}-{last}"


def split_hit_id(hit: str) -> tuple[str, slice]:
    if some := _SOME_TURNS.fullmatch(hit):
        return some[1], slice(int(some[2]), int(some[3]) + 1)
    return hit, slice(None)
