"""Bringing the ledger in line with files and folders."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection

from sennit.code.languages import is_code
from sennit.core.config.settings import Settings, Study
from sennit.core.errors import InputError, SennitError
from sennit.core.types.reports import IndexReport, Skipped
from sennit.core.types.sources import Source
from sennit.core.unicode import without_surrogates
from sennit.indexing import intake
from sennit.indexing.files import forgotten
from sennit.indexing.files.commit_dates import CommitDates
from sennit.indexing.files.contents import contents, counted, fingerprint
from sennit.indexing.files.inspection import Seen, refused
from sennit.indexing.files.marks import log_marks
from sennit.indexing.files.recordings import can_transcribe, is_recording, method, transcripts_for
from sennit.indexing.files.reviews import log_reviews
from sennit.indexing.files.stamps import Stamps
from sennit.indexing.files.survey import Survey, survey
from sennit.indexing.files.vaults import media_for, vault_url
from sennit.indexing.media.pictures import queue_pictures
from sennit.indexing.run import Run
from sennit.indexing.upkeep import expiry
from sennit.indexing.vectors.workers import ReadJob
from sennit.readers import ReadOptions
from sennit.readers.formats import MalformedRecordsError
from sennit.readers.shared.links import IMAGES
from sennit.readers.shared.names import split_name
from sennit.readers.shared.secrets import SecretError
from sennit.readers.shared.unread import name_only
from sennit.stores.ledger import files, queue, sources, tombstones
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.ledger.files import File
from sennit.stores.ledger.modelled import transcripts
from sennit.stores.ledger.modelled.transcripts import Transcript

FILES_PER_COMMIT = 500


@dataclass(frozen=True, slots=True)
class _Reading:
    file: File
    sources: Sequence[Source] = ()
    keeps_text: bool = False
    transcripts: Sequence[Transcript] = ()


def sync(run: Run, group: str, paths: Sequence[Path], changes: Sequence[Path] = ()) -> None:
    with run.ledger.read() as db:
        found = survey(db, run.settings, group, paths, changes)
        changed, gone = found.changed, found.gone
        _count_unchanged(db, found, changed, run.report)
        used = {seen.root.name for seen in found.seen.values()}
        roots = {found.roots[name] for name in used} - set(files.list_roots(db, group))
    if roots or found.returned:
        with run.ledger.write() as db:
            for root in roots:
                files.put_root(db, root)
            tombstones.put_files(db, group, found.returned)
    with closing(CommitDates()) as commits:
        for number, batch in enumerate(batches(changed, FILES_PER_COMMIT)):
            readings, done = [], number * FILES_PER_COMMIT
            run.progress("Reading", done, len(changed))
            for reading in _read(run, group, batch, found.moves, commits):
                readings.append(reading)
                if len(readings) < len(batch):
                    run.progress("Reading", done + len(readings), len(changed))
            with run.ledger.write() as db:
                _commit(db, group, readings, found.moves, run.report, run.settings.study)
            if run.stop.is_set():
                return
    if gone:
        with run.ledger.write() as db:
            left = sources.from_origins(db, (file.origin for file in gone))
            intake.remove(db, left)
            files.remove(db, group, (file.id for file in gone))
            files.drop_empty_roots(db, group)
        run.report.removed += len(left)
    if changed:
        run.progress("Reading", len(changed), len(changed))
    _queue_recordings(run, group)
    surveyed = [seen.file for seen in found.seen.values()]
    queue_pictures(run, group, (*surveyed, *_passed_pictures(run, found.stamps)))
    if stamped := list(filter(found.stamps.has_one_for, surveyed)):
        with run.ledger.transaction(durable=False) as db:
            found.stamps.keep(db, stamped)


def read_options(settings: Settings) -> ReadOptions:
    return ReadOptions(
        zone=settings.zone,
        max_chars=settings.chunking.max_chars,
        max_bytes=settings.max_file_bytes,
        ocr=settings.ocr,
        pictures=bool(settings.picture_embedder),
    )


def _passed_pictures(run: Run, stamps: Stamps) -> list[File]:
    """Some may still lack their vector."""
    if not run.picture_embedder:
        return []
    names = (name for name in stamps.ids() if split_name(name)[1] in IMAGES)
    with run.ledger.read() as db:
        return list(files.get(db, stamps.group, names).values())


def _queue_recordings(run: Run, group: str) -> None:
    if not can_transcribe(run.settings):
        return
    with run.ledger.read() as db:
        waiting = set(transcripts.unfinished(db, group, method(run.settings)))
        waiting -= queue.waiting(db, queue.TRANSCRIBE, group, waiting)
    if waiting:
        with run.ledger.write() as db:
            queue.add(db, queue.TRANSCRIBE, group, waiting)


def _count_unchanged(
    db: Connection, found: Survey, changed: Sequence[Seen], report: IndexReport
) -> None:
    names = found.seen.keys() - {seen.file.id for seen in changed}
    same = [found.known[name] for name in names]
    skipped = [Skipped(file.id, file.skipped) for file in same if file.skipped]
    report.skipped += sorted([*skipped, *found.stamps.skipped()], key=lambda it: it.source)
    report.unchanged += found.stamps.count_sources()
    report.unchanged += files.count_sources(db, *(file for file in same if not file.skipped))


def _read(
    run: Run, group: str, batch: Sequence[Seen], moves: Mapping[str, File], commits: CommitDates
) -> Iterator[_Reading]:
    options = read_options(run.settings)
    opened: list[tuple[Seen, datetime]] = []
    skipped = [seen for seen in batch if seen.file.skipped]
    origins = {seen.file.id: moves.get(seen.file.id, seen.file).origin for seen in batch}
    with run.ledger.read() as db:
        parts = tombstones.of_parts(db, origins.values())
    unread = [seen for seen in batch if not seen.file.skipped]

    def jobs() -> Iterator[ReadJob]:
        for seen in (seen for seen in unread if not is_recording(seen.file.id)):
            try:
                data, modified = contents(seen.path), seen.path.stat().st_mtime
            except OSError as error:
                skipped.append(refused(seen, error))
                continue
            # It may have changed since the survey.
            file = replace(seen.file, hash=fingerprint(data, seen.path, run.settings))
            committed = commits.of(seen.path, data) if is_code(file.id) else None
            saved = datetime.fromtimestamp(modified, UTC)
            opened.append((replace(seen, file=file), committed or saved))
            yield ReadJob(data, file.id, options, file.named)

    for index, outcome in enumerate(run.workers.read(jobs())):
        seen, modified = opened[index]
        try:
            if isinstance(outcome, SennitError):
                raise outcome
            read = [_placed(intake.grouped(source, group), seen, modified) for source in outcome]
            read = _wanted(run, seen.file, read, parts.get(origins[seen.file.id]))
            yield _Reading(counted(seen.file, len(read)), read)
        except SennitError as error:
            if seen.file.named and isinstance(error, InputError):
                # What the file held before stays as it was.
                run.fail_later(SennitError(str(error)))
                continue
            file = replace(seen.file, skipped=str(error))
            keeps_text = isinstance(error, MalformedRecordsError)
            unlisted = isinstance(error, SecretError)
            skipped.append(replace(seen, file=file, keeps_text=keeps_text, unlisted=unlisted))
    for seen in (seen for seen in unread if is_recording(seen.file.id)):
        try:
            yield _recording(run, seen)
        except OSError as error:
            skipped.append(refused(seen, error))
        except SennitError as error:
            skipped.append(replace(seen, file=replace(seen.file, skipped=str(error))))
    for seen in skipped:
        run.report.skipped.append(Skipped(seen.file.id, seen.file.skipped or ""))
        named = _by_name(run, seen)
        yield _Reading(counted(seen.file, len(named)), named, seen.keeps_text)


def _recording(run: Run, seen: Seen) -> _Reading:
    """Until it is transcribed, and where subtitles speak for it, it has only its name."""
    from sennit.readers.recording import read_transcript

    with run.ledger.read() as db:
        kept = [] if seen.subtitled else transcripts_for(db, seen.file, seen.path, run.settings)
    segments = next((transcript.segments for transcript in kept if transcript.done), ())
    source = read_transcript(segments, seen.file.id, run.settings.zone)
    read = _unopened(run, seen, source)
    return _Reading(seen.file, read, transcripts=kept if read else ())


def _by_name(run: Run, seen: Seen) -> list[Source]:
    """A file that is skipped can still be found."""
    if seen.unlisted:
        return []
    if seen.keeps_text:
        with run.ledger.read() as db:
            if files.count_sources(db, seen.file):
                return []
    with suppress(OSError, InputError):
        return _unopened(run, seen, name_only(seen.file.id, run.settings.zone))
    return []


def _unopened(run: Run, seen: Seen, source: Source) -> list[Source]:
    """The source of a file that no worker has read, unless it has expired."""
    modified = datetime.fromtimestamp(seen.path.stat().st_mtime, UTC)
    placed = _placed(intake.grouped(source, seen.file.group), seen, modified)
    return _wanted(run, seen.file, [placed], None)


def _wanted(run: Run, file: File, read: list[Source], gone: set[str] | None) -> list[Source]:
    if gone:
        read, cut = forgotten.remaining(file, read, gone)
        why = f"forgotten, or turns of it were; index {file.id} by its own path to bring that back"
        run.report.skipped += (Skipped(name, why) for name in cut)
    live = [source for source in read if not expiry.is_over(source, run.settings)]
    if expired := len(read) - len(live):
        run.report.skipped.append(Skipped(file.id, f"{expired:,} of its sources have expired"))
    return live


def _placed(source: Source, seen: Seen, modified: datetime) -> Source:
    path = without_surrogates(str(seen.path))
    if source.kind in {"record", "fact"}:
        return replace(source, path=path)
    if any(block.offset is not None for block in source.blocks) and (media := media_for(seen.path)):
        source = replace(source, blocks=tuple(replace(b, media=media) for b in source.blocks))
    url = vault_url(Path(seen.root.path), seen.file.relative)
    return replace(source, path=path, url=url, modified=modified)


def _commit(
    db: Connection,
    group: str,
    readings: Sequence[_Reading],
    moves: Mapping[str, File],
    report: IndexReport,
    study: Study,
) -> None:
    uncounted = IndexReport()  # A file that is skipped is reported as that alone.
    for reading in readings:
        if old := moves.get(reading.file.id):
            _move(db, old, reading, uncounted if reading.file.skipped else report)
    incoming = [(s, r.file.origin) for r in readings if not r.file.skipped for s in r.sources]
    names = [(s, r.file.origin) for r in readings if r.file.skipped for s in r.sources]
    log_marks(db, group, [source for source, _ in incoming], study)
    intake.store(db, incoming, report)
    intake.store(db, names, uncounted)
    kept = {(source.group, source.id) for source, _ in (*incoming, *names)}
    had = sources.from_origins(db, (r.file.origin for r in readings if not r.keeps_text))
    left = [entry for entry in had if (entry.group, entry.id) not in kept]
    log_reviews(db, group, [source for source, _ in incoming], left)
    intake.remove(db, left)
    report.removed += len(left)
    files.put(db, [reading.file for reading in readings])
    for reading in (reading for reading in readings if is_recording(reading.file.id)):
        if not reading.keeps_text:
            transcripts.forget(db, group, [reading.file.id])
        for transcript in reading.transcripts:
            transcripts.put(db, group, reading.file.id, transcript)


def _move(db: Connection, old_file: File, reading: _Reading, report: IndexReport) -> None:
    """Sources that are named after their file take their history to its new name."""
    tombstones.move_parts(db, old_file.origin, reading.file.origin)
    by_id = {(source.group, source.id): source for source in reading.sources}
    for old in sources.from_origins(db, [old_file.origin]):
        new = by_id.get((old.group, reading.file.id + old.id.removeprefix(old_file.id)))
        if new and not sources.entries(db, new.group, [new.id]):
            intake.move(db, old, new)
            # It is about to be stored, and counted, as a new source.
            report.moved, report.added = report.moved + 1, report.added - 1
