"""Learns kineme/Imitate-v0 with PPO. Needs: pip install stable-baselines3"""

import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.monitor import Monitor

from kineme.pipeline.episodes import evaluate

ENV = "kineme/Imitate-v0"
STEPS = 20_000
EPISODES, FIRST_UNSEEN_SEED = 50, 1000


def report(name: str, policy: object) -> None:
    print(name, evaluate(policy, ENV, EPISODES, FIRST_UNSEEN_SEED).figures, flush=True)


def sampled(seen: np.ndarray, _: dict) -> np.ndarray:
    # An untrained network's mean action is about zero, which is already our controller. Only
    # sampled actions show what training has changed.
    return model.predict(seen, deterministic=False)[0]


torch.set_num_threads(1)
env = Monitor(gymnasium.make(ENV), "imitate", info_keywords=("is_success",))
model = PPO(
    "MlpPolicy",
    env,
    n_steps=512,
    batch_size=128,
    gamma=0.8,
    gae_lambda=0.7,
    learning_rate=2e-3,
    policy_kwargs={"log_std_init": -0.5, "net_arch": {"pi": [8], "vf": [64, 64]}},
    seed=0,
)
report("random", lambda *_: env.action_space.sample())
report("untrained", sampled)
began = time.process_time()
model.learn(STEPS)
print(f"{model.num_timesteps} steps in {time.process_time() - began:.0f} s of CPU")
report("trained", sampled)
report("trained, mean action", lambda seen, _: model.predict(seen, deterministic=True)[0])
report("our controller", lambda *_: np.zeros(env.action_space.shape))
