"""Transcribing the recordings that wait. Each window is committed, so a run that ends resumes."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from sennit.core.errors import ModelError, UnreadableError
from sennit.core.types.reports import IndexReport, Skipped
from sennit.indexing import intake
from sennit.indexing.files.recordings import can_transcribe, method
from sennit.indexing.files.walk import on_disk
from sennit.indexing.run import Run
from sennit.models.media.speech import SAMPLE_RATE, WINDOW, Samples, open_listener
from sennit.stores.ledger import Ledger, files, queue, sources
from sennit.stores.ledger.modelled import transcripts
from sennit.stores.ledger.modelled.transcripts import Transcript

STEP = "Transcribing"
"""Its progress is in seconds of one recording."""


def is_waiting(ledger: Ledger) -> bool:
    with ledger.read() as db:
        return bool(queue.size(db, queue.TRANSCRIBE))


def transcribe_next(run: Run) -> None:
    """One recording, so that each is searchable as soon as it is done.

    One that cannot be done now leaves the queue, and the next look at its group puts it back.
    """
    with run.ledger.read() as db:
        group, names = next(iter(queue.take(db, queue.TRANSCRIBE, 1).items()), ("", []))
        kept = transcripts.get(db, group, names[0], method(run.settings)) if names else None
        path = on_disk(files.list_roots(db, group), names[0]) if kept else None
    is_due = kept and not kept.done and can_transcribe(run.settings)
    try:
        if kept and path and is_due and not _listen(run, group, names[0], path, kept):
            return
    except UnreadableError as error:
        run.report.skipped.append(Skipped(names[0], str(error)))
        with run.ledger.write() as db:
            files.mark_skipped(db, group, names[0], str(error))
            transcripts.forget(db, group, names)
    except OSError as error:
        run.report.warnings.append(f"{names[0]} cannot be read ({error.strerror}), so it waits")
    except ModelError as error:
        run.report.warnings.append(f"recordings wait for the next run: {error}")
        with run.ledger.write() as db:
            queue.cancel(db, queue.TRANSCRIBE)
    with run.ledger.write() as db:
        queue.finish(db, queue.TRANSCRIBE, group, names)


def _listen(run: Run, group: str, name: str, path: Path, kept: Transcript) -> bool:
    """Whether it came to the end."""
    from sennit.readers.recording import open_sound, read_transcript

    listener = open_listener(run.settings.speech.model, run.settings.speech.language)
    with open_sound(path, kept.position, SAMPLE_RATE) as (length, sound):
        run.progress(STEP, int(kept.position), int(length))
        ahead = np.empty(0, np.float32)
        while len(ahead := _filled(ahead, sound)):
            heard = listener.hear(ahead[:WINDOW])
            said = [(round(kept.position + at, 2), text) for at, text in heard.segments]
            position = kept.position + heard.samples / SAMPLE_RATE
            kept = replace(kept, position=position, segments=[*kept.segments, *said])
            ahead = ahead[heard.samples :]
            with run.ledger.write() as db:
                transcripts.put(db, group, name, kept)
            run.progress(STEP, int(position), int(max(length, position)))
            if run.stop.is_set() and len(ahead):
                return False
    if not kept.position and length:
        raise UnreadableError("damaged: none of its sound can be decoded; convert it to MP3")
    with run.ledger.write() as db:
        transcripts.put(db, group, name, replace(kept, done=True))
        entry, old = sources.entries(db, group, [name])[name], sources.get(db, group, [name])[name]
        read = read_transcript(kept.segments, name, run.settings.zone)
        source = replace(old, blocks=read.blocks, title=read.title)
        intake.store(db, [(source, entry.origin)], IndexReport())
    return True


def _filled(ahead: Samples, sound: Iterator[Samples]) -> Samples:
    """With more than a window, unless the recording ends first."""
    pieces, size = [ahead], len(ahead)
    while size <= WINDOW and (piece := next(sound, None)) is not None:
        pieces.append(piece)
        size += len(piece)
    return np.concatenate(pieces)
