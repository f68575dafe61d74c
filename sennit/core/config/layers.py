"""Where a home's settings come from."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_settings import EnvSettingsSource

from sennit.core.errors import InputError, describe_invalid

SETTINGS_FILE = "sennit.toml"
TUNED_FILE = "tuned.toml"
"""Written by `sennit tune`, and overridden by everything else."""

# Kubernetes sets the last two kinds for a service that is called "sennit".
_SETTING = re.compile(r"SENNIT_(?!(HOME|API_KEY|TEST_.*|SERVICE_.*|PORT(_.*)?)$)")

Model = TypeVar("Model", bound=BaseModel)


def gather(home: Path, model: type[Model], arguments: Mapping[str, Any]) -> Model:
    """Arguments over `SENNIT_*` variables over the home's files."""
    given = {name: value for name, value in arguments.items() if value is not None}
    variables = _Variables(model, env_nested_delimiter="__")  # type: ignore[arg-type]
    layers = (_file(home / TUNED_FILE), _file(home / SETTINGS_FILE), variables(), given)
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


class _Variables(EnvSettingsSource):
    """`SENNIT_CHUNKING__MAX_CHARS` is `max_chars` in the table `chunking`."""

    def __call__(self) -> dict[str, Any]:
        found = {name: text for name, text in os.environ.items() if text and _SETTING.match(name)}
        self.env_vars = {name.removeprefix("SENNIT_").lower(): text for name, text in found.items()}
        self._malformed: dict[str, ValueError] = {}
        values = super().__call__()
        for name, text in found.items():
            if error := self._malformed.get(text):
                raise InputError(f"{name} is not valid JSON: {error}")
        # The source passes over names that it does not know, and validation must see them.
        return {name.partition("__")[0]: {} for name in self.env_vars} | values

    def decode_complex_value(self, field_name: str, field: Any, value: Any) -> Any:
        if value[0] not in "[{":
            return value.split(",") if field_name == "stores" else value
        try:
            return json.loads(value)
        except ValueError as error:  # If raised here, it would be swallowed for optional fields.
            self._malformed[value] = error

    def next_field(self, *arguments: Any) -> Any:
        """A recipe's options have no declared type, and may be JSON."""
        field: Any = super().next_field(*arguments)
        return None if field is Any else field
