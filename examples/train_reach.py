"""Learns kineme/Reach-v0 with SAC and hindsight replay. Needs: pip install stable-baselines3"""

import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import SAC, HerReplayBuffer
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from kineme.pipeline.episodes import evaluate

ENV = "kineme/Reach-v0"
STEPS = 8_000
EPISODES, FIRST_UNSEEN_SEED = 50, 1000


class WayToGoal(BaseFeaturesExtractor):
    """The way from the hand to the goal, where the hand is, and the obstacles that it senses."""

    def __init__(self, space: gymnasium.spaces.Dict) -> None:
        super().__init__(space, features_dim=18)

    def forward(self, seen: dict[str, torch.Tensor]) -> torch.Tensor:
        way = seen["desired_goal"] - seen["achieved_goal"]
        return torch.cat([5 * way, seen["achieved_goal"], seen["observation"][:, -12:]], dim=1)


torch.set_num_threads(1)
env = Monitor(gymnasium.make(ENV, reward_type="dense"), "reach", info_keywords=("is_success",))
model = SAC(
    "MultiInputPolicy",
    env,
    replay_buffer_class=HerReplayBuffer,
    buffer_size=STEPS + 100,
    learning_starts=500,
    learning_rate=2e-3,
    gamma=0.9,
    tau=0.02,
    ent_coef="auto_0.05",
    policy_kwargs={"features_extractor_class": WayToGoal, "net_arch": [64, 64]},
    seed=0,
)
model.learn(STEPS)
print(f"{model.num_timesteps} steps in {time.process_time():.0f} s of CPU")


def straight(seen: dict[str, np.ndarray], _: dict) -> np.ndarray:
    way = (seen["desired_goal"] - seen["achieved_goal"]) / 0.07
    return way / max(np.linalg.norm(way), 1)


policies = {
    "trained": lambda seen, _: model.predict(seen, deterministic=True)[0],
    "random": lambda *_: env.action_space.sample(),
    "straight line": straight,
}
for name, policy in policies.items():
    print(name, evaluate(policy, ENV, EPISODES, FIRST_UNSEEN_SEED, reward_type="dense").figures)
