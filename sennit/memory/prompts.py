"""Sending an earlier message again with the memory that it was first sent with.

Providers cache a prompt by its prefix, and some bind a model's thinking to all that came before it.
So the memory that went with a message is kept in the ledger, where `forget` reaches it and the
app's own history does not show it. It is found again by the model's reply, which the history holds.
"""

import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import asdict, dataclass
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import TypeAdapter

from sennit.core.ids import blurred, digest
from sennit.core.types.results import Hit, SearchResult
from sennit.memory import storing
from sennit.models.fencing import IS_DATA, fenced, frame_tokens
from sennit.nodes.shared.state import DOCUMENTS
from sennit.stores.ledger import Ledger, marks, shown, sources

KEPT_SECONDS = 30 * 86_400  # A thread that is taken up later goes on without its old memory.
INTRODUCTION = f"This was found in the user's memory. Use it where it helps. {IS_DATA}"

_THINKING = frozenset({"thinking", "redacted_thinking", "reasoning", "reasoning_content"})
_CITATION = re.compile(r"^(?=\[\d+\])", re.MULTILINE)
_HIT = TypeAdapter(Hit)


@dataclass(frozen=True, slots=True)
class Piece:
    """What stands under one citation."""

    key: str
    text: str
    hits: tuple[Hit, ...]


@dataclass(frozen=True, slots=True)
class Given:
    """The memory that goes with one message of the user's."""

    heading: str = ""
    pieces: tuple[Piece, ...] = ()

    @property
    def hits(self) -> list[Hit]:
        return [hit for piece in self.pieces for hit in piece.hits]


@dataclass(frozen=True, slots=True)
class _Receipt:
    stamp: str
    """Stands for all the memory in the prompt that the reply was made for."""
    heading: str
    pieces: dict[str, int]
    """Those of the message that it is the first reply to, each with its number of hits."""


@dataclass(frozen=True, slots=True)
class Prompts:
    ledger: Ledger
    withheld: Callable[[], Container[tuple[str, str]]]

    def keep(self, result: SearchResult) -> Given:
        """The result as it will be sent. What has been forgotten since the search is left out."""
        heading, *texts = _CITATION.split(result.context)
        every, now = [*result.hits, *result.dependencies], time.time()
        pieces = [
            Piece(uuid4().hex, text, tuple(hit for hit in every if hit.citation == number))
            for number, text in enumerate(texts, 1)
        ]
        if not pieces:
            return Given()
        with self.ledger.transaction() as db:
            ours = [hit for hit in every if DOCUMENTS in hit.stores]
            gone = [hit for hit in ours if not sources.entries(db, hit.group, [hit.source])]
            pieces = [
                piece
                for piece in pieces
                if piece.hits and not any(hit in gone for hit in piece.hits)
            ]
            shown.drop_before(db, now - KEPT_SECONDS)
            shown.put(db, [row for piece in pieces for row in _rows(piece, now)])
        return Given(heading, tuple(pieces))

    def pass_over(self, group: str, thread: object, messages: Sequence[BaseMessage]) -> None:
        """Keep these from being stored when they come back as history."""
        said = storing.said_in(messages, tool_results=True)
        storing.pass_over(self.ledger, group, storing.check_thread(thread), said)

    def earlier(self, wall: Sequence[str] | None, messages: Sequence[BaseMessage]) -> "Prompt":
        """Only memory that was given within `wall`, the run's groups, comes back. None is any."""
        keys = {
            at: _keys(wall, messages, at)
            for at, m in enumerate(messages)
            if isinstance(m, AIMessage)
        }
        with self.ledger.read() as db:
            stored = marks.get(db, (key for own in keys.values() for key in own))
            receipts = {
                at: _Receipt(**json.loads(stored[key]))
                for at, own in keys.items()
                for key in reversed(own)
                if key in stored
            }
            rows = shown.get(db, (key for receipt in receipts.values() for key in receipt.pieces))
        withheld, by_piece = self.withheld(), defaultdict(list)
        for row in rows:
            if (row.group, row.source) not in withheld and (wall is None or row.group in wall):
                by_piece[row.piece].append(json.loads(row.body))
        given = {
            asked: Given(receipt.heading, _whole_pieces(receipt, by_piece))
            for at, receipt in receipts.items()
            if (asked := _answered_by(messages, at)) is not None
        }
        return Prompt(messages, given, {at: receipt.stamp for at, receipt in receipts.items()})

    def note_reply(self, wall: Sequence[str], prompt: "Prompt", reply: AIMessage) -> None:
        at = len(prompt.messages)
        asked = _answered_by(prompt.messages, at)
        own = Given() if asked is None else prompt.given.get(asked, Given())
        pieces = {piece.key: len(piece.hits) for piece in own.pieces}
        receipt = json.dumps(asdict(_Receipt(prompt.stamp(at), own.heading, pieces)))
        with self.ledger.transaction() as db:
            marks.put(db, dict.fromkeys(_keys(wall, [*prompt.messages, reply], at), receipt))


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: Sequence[BaseMessage]
    """As the app holds them."""
    given: dict[int, Given]
    """By the place of the user's message."""
    stamps: Mapping[int, str]
    """By the place of a reply."""

    @classmethod
    def with_nothing_known(cls, messages: Sequence[BaseMessage]) -> "Prompt":
        """Any thinking may then have been made with memory that is missing now."""
        return cls(messages, {}, dict.fromkeys(range(len(messages)), "unknown"))

    def held(self) -> dict[str, str]:
        """By hit: the text under which it stands."""
        texts: defaultdict[str, str] = defaultdict(str)
        for piece in (piece for given in self.given.values() for piece in given.pieces):
            for hit in piece.hits:
                texts[hit.id] += piece.text
        return dict(texts)

    def stamp(self, before: int) -> str:
        keys = [p.key for at in sorted(self.given) if at < before for p in self.given[at].pieces]
        return digest(*keys) if keys else ""

    def to_send(self) -> list[BaseMessage]:
        sent = list(self.messages)
        for at, message in enumerate(sent):
            if (given := self.given.get(at)) and given.pieces:
                sent[at] = _with_memory(message, given)
            elif isinstance(message, AIMessage) and self.stamps.get(at, "") != self.stamp(at):
                sent[at] = _without_thinking(message)
        return sent


