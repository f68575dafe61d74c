"""A note's properties, in YAML or TOML."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, tzinfo
from typing import Any

import yaml

from sennit.core.errors import InputError
from sennit.core.types.sources import Block, Fact, Source
from sennit.readers.shared.links import as_shown, find_wikilinks, link_name
from sennit.readers.shared.names import LONGEST_HEADING
from sennit.readers.shared.options import MAX_DEPTH
from sennit.readers.shared.values import plain, unique
from sennit.text.languages import word_list
from sennit.text.times import parse_time

_MAX_CHARS = 100_000
_PROPERTY = re.compile(r"([^\s:：#>*\[-][^:：\n]{0,80})(?::|：)(.*)")
_BARE_LINK = re.compile(r"^([^\n\[\"']*[:-] )(\[\[[^\n\[\]]+\]\][^\n]*)$", re.MULTILINE)
_SEPARATOR = re.compile(r"[,，]")
_DATE_KEYS = word_list(lambda language: language.date_property_words)
_FALLBACK_DATE_KEYS = word_list(lambda language: language.fallback_date_property_words)
_PEOPLE_KEYS = word_list(lambda language: language.people_property_words)
_TAG_KEYS = word_list(lambda language: language.tag_property_words)
# These steer an editor, and say nothing about the note.
_EDITOR_KEYS = ("cssclass", "excalidraw", "kanbanplugin", "foamtemplate")


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Reads as Obsidian does: `no`, `12:30`, `007`, `1.10` and dates stay as they were written."""


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern, _starts in (
    ("bool", r"(?i:true|false)$", "tTfF"),
    ("null", r"(?:~|null|)$", ["~", "n", ""]),
    ("int", r"-?(?:0|[1-9][0-9]{0,17})$", "-0123456789"),
    ("float", r"-?(?:0|[1-9][0-9]{0,17})\.(?:0|[0-9]{0,14}[1-9])$", "-0123456789"),
):
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(_pattern), list(_starts))


def split_front_matter(lines: list[str]) -> tuple[dict[str, Any], int]:
    """The properties, and how many lines they take. What cannot be read stays in the body."""
    start = next((n for n, line in enumerate(lines) if line.strip()), 0)
    fence = lines[start].rstrip()
    if fence not in {"---", "+++"}:
        return {}, 0
    ends = (n for n in range(start + 1, len(lines)) if lines[n].rstrip() in {fence, "..."})
    end = next(ends, None)
    if end is None:
        return {}, 0
    text = "\n".join(lines[start + 1 : end])
    if len(text) > _MAX_CHARS:
        return {}, 0
    properties = _load_toml(text) if fence == "+++" else _load_yaml(text)
    if properties is None and fence == "---":
        properties = _salvage(lines[start + 1 : end])
    return ({}, 0) if properties is None else (properties, end + 1)


def with_properties(source: Source, properties: dict[str, Any], end: int, zone: tzinfo) -> Source:
    """Add to a note what its front matter, which ends on line `end`, says about it."""
    by_key = {_fold(key): value for key, value in properties.items()}
    title = as_shown(", ".join(_texts(by_key.get("title"))))[:LONGEST_HEADING] or source.title
    aliases = (*_names(by_key, "aliases", "alias"), source.title, *source.aliases)
    tags = unique(tag.lstrip("#") for tag in _tags(by_key))
    shown = {
        key: text
        for key, value in properties.items()
        if not _fold(key).startswith(_EDITOR_KEYS) and (text := ", ".join(_texts(value)))
    }
    facts = tuple(
        Fact(title, key, link_name(page))
        for key, text in shown.items()
        for page in find_wikilinks(text)
    )
    block = Block(
        "\n".join(f"{key}: {text}" for key, text in shown.items()),
        "properties",
        lines=(1, end),
        links=unique(page for text in shown.values() for page in find_wikilinks(text)),
        tags=tags,
    )
    return replace(
        source,
        blocks=(block, *source.blocks) if shown else source.blocks,
        title=title,
        aliases=unique(alias for alias in aliases if alias != title),
        time=_date(by_key, zone) or source.time,
        tags=unique((*tags, *source.tags)),
        people=unique(_names(by_key, *_PEOPLE_KEYS())),
        metadata=properties,
        facts=facts,
    )


