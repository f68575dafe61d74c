import pytest

from sennit import Sennit
from sennit.core.errors import InputError
from sennit.models import ModelOptions, is_hosted, open_chat, open_embedder, open_reranker


def test_only_a_providers_name_is_hosted():
    assert all(map(is_hosted, ["cohere:rerank-v3.5", "ollama:qwen3:4b"]))
    assert not any(map(is_hosted, ["owner/model", "torch:owner/model", r"C:\models\e5"]))


@pytest.mark.parametrize(
    ("opener", "name", "message"),
    [
        (open_embedder, "antropic:claude", "Unknown provider 'antropic'"),
        (open_embedder, "anthropic:claude", "cannot be an embedder"),
        (open_reranker, "openai:gpt-5", "one of: cohere, voyage"),
        (open_chat, "claude-haiku-4-5", "provider:model"),
        (open_embedder, "voyage:", "names no model"),
        (open_embedder, " ", "names no model"),
    ],
)
def test_a_wrong_name_is_explained(opener, name, message):
    with pytest.raises(InputError, match=message):
        opener(name, ModelOptions())


@pytest.mark.parametrize(
    "settings",
    [
        {"llm": "antropic:claude"},
        {"llm": "voyage:voyage-4"},
        {"llm": "langchain:ChatOpenAI/gpt-5"},
        {"embedder": "bedrock:titan"},
        {"reranker": "openai:gpt-5"},
        {"regions": {"cn": {"embedder": "dashcope:v4"}}},
        {"base_urls": {"olama": "http://127.0.0.1:1"}},
    ],
)
def test_a_wrong_provider_is_an_error_before_the_home_is_made(settings, tmp_path):
    with pytest.raises(InputError, match=r"provider|LangChain"):
        Sennit(tmp_path / "home", **settings)
    assert not (tmp_path / "home").exists()
