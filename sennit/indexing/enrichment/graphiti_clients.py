"""Our chat model and embedder, as Graphiti asks for them."""

import sennit.stores.knowledge.graphiti_import  # noqa: F401

# isort: split
import asyncio
import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from graphiti_core.embedder.client import EmbedderClient
from graphiti_core.llm_client.client import LLMClient, get_extraction_language_instruction
from graphiti_core.prompts.extract_edges import EdgeTimestamps
from graphiti_core.prompts.extract_nodes import SummarizedEntities

from sennit.core.ids import digest
from sennit.core.types.messages import Message
from sennit.indexing.enrichment.llm_calls import ONLY_DATA, Matter, quoted, unquoted
from sennit.models.protocols import ChatModel, Prompt, Vectors
from sennit.stores.ledger import Ledger
from sennit.stores.ledger.modelled import answers

MAX_TOKENS = 4096
"""Enough for one chunk. Graphiti asks for four times this, which a spending cap would reserve."""


class ChatClient(LLMClient):
    """For one episode. Each call is kept in the ledger, so an episode that breaks off resumes."""

    def __init__(self, chat: ChatModel, ledger: Ledger, matter: Matter, moment: datetime) -> None:
        super().__init__(None)
        self._chat, self._ledger, self._matter, self._moment = chat, ledger, matter, moment

    async def generate_response(
        self, messages: Any, response_model: Any = None, *_: Any, **__: Any
    ) -> dict[str, Any]:
        """In place of Graphiti's own, which adds a second round of retries."""
        if response_model is SummarizedEntities:
            return {"summaries": []}  # They would be thrown away with the scratch graph.
        if response_model is EdgeTimestamps:
            # The model has already found no date, so the fact holds from when it was stated.
            return {"valid_at": self._moment.isoformat(), "invalid_at": None}
        return await self._generate_response(messages, response_model)

    async def _generate_response(
        self, messages: Any, response_model: Any = None, *_: Any, **__: Any
    ) -> dict[str, Any]:
        system = "\n".join(message.content for message in messages if message.role == "system")
        prompt = Prompt(
            f"{system}{get_extraction_language_instruction()}\n\n{ONLY_DATA}",
            [Message("user", each.content) for each in messages if each.role != "system"],
            max_tokens=MAX_TOKENS,
        )
        reply = await asyncio.to_thread(self._ask, prompt, response_model.model_json_schema())
        # Names and facts go back into later prompts.
        safe: dict[str, Any] = json.loads(quoted(reply))
        return safe

    def _ask(self, prompt: Prompt, schema: dict[str, Any]) -> str:
        matter = self._matter
        key = f"{matter.key}:{digest(prompt)}"
        if kept := matter.family.paid[matter.source].get((answers.STEP, key)):
            return kept
        reply = json.dumps(self._chat.complete_json(prompt, schema))
        with self._ledger.write() as db:
            group = matter.family.members[0].group
            answers.put(db, group, matter.source, answers.STEP, {key: reply})
        return reply


class VectorClient(EmbedderClient):
    def __init__(self, embed: Callable[[Sequence[str]], Vectors]) -> None:
        self._embed = embed

    async def create(self, input_data: Any) -> list[float]:
        text = input_data if isinstance(input_data, str) else input_data[0]
        return (await self.create_batch([text]))[0]

    async def create_batch(self, input_data_list: list[str]) -> list[list[float]]:
        if not input_data_list:
            return []
        made = await asyncio.to_thread(self._embed, list(map(unquoted, input_data_list)))
        rows: list[list[float]] = made.tolist()
        return rows
