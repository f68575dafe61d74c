import pytest

from sennit.core.errors import ModelError
from sennit.models.hub import open_repo
from sennit.models.tokens import TokenCounter

counter = TokenCounter()


def test_counts_are_gpt2s():
    assert [counter.count(text) for text in ("", "Hello world", " the" * 3000)] == [0, 2, 3000]


def test_a_special_token_is_plain_text():
    assert counter.count("<|endoftext|>") == 7


def test_a_lone_surrogate_is_counted():
    assert counter.count("\ud800") == 1


def test_a_file_is_read_without_its_padding_and_truncation():
    path = open_repo("sentence-transformers/all-MiniLM-L6-v2").fetch("tokenizer.json")
    wordpiece = TokenCounter(str(path))
    assert (wordpiece.count("cat"), wordpiece.count("cat " * 500)) == (1, 500)


def test_a_missing_file_fails_on_first_use(tmp_path):
    missing = TokenCounter(str(tmp_path / "tokenizer.json"))
    assert missing.count("") == 0
    with pytest.raises(ModelError, match="Cannot read the tokenizer"):
        missing.count("text")
