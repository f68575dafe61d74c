"""References, copies and outlines as text."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby

from sennit.core.errors import InputError
from sennit.core.lines import one_line
from sennit.core.types.code_results import Defined, Duplicates, References
from sennit.core.types.sources import Lines
from sennit.core.types.study import Similar

MAX_CHOICES = 8
MAX_DEFINITIONS = 5
MAX_SIGNATURE = 160

Cite = Callable[[str, str | None], str]
"""How a file is named, from its source and its path."""


def by_source(source: str, _: str | None) -> str:
    return one_line(source)


def undefined(name: str, nearest: Sequence[str], where: str = "the indexed code") -> str:
    others = f"; the nearest names are {', '.join(nearest)}" if nearest else ""
    return one_line(f"{name} is defined nowhere in {where}{others}")


def the_one(name: str, found: Sequence[Defined], cite: Cite = by_source) -> Defined | None:
    """The definition that a name means. If it could mean several, the error lists them."""
    found = [d for d in found if d.symbol.kind != "declaration"] or found
    # A constructor has the name of its class.
    found = [d for d in found if d.symbol.qualified == name] or found
    if len(found) > 1:
        choices = (f"{cite(d.source, d.path)}:{d.symbol.lines[0]}" for d in found[:MAX_CHOICES])
        raise InputError(
            f"{name} has {len(found)} definitions: give one, such as {', '.join(choices)}"
        )
    return found[0] if found else None


def write_references(found: References, cite: Cite = by_source) -> str:
    places = [f"{cite(d.source, d.path)}:{d.symbol.lines[0]}" for d in found.definitions]
    more = len(places) - MAX_DEFINITIONS
    defined = f"{found.name} is defined at {', '.join(places[:MAX_DEFINITIONS])}"
    lines = [
        defined + f" and {more} more" * (more > 0)
        if places
        else undefined(found.name, found.nearest)
    ]
    if places or found.total:
        spelt = found.total - found.resolved
        lines.append(f"Sites: {found.total} ({found.resolved} resolved, {spelt} by name only)")
    for resolved, sites in groupby(found.sites, lambda site: site.resolved):
        lines.append("Resolved:" if resolved else "By name only:")
        for site in sites:
            within = f" in {one_line(site.within)}" if site.within else ""
            lines.append(f"{cite(site.source, site.path)}:{site.line}{within}: {site.text}")
    if found.next_offset is not None:
        left = found.total - found.next_offset
        lines.append(f"[{left} more: continue with offset={found.next_offset}]")
    return "\n".join(lines)


def write_copies(found: Sequence[Similar], cite: Cite = by_source) -> str:
    return "\n".join(
        f"{s.likeness:.2f} {_place(cite(s.source, s.passage.path), s.passage.lines, s.title)}"
        for s in found
    )


def write_duplicates(clusters: Sequence[Duplicates]) -> str:
    lines = []
    for cluster in clusters:
        lines.append(f"{len(cluster.definitions)} copies, likeness {cluster.likeness:.2f}")
        lines += (
            f"  {_place(one_line(d.source), d.symbol.lines, d.symbol.qualified)}"
            for d in cluster.definitions
        )
    return "\n".join(lines)


def _place(file: str, lines: Lines | None, name: str) -> str:
    span = f":{lines[0]}-{lines[1]}" if lines else ""
    return f"{file}{span} {one_line(name)}".rstrip()


def write_outline(shown: Sequence[Defined], total: int, cite: Cite = by_source) -> str:
    """Files in the order of their first definition in `shown`, and each in its own order."""
    files = defaultdict(list)
    for defined in shown:
        files[cite(defined.source, defined.path)].append(defined.symbol)
    lines = []
    for file, symbols in files.items():
        lines.append(file)
        named = {symbol.qualified for symbol in symbols}
        for symbol in sorted(symbols, key=lambda symbol: symbol.lines[0]):
            owner = symbol.qualified.rpartition(".")[0]
            lead = "  " if owner in named else f"({owner}) " if owner else ""
            signature = (symbol.signature or symbol.name)[:MAX_SIGNATURE]
            lines.append(f"  {symbol.lines[0]}: {lead}{one_line(signature)}")
    if total > len(shown):
        lines.append(f"[{total - len(shown)} of {total} definitions left out]")
    return "\n".join(lines)
