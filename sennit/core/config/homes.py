"""Finding the data folder. The command line needs this before it loads anything heavy."""

import os
from pathlib import Path

HOME_NAME = ".sennit"


def find_home(given: str | os.PathLike[str] | None = None) -> Path:
    """The given folder, else `SENNIT_HOME`, else the nearest `.sennit/`, else a new one here."""
    if chosen := given or os.environ.get("SENNIT_HOME"):
        return Path(chosen).expanduser().resolve()
    here = Path.cwd()
    existing = (folder / HOME_NAME for folder in (here, *here.parents))
    return next((home for home in existing if home.is_dir()), here / HOME_NAME)
