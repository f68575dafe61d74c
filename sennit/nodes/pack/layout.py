"""A context in the making, which knows what it costs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import tzinfo
from functools import lru_cache

from sennit.models.tokens import TokenCounter
from sennit.nodes.pack.citations import BETWEEN_RUNS, Excerpt, pieces, runs_of
from sennit.nodes.shared.state import Plan
from sennit.text.matching import best_window
from sennit.text.terms import fold

CACHED_COUNTS = 4096  # The pieces of a few hundred contexts.
ELLIPSIS = "…"
FULL_WINDOW = 0.8
"""A window of whole sentences that fills less of its room is widened into the next sentence."""
_CUT_ATTEMPTS = 6  # Each shrinks the cut in proportion, so few are ever needed.


@lru_cache(maxsize=CACHED_COUNTS)
def _count(counter: TokenCounter, text: str) -> int:
    return counter.count(text)


class Layout:
    """Costs are sums over pieces, so they can differ a little from the count of the whole."""

    def __init__(self, tokens: TokenCounter, zone: tzinfo, plan: Plan, budget: int) -> None:
        self.budget = budget
        self.shown: dict[int, Excerpt] = {}
        self._tokens, self._zone, self._plan = tokens, zone, plan
        self._by_chunk: defaultdict[str, dict[int, Excerpt]] = defaultdict(dict)
        # Every run pays for the gap after it, which the last does not have.
        self.used = -self._gap_cost()

    @property
    def left(self) -> int:
        return self.budget - self.used

    def count(self, text: str) -> int:
        return _count(self._tokens, text)

    def holds(self, chunk_id: str) -> bool:
        return bool(self._by_chunk.get(chunk_id))

    def price(self, excerpt: Excerpt) -> int:
        """What it adds, in place of whatever is shown of its hit now."""
        around = self._around(excerpt)
        return self._cost((around | {excerpt.place: excerpt}).values()) - self._cost(
            around.values()
        )

    def add(self, excerpt: Excerpt, keep: int = 0) -> bool:
        """Show it if that leaves `keep` tokens."""
        if (price := self.price(excerpt)) > self.left - keep:
            return False
        self.used += price
        self.shown[excerpt.place] = self._by_chunk[excerpt.chunk.id][excerpt.place] = excerpt
        return True

    def add_cut(self, whole: Excerpt, at_least: int, lead: str = "") -> bool:
        """Show its best window, after `lead`, if there is room for `at_least` tokens of that."""
        bare = replace(whole, hit=replace(whole.hit, before="", after=""), cut=True)
        room = self.left - self.price(replace(bare, text=lead + ELLIPSIS))
        if room < at_least:
            return False
        text = whole.text
        chars = len(text) * room // max(self.count(text), 1)
        for _ in range(_CUT_ATTEMPTS):
            start, end = self._window(text, max(chars, 1))
            opening = f"{lead}{ELLIPSIS}" if start else ""
            shown = opening + text[start:end].rstrip() + ELLIPSIS * (end < len(text))
            if self.add(replace(bare, text=shown)):
                return True
            chars = min(chars - 1, chars * room // (self.count(shown) + 1))
        return False

    def _window(self, text: str, chars: int) -> tuple[int, int]:
        rarity = self._plan.rarity
        start, end = best_window(rarity, text, chars)
        if end - start > chars:
            # One long sentence: begin a little before its rarest word of the query.
            folded = fold(text[start:end])
            rarest = max((t for t in rarity if t in folded), key=rarity.__getitem__, default="")
            start += max(0, min(folded.find(rarest) - chars // 4, end - start - chars))
        elif end - start >= FULL_WINDOW * chars:
            return start, end
        start = max(0, min(start, len(text) - chars))
        return start, min(len(text), start + chars)

    def _around(self, excerpt: Excerpt) -> dict[int, Excerpt]:
        """What is shown of its chunk, and of the unbroken row of chunks on either side."""
        found = dict(self._by_chunk.get(excerpt.chunk.id, {}))
        for side in ("before", "after"):
            chunk = excerpt.chunk
            while (ids := getattr(chunk, side)) and (near := self._by_chunk.get(ids[0])):
                if not near.keys().isdisjoint(found):
                    break
                found |= near
                chunk = next(iter(near.values())).chunk
        return found

    def _cost(self, excerpts: Iterable[Excerpt]) -> int:
        now, zone = self._plan.now, self._zone
        return sum(
            self._gap_cost() + sum(map(self.count, pieces(run, 1, {}, now, zone)))
            for run in runs_of(excerpts)
        )

    def _gap_cost(self) -> int:
        # Between two words, a blank line is often two tokens where on its own it is one.
        return len(BETWEEN_RUNS)
