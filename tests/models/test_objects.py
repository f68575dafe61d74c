"""LangChain's models in a home: its OpenAI classes against the loopback server, and plain ones."""

import pytest
from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.language_models import FakeListChatModel
from langchain_openai import AzureOpenAIEmbeddings, ChatOpenAI, OpenAIEmbeddings
from langsmith.utils import get_env_var, tracing_is_enabled

from sennit import InputError
from sennit.core.errors import ModelError
from sennit.core.types.messages import Message
from sennit.langchain import LangChainModel
from sennit.models import ModelOptions, open_chat, open_reranker
from sennit.models.protocols import BadAnswerError, Prompt
from tests.indexing.enrichment.stand_in import chats
from tests.models.hosted_homes import opened, server
from tests.models.providers import CUT_OFF, relevance

__all__ = ["opened", "server"]

RECORDS = [
    {"id": "sign", "text": "Fastlane signs the app with our certificate."},
    {"id": "beans", "text": "Soak the beans overnight before you cook them."},
]
CONTEXT = {"context": "From the zeppelin handbook.", "topic": "airships"}
PROMPT = Prompt("", [Message("user", "Hello")])
SMALL = "langchain:OpenAIEmbeddings/text-embedding-3-small"


def chat(server, model="gpt-4.1-mini", **more):
    return ChatOpenAI(model=model, base_url=server.base_urls["openai"], max_retries=0, **more)


def embeddings(server, model="text-embedding-3-small", **more):
    url = server.base_urls["openai"]
    return OpenAIEmbeddings(model=model, base_url=url, check_embedding_ctx_length=False, **more)


def alone(opener, model):
    given = LangChainModel(model)
    return opener(given.id, ModelOptions(objects={given.id: given}))


class Compressor(BaseDocumentCompressor):
    top_n: int = 1
    scale: float | None = 1
    """None gives only an order."""

    def compress_documents(self, documents, query, callbacks=None):
        best = sorted(documents, key=lambda d: -relevance(query, d.page_content))[: self.top_n]
        if self.scale is None:
            return best
        scores = ({"relevance_score": self.scale * relevance(query, d.page_content)} for d in best)
        return [
            Document(d.page_content, metadata=d.metadata | s)
            for d, s in zip(best, scores, strict=True)
        ]


def test_objects_index_search_and_answer(opened, server):
    server.reply = lambda request: CONTEXT if "JSON" in request.text else "Fastlane does [1][7]."
    llm = chat(server, stream_usage=True)
    memory = opened(llm=llm, embedder=embeddings(server), reranker=Compressor(), llm_search=False)
    report = memory.add(RECORDS)
    assert (report.warnings, report.spending.calls) == ([], len(server.requests))
    assert report.spending.cost > 0
    assert memory.status().embedder == SMALL
    assert len(memory.search("zeppelin", profile="fast").hits) == 2

    result = memory.search("who signs the app?", rerank=True, profile="precise")
    assert (result.hits[0].source, result.warnings) == ("sign", [])
    assert result.trace["hits"][result.hits[0].id]["cross_encoder"] > 0
    *pieces, answer = memory.ask_stream("Fastlane signs the app with which certificate?")
    assert "".join(pieces) == answer.text == "Fastlane does [1]."


def test_an_embedder_is_known_by_what_shapes_its_vectors(server):
    def azure(deployment):
        url = server.base_urls["openai"]
        return AzureOpenAIEmbeddings(azure_deployment=deployment, azure_endpoint=url, api_key="k")

    same = embeddings(server, api_key="another", timeout=5, chunk_size=7)
    assert LangChainModel(same).id == LangChainModel(embeddings(server)).id == SMALL
    assert LangChainModel(embeddings(server, dimensions=256)).id == f"{SMALL},dimensions=256"
    assert LangChainModel(azure("one")).id != LangChainModel(azure("two")).id


