"""The tools with which an agent tutors. Their docstrings and descriptions are what it reads."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from sennit.core.errors import InputError, SennitError
from sennit.core.lines import one_line, without_citation_lines
from sennit.core.types.events import Card, Rating
from sennit.interfaces.mcp.paths import Citing
from sennit.interfaces.mcp.tools import Group, access_of, citing
from sennit.interfaces.mcp.workspace import Workspace

if TYPE_CHECKING:
    from sennit.client import Sennit

NAMES = frozenset({"due", "review", "related", "board"})
PASSAGE_CHARS = 600
OPENING_SECONDS = 20
"""Clients list the tools once, so the list waits for the home to open."""

Limit = Annotated[int, Field(ge=1, le=50)]


async def is_studied(workspace: Workspace) -> bool:
    try:
        memory = await asyncio.wait_for(workspace.memory(), OPENING_SECONDS)
        return await memory.ahas_reviews()
    except (SennitError, TimeoutError):  # A call of any tool says why.
        return False


@dataclass(frozen=True, slots=True)
class StudyTools:
    workspace: Workspace

    async def due(self, ctx: Context, limit: Limit = 5, group: Group = None) -> str:
        """What the learner should review now, weakest first, with past mistakes and a passage to
        ask about. Ask before you show the passage, then call `review`."""
        memory = await self.workspace.searchable()
        cards = await memory.adue(limit=limit, group=_group(ctx, memory, group))
        listed = (_card(n, card, citing(ctx)) for n, card in enumerate(cards, 1))
        return "\n\n".join(listed) or "Nothing is due."

    async def review(
        self,
        ctx: Context,
        name: Annotated[str, Field(description="As `due` or a search names it, or a hit's id.")],
        rating: Annotated[Rating, Field(description="`again` if it was not recalled.")],
        note: Annotated[str | None, Field(description="The mistake, if there was one.")] = None,
        group: Group = None,
    ) -> str:
        """Record how well the learner recalled something, and schedule its next review."""
        memory = await self.workspace.searchable()
        chosen = _group(ctx, memory, group, write=True)
        card = await memory.areview(name, rating, note=note, group=chosen)
        when = card.due.astimezone(memory.settings.zone)
        return f"{_name(card, citing(ctx))} is next due on {when:%Y-%m-%d at %H:%M}"

    async def related(self, ctx: Context, source: str, k: Limit = 10, group: Group = None) -> str:
        """The notes most like this one, in any language, and whether they are linked with it."""
        memory = await self.workspace.searchable()
        found = await memory.asimilar(source, k=k, group=_group(ctx, memory, group))
        cite = citing(ctx)
        lines = (
            f"{cite(s.source, s.passage.path)} · {s.likeness:.2f} · "
            + ("linked" if s.linked else "not linked")
            for s in found
        )
        return "\n".join(lines) or "There is no other source."

    async def board(
        self,
        ctx: Context,
        path: Annotated[str, Field(description="A new .canvas file in the indexed folder.")],
        topic: str | None = None,
        canvas: Annotated[str | None, Field(description="Only what is on this canvas.")] = None,
        group: Group = None,
    ) -> str:
        """Write an Obsidian canvas of what is weak or due. It never replaces a file."""
        memory = await self.workspace.searchable()
        chosen = _group(ctx, memory, group, write=True)
        # The watched folders are the first group's, and not for the keys of others.
        access_of(ctx).check(memory.settings.group[0], write=True)
        out = await asyncio.to_thread(self._placed, path)
        made = await memory.aboard(out, topic, from_canvas=canvas, group=chosen)
        said = [f"Wrote {len(made.cards)} card(s) to {made.path}"] if made.path else []
        return "\n".join(map(one_line, (*said, *(f"Note: {w}." for w in made.warnings))))

    def _placed(self, path: str) -> Path:
        """A path counts from the first watched folder, or begins with one's name."""
        folders = [folder.resolve() for folder in self.workspace.paths if folder.is_dir()]
        if not folders:
            raise InputError("a board goes in a watched folder: start `sennit mcp` with the vault")
        top = path.partition("/")[0]
        base = next(
            (f.parent for f in folders if f.name == top and not (f / top).is_dir()), folders[0]
        )
        if "\0" in path or not any(map((base / path).resolve().is_relative_to, folders)):
            raise InputError(f"{path[:200]!r} is outside the watched folders: give a path in one")
        return base / path


def _group(ctx: Context, memory: "Sennit", asked: str | None, *, write: bool = False) -> str:
    return access_of(ctx).choose(asked, memory.settings.group, write=write)[0]


def _name(card: Card, cite: Citing) -> str:
    """Its file as a search cites it, and then which of the file's cards it is."""
    if not card.source or not card.passages:
        return one_line(card.name)
    return cite(card.source, card.passages[0].path) + one_line(card.name.removeprefix(card.source))


def _card(number: int, card: Card, cite: Citing) -> str:
    name = _name(card, cite)
    lines = [f"[{number}] {name}", one_line(f"{card.concept or name}: {card.study}")]
    for hit in card.passages[:1]:
        more = f"… (expand {hit.id})" * (len(hit.text) > PASSAGE_CHARS)
        lines.append(without_citation_lines(hit.text[:PASSAGE_CHARS]) + more)
    return "\n".join(lines)
