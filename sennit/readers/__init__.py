"""Bytes to sources: a format a file."""

from sennit.readers.formats import read_file
from sennit.readers.shared.options import ReadOptions

__all__ = ["ReadOptions", "read_file"]
