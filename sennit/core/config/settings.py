"""What can be set for a home."""

import re
from collections.abc import Mapping
from datetime import tzinfo
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    SecretStr,
    field_validator,
    model_validator,
)

from sennit.core.config.layers import merged, validated
from sennit.core.config.options import SearchDefaults, SearchOptions
from sennit.core.errors import InputError
from sennit.core.fields import Frozen, Several
from sennit.core.types.cards import COLORS, color_name
from sennit.core.types.sources import Rating

LOCAL = "local"
"""In place of a region: this machine."""

RECIPES: dict[str, dict[str, Any]] = {
    "quiz": {"stores": ["graph", "documents"], "fusion": "rrf", "rerank": True},
    "related": {"stores": ["graph"], "graph": {"reranker": "node_distance"}, "rerank": False},
    "weak-spots": {
        "fusion": "weighted",
        "fusion_weights": {"graph": 0.7, "documents": 0.3},
        "weak_spots": True,
        "order": "concept",
    },
    "diverse": {"mmr_lambda": 0.5, "rerank": True},
    "timeline": {"stores": ["graph"], "graph": {"history": True}, "order": "time", "rerank": False},
}
"""Named sets of search options. `[recipes.NAME]` in `sennit.toml` adds to or changes them."""


class Preset(Frozen):
    embedder: str
    rerankers: tuple[str, ...]
    """The first that can read the query and its best hits is used."""


_ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
DEFAULT_MODELS = Preset(
    embedder="ibm-granite/granite-embedding-97m-multilingual-r2",
    rerankers=(_ENGLISH_RERANKER, _MULTILINGUAL_RERANKER),
)
PRESETS = {
    "english": Preset(
        embedder="sentence-transformers/all-MiniLM-L6-v2", rerankers=(_ENGLISH_RERANKER,)
    ),
    "multilingual": Preset(
        embedder="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        rerankers=(_MULTILINGUAL_RERANKER,),
    ),
}


class Chunking(Frozen):
    """After changing these, run `sennit rebuild`."""

    max_chars: int = Field(1500, ge=100)
    """The longest chunk."""
    max_gap_minutes: PositiveFloat = 30
    """A longer pause between two units ends a chunk."""
    max_nodes: int = Field(5, ge=1)
    """The most time nodes in a chunk."""
    topics: Literal["local", "llm", "off"] = "local"
    """Who judges where a topic ends."""
    min_cohesion: float = Field(0.04, ge=0, le=1)
    """For `local`: two stretches that share less of their words are different topics."""
    min_continuity: float = Field(0.7, ge=0, le=1)
    """For `llm`: a lower continuity is a break."""


class Region(Frozen):
    embedder: str
    language: Literal["en", "zh"] | None = None
    """Queries in this language go here, for groups whose region is `auto`."""


class GroupSettings(Frozen):
    region: str = "auto"
    fallback: Several[str] = ()
    """Other regions to which this group's text may be sent."""
    retention_days: float | None = Field(None, gt=0)
    """What was said or added longer ago than this expires."""


class Extraction(Frozen):
    """Where the LLM, if there is one, extracts facts."""

    remembered: bool = True
    """From what users tell in the turns that `remember` stores."""
    everywhere: bool = False
    """In every group and folder."""
    groups: Several[str] = ()
    """In these groups."""
    folders: Several[str] = ()
    """In these folders, named as hits name them."""

    @property
    def is_asked_for(self) -> bool:
        return self.everywhere or bool(self.groups or self.folders)


class Speech(Frozen):
    """Transcribing recordings, which needs the `speech` extra."""

    enabled: bool = True
    """Whether to transcribe, once the extra is installed."""
    model: str = "openai/whisper-small"
    """A Whisper model on Hugging Face, or its folder."""
    language: str | None = None
    """A code such as `en`, `zh` or `zh-Hant`. Default: told by ear, each half minute."""


class Study(Frozen):
    """Reviews, and what a canvas card's colour says."""

    desired_retention: float = Field(0.9, ge=0.7, le=0.99)
    """A review is due when the chance of recall falls to this."""
    fsrs_parameters: tuple[float, ...] = ()
    """The 21 numbers of FSRS 6, as its optimizer or Anki gives them. Default: FSRS's own."""
    colors: dict[str, Rating] = {}
    """The rating that giving a card a colour records, such as `{red = "again"}`."""

    @property
    def board_colors(self) -> dict[str, Rating]:
        """Elsewhere a colour may be decoration, but on a review board it is always an answer."""
        return self.colors or {"red": "again", "yellow": "hard", "green": "good", "cyan": "easy"}

    @field_validator("fsrs_parameters")
    @classmethod
    def _usable(cls, parameters: tuple[float, ...]) -> tuple[float, ...]:
        if parameters:
            import fsrs

            fsrs.Scheduler(parameters)
        return parameters

    @field_validator("colors")
    @classmethod
    def _known_colors(cls, given: dict[str, Rating]) -> dict[str, Rating]:
        named = {color_name(color): rating for color, rating in given.items()}
        for color in named:
            if color not in COLORS.values() and not re.fullmatch("#[0-9a-f]{6}", color):
                known = ", ".join(COLORS.values())
                raise ValueError(f"a canvas has no colour {color!r}: use {known} or #rrggbb")
        return named


