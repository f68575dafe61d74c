"""Giving pictures their vectors, when the `picture_embedder` setting names a model."""

from collections.abc import Iterable

from sennit.core.errors import ModelError, UnreadableError
from sennit.core.ids import digest_bytes
from sennit.core.types.reports import Skipped
from sennit.indexing.files.walk import on_disk
from sennit.indexing.run import Run
from sennit.models.media.pictures import LONGEST_SIDE, PictureEmbedder
from sennit.models.protocols import RefusedError
from sennit.models.regions import check_region
from sennit.readers.shared.links import IMAGES
from sennit.readers.shared.names import split_name
from sennit.stores.ledger import files, queue, sources
from sennit.stores.ledger.files import File
from sennit.stores.ledger.modelled import pictures

MAX_REFUSALS = 3
"""In a row. One may be a content filter's; more mean a model that takes no pictures."""


def queue_pictures(run: Run, group: str, surveyed: Iterable[File]) -> None:
    """A vector of what a file no longer shows goes at once, with a model or without."""
    now = {f.id: f.content for f in surveyed if f.content and split_name(f.id)[1] in IMAGES}
    with run.ledger.read() as db:
        had = pictures.states(db, group, now)
        stale = [name for name, (_, content) in had.items() if content != now[name]]
        owed = set()
        if run.picture_embedder and now:
            owed = {name for name in now if had.get(name) != (run.picture_embedder.id, now[name])}
            owed -= {skipped.source for skipped in files.skipped(db, [group])}
            owed = set(sources.entries(db, group, owed))
            owed -= queue.waiting(db, queue.PICTURES, group, owed)
    if stale or owed:
        with run.ledger.write() as db:
            pictures.forget(db, group, stale)
            queue.add(db, queue.PICTURES, group, owed)


def embed_pictures(run: Run) -> None:
    """One that cannot be done now leaves the queue, and the next look at its file puts it back."""
    refusals = 0
    for group, [name] in run.drain(queue.PICTURES, "Embedding pictures", 1):
        try:
            if run.picture_embedder:
                _embed(run, run.picture_embedder, group, name)
            refusals = 0
        except UnreadableError as error:
            run.report.skipped.append(Skipped(name, str(error)))
            with run.ledger.write() as db:
                files.mark_skipped(db, group, name, str(error))
        except OSError as error:
            run.report.warnings.append(f"{name} cannot be read ({error.strerror}), so it waits")
        except ModelError as error:
            refusals = refusals + 1 if isinstance(error, RefusedError) else MAX_REFUSALS
            which = f"{name} waits" if refusals < MAX_REFUSALS else "pictures wait"
            run.report.warnings.append(f"{which} for the next run: {error}")
        with run.ledger.write() as db:
            queue.finish(db, queue.PICTURES, group, [name])
            if refusals >= MAX_REFUSALS:
                queue.cancel(db, queue.PICTURES)


def _embed(run: Run, model: PictureEmbedder, group: str, name: str) -> None:
    from sennit.readers.image import as_jpeg

    with run.ledger.read() as db:
        # It may have been forgotten since it was queued.
        path = sources.entries(db, group, [name]) and on_disk(files.list_roots(db, group), name)
    if not path:
        return
    content = digest_bytes(data := path.read_bytes())
    with run.ledger.read() as db:
        vector = pictures.of_content(db, group, model.id, content)
    if vector is None:
        check_region(run.settings, [group], model.id)
        vector = model.embed_picture(as_jpeg(data, LONGEST_SIDE))
    with run.ledger.write() as db:
        pictures.put(db, group, name, model.id, content, vector)
