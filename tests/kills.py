"""Killing a real indexer at a seeded point, and comparing its home with an unbroken one."""

import multiprocessing
import random
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from sennit import NotFoundError, Sennit

EXAMPLES = Path(__file__).parent.parent / "examples"
SCENARIOS = ("first index", "update", "forget and purge", "rebuild", "import")
ACKNOWLEDGED = "acknowledged"
PATIENCE_SECONDS = 120
# What must be equal. Left out are the times of arrival, and vectors' last digits, which depend on
# the batch.
COMPARED = {
    "ledger.db": {
        "sources": '"group", id, origin, family, position, parent, hash',
        "events": '"group", id, kind, source, query',
        "chunks": "id, source, family, ordinal, vector_key",
        "vectors": "key, model",
        **dict.fromkeys(("files", "roots", "terms", "names", "spaces", "pending"), "*"),
    },
    "graph/graph.db": {
        "passages": "id, source, facets",
        "entities": "id, label, mentions, passages",
        "mentions": "passage, entity, about, start",
        "edges": "id, passage, subject, predicate, object, fact, valid_at, invalid_at",
    },
}


@cache
def processes():
    """Children are forked from a parent that has only imported Sennit, which saves seconds each."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["sennit.client", "onnxruntime", "pytest"])
    return context


def contents(home):
    found = {}
    for file, tables in COMPARED.items():
        with closing(sqlite3.connect(home / file)) as db:
            for table, columns in tables.items():
                found[table] = Counter(db.execute(f"SELECT {columns} FROM {table}"))
    return found


def work(scenario, home, place, tell=lambda message: None):
    """A long write between short ones. Doing it twice has the same effect as doing it once."""

    def progress(step, done, total):
        tell(step)

    with Sennit(home) as memory:
        tell("Opened")
        memory.add({"id": "before", "text": "Odile keeps the quince jam."}, progress=progress)
        tell(f"{ACKNOWLEDGED} before")
        memory.record({"id": "seen", "kind": "viewed", "source": "before"})
        tell(f"{ACKNOWLEDGED} seen")
        if scenario == "forget and purge":
            with suppress(NotFoundError):
                memory.forget("notes/daily", "notes/Teapot.md", purge=True, progress=progress)
        elif scenario == "rebuild":
            memory.rebuild(progress=progress)
        elif scenario == "import":
            memory.import_(place / "export.jsonl", progress=progress)
        else:
            memory.index(place / "notes", place / "code", place / "facts.jsonl", progress=progress)
        memory.add({"id": "after", "text": "Nimbus wants medlar jelly."}, progress=progress)
        tell(f"{ACKNOWLEDGED} after")


class Trials:
    def __init__(self, place):
        self._place, self._references = place, {}
        for name in ("notes", "code"):
            shutil.copytree(EXAMPLES / "workspace" / name, place / name)
        shutil.copy(EXAMPLES / "facts.jsonl", place)
        with Sennit(place / "base") as memory:
            memory.index(place / "notes", place / "code", place / "facts.jsonl")
            memory.record({"id": "old", "kind": "used", "source": "notes/signing.md"})
            memory.export(place / "export.jsonl")
        notes = place / "notes"
        (notes / "signing.md").rename(notes / "decisions" / "certificates.md")
        (notes / "Nimbus.md").unlink()
        (notes / "Puddle.md").write_text("# Puddle\n\nRewritten by [[Odile]] for [[Kettle]].\n")
        (notes / "Kettle.md").write_text("# Kettle\n\nIt replaces Teapot and Fastlane.\n")

    def kill(self, scenario, seed):
        """Returns the step after which the kill came, and what was then found wrong."""
        pauses, expected = self._reference(scenario)
        chance = random.Random(seed)
        # By step and not by time, or nearly every kill would land in the embedding.
        steps = chance.randrange(1, len(pauses))
        home = self._home(scenario, "killed")
        told = self._run(scenario, home, steps, chance.uniform(0, pauses[steps]))
        heard = [message for message, _ in told]
        with Sennit(home) as memory:
            faults = list(memory.doctor().problems)
            memory.search("who keeps the quince jam?", profile="fast")
            kept = {info.source for info in memory.list()}
        kept |= {row[1] for row in _events(home)}
        acknowledged = {m.split()[1] for m in heard if m.startswith(ACKNOWLEDGED)}
        faults += [f"lost {name}" for name in acknowledged - kept]
        work(scenario, home, self._place)
        with Sennit(home) as memory:
            faults += memory.doctor().problems
        for table, rows in contents(home).items():
            if differing := (rows - expected[table]) + (expected[table] - rows):
                faults.append(f"{table} differs: {list(differing)[:2]}")
        return heard[-1], faults

    def _reference(self, scenario):
        if scenario not in self._references:
            home = self._home(scenario, "whole")
            pauses = [pause for _, pause in self._run(scenario, home)]
            self._references[scenario] = pauses, contents(home)
        return self._references[scenario]

    def _home(self, scenario, name):
        home = self._place / name
        shutil.rmtree(home, ignore_errors=True)
        if scenario not in {"first index", "import"}:
            shutil.copytree(self._place / "base", home)
        return home

    def _run(self, scenario, home, steps=None, delay=0.0):
        """What the child said, each with the seconds since it last spoke."""
        ours, theirs = processes().Pipe(duplex=False)
        child = processes().Process(target=work, args=(scenario, home, self._place, theirs.send))
        child.start()
        theirs.close()
        told, last = [], time.perf_counter()
        with ours, suppress(EOFError):
            while ours.poll(PATIENCE_SECONDS):
                told.append((ours.recv(), time.perf_counter() - last))
                last = time.perf_counter()
                if len(told) == steps:
                    time.sleep(delay)
                    child.kill()
        child.join(PATIENCE_SECONDS)
        child.kill()
        if child.exitcode is None or child.exitcode > 0:
            raise RuntimeError(f"the indexer failed by itself in {scenario!r}")
        return told


def _events(home):
    with closing(sqlite3.connect(home / "ledger.db")) as db:
        return db.execute('SELECT "group", id FROM events').fetchall()
