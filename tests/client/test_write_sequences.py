"""Any sequence of writes leaves what a pair of dictionaries would hold, group by group."""

import itertools
import re
import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from sennit import Sennit
from tests.inspection import sql

GROUPS = ("a-b", "a_b", 'O\'Brien "%" OR 1=1 --', "研究 组")
groups, names, picks = st.sampled_from(GROUPS), st.sampled_from("abc"), st.integers(0, 99)


class Homes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.place = Path(tempfile.mkdtemp())
        self.memory = Sennit(self.place / "home", recent_chunks=1)
        self.marks = {}
        """The word that only it holds, by group and source."""
        self.events = {}
        self.numbers = itertools.count()

    def teardown(self):
        try:
            checkup = self.memory.doctor()
            assert (checkup.problems, checkup.pending) == ([], {})
        finally:
            self.memory.close()
            shutil.rmtree(self.place)

    def text(self, group, source):
        mark = self.marks[group, source] = f"mark{next(self.numbers)}x"
        return f"The lighthouse keeper met [[Keeper]] and [[{mark}]]."

    def folder(self, group):
        path = self.place / str(GROUPS.index(group)) / "notes"
        path.mkdir(parents=True, exist_ok=True)
        return path

    def pick(self, number, prefix=""):
        among = sorted(key for key in self.marks if key[1].startswith(prefix))
        return among[number % len(among)]

    @rule(group=groups, name=names, parent=st.sampled_from([None, "talk"]))
    def add(self, group, name, parent):
        self.memory.add({"id": name, "text": self.text(group, name), "parent": parent}, group=group)

    @rule(group=groups, name=names)
    def write_file(self, group, name):
        (self.folder(group) / f"{name}.md").write_text(self.text(group, f"notes/{name}.md"))
        self.memory.index(self.folder(group), group=group)

    @precondition(lambda self: any("/" in source for _, source in self.marks))
    @rule(number=picks)
    def move_file(self, number):
        group, old = self.pick(number, "notes/")
        new, above = f"notes/moved{next(self.numbers)}.md", self.folder(group).parent
        (above / old).rename(above / new)
        assert self.memory.index(self.folder(group), group=group).moved == 1
        self.marks[group, new] = self.marks.pop((group, old))
        self.events[group, new] = self.events.pop((group, old), 0)

    @precondition(lambda self: self.marks)
    @rule(number=picks)
    def view(self, number):
        group, source = self.pick(number)
        self.memory.record({"kind": "viewed", "source": source}, group=group)
        self.events[group, source] = self.events.get((group, source), 0) + 1

    @precondition(lambda self: self.marks)
    @rule(number=picks, whole=st.booleans(), purge=st.booleans())
    def forget(self, number, whole, purge):
        group, source = self.pick(number)
        self.memory.forget(*([] if whole else [source]), group=group, all=whole, purge=purge)
        for key in [key for key in self.marks if key[0] == group and (whole or key[1] == source)]:
            del self.marks[key]
            self.events.pop(key, None)
            (self.folder(group).parent / key[1]).unlink(missing_ok=True)

    @precondition(lambda self: self.marks)
    @rule(rebuild=st.booleans())
    def reopen(self, rebuild):
        self.memory.close()
        self.memory = Sennit(self.place / "home", recent_chunks=1)
        if rebuild:
            assert self.memory.rebuild().embedded == 0

    @invariant()
    def each_group_holds_its_own_and_nothing_else(self):
        counted = 'SELECT "group", source, count(*) FROM events GROUP BY 1, 2'
        logged = {(g, s): n for g, s, n in sql(self.memory.home / "ledger.db", counted)}
        assert logged == {key: count for key, count in self.events.items() if count}
        for group in GROUPS:
            ours = {source: mark for (g, source), mark in self.marks.items() if g == group}
            assert {info.source for info in self.memory.list(group=group)} == set(ours)
            result = self.memory.search("lighthouse Keeper", group=group, k=30, profile="fast")
            assert {hit.source for hit in result.hits} == set(ours)
            assert all(ours[hit.source] in hit.text for hit in result.hits)
            assert set(re.findall(r"mark\d+x", result.context)) <= set(ours.values())
            if ours:
                graph = self.memory.search_graph("Keeper", group=group, k=30)
                assert set(re.findall(r"mark\d+x", repr(graph))) <= set(ours.values())


TestHomes = Homes.TestCase
TestHomes.settings = settings(
    max_examples=4,
    stateful_step_count=16,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
