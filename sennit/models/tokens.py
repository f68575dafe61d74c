"""Counting text in a language model's tokens."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sennit.core.errors import ModelError
from sennit.core.heap import return_free_memory
from sennit.core.lazy import Lazy
from sennit.core.unicode import without_surrogates
from sennit.models.hub import open_repo

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class TokenCounter:
    """Counts with the tokenizer of a Hub repository, a folder or a `tokenizer.json` file."""

    def __init__(self, name: str = "openai-community/gpt2") -> None:
        self._tokenizer = shared_tokenizer(name)

    def count(self, text: str) -> int:
        if not text:
            return 0
        # Only this call skips the offsets, and lets other threads run meanwhile.
        [encoding] = self._tokenizer().encode_batch_fast(
            [without_surrogates(text)], add_special_tokens=False
        )
        return len(encoding)


@cache
def shared_tokenizer(name: str) -> "Lazy[Tokenizer]":
    """A tokenizer that neither pads nor cuts, and reads '[SEP]' and the like as plain text."""
    return Lazy(lambda: _load(name))


def _load(name: str) -> "Tokenizer":
    from tokenizers import Tokenizer

    if name.endswith(".json"):
        path = Path(name).expanduser()
    else:
        path = open_repo(name).fetch("tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises nothing narrower.
        raise ModelError(
            f"Cannot read the tokenizer {path} ({error}). "
            "Name a Hugging Face model or a tokenizer.json file."
        ) from error
    return_free_memory()  # Parsing a large vocabulary leaves 150 MB behind.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer
