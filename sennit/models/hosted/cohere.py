"""Cohere's embeddings and reranking."""

from typing import Any

from sennit.models.hosted.account import Account, Spent
from sennit.models.hosted.retrieval import HostedEmbedder, HostedReranker, Indexed, Limits

EMBED_LIMITS = Limits(text_bytes=8000, batch_texts=96)
# These read 512 tokens.
V3_EMBED_LIMITS = Limits(text_bytes=1000, batch_texts=96)
RERANK_LIMITS = Limits(text_bytes=16_000, batch_texts=1000, batch_bytes=4_000_000)


class CohereEmbedder(HostedEmbedder):
    def __init__(self, account: Account) -> None:
        super().__init__(account, V3_EMBED_LIMITS if "-v3" in account.model else EMBED_LIMITS)

    def _connect(self) -> Any:
        return _connect(self._account)

    def _request(self, texts: list[str], query: bool) -> tuple[Indexed, Spent]:
        reply = self._client().embed(
            model=self._account.model,
            texts=texts,
            input_type="search_query" if query else "search_document",
            embedding_types=["float"],
        )
        return list(enumerate(reply.embeddings.float_)), Spent(billed(reply, "input_tokens"))


class CohereReranker(HostedReranker):
    def __init__(self, account: Account) -> None:
        super().__init__(account, RERANK_LIMITS)

    def _connect(self) -> Any:
        return _connect(self._account)

    def _request(self, query: str, passages: list[str]) -> tuple[Indexed, Spent]:
        reply = self._client().rerank(model=self._account.model, query=query, documents=passages)
        spent = Spent(billed(reply, "input_tokens"), searches=billed(reply, "search_units") or 1)
        return [(result.index, result.relevance_score) for result in reply.results], spent


def _connect(account: Account) -> Any:
    import httpx

    return account.import_sdk("cohere").ClientV2(
        api_key=account.key(),
        timeout=account.options.timeout,
        max_retries=0,
        httpx_client=httpx.Client(**account.http_options),
        **({"base_url": account.base_url} if account.base_url else {}),
    )


def billed(reply: Any, unit: str) -> int:
    return int(getattr(reply.meta and reply.meta.billed_units, unit, None) or 0)
