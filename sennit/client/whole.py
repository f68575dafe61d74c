"""The parts of the client, joined."""

from sennit.client.answering import Answering
from sennit.client.correcting import Correcting
from sennit.client.evaluating import Evaluating
from sennit.client.items import Items
from sennit.client.learning import Learning
from sennit.client.navigating import Navigating
from sennit.client.remembering import Remembering
from sennit.client.serving import Serving
from sennit.client.studying import Studying
from sennit.client.upkeep import Upkeep


class Sennit(
    Answering,
    Correcting,
    Evaluating,
    Items,
    Learning,
    Navigating,
    Remembering,
    Serving,
    Studying,
    Upkeep,
):
    """A home of notes, conversations and code, and the search over it.

        with Sennit(".sennit") as memory:
            memory.index("notes/")
            print(memory.search("why did we pick Fastlane?").context)

    Keyword arguments are settings; `llm`, `embedder` and `reranker` also take LangChain's objects.
    Every method has an async twin: `aindex`, `asearch`, ...
    One object may be shared by threads and tasks.
    """
