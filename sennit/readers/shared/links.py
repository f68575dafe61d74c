"""Wikilinks, Markdown links, tags and images in a piece of prose.

Each pattern's repeats exclude its own opening character, so a scan is linear in the text.
"""

import re
import unicodedata
from itertools import takewhile
from urllib.parse import unquote

from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.values import unique
from sennit.text.languages import cue

_WIKILINK = re.compile(r"\[\[([^\[\]\n]+)\]\]")
_DESTINATION = r"\((<[^<>\n]*+>|(?:[^()\s]|\([^()\s]*+\))*+)(?: \"([^\"\n]{0,500})\")?\)"
_LINK = re.compile(r"\[([^\[\]\n]*+)\]" + _DESTINATION)
_IMAGE = re.compile(r"!\[\[([^\[\]\n]+)\]\]|!" + _LINK.pattern)
_CODE_SPAN = re.compile(r"``[^\n]{1,500}?``|`[^`\n]+`")
_TAG = re.compile(r"(?<!\S)#(\S+)")
_TAG_CHARACTER = re.compile(r"[\w/\-\u200c\u200d\u2600-\u27bf\U0001f300-\U0001faff]")
_COLOUR = re.compile(r"(?=.*\d)(?:[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]*:|//|www\.", re.IGNORECASE)
_EXTENSION = re.compile(r"\.([a-z][a-z0-9]{0,9})$", re.IGNORECASE)
_PLACEHOLDER_CAPTION = cue(lambda language: language.placeholder_caption, neutral=r"\d+(?:x\d+)?")
_PAGES = frozenset({
    "md", "markdown", "mdx", "canvas", "txt", "html", "htm", "pdf", "docx", "csv", "tsv", "ipynb",
    "pptx", "xlsx", "xls", "ods", "epub",
})  # fmt: skip
IMAGES = frozenset({"png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff"})
RECORDINGS = frozenset({
    "mp4", "mkv", "mov", "webm", "avi", "m4v", "mp3", "m4a", "wav", "flac", "ogg", "opus", "aac",
    "m4b", "oga", "ogv", "wma", "wmv", "aif", "aiff", "amr", "caf", "flv", "mpg", "mpeg", "3gp",
})  # fmt: skip
_MEDIA = IMAGES | RECORDINGS | {"svg", "avif", "heic"}


def without_code(text: str) -> str:
    return _CODE_SPAN.sub(" ", text) if "`" in text else text


def find_wikilinks(text: str) -> tuple[str, ...]:
    # In a table, the bar before an alias is escaped.
    targets = (inner.partition("|")[0].removesuffix("\\") for inner in _WIKILINK.findall(text))
    return unique(map(page_path, targets))


def find_links(text: str) -> tuple[str, ...]:
    if "[" not in text:
        return ()
    relative = (linked_page(match[2].strip("<>")) for match in _LINK.finditer(text))
    return unique((*find_wikilinks(text), *relative))


def link_spans(text: str) -> dict[str, list[tuple[int, int]]]:
    """Wherever each page is linked to."""
    wiki = ((page, m) for m in _WIKILINK.finditer(text) for page in find_wikilinks(m[0]))
    relative = ((linked_page(m[2].strip("<>")), m) for m in _LINK.finditer(text))
    spans: dict[str, list[tuple[int, int]]] = {}
    for page, match in (*wiki, *relative):
        spans.setdefault(page, []).append(match.span())
    return spans


def find_tags(text: str) -> tuple[str, ...]:
    words = _TAG.findall(text) if "#" in text else ()
    tags = ("".join(takewhile(_is_in_tag, word)).strip("/-") for word in words)
    return unique(tag for tag in tags if not tag.isdigit() and not _COLOUR.fullmatch(tag))


def page_path(target: str) -> str:
    """`folder/Note.md#Heading` leads to `folder/Note`; an attachment is no page."""
    path = target.partition("#")[0].partition("^")[0].strip()
    extension = _extension(path)
    if extension in _MEDIA or extension == "base" or not link_name(path).strip("."):
        return ""
    return normalize(path[: -len(extension) - 1] if extension in _PAGES else path)


def link_name(path: str) -> str:
    """What the page at the end of a link is called."""
    return path.rpartition("/")[2].strip()


def page_name(target: str) -> str:
    return link_name(page_path(target))


def linked_page(url: str) -> str:
    """The page that a relative URL leads to, if any."""
    path = local_path(url)
    if path is None or (_extension(path) and _extension(path) not in _PAGES):
        return ""
    return page_path(path)


def local_path(url: str) -> str | None:
    if _REMOTE.match(url):
        return None
    return normalize(unquote(url.partition("#")[0].partition("?")[0])) or None


def find_images(text: str) -> list[tuple[str, str]]:
    """The description and the path of each local media file that has been given words."""
    found = []
    for wiki, alt, url, caption in _IMAGE.findall(text) if "![" in text else ():
        target, _, label = wiki.partition("|")
        path = target.removesuffix("\\").strip() if wiki else local_path(url.strip("<>"))
        words = describe(*(label or alt).split("|"), caption)
        if words and path and _extension(path) in _MEDIA:
            found.append((words, path))
    return found


def is_only_images(text: str) -> bool:
    """Whether `find_images` keeps all that this text says."""
    rest, count = _IMAGE.subn("", text)
    return not rest.strip() and count == len(find_images(text))


def describe(*labels: str) -> str:
    """Join alt texts and captions, less the sizes and file names that editors put there."""
    return ". ".join(
        label
        for label in unique(label.strip() for label in labels)
        if not _PLACEHOLDER_CAPTION().fullmatch(label) and _extension(label) not in _MEDIA
    )


def as_shown(text: str) -> str:
    """Put each link's label in its place."""
    if "[" not in text:
        return text
    return _LINK.sub(r"\1", _WIKILINK.sub(lambda match: match[1].rpartition("|")[2], text))


def _is_in_tag(character: str) -> bool:
    """Hindi and Thai write vowels as combining marks, which `\\w` leaves out."""
    return bool(_TAG_CHARACTER.match(character)) or unicodedata.category(character)[0] == "M"


def _extension(name: str) -> str:
    match = _EXTENSION.search(name)
    return match[1].lower() if match else ""
