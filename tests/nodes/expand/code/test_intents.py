from pathlib import PurePosixPath

import pytest

from tests.nodes.expand.code.shops import SHOPS

every_language = pytest.mark.parametrize("language", SHOPS)


def files(result):
    return [
        "test" if "test" in hit.source.lower() else PurePosixPath(hit.source).stem.lower()
        for hit in result.hits
    ]


@every_language
@pytest.mark.parametrize("query", ["applyTax", "applyTax 在哪里定义", "definition of aplyTax"])
def test_a_name_gives_its_definition(shops, language, query):
    assert files(shops.search(query, group=language))[0] == "levy"


@every_language
@pytest.mark.parametrize("query", ["who calls applyTax?", "谁调用了 applyTax"])
def test_usages_give_call_sites(shops, language, query):
    result = shops.search(query, group=language)
    assert files(result)[:2] == ["pricing", "test"]
    assert all("applyTax(" in hit.text for hit in result.hits[:2])
    assert "graph" in result.hits[0].stores


@pytest.mark.parametrize("language", [name for name in SHOPS if name != "c"])
@pytest.mark.parametrize("query", ["what implements PaymentGateway", "PaymentGateway 的子类"])
def test_implementations_come_before_what_they_implement(shops, language, query):
    result = shops.search(query, group=language)
    assert files(result)[0] == "card"
    assert "base" in files(result)[:3]


@every_language
@pytest.mark.parametrize("query", ["call chain of `checkout`", "checkout 的调用流程"])
def test_a_flow_gives_the_chain_in_the_order_that_it_runs(shops, language, query):
    assert files(shops.search(query, group=language))[:4] == ["orders", "pricing", "levy", "mail"]


@every_language
@pytest.mark.parametrize("query", ["is it safe to rename applyTax", "重构 applyTax"])
def test_a_refactoring_gives_the_definition_its_callers_and_its_tests(shops, language, query):
    first, *rest = files(shops.search(query, group=language, k=4))
    assert first == "levy"
    assert {"pricing", "test"} <= set(rest)


@pytest.mark.parametrize(
    ("language", "traceback"),
    [
        (
            "python",
            "Traceback (most recent call last):\n"
            '  File "/srv/shop/orders.py", line 7, in checkout\n'
            '  File "/lib/other/mail.py", line 2, in deliver\n'
            '  File "/srv/shop/pricing.py", line 90, in sumBasket\nValueError: 报错',
        ),
        ("javascript", "Error\n at sumBasket (shop/pricing.js:4:3)\n at checkout (orders.js:6:1)"),
        ("typescript", "Error\n at sumBasket (shop/pricing.ts:4:3)\n at checkout (orders.ts:6:1)"),
        ("java", "\tat a.Pricing.sumBasket(Pricing.java:3)\n\tat a.Orders.checkout(Orders.java:3)"),
        (
            "go",
            "shop.sumBasket(1)\n\t/x/shop/pricing.go:4\nshop.checkout(1)\n\t/x/shop/orders.go:4",
        ),
        ("rust", "0: s::sumBasket\n at ./pricing.rs:4:5\n1: s::checkout\n at ./orders.rs:5:5"),
        ("c", "#0 sumBasket (n=1) at pricing.c:4\n#1 checkout (n=1) at orders.c:5"),
        ("cpp", "#0 sumBasket (n=1) at pricing.cpp:4\n#1 checkout (n=1) at orders.cpp:5"),
        ("swift", "frame #0: 0x1 s`sumBasket at Pricing.swift:2\nOrders.swift:2: Fatal error"),
    ],
)
def test_a_traceback_gives_its_frames_innermost_first(shops, language, traceback):
    result = shops.search(traceback, group=language)
    assert files(result)[:2] == ["pricing", "orders"]
    assert result.hits[2].score < result.hits[1].score / 2


def test_an_error_gives_the_place_that_raises_it(shops):
    assert files(shops.search("NegativeAmount", group="python"))[0] == "errors"
    assert files(shops.search("为什么报错 NegativeAmount", group="python"))[0] == "levy"


@pytest.mark.parametrize(
    "query", ["how does `checkout` reach applyTax", "what is the call path of applyTax"]
)
def test_a_flow_can_end_at_a_name(shops, query):
    assert files(shops.search(query, group="python"))[:3] == ["orders", "pricing", "levy"]


def test_the_cross_encoder_leaves_a_flow_in_order(shops):
    result = shops.search("call chain of `checkout`", group="python", profile="precise")
    assert files(result)[:4] == ["orders", "pricing", "levy", "mail"]


def test_overrides_implement_a_method(shops):
    assert files(shops.search("overrides of PaymentGateway.charge", group="python"))[0] == "card"


@pytest.mark.parametrize("query", ["applyTax", "apply the tax to an amount"])
def test_the_callers_intent_wins(shops, query):
    assert files(shops.search(query, group="python"))[0] == "levy"
    assert files(shops.search(query, group="python", intent="find_usage"))[0] == "pricing"


@pytest.mark.parametrize(
    ("query", "first"), [("aplyTax", "levy"), ("who uses applyTax", "pricing")]
)
def test_names_are_found_without_the_graph(shops, query, first):
    assert files(shops.search(query, group="python", stores=["documents"]))[0] == first


def test_a_shortened_call_site_still_shows_the_call(memory, folder):
    padding = "".join(f"    step_{n} = {n}\n" for n in range(60))
    callers = {f"c{n}.py": f"def user{n}():\n{padding}    ring_bell({n})\n" for n in range(3)}
    memory.index(folder({"bell.py": "def ring_bell(n): ...\n", **callers}, "repo"), quick=True)
    context = memory.search("who calls ring_bell", max_tokens=200, profile="fast").context
    assert all(f"ring_bell({n})" in context for n in range(3))


def test_a_flow_within_one_file_is_not_broken_up(memory, folder):
    padding = "".join(f"    value_{n} = {n}\n" for n in range(12))
    steps = [f"def step{n}():\n{padding}" for n in range(7)]
    calls = "".join(f"    step{n}()\n" for n in range(7))
    noise = {f"n{n}.py": f"def run{n}():\n    return 'call chain of run_all'\n" for n in range(6)}
    text = "\n".join([*steps[::-1], f"def run_all():\n{calls}{padding}"])
    memory.index(folder({"steps.py": text, **noise}, "repo"))
    hits = memory.search("call chain of run_all", k=8).hits
    assert [hit.symbol.name for hit in hits] == ["run_all", *(f"step{n}" for n in range(7))]
