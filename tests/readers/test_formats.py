import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.core.errors import InputError, UnreadableError
from sennit.readers.formats import TEXT_FORMATS
from sennit.readers.records import read_record
from sennit.readers.text import read_text
from tests.readers.files import make_docx, make_pdf, read, read_all

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def test_plain_text():
    source = read("📝 Plan.TXT", "one\ntwo\n\n\n# three\x0cfour\n")
    assert [(b.text, b.lines) for b in source.blocks] == [
        ("one\ntwo", (1, 2)),
        ("# three\x0cfour", (5, 5)),
    ]
    assert source.title == "📝 Plan"


def test_a_reader_is_loaded_only_for_its_format(monkeypatch):
    loads = []

    def toy():
        loads.append("toy")
        return lambda text, source_id, options: read_text(text[::-1], source_id, options)

    monkeypatch.setitem(TEXT_FORMATS, "yot", toy)
    assert (read("a.txt", "desserts").text, loads) == ("desserts", [])
    assert (read("a.yot", "desserts").text, loads) == ("stressed", ["toy"])


def test_code_goes_to_the_code_reader():
    assert read("a.py", "def f():\n    return 1\n").kind == "code"


@pytest.mark.parametrize("name", ["a.md", "a.pdf", "a.canvas", "a.json", "a.jsonl", "a.py"])
def test_an_empty_file_has_a_title(name):
    source = read(name, b"")
    assert (source.title, source.blocks) == ("a", ())


KEY_HEADER = "-----BEGIN RSA " + "PRIVATE KEY-----"
REFUSED = {
    "key.md": (f"{KEY_HEADER}\n{'QUJD' * 16}\n", "private key"),
    "key.json": (json.dumps({"key": f"{KEY_HEADER}\n{'QUJD' * 16}"}), "private key"),
    "a.bin": (b"\x7fELF\x02\x01" + bytes(200), "binary"),
    "big.txt": ("x" * 2_000_001, "too large"),
    "line.md": ("x" * 1_000_001, "a line is over"),
    "lines.txt": ("x\n" * 600_000, "lines"),
    "data.json": (json.dumps(list(range(5000))), "minified"),
    "deep.canvas": ("[" * 100_000, "nested"),
    "deep.html": ("<div>" * 5000 + "lost", "nested"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(100), "encrypted"),
    "cut.docx": (b"PK\x03\x04", "damaged"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_reasons_to_skip(name):
    content, reason = REFUSED[name]
    with pytest.raises(UnreadableError, match=reason):
        read(name, content, max_bytes=2_000_000)


def test_talk_of_keys_is_no_key():
    assert KEY_HEADER in read("a.md", f"The file starts with `{KEY_HEADER}`.").text


def test_importing_loads_no_format_library():
    code = "import sys, sennit.readers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    libraries = "markdown_it yaml lxml pypdfium2 pdfplumber pptx openpyxl xlrd chardet numpy"
    assert not set(libraries.split()) & set(loaded)


def assert_storable(source):
    dumped = json.dumps(asdict(source), default=datetime.isoformat, allow_nan=False)
    text = json.dumps(json.loads(dumped), ensure_ascii=False).encode()
    assert b"\\u0000" not in text
    assert source.time is None or source.time.tzinfo


PIECES = (
    "\n", "\n", "\n\n", "---\n", "a: ", "title: ", "date: ", "tags: ", "[[", "]]", "[", "]", "(",
    ")", "!", "|", "|---|", "#", "# ", "^id1", "%%", "<!--", "-->", "```", "dataview", "`", "> ",
    "- ", "    ", "\t", '"', "\\0", "word", "中", "a.png", "%00", "&#0;", ",", ";", "*a", "&a ",
    "<p>", "<ul>", "<li>", "<pre>", "<table>", "<tr>", "<td>", "<h1>", "<img alt=x src=a.png>",
    "00:01.000 --> 00:02.000", "<v A>", "\x0c", "\u2028", "\xa0", "===", "2024-05-31",
)  # fmt: skip


@pytest.mark.parametrize("extension", ["md", "html", "csv", "vtt", "txt"])
@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_markup_is_read_with_lines_in_range(extension, text):
    text = f"WEBVTT\n{text}" if extension == "vtt" else text
    try:
        source = read(f"a.{extension}", text.encode("utf-8-sig"), max_chars=20)
    except UnreadableError as error:
        if "never closed" in str(error):
            return
        raise
    assert_storable(source)
    for block in source.blocks:
        assert block.text.strip()
        assert 1 <= block.lines[0] <= block.lines[1] <= text.count("\n") + 1


PROSE = [piece for piece in PIECES if piece not in {"%%", "<!--", "dataview", "---\n", "^id1"}]


@seeded
@given(st.lists(st.sampled_from(PROSE), max_size=40).map("".join))
def test_markdown_blocks_are_the_lines_they_cite_and_lose_no_word(text):
    source = read("a.md", text)
    for block in source.blocks:
        first, last = block.lines
        assert block.text in "\n".join(text.split("\n")[first - 1 : last])
    assert source.text.count("word") >= text.count("word")


KEYS = (
    "id", "text", "time", "tags", "metadata", "subject", "predicate", "object", "valid_at",
    "rating", "exclusive", "messages", "role", "content", "type", "data", "lc", "kwargs",
    "children", "createdAt", "level", "url", "caption", "attendees",
)  # fmt: skip
LEAVES = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(),
    st.sampled_from(["", "a", "user", "heading", "image", "\0", "\ud800", "2024-05-31"]),
)  # fmt: skip
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)
OBJECTS = st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=4)


@seeded
@given(OBJECTS)
def test_any_record_is_read_or_explained(fields):
    for item in (
        {"id": "a", "text": "x", **fields},
        {"subject": "a", "predicate": "b", "object": "c", **fields},
        {"id": "a", "messages": [{"role": "user", "content": "x", **fields}]},
        {"id": "a", "timeNodes": [{"blocks": [{"text": "x", **fields}], **fields}], **fields},
    ):
        with suppress(InputError):
            assert_storable(read_record(item, UTC))


SOUND = {"a.pdf": make_pdf([(700, 11, "One line")], bookmark="One"), "a.docx": make_docx()}


@pytest.mark.parametrize("name", SOUND)
@seeded
@given(st.floats(0, 1), st.binary(max_size=20))
def test_a_damaged_file_is_read_or_skipped(name, place, damage):
    data = bytearray(SOUND[name])
    start = int(place * len(data))
    data[start : start + len(damage)] = damage
    with suppress(UnreadableError):
        assert_storable(*read_all(name, bytes(data)))
