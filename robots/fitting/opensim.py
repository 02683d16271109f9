"""OpenSim's coordinates as the joint positions of a generic body."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from ...capture import Floats, point_channels
from ..model import read_table
from .layout import SITES
from .names import plain

CHANNELS = point_channels(f"{site}_{side}" for side in "lr" for site in SITES)
_NEEDED = ("hip_flexion", "knee_angle", "arm_flex", "elbow_flex")


def is_whole_body(channels: Sequence[str]) -> bool:
    """Whether both legs and both arms are there. Any other absent coordinate counts as zero."""
    present = {plain(name) for name in channels}
    return all(plain(name) + side in present for side in "lr" for name in _NEEDED)


class OpenSimBody:
    def __init__(self, channels: Sequence[str]) -> None:
        self._column = {plain(name): index for index, name in enumerate(channels)}

    def positions(self, frames: Floats) -> Floats:
        """(frames, CHANNELS), y up, from (frames, channels)."""
        return np.hstack([self._one_side(frames, "l"), self._one_side(frames, "r")])

    def _sum(self, frames: Floats, names: Sequence[str]) -> Floats:
        columns = [self._column[key] for key in map(plain, names) if key in self._column]
        return frames[:, columns].sum(axis=1)

    def _one_side(self, frames: Floats, side: str) -> Floats:
        origin = np.column_stack([self._sum(frames, [f"pelvis_t{axis}"]) for axis in "xyz"])
        placed = {"ground": (origin, Rotation.identity(len(frames)))}
        for name, body in read_table("opensim").items():
            mirror = np.array([1, 1, -1 if side == "l" and name.endswith("_r") else 1])
            position, rotation = placed[body["parent"]]
            position = position + rotation.apply(mirror * body.get("at", 0.0))
            for axis, *names in body.get("turns", ()):
                sided = [f"{one[:-1]}{side}" if one.endswith("_r") else one for one in names]
                angle = self._sum(frames, sided)
                angle = np.abs(angle) if body.get("unsigned") else angle
                # An axis of rotation mirrors the opposite way to a position.
                vector = np.eye(3)["xyz".index(axis[-1])] * mirror * mirror[2]
                vector *= -1 if axis.startswith("-") else 1
                rotation = rotation * Rotation.from_rotvec(np.outer(np.nan_to_num(angle), vector))
                position[np.isnan(angle)] = np.nan
            placed[name] = position, rotation
        return np.hstack([placed[f"{site}_r"][0] for site in SITES])