class Settings(SearchDefaults):
    preset: Literal["english", "multilingual"] | None = None
    """Smaller local models than the default. A home keeps the embedder it was indexed with."""
    embedder: str | None = None
    """A Hugging Face model, a folder, or `provider:model`. Default: the preset's."""
    reranker: str | None = None
    """The cross-encoder, named likewise. Default: the preset's."""
    llm: str | None = None
    """A chat model, as `provider:model`. With none, no text is sent to one."""
    llm_context: bool = True
    """Whether the LLM, if there is one, writes each chunk's context."""
    llm_search: bool = True
    """Whether the LLM, if there is one, plans and grades in the corrective loop."""
    extraction: Extraction = Extraction()
    tokenizer: str = "openai-community/gpt2"
    """What counts `max_tokens`: a Hugging Face model or a `tokenizer.json`."""
    quantize: bool = True
    """Run local models with int8 weights."""
    base_urls: dict[str, str] = {}
    """Endpoints by provider."""
    prices: dict[str, tuple[NonNegativeFloat, NonNegativeFloat]] = {}
    """US dollars for a million input and output tokens, by model."""
    spending_cap: NonNegativeFloat | None = None
    """The most US dollars that this home may ever spend on hosted models."""
    model_timeout: PositiveFloat = 60
    """Seconds that a hosted call may take."""
    model_retries: int = Field(3, ge=0)
    """How often a failed hosted call is tried again."""
    regions: dict[str, Region] = {}
    """Embedders by region."""
    groups: dict[str, GroupSettings] = {}
    """By group: its `region`, its `fallback` regions and its `retention_days`."""
    model_regions: dict[str, str] = {}
    """Where a hosted model runs, by its name: in a region, or `local`, which also makes it free."""
    recipes: dict[str, dict[str, Any]] = {}
    """Named sets of search options."""
    chunking: Chunking = Chunking()
    study: Study = Study()
    timezone: str | None = None
    """The user's zone, such as `Asia/Shanghai`. Default: this machine's."""
    ocr: bool = False
    """Read text in images; needs the `ocr` extra."""
    picture_embedder: str | None = None
    """A `torch:`, `cohere:` or `voyage:` model that finds pictures by what they show."""
    speech: Speech = Speech()
    max_file_bytes: int = Field(50_000_000, ge=1)
    """Larger files are found only by their name. Recordings have no such limit."""
    recent_chunks: int = Field(2000, ge=0)
    """A group's latest chunks are searched in memory, and move to LanceDB once they pass this."""
    ledger_url: SecretStr | None = None
    """A PostgreSQL URL. Default: SQLite in the home."""
    documents_url: str | None = None
    """An `s3://` location for LanceDB. Default: a folder in the home."""
    storage_options: dict[str, SecretStr] = {}
    """LanceDB's options for that location: endpoint, region and keys."""
    graph_url: str | None = None
    """A `bolt://` URL for Neo4j. Default: SQLite in the home."""
    graph_user: str = "neo4j"
    """Neo4j's user."""
    graph_password: SecretStr | None = None
    """Neo4j's password. Default: the variable `NEO4J_PASSWORD`."""
    user_field: str = "user_id"
    """The field of a LangGraph run's context, or of its `configurable`, that names the user."""
    tracing: bool = False
    """Let LangSmith trace searches when its own variables ask for that."""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"no zone is called {name!r}; try one like Asia/Shanghai") from None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for group, chosen in self.groups.items():
            if unknown := {chosen.region, *chosen.fallback} - {"auto", *self.regions}:
                raise ValueError(f"group {group!r} names {min(unknown)!r}: add it under [regions]")
        for model, region in self.model_regions.items():
            if region not in (LOCAL, *self.regions):
                raise ValueError(f"{model} is said to run in {region!r}: add it under [regions]")
        if LOCAL in self.model_regions.values() and LOCAL in self.regions:
            raise ValueError(f"for a model, {LOCAL!r} means this machine: rename that region")
        if not self.llm and (self.chunking.topics == "llm" or self.extraction.is_asked_for):
            raise ValueError("LLM topics and extraction need a chat model: set `llm`")
        return self

    @property
    def zone(self) -> tzinfo:
        from tzlocal import get_localzone

        return ZoneInfo(self.timezone) if self.timezone else get_localzone()

    def search_options(self, given: Mapping[str, Any]) -> SearchOptions:
        """The caller's options over the recipe's over these settings."""
        given = {name: value for name, value in given.items() if value is not None}
        recipe: Mapping[str, Any] = {}
        if name := given.get("recipe"):
            if name not in (known := {**RECIPES, **self.recipes}):
                raise InputError(f"unknown recipe {name!r}; choose from {', '.join(known)}")
            recipe = merged(RECIPES.get(name, {}), self.recipes.get(name, {}))
        ours = self.model_dump(include=set(SearchDefaults.model_fields), exclude_unset=True)
        return validated(SearchOptions, merged(ours, recipe, given), "option")
