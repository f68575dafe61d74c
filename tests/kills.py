"""Killing a real indexer at a seeded point, and comparing its home with an unbroken one."""

import multiprocessing
import random
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest

from sennit import NotFoundError, Sennit
from tests.models.providers import Providers

EXAMPLES = Path(__file__).parent.parent / "examples"
SCENARIOS = (
    "first index", "sync", "forget", "update", "import", "migrate", "rebuild", "forget and purge",
)  # fmt: skip
FORGOTTEN, SECRET = "zanzibarq", "quokkaq"
"""One was forgotten before the trials, though its file is still there; the other is in them."""
TALK = [
    {"id": "asked", "parent": "talk", "speaker": "user", "text": f"Is {SECRET} [[Odile]]'s code?"},
    {"id": "replied", "parent": "talk", "speaker": "assistant", "text": f"Yes, {SECRET}."},
    {"id": "thanked", "parent": "talk", "speaker": "user", "text": "Thanks."},
]
DOOMED = ("notes/daily", "notes/Teapot.md", "asked")
CORRECTED = "Does [[Odile]] have a locker?"
OTHER_EMBEDDER = "openai:text-embedding-3-small"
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
        **dict.fromkeys(
            ("files", "roots", "terms", "names", "spaces", "pending", "tombstones"), "*"
        ),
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


@contextmanager
def provider(scenario):
    """Settings. A migration goes to a hosted model on loopback, which ends with this process."""
    if scenario != "migrate":
        yield {}
        return
    with Providers() as server, pytest.MonkeyPatch.context() as patch:
        server.set_keys(patch)
        yield {"base_urls": server.base_urls}


def work(scenario, home, place, tell=lambda message: None):
    """A long write between short ones. Doing it twice has the same effect as doing it once."""

    def progress(step, done, total):
        tell(step)

    with provider(scenario) as settings, Sennit(home, **settings) as memory:
        tell("Opened")
        memory.add({"id": "before", "text": "Odile keeps the quince jam."}, progress=progress)
        tell(f"{ACKNOWLEDGED} before")
        memory.record({"id": "seen", "kind": "viewed", "source": "before"})
        tell(f"{ACKNOWLEDGED} seen")
        if scenario.startswith("forget"):
            with suppress(NotFoundError):
                memory.forget(*DOOMED, purge="purge" in scenario, progress=progress)
        elif scenario == "update":
            memory.update("asked", text=CORRECTED, tags=["corrected"], progress=progress)
        elif scenario == "rebuild":
            memory.rebuild(progress=progress)
        elif scenario == "import":
            memory.import_(place / "export.jsonl", progress=progress)
        elif scenario == "migrate":
            memory.migrate(OTHER_EMBEDDER, drop_old=True, progress=progress)
        else:
            memory.index(place / "notes", place / "code", place / "facts.jsonl", progress=progress)
        tell(f"{ACKNOWLEDGED} {scenario}")
        memory.add({"id": "after", "text": "Nimbus wants medlar jelly."}, progress=progress)
        tell(f"{ACKNOWLEDGED} after")


def served(memory, word):
    """Whether any way of reading gives the word."""
    reads = [memory.list(), memory.events()]
    for query in (word, "the code for Odile's locker"):
        result = memory.search(query, profile="fast", k=30, neighbors=1)
        reads += [result.context, result.hits, memory.search_graph(query, k=30)]
    with suppress(NotFoundError):
        reads.append(memory.graph("Odile"))
    return word in repr(reads)


def on_disk(home, word):
    return any(word.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


class Trials:
    def __init__(self, place):
        self._place, self._references = place, {}
        for name in ("notes", "code"):
            shutil.copytree(EXAMPLES / "workspace" / name, place / name)
        shutil.copy(EXAMPLES / "facts.jsonl", place)
        notes = place / "notes"
        (notes / "locker.md").write_text(f"# Locker\n\nThe code for [[Odile]] is {FORGOTTEN}.\n")
        with Sennit(place / "base") as memory:
            memory.index(notes, place / "code", place / "facts.jsonl")
            memory.add(TALK)
            memory.record({"id": "old", "kind": "used", "source": "notes/signing.md"})
            memory.forget("notes/locker.md")
            memory.export(place / "export.jsonl")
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
        acknowledged = {m.partition(" ")[2] for m in heard if m.startswith(ACKNOWLEDGED)}
        faults = _faults(scenario, home, acknowledged)
        work(scenario, home, self._place)
        faults += _faults(scenario, home, {"before", "seen", scenario, "after"})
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


def _faults(scenario, home, acknowledged):
    with provider(scenario) as settings, Sennit(home, **settings) as memory:
        faults = list(memory.doctor().problems)
        kept = {info.source for info in memory.list()} | {event.id for event in memory.events()}
        landed = {
            "forget": "asked" not in kept,
            "update": "asked" in kept and memory.get("asked").text == CORRECTED,
            "import": "asked" in kept,
            "migrate": memory.status().embedder == OTHER_EMBEDDER,
            "rebuild": "asked" in kept,
        }.get(scenario.split()[0], "notes/Kettle.md" in kept)
        faults += [
            f"lost {name}" for name in acknowledged - kept - ({scenario} if landed else set())
        ]
        # A new home has forgotten nothing.
        gone = [] if scenario == "first index" else [FORGOTTEN]
        erased = [*gone]
        if scenario.startswith("forget") and landed:
            gone.append(SECRET)
            erased += [SECRET] if scenario in acknowledged else []
        faults += [f"served {word}" for word in gone if served(memory, word)]
        if "asked" in kept and scenario == "forget" and not served(memory, SECRET):
            faults.append("a forget that was not committed hides its text")
    return faults + [f"{word} is on disk" for word in erased if on_disk(home, word)]
