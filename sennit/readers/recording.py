"""Audio and video: the sound as samples, and a transcript as a source."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.names import document
from sennit.readers.shared.unread import name_only

if TYPE_CHECKING:
    from sennit.models.media.speech import Samples

MAX_HOURS = 24
# FFmpeg goes by content, and a playlist under a recording's name would have it open other files.
_CONTAINERS = "mov,matroska,avi,mp3,wav,w64,flac,ogg,aac,asf,aiff,amr,caf,flv,mpeg,mpegts"
_RUN_UP_SECONDS = 2
"""A decoder needs some frames after a seek before its sound is right."""


def read_transcript(segments: Sequence[tuple[float, str]], source_id: str, zone: tzinfo) -> Source:
    if not segments:
        return name_only(source_id, zone)
    name = source_id.rpartition("/")[2]
    blocks = (Block(normalize(text), "media", media=name, offset=at) for at, text in segments)
    return document(source_id, blocks, zone)


@contextmanager
def open_sound(path: Path, start: float, rate: int) -> Iterator[tuple[float, Iterator["Samples"]]]:
    """Its length in seconds (0 if it does not say), and its sound from `start` on, in mono."""
    import av

    try:
        with (
            path.open("rb") as file,
            av.open(
                file, "r", options={"format_whitelist": _CONTAINERS}, metadata_errors="ignore"
            ) as container,
        ):
            if not container.streams.audio:
                raise UnreadableError("a video with no sound; put subtitles of its name beside it")
            length = (container.duration or 0) / av.time_base
            _check_length(length)
            yield length, _samples(container, start, rate)
    except av.FFmpegError as error:
        cause = f"damaged, or not a recording ({error.strerror})"
        raise UnreadableError(f"{cause}; convert it to MP3") from None


def _samples(container: Any, start: float, rate: int) -> Iterator["Samples"]:
    import av

    origin = container.start_time or 0
    if start > _RUN_UP_SECONDS:
        with suppress(av.FFmpegError):  # A stream with no index is decoded from its beginning.
            container.seek(origin + int((start - _RUN_UP_SECONDS) * av.time_base))
    resampler: Any = None
    shape, position = None, None
    for frame in _frames(container):
        if position is None:
            position = round(((frame.time or 0) - origin / av.time_base) * rate)
        # Recordings that were joined can change their format on the way.
        if shape != (shape := (frame.format.name, frame.layout.name, frame.rate)):
            resampler = av.AudioResampler("flt", "mono", rate)
        for mono in resampler.resample(frame):
            yield mono.to_ndarray()[0, max(0, round(start * rate) - position) :]
            position += mono.samples
        _check_length(position / rate)


def _frames(container: Any) -> Iterator[Any]:
    """As a player does, this passes over a damaged packet."""
    import av

    for packet in container.demux(container.streams.best("audio") or container.streams.audio[0]):
        with suppress(av.InvalidDataError):
            yield from packet.decode()


def _check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise UnreadableError(f"a recording of over {MAX_HOURS} hours; split it")
