import gzip
import zipfile
from io import BytesIO

import pytest

from sennit import Sennit
from sennit.core.errors import UnreadableError
from tests.readers.files import make_docx, make_pdf, read

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
VIDEO = b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + bytes(range(256)) * 8
with zipfile.ZipFile(_zipped := BytesIO(), "w") as _archive:
    _archive.writestr("notes.txt", "plain words in a stored member " * 50)
REASONS = {
    "essay.doc": (OLE, "Word 97-2003 document; save it as .docx"),
    "note.msg": (OLE, "Outlook message; save it as .eml"),
    "essay.rtf": (rb"{\rtf1 words}", "Rich Text document"),
    "week.zip": (_zipped.getvalue(), "archive in ZIP format; unpack it"),
    "talk.pages": (_zipped.getvalue(), "Pages document"),
    "log.txt": (gzip.compress(bytes(range(256)) * 9), "archive in GZ format"),
    "essay.pdf": (make_docx(), "content is DOCX; rename it to end in .docx"),
    "paper.docx": (make_pdf([(700, 11, "One")]), "content is PDF"),
    "download": (VIDEO, "content is MP4"),
}


@pytest.mark.parametrize("name", REASONS)
def test_the_reason_names_the_real_format_and_the_cure(name):
    content, reason = REASONS[name]
    with pytest.raises(UnreadableError, match=reason):
        read(name, content)


def test_text_is_read_whatever_else_its_extension_can_mean():
    assert read("commit.msg", "Fix the ferry").text == "Fix the ferry"


def test_what_cannot_be_read_is_found_by_name_unless_it_is_secret(tmp_path, folder):
    key = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{'QUJD' * 16}"
    notes = folder({"long tide tables.txt": "x" * 2000, "deploy.txt": key, ".env": "A=b"})
    (notes / "lec05 傅里叶变换.mp4").write_bytes(VIDEO)
    (notes / "Harbour_budget.doc").write_bytes(OLE)
    with Sennit(tmp_path / "home", max_file_bytes=1000, speech={"enabled": False}) as memory:
        report = memory.index(notes, quick=True)
        assert (report.added, len(report.skipped)) == (0, 5)
        assert "a recording; to transcribe it" in str(report.skipped)
        assert memory.status().sources == 3
        for query, name in {
            "傅里叶变换": "lec05 傅里叶变换.mp4",
            "harbour budget": "Harbour_budget.doc",
            "tide tables": "long tide tables.txt",
        }.items():
            assert memory.search(query, profile="fast").hits[0].path == str(notes / name)
        (notes / "Harbour_budget.doc").unlink()
        again = memory.index(notes, quick=True)
        assert (again.unchanged, len(again.skipped), memory.status().sources) == (0, 4, 2)
        memory.forget("notes/long tide tables.txt")
        memory.index(notes, quick=True)
        assert memory.status().sources == 1
