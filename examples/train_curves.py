"""Draws learning.png from the logs that the three training scripts left in this folder."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

WINDOW = 40


def draw_episodes(axes: plt.Axes, name: str, column: str, label: str) -> None:
    log = np.genfromtxt(f"{name}.monitor.csv", None, delimiter=",", skip_header=1, names=True)
    means = sliding_window_view(log[column], WINDOW).mean(axis=1)
    axes.plot(log["l"].cumsum()[WINDOW - 1 :], means)
    axes.set(xlabel="steps", ylabel=f"{label}, last {WINDOW} episodes", xlim=0, ylim=0)


figure, (reach, imitate, wheel) = plt.subplots(1, 3, figsize=(10, 3), layout="constrained")
draw_episodes(reach, "reach", "is_success", "success")
reach.set(title="Reach: SAC with HER", ylim=(0, 1))
draw_episodes(imitate, "imitate", "r", "return")
imitate.set(title="Imitate: PPO")
wheel.plot(np.exp(-np.loadtxt("wheel_change.loss.csv")))
wheel.set(title="WheelChange: behaviour cloning", xlabel="updates", xlim=0, ylim=(0, 1.02))
wheel.set(ylabel="chance of the exported choice")
figure.savefig("learning.png", dpi=90)
