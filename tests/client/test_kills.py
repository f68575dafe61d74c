import pytest

from tests.kills import SCENARIOS, Trials


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    return Trials(tmp_path_factory.mktemp("kills"))


@pytest.mark.parametrize(("seed", "scenario"), list(enumerate(SCENARIOS[1:4], 5)))
def test_a_killed_indexer_loses_nothing_and_the_next_run_catches_up(trials, scenario, seed):
    step, faults = trials.kill(scenario, seed)
    assert not faults, step
