"""A search as a LangChain retriever."""

from typing import Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from sennit.client import Sennit
from sennit.core.types.results import SearchResult
from sennit.interfaces.langchain.searching import fields_of, in_runs_group, report


class SennitRetriever(BaseRetriever):
    """`SennitRetriever(memory, k=5)`. A call may give search options too: `invoke(query, k=1)`.

    A document's metadata is its hit, as `--json` prints it.
    """

    memory: Sennit
    options: dict[str, Any]

    def __init__(self, memory: Sennit, **options: Any) -> None:
        super().__init__(**fields_of(type(self), memory, options))

    def _get_relevant_documents(
        self, query: str, *, run_manager: object, **more: Any
    ) -> list[Document]:
        return _documents(
            self.memory.search(query, **in_runs_group(self.memory, self.options | more))
        )

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: object, **more: Any
    ) -> list[Document]:
        return _documents(
            await self.memory.asearch(query, **in_runs_group(self.memory, self.options | more))
        )


def _documents(result: SearchResult) -> list[Document]:
    report(result)
    return [
        Document(hit.pop("text"), id=hit["id"], metadata=hit | {"found": result.found})
        for hit in (hit.to_dict() for hit in result.hits)
    ]
