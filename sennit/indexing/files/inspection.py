"""Looking at one file: its fingerprint, or why it is skipped."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import Connection

from sennit.core.config.settings import Settings
from sennit.indexing.files import recordings
from sennit.indexing.files.contents import contents, counted, fingerprint, shares_ids
from sennit.readers.formats import has_size_limit
from sennit.readers.shared.names import split_name
from sennit.readers.shared.unread import known_as
from sennit.stores.ledger import files
from sennit.stores.ledger.files import File, Root


@dataclass(frozen=True, slots=True)
class Seen:
    file: File
    root: Root
    path: Path
    keeps_text: bool = False
    """It is skipped for a reason that may pass, so what it held before stays."""
    unlisted: bool = False
    """It is skipped, and not even its name is indexed: a secret, a link, a forgotten file."""
    subtitled: bool = False


def refused(seen: Seen, error: OSError) -> Seen:
    file = replace(seen.file, hash="", skipped=f"cannot be read ({error.strerror})")
    return replace(seen, file=file, keeps_text=True)


@dataclass(frozen=True, slots=True)
class Inspector:
    db: Connection
    settings: Settings
    _subtitles: dict[Path, dict[str, list[Path]]] = field(default_factory=dict)
    """By folder, so that each is listed once."""

    def inspect(self, seen: Seen) -> Seen:
        try:
            if seen.file.skipped:
                return replace(seen, unlisted=True)
            if seen.file.named and not seen.path.is_file():
                file = replace(seen.file, skipped="not a regular file")
                return replace(seen, file=file, unlisted=True)
            if recordings.is_recording(seen.file.id):
                return self._recording(seen)
            return replace(seen, file=self._hashed(seen.file, seen.path))
        except OSError as error:
            return refused(seen, error)

    def subtitles(self, recording: Path) -> list[Path]:
        if (folder := recording.parent) not in self._subtitles:
            self._subtitles[folder] = recordings.subtitles_in(folder)
        by_name = self._subtitles[folder]
        return by_name.get(recording.stem) or by_name.get(recording.name, [])

    def _recording(self, seen: Seen) -> Seen:
        subtitled = bool(self.subtitles(seen.path))
        marked = recordings.fingerprint(seen.path, self.settings, subtitled=subtitled)
        return replace(seen, file=replace(seen.file, hash=marked), subtitled=subtitled)

    def _hashed(self, file: File, path: Path) -> File:
        limit = self.settings.max_file_bytes
        if path.stat().st_size > limit and has_size_limit(file.id, named=file.named):
            reason = f"larger than max_file_bytes ({limit:,}); raise that setting, or split it"
            return replace(file, skipped=known_as(split_name(file.id)[1]) or reason)
        file = replace(file, hash=fingerprint(contents(path), path, self.settings))
        return counted(file, files.count_sources(self.db, file)) if shares_ids(file) else file
