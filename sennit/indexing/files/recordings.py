"""Recordings in a folder. They are too large to hold in memory, and are transcribed later."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection

from sennit.core.config.settings import Settings
from sennit.core.errors import UnreadableError
from sennit.core.ids import digest, digest_bytes
from sennit.models.media import speech
from sennit.readers.shared.links import RECORDINGS
from sennit.readers.shared.names import split_name
from sennit.stores.ledger.files import File
from sennit.stores.ledger.modelled import transcripts
from sennit.stores.ledger.modelled.transcripts import Transcript

SUBTITLE_SUFFIXES = frozenset({".srt", ".vtt"})
_SAMPLES, _SAMPLE_BYTES = 64, 16_384


def is_recording(name: str) -> bool:
    return split_name(name)[1] in RECORDINGS


def subtitles_in(folder: Path) -> dict[str, list[Path]]:
    """By the names that they go by: `talk.en` and `talk` for `talk.en.srt`."""
    found = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in SUBTITLE_SUFFIXES:
            for name in {path.stem, Path(path.stem).stem}:
                found[name].append(path)
    return found


def fingerprint(path: Path, settings: Settings, *, subtitled: bool) -> str:
    """A large file is known by samples and by when it was saved, or each run would read it all."""
    stat = path.stat()
    is_large = stat.st_size > settings.max_file_bytes
    content = b"".join(_sampled(path, stat.st_size)) if is_large else path.read_bytes()
    reading = (is_large and stat.st_mtime_ns, subtitled, *conditions(settings))
    return f"{digest_bytes(content)}:{digest(path, *reading, size=4)}"


def conditions(settings: Settings) -> tuple[object, ...]:
    return _obstacle(settings), method(settings)


def can_transcribe(settings: Settings) -> bool:
    return _obstacle(settings) is None


def method(settings: Settings) -> str:
    return f"{settings.speech.model} {settings.speech.language or ''}".strip()


def transcripts_for(db: Connection, file: File, path: Path, settings: Settings) -> list[Transcript]:
    """Those that these bytes have under whatever name, one for each method.

    That of the settings comes first, even if it has yet to begin. Another serves until it is done.
    """
    obstacle, wanted = _obstacle(settings), method(settings)
    if obstacle and not transcripts.exist(db, file.group):
        raise UnreadableError(obstacle)
    with path.open("rb") as stream:
        content = hashlib.file_digest(stream, "sha256").hexdigest()
    kept = {each.method: each for each in transcripts.of_content(db, file.group, content)[::-1]}
    if obstacle and not any(each.done for each in kept.values()):
        raise UnreadableError(obstacle)
    return [kept.pop(wanted, Transcript(content, wanted)), *kept.values()]


def _obstacle(settings: Settings) -> str | None:
    if not settings.speech.enabled:
        cure = "set speech.enabled = true"
    elif not speech.is_installed():
        cure = "pip install 'sennit[speech]'"
    else:
        return None
    return f"a recording; to transcribe it, {cure}, or put subtitles of its name beside it"


def _sampled(path: Path, size: int) -> Iterator[bytes]:
    yield str(size).encode()
    with path.open("rb") as stream:
        for offset in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
            stream.seek(offset)
            yield stream.read(_SAMPLE_BYTES)
