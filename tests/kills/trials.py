"""Killing a real writer at a seeded point, and comparing its home with an unbroken one."""

import os
import random
import shutil
import signal
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import pairwise

from sennit import NotFoundError, Sennit, SennitError
from tests.inspection import processes
from tests.kills.checks import (
    State,
    derived_in,
    difference,
    held_by,
    is_between,
    not_found,
    on_disk,
    served,
)
from tests.kills.scenarios import prepare
from tests.waiting import PATIENCE_SECONDS

AIMED_SHARE = 0.85
"""Of the kills. The others are for any call, and for opening and closing."""
CALLS_AHEAD = (2, 3)
"""The writer starts from a copy of the unbroken home, this many calls before the one aimed at.
By then it is as warm as it was when the calls were timed."""
TO_REPEAT = {"index", "migrate"}
"""These go on only when they are made again. Any later write finishes the others."""


@dataclass(frozen=True)
class Outcome:
    method: str
    step: str
    """The last that it reported."""
    faults: list


@dataclass(frozen=True)
class _Reference:
    homes: list
    states: list
    """Like the homes: before each call, and after the last."""
    seconds: list
    """Each call's processor time."""


class Trials:
    def __init__(self, place):
        self._place, self._scenarios, self._references = place, prepare(place), {}

    def kill(self, name, seed):
        scenario, reference = self._scenarios[name], self._reference(name)
        chance, calls = random.Random(seed), scenario.calls
        aimed = chance.random() < AIMED_SHARE
        target = chance.choice(
            [n for n, call in enumerate(calls) if call.method == scenario.aim or not aimed]
        )
        first = max(0, target - chance.choice(CALLS_AHEAD))
        delay, code = chance.uniform(0, reference.seconds[target]), 0
        while code == 0:  # It was quicker this time, and got away.
            home = self._copy(reference.homes[first], "killed")
            told, code = _run(scenario, home, first, target, delay)
            delay /= 2
        at, step, _ = told[-1]
        try:
            faults = list(_faults(scenario, reference, home, at, chance))
        except SennitError as error:
            faults = [f"failed: {error}"]
        return Outcome(calls[at].method, step, faults)

    def _reference(self, name):
        if name not in self._references:
            scenario = self._scenarios[name]
            homes, states = [scenario.home], []
            for number, call in enumerate(scenario.calls):
                homes.append(self._copy(homes[-1], f"{name} {number}"))
                with Sennit(homes[-1], **scenario.settings) as memory:
                    call.make(memory)
                with Sennit(homes[-1], **scenario.settings) as memory:
                    states.append(State.of(memory))
            told, _ = _run(scenario, self._copy(scenario.home, "timed"))
            starts = [spent for _, step, spent in told if not step]
            seconds = [end - start for start, end in pairwise(starts)]
            self._references[name] = _Reference(homes, [states[0], *states], seconds)
        return self._references[name]

    def _copy(self, home, name):
        shutil.rmtree(self._place / name, ignore_errors=True)
        return shutil.copytree(home, self._place / name) if home else self._place / name


def _run(scenario, home, first=0, target=None, delay=None):
    """What the writer told, and how it ended. To begin a call acknowledges the one before."""
    ours, theirs = processes().Pipe(duplex=False)
    child = processes().Process(target=_write, args=(scenario, home, theirs, first, target, delay))
    child.start()
    theirs.close()
    told = []
    with ours, suppress(EOFError, OSError):
        while ours.poll(PATIENCE_SECONDS):
            told.append(ours.recv())
        child.terminate()
    child.join()
    if child.exitcode not in {0, -signal.SIGKILL}:
        raise RuntimeError(f"the writer hung, or failed by itself, after {told[-1:]}")
    return told, child.exitcode if told[-1][0] < len(scenario.calls) else 0


def _write(scenario, home, pipe, first, target, delay):
    def tell(step, *_):
        pipe.send((number, step, time.process_time()))

    memory = None
    for number, call in list(enumerate(scenario.calls))[first:]:
        tell("")
        if number == target:
            threading.Thread(target=_kill_after, args=(delay,), daemon=True).start()
        memory = memory or Sennit(home, **scenario.settings)
        call.make(memory, tell)
    memory.close()
    number += 1
    tell("")


def _kill_after(seconds):
    """Of processor time, so that a busy machine moves no kill to the start of its call."""
    end = time.process_time() + seconds
    while (left := end - time.process_time()) > 0:
        time.sleep(left / 2)
    os.kill(os.getpid(), signal.SIGKILL)


def _faults(scenario, reference, home, at, chance):
    """`at` is the call that was cut short. Those before it were acknowledged."""
    done, call = scenario.calls[:at], scenario.calls[at]
    before, after = reference.states[at : at + 2]
    erased = [*scenario.forgotten, *(word for it in done for word in it.erases)]
    stored = [word for it in done for word in it.stores if word not in [*erased, *call.erases]]
    yield from (f"on disk: {word}" for word in on_disk(home, erased))
    with ExitStack() as opened:
        memory = opened.enter_context(Sennit(home, **scenario.settings))
        # The reads come first, since whatever takes the writers' lock might mend something.
        held = held_by(memory)
        landed = held == after.held
        partial = call.method == "index" and is_between(held, before.held, after.held)
        if not (landed or partial or held == before.held):
            yield f"lost or torn: {difference(held, before.held)}"
        expected, gone = (after, [*erased, *call.erases]) if landed else (before, erased)
        yield from (f"served: {word}" for word in served(memory, gone, chance.random() < 0.5))
        if call.method != "rebuild":  # It empties the indexes first, and searches say so.
            sought = {*stored[-1:], *chance.sample(stored, min(1, len(stored)))}
            yield from (f"not found: {word}" for word in not_found(memory, sought))
        checkup = memory.doctor()
        yield from (f"doctor: {problem}" for problem in checkup.problems)
        comparable = not expected.owed and call.method not in TO_REPEAT
        idle = comparable and not checkup.pending
        if idle and (wrong := difference(derived_in(memory), expected.derived)):
            yield f"doctor sees nothing owed, but the home {wrong}"

        if comparable and chance.random() < 0.5:
            memory.add([])
        else:
            expected, gone = after, [*erased, *call.erases]
            with suppress(*[NotFoundError] * (landed and call.method == "forget")):
                call.make(memory)
        if memory.status().pending:  # Closing finishes what goes on in the background.
            opened.close()
            memory = opened.enter_context(Sennit(home, **scenario.settings))
        newest = [*stored, *call.stores * (expected is after)][-1:]
        faults = [*_differences(memory, expected, newest)]
    faults += (f"on disk: {word}" for word in on_disk(home, gone))
    yield from (f"after the next write, {fault}" for fault in faults)


def _differences(memory, expected, words):
    """From a home that was never interrupted."""
    yield from (f"doctor: {problem}" for problem in memory.doctor().problems)
    yield from (f"not found: {word}" for word in not_found(memory, words))
    state = State.of(memory)
    if wrong := difference(state.held, expected.held):
        yield f"the home {wrong}"
    if not expected.owed and (wrong := difference(state.derived, expected.derived)):
        yield f"what is derived {wrong}"
    if owed := state.owed - expected.owed:
        yield f"still owed: {sorted(owed)}"
