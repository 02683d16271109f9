"""What the environments add to PyBullet's own work."""

import time

import gymnasium
from common import table

from kineme.sim import ENVIRONMENTS

EPISODES = {"kineme/Imitate-v0": 40, "kineme/Reach-v0": 40, "kineme/WheelChange-v0": 3}


class Stopwatch:
    """Adds up the time spent in a function."""

    def __init__(self, function: object) -> None:
        self.function, self.seconds, self.calls = function, 0.0, 0

    def __call__(self, *arguments: object, **options: object) -> object:
        began = time.perf_counter()
        result = self.function(*arguments, **options)
        self.seconds += time.perf_counter() - began
        self.calls += 1
        return result


def overhead(env_id: str) -> list[object]:
    """Expert episodes. After each step, a robot that stands still takes as many bare steps."""
    with gymnasium.make(env_id) as env, gymnasium.make(env_id) as still:
        env.reset(seed=1000)
        while not any(env.step(env.unwrapped.expert_action())[2:4]):
            pass  # a first episode loads the compiled kernels and the planner
        client = env.unwrapped.world._client
        client.stepSimulation = physics = Stopwatch(client.stepSimulation)
        step, reset, bare = Stopwatch(env.step), Stopwatch(env.reset), Stopwatch(bare_loop)
        for seed in range(EPISODES[env_id]):
            env.reset(seed=seed)  # balances a primitive that has not been drawn before
            reset(seed=seed)
            still.reset(seed=seed)
            ended = False
            while not ended:
                before = physics.calls
                ended = any(step(env.unwrapped.expert_action())[2:4])
                bare(still.unwrapped.world._client.stepSimulation, physics.calls - before)
    return [
        env_id,
        step.calls / step.seconds,
        1000 * reset.seconds / reset.calls,
        f"{(step.seconds - physics.seconds) / bare.seconds:.1%}",
        f"{physics.seconds / bare.seconds:.1%}",
        f"{step.seconds / bare.seconds:.1%}",
    ]


def bare_loop(step_simulation: object, count: int) -> None:
    for _ in range(count):
        step_simulation()


def main() -> None:
    header = ["environment", "steps/s", "reset, ms", "Python", "stepSimulation", "whole step"]
    table("A step's time, as a share of a bare loop's", header, map(overhead, ENVIRONMENTS))


if __name__ == "__main__":
    main()
