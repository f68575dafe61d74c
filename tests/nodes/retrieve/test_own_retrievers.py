import asyncio
import itertools
import threading

import pytest

from sennit import InputError, Sennit

TICKET = {"id": "T-1", "text": "The samovar leaks at the tap.", "score": 3}


def blocking(query, options):
    return [TICKET, {"text": "The samovar was bought in May."}, {**TICKET, "group": "theirs"}]


async def asynchronous(query, options):
    await asyncio.sleep(0)
    return blocking(query, options)


def endless(query, options):
    return itertools.chain(blocking(query, options), itertools.repeat(TICKET))


def search(home, retriever, query="why does the samovar leak", **options):
    with Sennit(home, retrievers={"tickets": retriever}, profile="fast") as memory:
        return memory.search(query, **options)


@pytest.mark.parametrize(
    ("fusion", "retriever"), [("rrf", blocking), ("weighted", asynchronous), ("cascade", endless)]
)
def test_its_records_are_fused_and_cited(examples, fusion, retriever):
    result = search(examples.home, retriever, fusion=fusion, fusion_weights={"tickets": 5})
    ours = [hit for hit in result.hits if hit.stores == ("tickets",)]
    assert [hit.source[:3] for hit in ours] == ["T-1", "tic"]
    assert TICKET["text"] in result.context
    assert result.warnings == []


@pytest.mark.parametrize("fusion", ["weighted", "cascade"])
def test_it_is_asked_when_nothing_is_indexed(examples, fusion):
    result = search(examples.home, blocking, fusion=fusion, group="new", profile="balanced")
    assert (result.hits[0].source, result.found) == ("T-1", True)
    assert [warning for warning in result.warnings if "nothing is indexed" not in warning] == []


def test_filters_apply_to_it(examples):
    result = search(examples.home, blocking, filter={"exclude": {"sources": "T-1"}})
    assert "T-1" not in [hit.source for hit in result.hits]


@pytest.mark.parametrize(
    ("retriever", "cause"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: next(iter(())), "StopIteration"),
        (lambda *_: ["text"], "record 1: write it as"),
        (lambda *_: [{"text": "x", "score": float("nan")}], "'score' must be a number"),
    ],
)
def test_a_failure_costs_only_its_share(examples, retriever, cause):
    result = search(examples.home, retriever, "Fastlane")
    assert result.found
    assert [w for w in result.warnings if "tickets" in w and cause in w]


def test_one_that_hangs_holds_up_neither_the_search_nor_the_loop(examples):
    released = threading.Event()
    with Sennit(examples.home, retrievers={"slow": lambda *_: released.wait() and []}) as memory:
        # `asyncio.run` waits for the threads of its own pool.
        result = asyncio.run(memory.asearch("Fastlane", store_timeout=1, profile="fast"))
    released.set()
    assert "the slow store gave no answer in 1 s (store_timeout)" in result.warnings


@pytest.mark.parametrize("retrievers", [{"plan": blocking}, {"a b": blocking}, {"ok": "text"}])
def test_a_bad_name_or_function_is_refused(memory, retrievers):
    with (
        pytest.raises(InputError, match="retriever"),
        Sennit(memory.home, retrievers=retrievers) as m,
    ):
        m.search("x")
