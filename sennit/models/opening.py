"""From a model's name to the class that runs it."""

from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from sennit.core.config.settings import Settings
from sennit.core.errors import InputError
from sennit.models.hosted.account import Account
from sennit.models.hosted.anthropic import AnthropicChat
from sennit.models.hosted.cohere import CohereEmbedder, CohereReranker
from sennit.models.hosted.langchain import LangChainChat, LangChainEmbedder, LangChainReranker
from sennit.models.hosted.ollama import OllamaChat, OllamaEmbedder
from sennit.models.hosted.openai import OpenAIChat, OpenAIEmbedder
from sennit.models.hosted.voyage import VoyageEmbedder, VoyageReranker
from sennit.models.local.models import shared_embedder, shared_reranker
from sennit.models.media.pictures import open_picture_embedder
from sennit.models.options import API_PROVIDERS, LANGCHAIN, ModelOptions, is_hosted, split_name
from sennit.models.protocols import ChatModel, Embedder, Reranker

Model = TypeVar("Model")
Makers = Mapping[str, Callable[[Account], Model]]

OPENAI_COMPATIBLE = ("openai", "dashscope", "llamacpp")
EMBEDDERS: Makers[Embedder] = {
    "cohere": CohereEmbedder,
    "voyage": VoyageEmbedder,
    **dict.fromkeys(OPENAI_COMPATIBLE, OpenAIEmbedder),
    "ollama": OllamaEmbedder,
    LANGCHAIN: LangChainEmbedder,
}
RERANKERS: Makers[Reranker] = {
    "cohere": CohereReranker,
    "voyage": VoyageReranker,
    LANGCHAIN: LangChainReranker,
}
CHAT_MODELS: Makers[ChatModel] = {
    "anthropic": AnthropicChat,
    **dict.fromkeys(OPENAI_COMPATIBLE, OpenAIChat),
    "ollama": OllamaChat,
    LANGCHAIN: LangChainChat,
}


def open_embedder(name: str, options: ModelOptions) -> Embedder:
    if is_hosted(name):
        return _open_hosted(name, options, EMBEDDERS, "an embedder")
    provider, model = split_name(name)
    return shared_embedder(model, torch=provider == "torch", quantize=options.quantize)


def open_reranker(name: str, options: ModelOptions) -> Reranker:
    if is_hosted(name):
        return _open_hosted(name, options, RERANKERS, "a reranker")
    provider, model = split_name(name)
    return shared_reranker(model, torch=provider == "torch", quantize=options.quantize)


def open_chat(name: str, options: ModelOptions) -> ChatModel:
    return _open_hosted(name, options, CHAT_MODELS, "a chat model")


def check_names(settings: Settings, objects: Collection[str]) -> None:
    """A wrong provider is an error at once, and not at the first call. Nothing is loaded."""
    options = ModelOptions(quantize=settings.quantize)
    for name in filter(None, (settings.embedder, *(r.embedder for r in settings.regions.values()))):
        open_embedder(name, options)
    if settings.reranker:
        open_reranker(settings.reranker, options)
    if settings.picture_embedder:
        open_picture_embedder(settings.picture_embedder, options)
    if settings.llm:
        open_chat(settings.llm, options)
    for name in filter(None, (settings.llm, settings.reranker)):
        if split_name(name)[0] == LANGCHAIN and name not in objects:
            raise InputError(f"{name} stands for a LangChain object: pass that to `Sennit`.")
    if unknown := settings.base_urls.keys() - set(API_PROVIDERS):
        raise InputError(
            f"Unknown provider {min(unknown)!r} in `base_urls`. "
            f"Use one of: {', '.join(API_PROVIDERS)}."
        )


def _open_hosted(name: str, options: ModelOptions, makers: Makers[Model], role: str) -> Model:
    provider, model = split_name(name)
    if provider is None or provider not in makers:
        known = ", ".join(each for each in makers if each != LANGCHAIN)
        raise InputError(f"{name!r} cannot be {role}. Write 'provider:model' with one of: {known}.")
    return makers[provider](Account(provider, model, options))
