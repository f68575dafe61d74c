"""What the writer is doing when it is killed: runs of calls to the public API."""

import shutil
import tarfile
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_lowercase

from sennit import Sennit
from tests.models.local.tiny import write_tiny_bert

EXAMPLES = Path(__file__).parents[2] / "examples"
FORMAT_1 = Path(__file__).parents[1] / "stores/ledger/fixtures/format-1.tar.xz"
GROUPS = ("default", "ada", "研究")
SCENARIOS = (
    "first index", "add", "remember", "update", "forget", "import", "migrate", "sync", "upgrade",
    "rebuild",
)  # fmt: skip
FILES = (
    "notes/Odile.md", "notes/Nimbus.md", "notes/Puddle.md", "notes/Teapot.md", "notes/signing.md",
    "notes/隐私合规.md", "notes/daily/2025-03-03.md", "code/puddle/cache.py",
    "code/puddle/forecast.py",
)  # fmt: skip
SMALL_WRITES = 24
BATCH = 12
FEW_RECENT = {"recent_chunks": 5}
"""So that some writes move chunks to LanceDB, and some do not."""

# Each of these words is in one place, so a search or a file's bytes tell if that is still there.
LOCKER, CODE, DIARY, PIN, LOGGED, KETTLE = (
    "zanzibarq", "quokkaq", "okapiq", "marzipanq", "gazeboq", "samovarq",
)  # fmt: skip
WORDS = [f"zib{first}{second}q" for first in ascii_lowercase for second in ascii_lowercase]
TALK = [
    {"id": "asked", "parent": "talk", "speaker": "user", "text": f"Is {CODE} [[Odile]]'s code?"},
    {"id": "replied", "parent": "talk", "speaker": "assistant", "text": f"Yes, {CODE}."},
    {"id": "thanked", "parent": "talk", "speaker": "user", "text": "Thanks."},
]
LOG = {
    "id": "log",
    "messages": [
        {"role": "user", "content": f"[[Odile]] hid the {LOGGED}.", "timestamp": "2024-01-01"},
        {"role": "user", "content": "I like quince.", "timestamp": "2024-06-01"},
    ],
}


@dataclass(frozen=True)
class Call:
    method: str
    arguments: tuple = ()
    options: dict = field(default_factory=dict)
    stores: tuple = ()
    """Words that a search must find once it has returned."""
    erases: tuple = ()
    """Words that no read may give once it has committed, and no file once it has returned."""

    def make(self, memory, progress=None):
        if self.method not in {"open", "close"}:
            tells = {} if self.method in {"remember", "record"} else {"progress": progress}
            getattr(memory, self.method)(*self.arguments, **self.options, **tells)


@dataclass(frozen=True)
class Scenario:
    home: Path | None
    """What it starts from."""
    aim: str
    """The method that most kills are for."""
    calls: list
    forgotten: tuple = (LOCKER,)
    """Before it starts, though the file is still there."""
    settings: dict = field(default_factory=dict)


def call(method, *arguments, stores=(), erases=(), **options):
    return Call(method, arguments, options, tuple(stores), tuple(erases))


