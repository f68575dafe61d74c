"""A bounded cache that counts its hits."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

V = TypeVar("V")


class Cache(Generic[V]):
    """Drops the least recently used entry when full. Safe from several threads."""

    def __init__(self, size: int, weigh: Callable[[V], int] = lambda value: 1) -> None:
        """`size` bounds the sum of the entries' weights. The latest is kept whatever it weighs."""
        self.hits = 0
        self.misses = 0
        self._size, self._weigh, self._held = size, weigh, 0
        self._entries: OrderedDict[Hashable, V] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def hit_rate(self) -> float:
        return self.hits / (self.hits + self.misses or 1)

    def get(self, key: Hashable) -> V | None:
        with self._lock:
            if key not in self._entries:
                self.misses += 1
                return None
            self.hits += 1
            self._entries.move_to_end(key)
            return self._entries[key]

    def get_many(
        self, keys: Mapping[str, Hashable], load: Callable[[Sequence[str]], Mapping[str, V]]
    ) -> dict[str, V]:
        """By name, in their order. `load` is given the names whose keys are missing."""
        with self._lock:
            entries = self._entries
            found = {name: entries[key] for name, key in keys.items() if key in entries}
            for name in found:
                entries.move_to_end(keys[name])
        if len(found) == len(keys):
            return found
        for name, value in load([name for name in keys if name not in found]).items():
            self.put(keys[name], value)
            found[name] = value
        return {name: found[name] for name in keys if name in found}

    def put(self, key: Hashable, value: V) -> None:
        with self._lock:
            if key in self._entries:
                self._held -= self._weigh(self._entries.pop(key))
            self._entries[key] = value
            self._held += self._weigh(value)
            while self._held > self._size and len(self._entries) > 1:
                self._held -= self._weigh(self._entries.popitem(last=False)[1])

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._held = 0
