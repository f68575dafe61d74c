"""Spans of time."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Period:
    """From `start` up to, but not including, `end`. A missing side is open."""

    start: datetime | None = None
    end: datetime | None = None

    def holds(self, moment: datetime) -> bool:
        return (self.start is None or self.start <= moment) and (
            self.end is None or moment < self.end
        )

    def meets(self, other: "Period") -> bool:
        pairs = ((self.start, other.end), (other.start, self.end))
        return all(start is None or end is None or start < end for start, end in pairs)
