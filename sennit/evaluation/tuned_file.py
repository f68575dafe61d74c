"""The file that holds a home's tuned weights, and those that it held before."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from sennit.core.config.layers import TUNED_FILE, merged
from sennit.core.config.weights import Weights
from sennit.evaluation.tuning import flat, nested
from sennit.home import Home

_HEADER = (
    "# Written by `sennit tune`; `sennit tune --undo` takes it back. sennit.toml overrides it.\n"
)


def read(home: Path) -> dict[str, float]:
    return flat(_load(home / TUNED_FILE).get("weights", {}))


def save(home: Path, changes: Mapping[str, float]) -> None:
    path, draft = home / TUNED_FILE, home / f"{TUNED_FILE}.new"
    text = tomlkit.dumps(merged(_load(path), {"weights": nested(changes)}))
    draft.write_text(_HEADER + text, encoding="utf-8")
    if path.exists():
        _backup(home, _depth(home) + 1).write_bytes(path.read_bytes())
    draft.replace(path)


def undo(home: Path) -> bool:
    """Go back one step. False if there was nothing to undo."""
    path = home / TUNED_FILE
    if not path.exists():
        return False
    if depth := _depth(home):
        _backup(home, depth).replace(path)
    else:
        path.unlink()
    return True


def own_weights(home: Home) -> dict[str, float]:
    """Those that the user has set. They override tuned ones, so fitting them would mislead."""
    tuned, given = read(home.path), flat(home.settings.weights.model_dump(exclude_unset=True))
    return {name: weight for name, weight in given.items() if tuned.get(name) != weight}


def adopt(home: Home, own: Mapping[str, float]) -> None:
    weights = Weights.model_validate(nested({**read(home.path), **own}))
    home.settings = home.settings.model_copy(update={"weights": weights})


def _load(path: Path) -> dict[str, Any]:
    return tomlkit.loads(path.read_text(encoding="utf-8-sig")).unwrap() if path.exists() else {}


def _backup(home: Path, number: int) -> Path:
    return home / f"{TUNED_FILE}.{number}"


def _depth(home: Path) -> int:
    depth = 0
    while _backup(home, depth + 1).exists():
        depth += 1
    return depth
