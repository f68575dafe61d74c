"""LangChain's models, given as objects. Each gets a name, by which the rest of Sennit knows it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from sennit.core.config.layers import merged
from sennit.core.config.settings import LOCAL
from sennit.core.errors import InputError

PROVIDER = "langchain"
ROLES = ("llm", "embedder", "reranker")

_MODEL_FIELDS = ("model", "model_name", "model_id", "model_arn", "deployment", "deployment_name")
_SETTING_TABLES = ("model_kwargs", "encode_kwargs", "query_encode_kwargs")
_SHAPES_VECTORS = ("dimension", "truncate_dim", "task", "prompt", "instruction", "revision")
_LISTED = {
    "ChatAnthropic": "anthropic",
    "ChatOpenAI": "openai",
    "OpenAIEmbeddings": "openai",
    "CohereEmbeddings": "cohere",
    "VoyageAIEmbeddings": "voyage",
    "VoyageAIRerank": "voyage",
}


@dataclass(frozen=True, slots=True, eq=False)
class LangChainModel:
    """A chat model, embeddings or a document compressor, with what Sennit cannot read from it."""

    model: Any
    _: KW_ONLY
    name: str | None = None
    """Names its vector set and its bill. Default: its class, model and dimensions."""
    local: bool = False
    """It runs on this machine, so it is free and may read every group."""
    region: str | None = None
    """It runs in this region, so it may read the groups that are pinned there."""
    price: tuple[float, float] | None = None
    """US dollars for a million input and output tokens."""

    def __post_init__(self) -> None:
        if self.local and self.region:
            raise InputError("a model is local or in a region: give one of the two")
        if self.price is not None and not (
            isinstance(self.price, tuple | list)
            and len(self.price) == 2
            and all(isinstance(rate, int | float) and rate >= 0 for rate in self.price)
        ):
            raise InputError("give `price` as dollars a million tokens in and out, like (3, 15)")

    def __eq__(self, other: object) -> bool:
        """The very same model: two that are set up alike may still hold different keys."""
        return isinstance(other, LangChainModel) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[object, ...]:
        return id(self.model), self.name, self.local, self.region, tuple(self.price or ())

    @property
    def id(self) -> str:
        return f"{PROVIDER}:{self.name or _describe(self.inner, self.role)}"

    @property
    def role(self) -> str:
        if hasattr(self.model, "embed_documents"):
            return "embedder"
        if hasattr(self.model, "compress_documents"):
            return "reranker"
        if hasattr(self.model, "invoke") and hasattr(self.model, "stream"):
            return "llm"
        raise InputError(
            f"a {type(self.model).__name__} is no model: give a name, or a LangChain chat model, "
            "embeddings or document compressor"
        )

    @property
    def inner(self) -> Any:
        """The model under what `bind`, `with_retry` and `with_fallbacks` put around it."""
        model = self.model
        while field := wrapped_field(model):
            model = getattr(model, field)
        return model

    @property
    def listed_name(self) -> str | None:
        """Its name in the table of prices, if its class speaks to a provider that is listed."""
        provider, models = _LISTED.get(type(self.inner).__name__), _models(self.inner)
        return f"{provider}:{models[0]}" if provider and models else None


def fields_of(model: Any) -> Mapping[str, Any]:
    """Its own values. A wrapper would answer `getattr` for the model within it."""
    return getattr(model, "__dict__", {})


def wrapped_field(model: Any) -> str | None:
    return next((name for name in ("bound", "runnable") if name in fields_of(model)), None)


def as_object(given: Any, role: str | None = None) -> LangChainModel:
    found = given if isinstance(given, LangChainModel) else LangChainModel(given)
    if found.role != (role or found.role):
        kind = type(found.model).__name__
        raise InputError(f"a {kind} cannot be the `{role}`: give it as the `{found.role}`")
    return found


def take_objects(arguments: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, LangChainModel]]:
    """The arguments with a name in place of each object, and the objects by name."""
    objects: dict[str, LangChainModel] = {}

    def named(given: Any, role: str | None) -> Any:
        if role and (given is None or isinstance(given, str)):
            return given
        found = as_object(given, role)
        if objects.setdefault(found.id, found).model is not found.model:
            raise InputError(f"two models are called {found.id}: give one a `name` of its own")
        return found.id

    rest = {key: named(value, key) if key in ROLES else value for key, value in arguments.items()}
    others = rest.pop("models", None) or ()
    for other in others if isinstance(others, list | tuple) else [others]:
        named(other, None)
    if isinstance(regions := rest.get("regions"), Mapping):
        rest["regions"] = {
            name: {**region, "embedder": named(region["embedder"], "embedder")}
            if isinstance(region, Mapping) and "embedder" in region
            else region
            for name, region in regions.items()
        }
    places = {name: LOCAL if each.local else each.region for name, each in objects.items()}
    if places := {name: place for name, place in places.items() if place}:
        rest = merged(rest, {"model_regions": places})
    return rest, objects


def _describe(model: Any, role: str) -> str:
    """The same in every process, and free of keys and addresses."""
    kind, models = type(model).__name__, _models(model)
    if role != "embedder":
        return "/".join([kind, *models])
    if not models:
        raise InputError(
            f"this {kind} does not say which model it runs, and two models' vectors must not "
            "mix: give it as `sennit.langchain.LangChainModel(embeddings, name=...)`"
        )
    return ",".join(["/".join([kind, *models]), *_vector_settings(model)])


def _models(model: Any) -> list[str]:
    """On Azure the deployment decides, whatever `model` says. Elsewhere it is an unused default."""
    values = (
        value
        for name in _MODEL_FIELDS
        if (value := getattr(model, name, None))
        and not (name.startswith("deployment") and _is_default(model, name))
    )
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


def _vector_settings(model: Any) -> list[str]:
    """Defaults are left out: a new release of its library may add some."""
    own = {name: value for name, value in fields_of(model).items() if not _is_default(model, name)}
    for table in _SETTING_TABLES:
        if isinstance(values := own.get(table), Mapping):
            own |= {f"{table}.{name}": value for name, value in values.items()}
    return sorted(
        f"{name}={value!r}"
        for name, value in own.items()
        if isinstance(value, str | int)
        and not name.startswith("_")
        and any(word in name for word in _SHAPES_VECTORS)
    )


def _is_default(model: Any, name: str) -> bool:
    field = getattr(type(model), "model_fields", {}).get(name)
    value = getattr(model, name)
    return field is not None and isinstance(value, str | int) and value == field.default
