"""Anki decks: a source for each card, with its question as the title, and its reviews."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.anki.collection import Card, read_cards
from sennit.readers.anki.templates import render, with_clozes
from sennit.readers.html import read_html
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.names import LONGEST_HEADING
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.secrets import refuse_keys
from sennit.readers.shared.values import unique

_NOT_TEXT = re.compile(r"\[sound:[^\[\]]*+\]|\[/?anki:[^\[\]]*+\]|\[/?(?:latex|\$\$?)\]")
_YEARS_OF_ANKI = range(2006, 2200)


def read_anki(data: bytes, source_id: str, options: ReadOptions) -> list[Source]:
    sources, room = [], options.max_bytes
    for card in read_cards(data, options.max_bytes):
        sources.append(_source(card, source_id, options))
        # A template can repeat a field any number of times.
        if (room := room - len(sources[-1].text)) < 0:
            raise UnreadableError(f"its text unpacks to over {options.max_bytes:,} bytes")
    return sources


def _source(card: Card, source_id: str, options: ReadOptions) -> Source:
    front, back = _sides(card, options)
    deck = normalize(card.deck)
    question = " ".join(front) or f"card {card.id}"
    text = "\n".join((*front, *(line for line in back if line not in front)))
    refuse_keys(text)
    metadata = {"deck": deck, "note_type": normalize(card.note_type.name)}
    return Source(
        id=f"{source_id}#{card.id}",
        kind="card",
        blocks=(Block(text, headings=tuple(filter(None, deck.split("::")))),) if text else (),
        title=question[:LONGEST_HEADING],
        aliases=(f"card {card.id}", str(card.id)),
        time=_created(card),
        tags=unique(normalize(tag).replace("::", "/") for tag in (deck, *card.tags)),
        metadata={**metadata, "suspended": True} if card.suspended else metadata,
        reviews=() if card.suspended else card.reviews,
    )


def _sides(card: Card, options: ReadOptions) -> tuple[list[str], list[str]]:
    note_type, cloze = card.note_type, card.number + 1
    fields = dict(zip(note_type.fields, card.fields, strict=False))
    templates = note_type.templates
    front, back = templates.get(card.number) or templates.get(0, ("", ""))
    asked = _lines(render(front, fields, cloze, front=True), options)
    answered = _lines(render(back, fields, cloze, front=False), options)
    if not asked:  # Its front is a picture or a sound, or is drawn by a script.
        asked = _lines(with_clozes(card.fields[0], cloze), options)
    # Notes hold more than their cards show, and templates hide fields behind buttons.
    shown = " ".join((*asked, *answered))
    rest = (_lines(with_clozes(field, None), options) for field in card.fields)
    return asked, [*answered, *(line for lines in rest for line in lines if line not in shown)]


def _lines(html: str, options: ReadOptions) -> list[str]:
    html = _NOT_TEXT.sub(" ", html)
    if "<" not in html and "&" not in html:
        return [line] if (line := " ".join(normalize(html).split())) else []
    try:
        page = read_html(html, "card", options)
    except UnreadableError:
        return []
    return [line for block in page.blocks for line in block.text.split("\n")]


def _created(card: Card) -> datetime | None:
    """Anki's ids are milliseconds. Other programs that write decks may just count."""
    with suppress(ValueError, OverflowError, OSError):
        time = datetime.fromtimestamp(card.id / 1000, UTC)
        return time if time.year in _YEARS_OF_ANKI else None
    return None
