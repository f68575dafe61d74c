import pytest

from tests.nodes.expand.code.shops import SHOPS


@pytest.mark.parametrize("language", SHOPS)
def test_a_strong_hit_brings_what_it_calls(shops, language):
    result = shops.search("`checkout`", group=language, k=1)
    needed = {hit.symbol.name: hit for hit in result.dependencies}
    assert needed.keys() >= {"sumBasket", "sendReceipt"}
    assert "applyTax" not in needed
    assert {hit.dependency_of for hit in needed.values()} == {result.hits[0].id}
    assert result.context.count("dependency of [1]") == len(needed)


def test_dependencies_can_be_turned_off(shops):
    result = shops.search("`checkout`", group="python", k=1, dependencies=False)
    assert not result.dependencies
    assert "def sumBasket" not in result.context


def test_a_hit_brings_three_at_most(memory, folder):
    helpers = {f"h{n}.py": f"def helper{n}(): ...\n" for n in range(6)}
    imports = "".join(f"from .h{n} import helper{n}\n" for n in range(6))
    calls = "".join(f"    helper{n}()\n" for n in range(6))
    memory.index(folder({"run.py": f"{imports}\ndef run_all():\n{calls}", **helpers}, "repo"))
    assert len(memory.search("run_all", k=1, profile="fast").dependencies) == 3
