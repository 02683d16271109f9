import numpy as np
import pytest

from kineme.capture import Recording, write
from kineme.pipeline import synth


@pytest.fixture(scope="session")
def takes(tmp_path_factory):
    """Two people's exercise sessions, as marker files with their truth."""
    folder = tmp_path_factory.mktemp("takes")
    return [made.path for made in synth("exercise", folder, seed=11, seconds=120, people=2)]


@pytest.fixture
def lever(tmp_path):
    """Writes a table in which a lever goes up for 1 s from each t = 1 + 4 n, and down 2 s later."""

    def make(name="lever.csv", cycles=8, seed=0, channels=("lever", "dial")):
        times = np.arange(50 * (4 * cycles + 1)) / 50
        up, down = (np.clip(times % 4 - at, 0, 1) for at in (1, 3))
        angle = (np.cos(np.pi * down) - np.cos(np.pi * up)) / 2
        noise = np.random.default_rng(seed).normal(0, 0.001, (len(times), 2))
        columns = dict(zip(("lever", "dial"), np.array([angle, 0 * angle]) + noise.T, strict=True))
        frames = np.column_stack([columns.get(each, angle) for each in channels])
        write(Recording.from_array(frames, 50, channels), tmp_path / name)
        return tmp_path / name

    return make
