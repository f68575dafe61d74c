"""Where a home is, and where its settings come from."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from sennit.core.errors import InputError, describe_invalid

SETTINGS_FILE = "sennit.toml"
TUNED_FILE = "tuned.toml"
"""Written by `sennit tune`, and overridden by everything else."""

# Kubernetes sets the last two kinds for a service that is called "sennit".
_NOT_SETTINGS = re.compile(r"SENNIT_(HOME|API_KEY|TEST_.*|SERVICE_.*|PORT(_.*)?)")

Model = TypeVar("Model", bound=BaseModel)


def gather(home: Path, model: type[Model], arguments: Mapping[str, Any]) -> Model:
    """Arguments over `SENNIT_*` variables over the home's files."""
    given = {name: value for name, value in arguments.items() if value is not None}
    layers = (_file(home / TUNED_FILE), _file(home / SETTINGS_FILE), _environment(model), given)
    return validated(model, merged(*layers), "setting")


def validated(model: type[Model], values: Mapping[str, Any], noun: str) -> Model:
    for name in values.keys() - model.model_fields.keys():
        close = difflib.get_close_matches(name, list(model.model_fields), n=1)
        cure = f"did you mean {close[0]!r}?" if close else "docs/settings.md lists them"
        raise InputError(f"unknown {noun} {name!r}; {cure}")
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InputError(describe_invalid(error, noun)) from None


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win, table by table."""
    result: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            both = isinstance(value, Mapping) and isinstance(result.get(name), Mapping)
            result[name] = merged(result[name], value) if both else value
    return result


def _file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the settings in {path}: {error}") from None


def _environment(model: type[BaseModel]) -> dict[str, Any]:
    """`SENNIT_CHUNKING__MAX_CHARS` is `max_chars` in the table `chunking`."""
    layers = []
    for variable, text in os.environ.items():
        if not variable.startswith("SENNIT_") or _NOT_SETTINGS.fullmatch(variable) or not text:
            continue
        names = variable.removeprefix("SENNIT_").lower().split("__")
        field = model.model_fields.get(names[0])
        value: Any = text.split(",") if names == ["stores"] else text
        if field and text[0] in "[{" and _is_structured(field.annotation):
            try:
                value = json.loads(text)
            except ValueError as error:
                raise InputError(f"{variable} is not valid JSON: {error}") from None
        for name in reversed(names):
            value = {name: value}
        layers.append(value)
    return merged(*layers)


def _is_structured(annotation: Any) -> bool:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return True
    return get_origin(annotation) in {dict, tuple} or any(map(_is_structured, get_args(annotation)))
