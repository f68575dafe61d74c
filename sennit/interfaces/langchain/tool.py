"""A search as a tool that a model may call."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from langchain_core.tools import ArgsSchema, BaseTool, ToolException
from pydantic import BaseModel, Field

from sennit.client import Sennit
from sennit.core.errors import SennitError
from sennit.core.lines import one_line
from sennit.core.types.results import SearchResult
from sennit.interfaces.langchain.searching import fields_of, in_runs_group
from sennit.models.fencing import IS_DATA, fenced, frame_tokens

_Reply = tuple[str, list[dict[str, Any]]]


class _Arguments(BaseModel):
    query: str = Field(description="A question or keywords that are clear on their own.")


class SennitTool(BaseTool):
    """`SennitTool(memory, max_tokens=1000)`. The model chooses the query and nothing else.

    The tool's message is the cited context, and its `artifact` the hits.
    """

    memory: Sennit
    options: dict[str, Any]
    name: str = "search_memory"
    description: str = (
        "Search the user's notes, past conversations and code. Returns numbered passages with "
        f"their sources. {IS_DATA}"
    )
    args_schema: ArgsSchema | None = _Arguments
    response_format: Literal["content", "content_and_artifact"] = "content_and_artifact"
    handle_tool_error: Any = True

    def __init__(self, memory: Sennit, **options: Any) -> None:
        super().__init__(**fields_of(type(self), memory, options))

    def _run(self, query: str) -> _Reply:
        with _telling_the_model():
            return _reply(self.memory.recall(query, **self._of_run()))

    async def _arun(self, query: str) -> _Reply:
        with _telling_the_model():
            return _reply(await self.memory.arecall(query, **await asyncio.to_thread(self._of_run)))

    def _of_run(self) -> dict[str, Any]:
        """The tags around the context count toward the budget."""
        options = in_runs_group(self.memory, self.options)
        budget = self.memory.settings.search_options(options).max_tokens
        room = budget - frame_tokens("context", self.memory.count_tokens)
        return options | {"max_tokens": max(1, room)}


@contextmanager
def _telling_the_model() -> Iterator[None]:
    try:
        yield
    except SennitError as error:
        raise ToolException(str(error)) from error


def _reply(result: SearchResult) -> _Reply:
    context = [fenced("context", result.context)] if result.context else []
    text = "\n".join([*context, *(f"Note: {one_line(warning)}." for warning in result.warnings)])
    return text, [hit.to_dict() for hit in result.hits if hit.citation]
