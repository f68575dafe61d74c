import unicodedata

import pytest

from sennit.core.errors import UnreadableError
from sennit.readers.shared.decoding import decode

SIMPLIFIED = "我们决定在下周五之前完成证书的更新。\n"
TRADITIONAL = "我們決定在下週五之前完成證書的更新。\n"
WESTERN = "Zoë’s café opens at nine – a croissant is €2.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((SIMPLIFIED, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "gbk")),
        *((WESTERN, name) for name in ("cp1252", "utf-16-le", "utf-16-be")),
        (TRADITIONAL, "big5"),
        (TRADITIONAL, "gbk"),
    ],
)
def test_encodings(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


def test_chinese_that_comes_after_much_english():
    text = "A line of English.\n" * 20_000 + SIMPLIFIED
    assert decode(text.encode("gbk"))[-30:] == text[-30:]


def test_accents_are_composed():
    assert decode(unicodedata.normalize("NFD", WESTERN).encode()) == WESTERN


def test_a_cut_character_does_not_spoil_the_rest():
    assert decode(SIMPLIFIED.encode()[:-2]) == SIMPLIFIED[:-2] + "\ufffd"


def test_a_stray_nul_does_not_make_it_utf16():
    assert decode(b"One line.\0\n\nAnother line.\n") == "One line.\ufffd\n\nAnother line.\n"


def test_terminal_colours_are_dropped():
    assert decode(b"\x1b[32mpassed\x1b[0m") == "passed"


def test_binary():
    with pytest.raises(UnreadableError, match="binary"):
        decode(bytes(range(256)) * 4)
