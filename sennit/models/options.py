"""How models are named and opened."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from sennit.core.errors import InputError
from sennit.models.hub import local_folder
from sennit.models.objects import PROVIDER, LangChainModel
from sennit.models.protocols import Meter

LANGCHAIN = PROVIDER
SELF_HOSTED = ("ollama", "llamacpp")
API_PROVIDERS = ("anthropic", "cohere", "voyage", "openai", "dashscope", *SELF_HOSTED)
HOSTED_PROVIDERS = (*API_PROVIDERS, LANGCHAIN)
PROVIDERS = ("torch", *HOSTED_PROVIDERS)
OLLAMA_CLOUD = "ollama.com"
_CLOUD_TAG = re.compile(r"[:-]\s*cloud\s*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ModelOptions:
    meter: Meter | None = None
    capped: bool = False
    """Whether the meter has a spending cap."""
    quantize: bool = True
    """Run local models with int8 weights on a CPU."""
    timeout: float = 60
    """Seconds that one attempt at a hosted call may take."""
    retries: int = 3
    base_urls: Mapping[str, str] = field(default_factory=dict)
    """By provider."""
    prices: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Dollars a million input and output tokens, by `provider:model`."""
    local: Collection[str] = ()
    """Hosted models of which the user says that they run on this machine."""
    objects: Mapping[str, LangChainModel] = field(default_factory=dict)
    """By name."""
    tracing: bool = False

    def listed_name(self, name: str) -> str:
        """Its name in the table of prices."""
        given = self.objects.get(name)
        return (given.listed_name if given else None) or name


def split_name(name: str) -> tuple[str | None, str]:
    """The provider, if the name has one, and the model."""
    provider, colon, model = name.partition(":")
    if not (model if colon else name).strip():
        raise InputError(f"{name!r} names no model. Give a Hub id, a folder or 'provider:model'.")
    if colon and provider in PROVIDERS:
        return provider, model
    is_drive = len(provider) == 1
    if colon and not is_drive and not local_folder(name):
        raise InputError(
            f"Unknown provider {provider!r}. Use one of: torch, {', '.join(API_PROVIDERS)}; "
            "or, in Python, give a LangChain model in place of the name."
        )
    return None, name


def is_hosted(name: str) -> bool:
    """Whether text is handed to a server or to another library, be it Ollama on this machine."""
    return split_name(name)[0] in HOSTED_PROVIDERS


def destination(name: str) -> str | None:
    """Who gets the text. Ollama passes that of a cloud model on to its own servers."""
    provider, model = split_name(name)
    if provider == "ollama" and _CLOUD_TAG.search(model):
        return OLLAMA_CLOUD
    return name if provider == LANGCHAIN else provider


def has_small_context(name: str) -> bool:
    """On one's own machine, every token of context costs memory and time."""
    return destination(name) in SELF_HOSTED or name.startswith(f"{LANGCHAIN}:ChatOllama")


def is_free(name: str, options: ModelOptions) -> bool:
    if not is_hosted(name) or name in options.local:
        return True
    server = destination(name)
    return server in SELF_HOSTED and (
        urlsplit(options.base_urls.get(server, "")).hostname != OLLAMA_CLOUD
    )
