import numpy as np
import pytest

from kineme.capture import InputError
from kineme.pipeline.episodes import evaluate, make_environment
from kineme.scenes import load_scene


def test_figures_and_rows_agree_with_a_plain_loop():
    calls = []

    def policy(seen, info):
        """Goes for the goal, except in the second episode."""
        calls.append(info)
        way = (seen["desired_goal"] - seen["achieved_goal"]) / 0.07
        return way.clip(-1, 1) * (not 25 < len(calls) <= 50)

    found = evaluate(policy, "kineme/Reach-v0", 2, 7, None, load_scene("floor"))

    with make_environment("kineme/Reach-v0", scene="floor") as env:
        seen, info = env.reset(seed=7)
        total = 0
        for _ in range(25):
            seen, reward, _, _, info = env.step(policy(seen, info))
            total += reward
    assert total > 5
    assert found.figures == {"success_rate": 0.5, "mean_return": total / 2}
    assert [row[:2] for row in found.table.rows] == [("7", "success"), ("8", "out of time")]
    assert found.table.failed == [False, True]


@pytest.mark.parametrize(
    ("env_id", "episodes", "seed", "message"),
    [
        ("CartPole-v1", 1, 0, "there is kineme/Imitate-v0, kineme/Reach-v0, kineme/WheelChange-v0"),
        ("kineme/Reach-v0", 0, 0, "1 or more"),
        ("kineme/Reach-v0", 1, -1, "0 or more"),
    ],
)
def test_bad_arguments_are_refused(env_id, episodes, seed, message):
    with pytest.raises(InputError, match=message):
        evaluate(lambda *_: np.zeros(3), env_id, episodes, seed, None, None)
