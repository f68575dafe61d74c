"""Voyage AI's embeddings and reranking."""

from functools import partial
from typing import Any

from sennit.models.hosted.account import Account, Spent
from sennit.models.hosted.retrieval import HostedEmbedder, HostedReranker, Indexed, Limits

EMBED_LIMITS = Limits(text_bytes=15_000, batch_texts=128)
RERANK_LIMITS = Limits(text_bytes=16_000, batch_texts=1000, batch_bytes=500_000)


class VoyageEmbedder(HostedEmbedder):
    def __init__(self, account: Account) -> None:
        super().__init__(account, EMBED_LIMITS)

    def _connect(self) -> Any:
        return _connect(self._account)

    def _request(self, texts: list[str], query: bool) -> tuple[Indexed, Spent]:
        kind = "query" if query else "document"
        reply = self._client().embed(texts, self._account.model, input_type=kind)
        return list(enumerate(reply.embeddings)), Spent(reply.total_tokens)


class VoyageReranker(HostedReranker):
    def __init__(self, account: Account) -> None:
        super().__init__(account, RERANK_LIMITS)

    def _connect(self) -> Any:
        return _connect(self._account)

    def _request(self, query: str, passages: list[str]) -> tuple[Indexed, Spent]:
        reply = self._client().rerank(query, passages, self._account.model)
        results = [(result.index, result.relevance_score) for result in reply.results]
        return results, Spent(reply.total_tokens)


def _connect(account: Account) -> Any:
    sdk = account.import_sdk("voyageai")
    is_local = any(f"//{host}" in (account.base_url or "") for host in account.direct_hosts)
    if is_local and not sdk.requestssession:
        # The SDK has no other way to be told about proxies.
        sdk.requestssession = partial(_session, account.direct_hosts)
    return sdk.Client(
        api_key=account.key(), base_url=account.base_url, timeout=account.options.timeout
    )


def _session(direct_hosts: list[str]) -> Any:
    import requests

    session = requests.Session()
    hosts = (host.strip("[]") for host in direct_hosts)
    session.proxies = {f"{scheme}://{host}": "" for host in hosts for scheme in ("http", "https")}
    return session
