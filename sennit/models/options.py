"""How models are named and opened."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sennit.core.errors import InputError
from sennit.models.hub import local_folder
from sennit.models.protocols import Meter

HOSTED_PROVIDERS = ("anthropic", "cohere", "voyage", "openai", "dashscope", "ollama", "llamacpp")
PROVIDERS = ("torch", *HOSTED_PROVIDERS)


@dataclass(frozen=True, slots=True)
class ModelOptions:
    meter: Meter | None = None
    quantize: bool = True
    """Run local models with int8 weights on a CPU."""
    timeout: float = 60
    """Seconds that one attempt at a hosted call may take."""
    retries: int = 3
    base_urls: Mapping[str, str] = field(default_factory=dict)
    """By provider."""
    prices: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Dollars a million input and output tokens, by `provider:model`."""


def split_name(name: str) -> tuple[str | None, str]:
    """The provider, if the name has one, and the model."""
    provider, colon, model = name.partition(":")
    if not (model if colon else name).strip():
        raise InputError(f"{name!r} names no model. Give a Hub id, a folder or 'provider:model'.")
    if colon and provider in PROVIDERS:
        return provider, model
    is_drive = len(provider) == 1
    if colon and not is_drive and not local_folder(name):
        raise InputError(f"Unknown provider {provider!r}. Use one of: {', '.join(PROVIDERS)}.")
    return None, name


def is_hosted(name: str) -> bool:
    """Whether text is sent to a server, be it Ollama on this machine."""
    return split_name(name)[0] in HOSTED_PROVIDERS
