"""Files whose content is not read: what they really are, and what would make them readable."""

from collections.abc import Container
from dataclasses import replace
from datetime import tzinfo

from sennit.core.types.sources import Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import IMAGES, RECORDINGS
from sennit.readers.shared.names import document

_PDF = "export it as PDF"
_FORMATS = {
    "doc dot": "a Word 97-2003 document; save it as .docx",
    "ppt pps": "a PowerPoint 97-2003 presentation; save it as .pptx",
    "xlsb": "a binary Excel workbook; save it as .xlsx",
    "rtf": "a Rich Text document; save it as .docx",
    "odt": "an OpenDocument text; save it as .docx",
    "odp": "an OpenDocument presentation; save it as .pptx",
    "pages": "a Pages document; export it as .docx",
    "numbers": "a Numbers spreadsheet; export it as .xlsx",
    "wps": "a WPS or Works document; save it as .docx",
    "et": "a WPS spreadsheet; save it as .xlsx",
    "dps": "a WPS presentation; save it as .pptx",
    "one onepkg": f"a OneNote notebook; {_PDF}",
    "vsd vsdx": f"a Visio drawing; {_PDF}",
    "xmind": "an XMind map; export it as Markdown",
    "xps oxps djvu caj ofd ps eps": f"a document in {{}} format; {_PDF}",
    "mobi azw azw3": "a Kindle book; convert it to EPUB",
    "msg": "an Outlook message; save it as .eml",
    "pst ost olm": "an Outlook mailbox; convert it to mbox",
    "zip 7z rar tar gz tgz bz2 xz zst cab": "an archive in {} format; unpack it",
    "heic heif avif psd svg ico cr2 nef dng jxl": "a picture in {} format; export it as JPEG",
    "excalidraw drawio": "a drawing in {} format; export it as PNG",
    "sqlite sqlite3 db mdb accdb": "a database; export its tables as CSV or JSONL",
    "parquet feather npy npz h5 mat pkl sav dta": "data in {} format; export it as CSV or JSONL",
    "exe dll so dylib elf class jar wasm o": "a compiled binary; index its source code",
    "ttf otf woff woff2": "a font, which holds no text",
}
_CONTAINERS = frozenset({"zip", "sqlite"})
"""Many formats are one of these inside, so that says less than their extension does."""
_ALIKE = (
    IMAGES,
    RECORDINGS,
    {"docx", "docm", "dotx"},
    {"xlsx", "xlsm", "xltx", "xlsb"},
    {"pptx", "pptm", "ppsx", "potx"},
)
_BY_EXTENSION = {
    extension: reason.format(extension.upper())
    for extensions, reason in _FORMATS.items()
    for extension in extensions.split()
}


def name_only(source_id: str, zone: tzinfo) -> Source:
    """The title keeps its extension, so that `plan.zip` is not the page that [[plan]] links to."""
    return replace(document(source_id, (), zone), title=normalize(source_id.rpartition("/")[2]))


def known_as(extension: str) -> str | None:
    return _BY_EXTENSION.get(extension)


def real_format(data: bytes, extension: str, readable: Container[str]) -> str | None:
    """The reason to skip a file that could not be parsed, if its bytes or its name tell more."""
    import filetype

    found = filetype.guess_extension(data)
    if not found or found == extension or any({found, extension} <= kin for kin in _ALIKE):
        return known_as(extension)
    if found in _CONTAINERS and (extension in readable or known_as(extension)):
        return known_as(extension)
    if found in readable or found in RECORDINGS:
        return f"its content is {found.upper()}; rename it to end in .{found}"
    return (
        known_as(found)
        or known_as(extension)
        or f"a file in {found.upper()} format, which is not read"
    )
