"""What a server needs beside searches and writes: keys, gauges and warm models."""

from collections.abc import Sequence

from sennit.client.base import threaded
from sennit.client.searching import Searching
from sennit.core.types.reports import Spending
from sennit.models.options import is_hosted
from sennit.stores.ledger import keys


class Serving(Searching):
    def add_key(self, name: str, groups: Sequence[str] | None, *, can_write: bool) -> str:
        """An API key for these groups, or for all. Returns its secret, which is not stored."""
        with self._home.ledger.transaction() as db:
            return keys.add(db, name, groups and self._groups(groups), can_write=can_write)

    def find_key(self, secret: str) -> keys.Key | None:
        with self._home.ledger.read() as db:
            return keys.find(db, secret)

    def list_keys(self) -> list[keys.Key]:
        with self._home.ledger.read() as db:
            return keys.every(db)

    def revoke_key(self, name: str) -> None:
        with self._home.ledger.transaction() as db:
            keys.revoke(db, name)

    def ping(self) -> None:
        """Raises `StoreError` if the ledger cannot be reached."""
        self._home.ledger.counters()

    def spending(self) -> Spending:
        return self._home.meter.spent()

    @property
    def cache_hit_rate(self) -> float:
        return self._home.results.hit_rate

    def count_tokens(self, text: str) -> int:
        """As `max_tokens` counts them."""
        return self._home.tokens.count(text)

    def vector_sets(self, groups: Sequence[str]) -> list[str]:
        """The names that the option `embedder` may take in these groups."""
        self._home.refresh()
        sets = self._home.vector_sets
        return sorted(
            {space.name for group in self._groups(groups) for space in sets.written(group)}
        )

    @property
    def asks_servers(self) -> bool:
        """Whether a search may wait for a store or a model in another process."""
        self._home.refresh()
        settings, sets = self.settings, self._home.vector_sets
        models = (settings.llm, settings.reranker, sets.wanted, *(s.name for s in sets.stored))
        stores = (settings.ledger_url, settings.documents_url, settings.graph_url)
        return any(stores) or any(map(is_hosted, filter(None, models)))

    def warm_up(self, sample: str) -> None:
        """Load what a first search would wait for, save hosted models: a call costs money."""
        home = self._home
        home.refresh()
        home.tokens.count(sample)
        names = {home.vector_sets.default().name, *(s.name for s in home.vector_sets.stored)}
        for name in names:
            if not is_hosted(name):
                home.models.query_vector(name, sample)
        if not (reranker := self.settings.reranker) or not is_hosted(reranker):
            home.models.reranker().score(sample, [sample])
        if not any(map(is_hosted, names)):
            self.search(sample, profile="fast", rerank=False, rounds=1, cache=False)

    aadd_key = threaded(add_key)
    afind_key = threaded(find_key)
    alist_keys = threaded(list_keys)
    arevoke_key = threaded(revoke_key)
    aping = threaded(ping)
    aspending = threaded(spending)
    acount_tokens = threaded(count_tokens)
    avector_sets = threaded(vector_sets)
    awarm_up = threaded(warm_up)
