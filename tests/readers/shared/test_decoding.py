import unicodedata

import pytest

from sennit.core.errors import UnreadableError
from sennit.readers.shared.decoding import decode
from tests.readers.files import make_zip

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
        *(("来週の金曜日までに証明書を更新します。\n", name) for name in ("cp932", "euc-jp")),
        ("다음 주 금요일까지 인증서를 갱신합니다.\n", "euc-kr"),
        ("Příští týden obnovíme všechny certifikáty, říká Jiří.\n", "cp1250"),
        *(
            ("Мы обновим сертификаты до следующей пятницы.\n", name)
            for name in ("cp1251", "koi8-r")
        ),
    ],
)
def test_encodings(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


def test_utf8_whose_first_accent_comes_late():
    text = "A line of English.\n" * 20_000 + WESTERN
    assert decode(text.encode())[-60:] == text[-60:]


def test_accents_are_composed():
    assert decode(unicodedata.normalize("NFD", WESTERN).encode()) == WESTERN


def test_a_cut_character_does_not_spoil_the_rest():
    assert decode(SIMPLIFIED.encode()[:-2]) == SIMPLIFIED[:-2] + "\ufffd"


def test_a_stray_nul_does_not_make_it_utf16():
    assert decode(b"One line.\0\n\nAnother line.\n") == "One line.\ufffd\n\nAnother line.\n"


def test_terminal_colours_are_dropped():
    log = "The build went well.\n" * 20
    assert decode(f"{log}\x1b[32mpassed\x1b[0m".encode()) == f"{log}passed"


@pytest.mark.parametrize("data", [bytes(range(256)) * 4, make_zip({"a.txt": "hello"})], ids=len)
def test_binary(data):
    with pytest.raises(UnreadableError, match="binary"):
        decode(data)
