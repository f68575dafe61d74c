"""What a folder's surroundings say: its vault, its templates, its media, its sync service."""

import json
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import RECORDINGS
from sennit.text.languages import cues, word_list

TEMPLATE_SETTINGS = {
    "templates.json": "folder",
    "plugins/templater-obsidian/data.json": "templates_folder",
}
_TEMPLATE_NAMES = word_list(lambda language: language.template_words)
_TRANSLATED_CLOUD_FOLDERS = cues(lambda language: language.sync_folders)
_PLACEHOLDER = re.compile(rb"\{\{ ?(?:date|time|title)\b|<%[*_-]?\s{0,9}tp\.|\$\{?FOAM_")
_SAMPLE_FILES, _SAMPLE_BYTES = 200, 8192
_CLOUD_FOLDERS = {
    "Dropbox": r"Dropbox(?:[ -].*)?",
    "OneDrive": r"OneDrive(?: ?-.*)?",
    "Google Drive": r"Google ?Drive(?:-.*)?|My Drive",
    "iCloud Drive": r"Mobile Documents|iCloud ?Drive",
    "Box": r"Box Sync|Box-Box",
    "Nextcloud": r"Nextcloud",
    "ownCloud": r"ownCloud",
    "pCloud": r"pCloud ?Drive",
    "MEGA": r"MEGAsync",
    "Synology Drive": r"SynologyDrive(?:-.*)?",
    "Nutstore": r"Nutstore(?: Files)?",
    "Baidu Netdisk": r"BaiduSyncdisk",
}


def vault_url(root: Path, relative: str) -> str | None:
    """The link that opens a note or a canvas in Obsidian."""
    if not relative.lower().endswith((".md", ".canvas")):
        return None
    path = root.absolute() / relative
    vault = _vault_of(path.parent)
    if vault is None:
        return f"obsidian://open?path={_quote(str(path))}"
    file = path.relative_to(vault).as_posix().removesuffix(".md")
    return f"obsidian://open?vault={_quote(vault.name)}&file={_quote(file)}"


def cloud_synced(path: Path) -> str | None:
    """The service that syncs this folder, and so may corrupt a database in it."""
    path = path.resolve()
    patterns: list[tuple[str, str | re.Pattern[str]]] = [*_CLOUD_FOLDERS.items()]
    patterns += _TRANSLATED_CLOUD_FOLDERS().items()
    for folder in (path, *path.parents):
        for service, pattern in patterns:
            if re.fullmatch(pattern, folder.name):
                return service
        if os.path.lexists(folder / ".stfolder"):
            return "Syncthing"
    return None


def media_for(path: Path) -> str | None:
    """The name of the recording beside a subtitle file: `talk.mp4` for `talk.en.srt`."""
    if path.suffix.lower() not in {".srt", ".vtt"}:
        return None
    shorter = Path(path.stem).stem
    names = [path.stem] if path.stem.rpartition(".")[2].lower() in RECORDINGS else []
    names += [
        f"{stem}.{spelling}"
        for stem in (path.stem, shorter)
        for extension in sorted(RECORDINGS, reverse=True)
        for spelling in (extension, extension.upper())
    ]
    return next((normalize(name) for name in names if os.path.lexists(path.parent / name)), None)


def template_folders(root: Path, inner: Iterable[str]) -> set[Path]:
    """Those that the vault's settings name; failing that, an `inner` one that looks the part."""
    vault = _vault_of.__wrapped__(root.absolute())
    configured = _configured_templates(vault) if vault else set()
    if configured:
        inside = (folder for folder in configured if folder.is_relative_to(root.absolute()))
        return {root / folder.relative_to(root.absolute()) for folder in inside}
    named = (root / name for name in inner if name.lower().lstrip("_") in _TEMPLATE_NAMES())
    return {folder for folder in named if _holds_templates(folder)}


@lru_cache(maxsize=1024)
def _vault_of(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".obsidian")), None)


def _configured_templates(vault: Path) -> set[Path]:
    folders = set()
    for file, key in TEMPLATE_SETTINGS.items():
        try:
            folder = json.loads((vault / ".obsidian" / file).read_bytes())[key].strip("/")
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            continue
        if folder:
            folders.add(vault / folder)
    return folders


def _holds_templates(folder: Path) -> bool:
    """Nearly all Markdown, unlike a web app's, and much of it with blanks to fill in."""
    try:
        files = [path for path in islice(folder.rglob("[!.]*"), _SAMPLE_FILES) if path.is_file()]
        notes = [path for path in files if path.suffix.lower() in {".md", ".base", ".canvas"}]
        blanks = sum(map(_is_template, notes))
    except OSError:
        return False
    return blanks > 0 and len(notes) >= 0.8 * len(files) and blanks >= len(notes) / 3


def _is_template(path: Path) -> bool:
    if any(name in path.stem.lower() for name in _TEMPLATE_NAMES()):
        return True
    with path.open("rb") as file:
        return bool(_PLACEHOLDER.search(file.read(_SAMPLE_BYTES)))


def _quote(text: str) -> str:
    return quote(os.fsencode(text), safe="")
