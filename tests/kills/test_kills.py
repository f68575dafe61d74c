import pytest

from tests.kills.trials import Trials


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    return Trials(tmp_path_factory.mktemp("kills"))


@pytest.mark.parametrize("seed", [1, 3])
@pytest.mark.parametrize("scenario", ["sync", "forget", "update"])
def test_a_killed_writer_loses_nothing_and_the_next_write_catches_up(trials, scenario, seed):
    outcome = trials.kill(scenario, seed)
    assert outcome.faults == [], outcome
