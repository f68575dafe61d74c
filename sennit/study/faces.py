"""What a board's cards say, and how they open their sources."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlencode

from sennit.core.types.cards import ABOUT_MARK
from sennit.core.types.results import Hit
from sennit.study.choosing import Item

MAX_NOTE_CHARS = 600
_MARKUP = re.compile(r"[\\`*_\[\]<>#!|$~]|%(?=%)|=(?==)")
_NOT_IN_SUBPATH = re.compile(r"[#|^:\\\[\]]|%%")
_URL_SIGNS = ":/?&=%"


def literal(text: str) -> str:
    """On one line, and read as text: never as an image, an embed, a tag or a comment."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def face(item: Item) -> str:
    card, lines = item.card, [f"### {literal(item.card.title)}", literal(item.card.standing)]
    lines += (f"> {literal(note[:MAX_NOTE_CHARS])}" for note in card.notes)
    if card.question:
        lines.append(f"**Q:** {literal(card.question)} \\[1\\]")
    if hit := card.passage:
        place, url = (
            literal(hit.place),
            hit.url or (hit.path and Path(hit.path).absolute().as_uri()),
        )
        link = f"[{place}]({quote(url, safe=_URL_SIGNS)})" if url else place
        lines.append(f"\\[1\\] {link}" if card.question else link)
    return "\n\n".join(lines)


def about(item: Item) -> str:
    """A comment by which a colour on this card becomes a review of what it stands for."""
    subject = item.subject
    named = {"source": subject.key} if subject.is_source else {"concept": item.card.name}
    return f"{ABOUT_MARK}{urlencode(named | ({'card': subject.card} if subject.card else {}))} -->"


def embedding(item: Item, board: Path | None) -> dict[str, str] | None:
    """The fields of a node that shows the source, if that is a note in the board's vault.

    A flash card would give its answer away, and a canvas card cannot be shown alone.
    """
    hit = item.card.passage
    if not (board and hit and hit.path) or item.subject.card:
        return None
    path, vault = Path(hit.path).resolve(), _vault(board.resolve(), hit)
    if not vault or path.suffix.lower() not in {".md", ".pdf"} or not path.is_relative_to(vault):
        return None
    fields = {"file": path.relative_to(vault).as_posix()}
    if hit.page:
        return fields | {"subpath": f"#page={hit.page}"}
    if not item.subject.is_source and hit.headings:
        return fields | {
            "subpath": "#" + " ".join(_NOT_IN_SUBPATH.sub(" ", hit.headings[-1]).split())
        }
    return fields


def _vault(board: Path, hit: Hit) -> Path | None:
    """The one around the board. Where Obsidian has marked none, the folder that was indexed."""
    if marked := next((up for up in board.parents if (up / ".obsidian").is_dir()), None):
        return marked
    depth, above = len(PurePosixPath(hit.source).parts) - 2, Path(hit.path or "").resolve().parents
    return above[depth] if 0 <= depth < len(above) and board.is_relative_to(above[depth]) else None
