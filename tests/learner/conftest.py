"""Streams with known movements, and short ways to learn from them."""

import importlib.util
import sys
from pathlib import Path

import numpy as np
import pytest

from kineme.capture import Recording, Span
from kineme.learner import Learner

RATE = 50.0


@pytest.fixture(scope="session")
def session():
    """The benchmarks' generator: `session(seed, seconds, ...) -> (recording, truth)`."""
    path = Path(__file__).parents[2] / "benchmarks" / "repertoires.py"
    spec = importlib.util.spec_from_file_location("repertoires", path)
    module = sys.modules["repertoires"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.session


@pytest.fixture(scope="session")
def learn():
    """`learn(recording, **options)` gives the finished Learner."""

    def run(recording, **options):
        learner = Learner(recording.channels, recording.rate, **options)
        learner.update(recording.frames)
        learner.finish()
        return learner

    return run


@pytest.fixture(scope="session")
def visit():
    """`visit(poses)` moves smoothly from each pose to the next in 1 s, then rests."""

    def run(poses, *, rest_s=0.6, noise=0.003, seed=0, channels=None, rate=RATE):
        poses = np.array(poses, dtype=float)
        period = 1 + rest_s
        times = np.arange(round((rest_s + period * (len(poses) - 1)) * rate)) / rate
        starts = rest_s + period * np.arange(len(poses) - 1)
        done = (1 - np.cos(np.pi * np.clip(times[:, None] - starts, 0, 1))) / 2
        frames = poses[0] + done @ np.diff(poses, axis=0)
        frames += np.random.default_rng(seed).normal(0, noise, frames.shape)
        names = channels or [f"c{k}" for k in range(poses.shape[1])]
        return Recording.from_array(frames, rate, names), [Span(t, t + 1) for t in starts]

    return run


@pytest.fixture(scope="session")
def trips(visit):
    """`trips(a, b, ...)` goes from rest to each pose in turn and back, never quite alike."""

    def run(*goals, seed=0, **options):
        rng = np.random.default_rng(seed)
        poses = np.zeros((2 * len(goals) + 1, len(goals[0])))
        poses[1::2] = goals * rng.normal(1, 0.05, (len(goals), 1))
        return visit(poses + rng.normal(0, 0.02, poses.shape), seed=seed, **options)[0]

    return run
