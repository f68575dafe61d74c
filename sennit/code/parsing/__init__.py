"""Source code: blocks that follow definitions, with symbols, references and imports."""

from sennit.code.languages import is_code
from sennit.code.parsing.reader import guess_code, read_code

__all__ = ["guess_code", "is_code", "read_code"]
