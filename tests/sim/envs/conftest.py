import gymnasium
import pytest

import kineme.sim  # noqa: F401


@pytest.fixture
def make():
    """gymnasium.make for our environments, which are closed after the test."""
    made = []

    def make(name, **settings):
        made.append(gymnasium.make(f"kineme/{name}-v0", **settings))
        return made[-1]

    yield make
    for env in made:
        env.close()