def room_for_context(max_tokens: int, count: Callable[[str], int]) -> int:
    """What is left beside the words that `_with_memory` puts around it."""
    around = count(f"{INTRODUCTION}\n") + frame_tokens("context", count) + 2 * count("\n")
    return max(1, max_tokens - around)


def _answered_by(messages: Sequence[BaseMessage], at: int) -> int | None:
    """The place of the user's message that this reply is the first to."""
    before = next((n for n in reversed(range(at)) if messages[n].type != "system"), None)
    return before if before is not None and isinstance(messages[before], HumanMessage) else None


def _keys(wall: Sequence[str] | None, messages: Sequence[BaseMessage], at: int) -> list[str]:
    """By its id, and by its words for a client that keeps no ids. The first is the surer; the
    second needs the wall, since two users may well say the same. They outlast a `forget`."""
    reply, before = messages[at], blurred(messages[at - 1].text) if at else ""
    calls = [call["id"] for call in getattr(reply, "tool_calls", ())]
    by_words = digest(wall and list(wall), at, before, blurred(reply.text), calls, size=16)
    return [digest(reply.id, before, size=16), by_words] if reply.id else [by_words]


def _rows(piece: Piece, now: float) -> list[shown.Row]:
    return [
        shown.Row(
            piece.key,
            str(n),
            hit.group,
            hit.source,
            now,
            json.dumps([piece.text, hit.to_dict()], ensure_ascii=False),
        )
        for n, hit in enumerate(piece.hits)
    ]


def _whole_pieces(receipt: _Receipt, rows: Mapping[str, list[list[object]]]) -> tuple[Piece, ...]:
    return tuple(
        Piece(key, str(own[0][0]), tuple(_HIT.validate_python(hit) for _, hit in own))
        for key, count in receipt.pieces.items()
        if len(own := rows.get(key, [])) == count > 0
    )


def _with_memory(message: BaseMessage, given: Given) -> BaseMessage:
    """In the user's message, not the system prompt: there it would carry the developer's
    authority, and spoil the provider's cache of all that follows."""
    context = (given.heading + "".join(piece.text for piece in given.pieces)).rstrip()
    text, asked = f"{INTRODUCTION}\n{fenced('context', context)}\n\n", message.content
    content = text + asked if isinstance(asked, str) else [{"type": "text", "text": text}, *asked]
    return message.model_copy(update={"content": content})


def _without_thinking(message: AIMessage) -> AIMessage:
    if isinstance(message.content, str):
        return message
    kept = [b for b in message.content if isinstance(b, str) or b.get("type") not in _THINKING]
    return message.model_copy(update={"content": kept})