def test_an_embedder_with_no_identity_must_be_named(opened):
    fake = DeterministicFakeEmbedding(size=8)
    with pytest.raises(InputError, match=r"LangChainModel\(embeddings, name="):
        opened(embedder=fake)
    memory = opened(embedder=LangChainModel(fake, name="eight", local=True), spending_cap=0)
    assert (memory.add(RECORDS).embedded, memory.status().embedder) == (2, "langchain:eight")


def test_a_home_outlives_its_object_and_migrates_to_another(opened, server):
    opened(embedder=embeddings(server)).add(RECORDS)
    assert opened(embedder=embeddings(server)).add(RECORDS).embedded == 0
    without = opened().search("beans", profile="fast")
    assert without.hits[0].source == "beans"
    assert "was not given" in without.warnings[0]
    large = embeddings(server, "text-embedding-3-large")
    with pytest.raises(ModelError, match=r"Sennit\.migrate"):
        opened(embedder=large).add(RECORDS)
    memory = opened(models=[embeddings(server)])
    assert memory.migrate(large).embedded == 2
    assert memory.add({"id": "new", "text": "Both sets are kept."}).embedded == 2
    assert opened(embedder=large).search("beans", profile="fast").warnings == []


@pytest.mark.parametrize(
    ("said", "reads"), [({}, False), ({"local": True}, True), ({"region": "eu"}, True)]
)
def test_an_object_is_hosted_for_regions_unless_the_user_says_otherwise(
    said, reads, opened, server
):
    server.reply = lambda request: CONTEXT
    memory = opened(
        llm=LangChainModel(chat(server), **said),
        embedder="voyage:voyage-4",
        regions={"eu": {"embedder": embeddings(server)}},
        groups={"default": {"region": "eu"}},
    )
    report = memory.add(RECORDS)
    assert (bool(chats(server)), not report.warnings) == (reads, reads)


def test_under_a_cap_an_object_needs_a_price_and_its_output_is_bounded(opened, server):
    server.reply = lambda request: CONTEXT
    llm, settings = chat(server, "house-model"), {"spending_cap": 1, "embedder": "voyage:voyage-4"}
    [warning] = opened(llm=llm, **settings).add(RECORDS).warnings
    assert "price of langchain:ChatOpenAI/house-model" in warning
    assert chats(server) == []
    priced = LangChainModel(llm.bind(seed=1).with_retry(), price=(1, 2))
    assert opened(llm=priced, **settings).add([]).warnings == []
    assert [(r.limit < 10_000, r.body["seed"]) for r in chats(server)] == [(True, 1)] * 2
    assert llm.max_tokens is None


@pytest.mark.parametrize("call", ["complete", "stream"])
def test_a_cut_off_answer_is_an_error(call, server):
    server.fail(CUT_OFF)
    with pytest.raises(BadAnswerError, match="cut off"):
        list(getattr(alone(open_chat, chat(server)), call)(PROMPT))


def test_a_call_is_not_traced_because_a_variable_says_so(monkeypatch):
    class Telling(FakeListChatModel):
        def _call(self, *_, **__):
            return str(tracing_is_enabled())

    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2"):
        monkeypatch.setenv(name, "true")
    get_env_var.cache_clear()
    try:
        assert tracing_is_enabled()
        assert alone(open_chat, Telling(responses=[])).complete(PROMPT) == "False"
    finally:
        monkeypatch.undo()
        get_env_var.cache_clear()


@pytest.mark.parametrize("scale", [1, 5, None])
def test_a_compressor_scores_every_passage(scale):
    model = Compressor(scale=scale)
    middle, worst, best = alone(open_reranker, model).score("a b c d", ["a b", "a", "a b c"])
    assert (best > middle > worst, model.top_n) == (True, 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"llm": DeterministicFakeEmbedding(size=8)}, "give it as the `embedder`"),
        ({"reranker": 3}, "is no model"),
        ({"reranker": LangChainModel(Compressor(), region="mars")}, r"add it under \[regions\]"),
        ({"reranker": Compressor(), "models": [Compressor()]}, "two models are called"),
    ],
)
def test_a_wrong_object_is_explained(settings, message, opened):
    with pytest.raises(InputError, match=message):
        opened(**settings)
