import pytest

from sennit.core.config.settings import Settings
from sennit.models.regions import may_send

PINNED = {
    "regions": {"cn": {"embedder": "dashscope:v4"}, "us": {"embedder": "voyage:voyage-4"}},
    "groups": {
        "strict": {"region": "cn"},
        "both": {"region": "cn", "fallback": "us"},
        "open": {"region": "cn", "fallback": "auto"},
    },
}


@pytest.mark.parametrize(
    ("groups", "model", "allowed"),
    [
        (["default"], "anthropic:claude-haiku-4-5", True),
        (["strict"], "anthropic:claude-haiku-4-5", False),
        (["default", "strict"], "anthropic:claude-haiku-4-5", False),
        (["open"], "anthropic:claude-haiku-4-5", True),
        (["strict"], "dashscope:qwen-plus", True),
        (["strict"], "voyage:rerank-3", False),
        (["both"], "voyage:rerank-3", True),
        (["strict"], "cross-encoder/ms-marco-MiniLM-L6-v2", True),
        (["strict"], "ollama:qwen3", True),
    ],
)
def test_who_may_read_a_group(groups, model, allowed):
    assert may_send(Settings(**PINNED), groups, model) is allowed


def test_ollama_at_an_address_of_its_own_may_be_anywhere():
    settings = Settings(**PINNED, base_urls={"ollama": "http://gpu-box:11434/v1"})
    assert not may_send(settings, ["strict"], "ollama:qwen3")


@pytest.mark.parametrize("model", ["ollama:gpt-oss:120b-cloud", "ollama:glm-5:cloud"])
def test_ollamas_cloud_is_neither_this_machine_nor_its_provider(model):
    regions = {"here": {"embedder": "ollama:nomic-embed-text"}}
    settings = Settings(regions=regions, groups={"strict": {"region": "here"}})
    assert not may_send(settings, ["strict"], model)
    assert may_send(settings, ["default"], model)


def test_the_user_can_say_where_a_model_runs():
    places = {"openai:studio": "local", "anthropic:a": "us", "dashscope:abroad": "us"}
    settings = Settings(**PINNED, model_regions=places)
    assert [may_send(settings, ["strict"], model) for model in places] == [True, False, False]
    assert all(may_send(settings, ["both"], model) for model in places)
