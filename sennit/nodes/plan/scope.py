"""What a search may see, given its groups, filter and dates."""

from collections.abc import Iterable
from datetime import datetime, tzinfo

from sennit.core.config.options import SearchOptions
from sennit.core.types.filters import FOREVER, Scope
from sennit.text.times import end_of, start_of


def scope_of(
    options: SearchOptions, now: datetime, zone: tzinfo, withheld: Iterable[tuple[str, str]] = ()
) -> Scope:
    as_of = end_of(options.as_of, zone)
    graph = options.graph
    whole_history = as_of is None and (graph.history or graph.valid_at or graph.invalid_at)
    scope = Scope(
        groups=options.group,
        require=tuple(options.filter.facets()),
        forbid=tuple(facet for facets in options.filter.exclude.facets() for facet in facets),
        until=FOREVER if as_of is None else as_of,
        valid_at=None if whole_history else now.timestamp() if as_of is None else as_of,
        withheld=frozenset(owner for owner in withheld if owner[0] in options.group),
    )
    since, until = start_of(options.filter.since, zone), end_of(options.filter.until, zone)
    return scope if since is None and until is None else scope.within(since, until)
