import numpy as np
import pytest

from kineme.learner.narrated.tracks import RATE_HZ, tidy


def circle(rate, hertz=0.2, radius=0.1):
    angle = 2 * np.pi * hertz * np.arange(round(10 * rate)) / rate
    return radius * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])


@pytest.mark.parametrize("rate", [30, 100, 240])
def test_gaps_and_swaps_are_repaired(rate):
    track = circle(rate) + np.random.default_rng(0).normal(0, 0.001, (10 * rate, 3))
    track[rate : round(1.3 * rate)] = np.nan
    track[3 * rate : round(3.7 * rate)] += 0.06
    track[round(5.8 * rate) : 6 * rate] = np.nan
    track[6 * rate : round(6.1 * rate)] -= 0.1
    assert np.abs(tidy(track, rate) - circle(RATE_HZ)).max() < 0.015


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_quick_motion_is_not_taken_for_a_fault(rate):
    error = tidy(circle(rate, 1.5, 0.15), rate) - circle(RATE_HZ, 1.5, 0.15)
    assert np.abs(error[3:-3]).max() < 0.005


def test_a_hidden_marker_follows_its_companion():
    hidden = circle(RATE_HZ)
    hidden[60:150] = np.nan
    filled = tidy(hidden, RATE_HZ, [circle(RATE_HZ) + 0.05])
    assert np.abs(filled - circle(RATE_HZ)).max() < 0.001
