from pathlib import Path

import pytest

from kineme.pipeline import check

SCENARIOS = sorted(Path(__file__).parent.glob("*.yaml"))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_the_shipped_scenario_passes(scenario):
    checked = check(scenario)
    assert checked.passed, (checked.table.rows, checked.reproductions)
