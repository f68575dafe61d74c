"""What every reader is told, and the limits that all of them keep."""

from dataclasses import dataclass
from datetime import UTC, tzinfo

MAX_DEPTH = 64
"""Levels of nesting in JSON and YAML."""
MAX_LINES = 500_000
MAX_LINE_CHARS = 1_000_000


@dataclass(frozen=True, slots=True)
class ReadOptions:
    zone: tzinfo = UTC
    """For times that are written without one."""
    max_chars: int = 1500
    max_bytes: int = 50_000_000
    ocr: bool = False
    pictures: bool = False
    """A model will embed images, so they are worth keeping even without OCR."""
    nesting: int = 0
    """How many messages this file lies within, as an attachment."""
