"""Small files of every format, made on the spot."""

import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx

from sennit.readers import ReadOptions, read_file


def read_all(name, content, *, named=False, **options):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    data = content.encode() if isinstance(content, str) else content
    return read_file(data, f"notes/{name}", ReadOptions(**options), named=named)


def read(name, content, **options):
    (source,) = read_all(name, content, **options)
    return source


def texts(source):
    return [block.text for block in source.blocks]


def saved(document):
    buffer = BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def make_zip(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzip(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def make_pdf(*pages, bookmark=None, trailer="", fields=(), page_keys=""):
    """Each page is a list of (height on the page, font size, text), or its drawing commands."""
    widgets = " ".join(f"{6 + 2 * len(pages) + n} 0 R" for n in range(len(fields)))
    form = f"/AcroForm<</Fields[{widgets}]>>" if fields else ""
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{'/Outlines 4 0 R' if bookmark else ''}{form}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</First 5 0 R/Last 5 0 R>>",
        f"<</Title({bookmark})/Parent 4 0 R/Dest[6 0 R/Fit]>>",
    ]
    for n, lines in enumerate(pages):
        stream = lines
        if not isinstance(lines, str):
            stream = "\n".join(f"BT/F {size} Tf 72 {y} Td({text})Tj ET" for y, size, text in lines)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {7 + 2 * n} 0 R"
            f"/Annots[{widgets}]{page_keys}"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    objects += [f"<</Type/Annot/Subtype/Widget{field}>>" for field in fields]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def make_docx(edit=None):
    document = docx.Document()
    document.add_heading("Release plan", 0)
    document.add_heading("Signing", 1)
    document.add_paragraph("证书每年五月过期。")
    document.add_paragraph("Renew early", style="List Bullet")
    table = document.add_table(2, 2)
    cells = [cell for row in table.rows for cell in row.cells]
    for cell, text in zip(cells, ["Tool", "Use", "match", "certificates"], strict=True):
        cell.text = text
    if edit:
        edit(document)
    return saved(document)


def paragraph(block_id, text, **fields):
    return {"id": block_id, "type": "paragraph", "children": [{"text": text}], **fields}


def event(event_id="e1", blocks=None):
    blocks = [paragraph("b1", "Ship on Friday")] if blocks is None else blocks
    return {
        "id": event_id,
        "title": "Planning",
        "startTime": "2024-05-31T09:00:00Z",
        "tags": ["work"],
        "attendees": ["Ada", {"name": "李明"}],
        "timeNodes": [{"id": "n1", "createdAt": 1717146060000, "blocks": blocks}],
    }