def prepare(place):
    """Makes the files, models and homes that the scenarios need, and returns those by name."""
    first, second = (
        str(write_tiny_bert(place / f"model-{n}", width=16 * n, positions=128, seed=n))
        for n in (1, 2)
    )
    base, files = _base(place, first)
    with tarfile.open(FORMAT_1) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(place / "format-1")

    def scenario(aim, calls, home=base, settings=(), **others):
        seen = call("record", {"id": "seen", "kind": "viewed", "source": WORDS[-1]})
        around = [call("open"), _note(WORDS[-1]), seen, *calls, _note(WORDS[-2]), call("close")]
        return Scenario(home, aim, around, settings={**FEW_RECENT, **dict(settings)}, **others)

    new = {"home": None, "settings": {"embedder": first}}
    indexing = [call("index", *files, stores=[KETTLE])]
    updates = [
        call("update", "asked", text=f"Has [[Odile]] a {WORDS[0]}?", stores=WORDS[:1]),
        call("update", "thanked", tags=["corrected"], speaker="Lin"),
        call("update", WORDS[-1], title="Kettle", metadata={"checked": True}),
    ]
    forgets = [
        _note(WORDS[0]),
        call("forget", "asked", WORDS[0], erases=[CODE, WORDS[0]]),
        call("forget", "notes/daily", "notes/Teapot.md", erases=[DIARY]),
        call("forget", filter={"sources": "log", "until": "2024-02-01"}, erases=[LOGGED]),
        _exchange(WORDS[1]),
        call("forget", group="ada", all=True, purge=True, erases=[PIN, WORDS[1]]),
    ]
    return {
        "first index": scenario("index", indexing, forgotten=(), **new),
        "sync": scenario("index", indexing),
        "add": scenario("add", list(_adds())),
        "remember": scenario("remember", list(_remembers())),
        "update": scenario("update", updates),
        "forget": scenario("forget", forgets),
        "import": scenario(
            "import_", [call("import_", place / "export", stores=[CODE, PIN])], **new
        ),
        "migrate": scenario("migrate", [call("migrate", second, drop_old=True)]),
        "upgrade": scenario("open", [], home=place / "format-1" / "home"),
        "rebuild": scenario("rebuild", [call("rebuild")]),
    }


def _base(place, embedder):
    """A home, its export, and its files, which have changed and grown since."""
    notes, code = place / "notes", place / "code"
    for name in FILES:
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(EXAMPLES / "workspace" / name, place / name)
    facts = place / "facts.jsonl"
    facts.write_text("".join((EXAMPLES / "facts.jsonl").read_text("utf-8").splitlines(True)[:3]))
    (notes / "locker.md").write_text(f"# Locker\n\nThe code for [[Odile]] is {LOCKER}.\n")
    (notes / "daily" / "2025-05-01.md").write_text(f"[[Odile]] saw the {DIARY} at [[Puddle]].\n")
    with Sennit(place / "base", embedder=embedder, **FEW_RECENT) as memory:
        memory.index(notes, facts)
        memory.add([*TALK, LOG])
        _exchange(PIN).make(memory)
        memory.record({"id": "old", "kind": "used", "source": "notes/signing.md"})
        memory.forget("notes/locker.md")
        memory.export(place / "export")
    (notes / "signing.md").rename(notes / "certificates.md")
    (notes / "Nimbus.md").unlink()
    (notes / "Puddle.md").write_text("# Puddle\n\nRewritten by [[Odile]] for [[Kettle]].\n")
    (notes / "Kettle.md").write_text(f"# Kettle\n\nThis {KETTLE} replaces Teapot and Fastlane.\n")
    return place / "base", (notes, code, facts)


def _record(word, **fields):
    return {"id": word, "text": f"Odile keeps the {word} for Nimbus.", **fields}


def _note(word, **fields):
    return call("add", _record(word, **fields), stores=[word])


def _exchange(word, thread="monday", history=(), ids=False):
    said = [("user", f"I always keep a {word} for Odile."), ("assistant", f"A {word}, noted.")]
    if ids:
        said = [{"role": role, "content": text, "id": role + word} for role, text in said]
    return call("remember", [*history, *said], group="ada", thread=thread, stores=[word])


def _adds():
    """Mostly turns of one conversation. Some stand alone, are quick, or come many at once."""
    for n, word in enumerate(WORDS[:SMALL_WRITES]):
        if n % 12 == 5:
            many = WORDS[100 + n * BATCH // 12 :][:BATCH]
            yield call("add", list(map(_record, many)), stores=many)
        elif n % 6 == 3:
            yield call("add", _record(word), quick=True, stores=[word])
        else:
            turn = {"parent": "talk", "speaker": ("user", "assistant")[n % 2]}
            yield _note(word, **(turn if n % 3 else {}))


def _remembers():
    """Three clients take turns: one resends its history, one gives ids, and one does neither."""
    history = []
    for n, word in enumerate(WORDS[:SMALL_WRITES]):
        if n % 3 == 0:
            yield (resent := _exchange(word, "resent", history))
            history = resent.arguments[0]
        else:
            yield _exchange(word, f"thread {n % 3}", ids=n % 3 == 1)
