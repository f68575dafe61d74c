"""Pricing a run before it is made."""

from collections.abc import Iterable

from sennit.client.base import Base, threaded
from sennit.client.writing import PathLike, resolved
from sennit.indexing.enrichment.estimate import Estimate, estimate
from sennit.indexing.files.sync import sync


class Estimating(Base):
    def estimate(self, *paths: PathLike | Iterable[PathLike], group: str | None = None) -> Estimate:
        """What `index` would spend on hosted models, leaving out what is already paid for.

        It makes no hosted call and changes nothing.
        """
        places, chosen, home = resolved(paths), self._group(group), self._home
        with self._writer() as run:
            spent = home.meter.spent().cost
            return estimate(run, lambda run: sync(run, chosen, places), home.models.options, spent)

    aestimate = threaded(estimate)