def _load_toml(text: str) -> dict[str, Any] | None:
    # A dotted key nests, and tomllib takes quadratic memory to read one.
    lines = (line.lstrip() for line in text.split("\n"))
    keys = (line if line.startswith("[") else line.rpartition("=")[0] for line in lines)
    if any(key.count(".") > MAX_DEPTH for key in keys):
        return None
    try:
        return dict(plain(tomllib.loads(text)))
    except (ValueError, RecursionError):
        return None


def _load_yaml(text: str) -> dict[str, Any] | None:
    # Unquoted, [[Page]] would be a list in a list, and {{date}} no valid YAML at all.
    text = _BARE_LINK.sub(lambda m: "{}'{}'".format(m[1], m[2].rstrip().replace("'", "''")), text)
    try:
        if not _is_modest(text):
            return None
        loaded = yaml.load(text, _Loader)
        if not text.strip():
            return {}
        return plain(loaded) if isinstance(loaded, dict) else None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError):
        return None


def _is_modest(text: str) -> bool:
    """Deep nesting overflows the C loader's stack, and aliases can multiply without bound."""
    if "*" not in text and sum(map(text.count, "[{-:?")) < MAX_DEPTH:
        return True
    size = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 2 * _MAX_CHARS)  # Unfinished, it contains itself.
        if len(opened) > MAX_DEPTH or size > 2 * _MAX_CHARS:
            return False
    return True


def _salvage(lines: list[str]) -> dict[str, Any] | None:
    """Read broken YAML a property at a time, so that one stray colon costs nothing."""
    entries: list[tuple[str, list[str]]] = []
    for line in lines:
        if match := _PROPERTY.fullmatch(line):
            entries.append((match[1].strip(), [match[2].strip()]))
        elif entries and line.startswith((" ", "\t", "-")):
            entries[-1][1].append(line.replace("\t", "  "))
        elif line.strip():
            return None
    properties = {}
    for key, parts in entries:
        loaded = _load_yaml("value: " + "\n".join(parts))
        texts = [text for part in parts if (text := part.strip().removeprefix("- ").strip("\"'"))]
        written = texts[0] if len(texts) == 1 else texts
        properties[key] = loaded["value"] if loaded and len(loaded) == 1 else written
    return properties


def _fold(key: str) -> str:
    return key.lower().replace(" ", "").replace("_", "").replace("-", "")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (f"{key}: {', '.join(_texts(item))}" for key, item in value.items())
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif value is not None and (text := str(value).strip()):
        yield text.lower() if isinstance(value, bool) else text


def _names(by_key: dict[str, Any], *keys: str) -> Iterator[str]:
    for value in map(by_key.get, keys):
        for text in _texts(value):
            parts = _SEPARATOR.split(text) if isinstance(value, str) else [text]
            yield from list(map(link_name, find_wikilinks(text))) or (
                part.strip(" []") for part in parts
            )


def _tags(by_key: dict[str, Any]) -> Iterator[str]:
    for key in _TAG_KEYS():
        value = by_key.get(key)
        spaced = isinstance(value, str) and "[" not in value and not _SEPARATOR.search(value)
        yield from str(value).split() if spaced else _names(by_key, key)


def _date(by_key: dict[str, Any], zone: tzinfo) -> datetime | None:
    for key in (*_DATE_KEYS(), *_FALLBACK_DATE_KEYS()):
        for text in _texts(by_key.get(key)):
            try:
                return parse_time(as_shown(text), zone)
            except InputError:
                continue
    return None
