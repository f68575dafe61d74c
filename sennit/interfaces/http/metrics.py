"""Prometheus metrics. No label holds a group, a query or anything else that a caller chose."""

from contextlib import suppress
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.exposition import generate_latest
from prometheus_client.metrics_core import CounterMetricFamily, Metric

from sennit.client import Sennit
from sennit.core.errors import StoreError
from sennit.core.types.results import SearchResult

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_HITS = (0, 1, 2, 5, 10, 20, 50, 100)
_SCORES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.25, 1.5, 2, 3)


class Metrics:
    def __init__(self, memory: Sennit) -> None:
        self._memory = memory
        self._registry = registry = CollectorRegistry()

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(f"sennit_{name}", text, labels, registry=registry)

        def histogram(name: str, text: str, buckets: tuple[float, ...], *labels: str) -> Histogram:
            return Histogram(f"sennit_{name}", text, labels, registry=registry, buckets=buckets)

        self._requests = histogram("request_seconds", "Requests.", _SECONDS, "route", "status")
        self._errors = counter("errors", "Requests that were refused or failed.", "status")
        self._nodes = histogram("node_seconds", "Time in each node.", _SECONDS, "node")
        self._stores = histogram("store_seconds", "Time in each store.", _SECONDS, "store")
        self._store_errors = counter("store_errors", "Stores that failed or timed out.", "store")
        self._searches = counter("searches", "Searches, by the cache's answer.", "cache")
        self._hits = histogram("hits", "Hits for each query.", _HITS)
        self._scores = histogram("hit_score", "The score of each hit.", _SCORES)
        self._top_scores = histogram("top_score", "The best score for each query.", _SCORES)
        self._intents = counter("intents", "What searches for code were after.", "intent")
        self._disclosures = counter("disclosures", "How much of code hits was shown.", "level")
        rate = Gauge("sennit_cache_hit_rate", "Share answered from cache.", registry=registry)
        rate.set_function(self._cache_hit_rate)
        ProcessCollector(registry=registry)
        registry.register(self)  # type: ignore[arg-type, unused-ignore]

    def request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).observe(seconds)
        if status >= 400:
            self.error(status)

    def error(self, status: int) -> None:
        self._errors.labels(status).inc()

    def search(self, result: SearchResult) -> None:
        cached = result.trace["cached"]
        self._searches.labels("hit" if cached else "miss").inc()
        self._hits.observe(len(result.hits))
        if result.hits:
            self._top_scores.observe(max(hit.score for hit in result.hits))
        for hit in result.hits:
            self._scores.observe(hit.score)
            if hit.disclosure:
                self._disclosures.labels(hit.disclosure).inc()
        nodes = result.trace["nodes"]
        for intent in nodes[0].get("intents", ()):
            self._intents.labels(intent).inc()
        if not cached:  # A cached trace holds the times of the search that made it.
            for node in nodes:
                self._node(node, nodes[0].get("stores", ()))

    def exposition(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> list[Metric]:
        """Spending is read from the ledger, so it covers every process on the home."""
        with suppress(StoreError):
            spent = self._memory.spending()
            tokens = CounterMetricFamily("sennit_hosted_tokens", "Tokens.", labels=["kind"])
            for kind in ("input", "output", "cache_read", "cache_write"):
                tokens.add_metric([kind], getattr(spent, f"{kind}_tokens"))
            return [
                CounterMetricFamily("sennit_hosted_cost_dollars", "Hosted models.", spent.cost),
                CounterMetricFamily("sennit_hosted_calls", "Calls to them.", spent.calls),
                tokens,
            ]
        return []

    def _node(self, node: dict[str, Any], stores: list[str]) -> None:
        name = node["node"]
        self._nodes.labels(name).observe(node["ms"] / 1000)
        for store, asked in ({name: node} if name in stores else node.get("asked", {})).items():
            self._stores.labels(store).observe(asked["ms"] / 1000)
            if asked.get("failure"):
                self._store_errors.labels(store).inc()

    def _cache_hit_rate(self) -> float:
        return self._memory.cache_hit_rate
