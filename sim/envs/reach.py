"""`kineme/Reach-v0`: bring the right hand to a goal among obstacles, without falling."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Dict
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike

from ...capture import Floats, InputError, PathLike
from ...learner import Library
from ...robots import forward_kinematics
from ...scenes import Scene
from ..contact_rules import ContactRules
from ..motion.motion import RATE
from ..player import Player
from ..task.reach import TOOL
from ..task.rules import Rules
from .base import DATA, RENDER_MODES, HumanoidEnv
from .reaching import Reacher
from .sensing import (
    BODY_SIZE,
    Obstacles,
    Singles,
    action_box,
    body_state,
    checked,
    heading_axes,
    observation_box,
    observed,
)

FRAMES_PER_STEP = 6
STRIDE_M = 0.07
"""The furthest that one step moves the hand, along each axis."""
GOALS_M = np.array([[0.3, -0.6, 0.8], [0.7, 0.1, 1.5]])
"""The corners of the box that goals are drawn from, seen from the floor between the ankles."""
GOAL_DRAWS = 200
GOAL_COLOUR = (0.1, 0.8, 0.2, 1.0)
WITHIN_M = 0.05
DENSE_SCALE_M = 0.25
REWARD_TYPES = ("sparse", "dense")
SENSED = (("right_tool", 2), ("right_forearm", 1))
"""The hand and the elbow, with how many obstacles each senses."""
SENSING_RANGE_M = 0.3


class Reach(HumanoidEnv):
    """An action moves the hand; the whole body follows, with its weight kept over the feet.

    Positions and actions are in the frame of the stance: x forward, y left, z up from the floor.
    """

    metadata: ClassVar = {"render_modes": RENDER_MODES, "render_fps": RATE // FRAMES_PER_STEP}  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(
        self,
        library: Library | PathLike | None = None,
        scene: Scene | PathLike | None = None,
        reward_type: str = "sparse",
        render_mode: str | None = None,
    ) -> None:
        if reward_type not in REWARD_TYPES:
            raise InputError(f"no reward type {reward_type}; there is {', '.join(REWARD_TYPES)}")
        EzPickle.__init__(self, library, scene, reward_type, render_mode)
        super().__init__(library, scene or DATA / "reach.yaml", render_mode)
        self.reward_type = reward_type
        self.action_space = action_box(3)
        size = BODY_SIZE + 3 * sum(count for _, count in SENSED)
        self.observation_space = Dict(
            observation=observation_box(size),
            achieved_goal=observation_box(3),
            desired_goal=observation_box(3),
        )

    def compute_reward(
        self, achieved_goal: ArrayLike, desired_goal: ArrayLike, info: object = None
    ) -> Floats:
        """The rewards (...) for goals (..., 3). None is negative, so falling never pays."""
        distance = np.linalg.norm(np.subtract(achieved_goal, desired_goal, dtype=float), axis=-1)
        if self.reward_type == "sparse":
            return (distance <= WITHIN_M).astype(float)
        return np.exp(-distance / DENSE_SCALE_M)

    def expert_action(self) -> Singles:
        """Follow a planned path of the hand."""
        if self._path is None:
            self._path = list(self._reacher.path_to(self._goal, self.np_random.spawn(1)[0]))
        while len(self._path) > 1 and self._reacher.has_reached(self._path[0]):
            del self._path[0]
        way = (self._path[0] - self._reacher.hand) @ self._axes / STRIDE_M
        return (way / max(np.linalg.norm(way), 1)).astype(np.float32)

    def _begin(self, options: Mapping[str, Any]) -> list[Callable[[], None]]:
        performer, layout = self._set_stage()
        Rules(self.world, layout)  # fixes the objects that the scene has attached
        self._player = Player(ContactRules(self.world))
        self._reacher = Reacher(performer)
        self._stance = performer.posture.held((FRAMES_PER_STEP + 1) / RATE)
        self._obstacles = Obstacles(layout.bodies)
        x, y, yaw = performer.stance
        self._origin, self._axes = np.array([x, y, 0]), heading_axes(yaw)
        self._goal = self._draw_goal()
        self._path: list[Floats] | None = None
        self.world.mark(self._goal, WITHIN_M, GOAL_COLOUR)
        return self._player.watchers

    def _draw_goal(self) -> Floats:
        for _ in range(GOAL_DRAWS):
            goal = self._origin + self._axes @ self.np_random.uniform(*GOALS_M)
            if self._reacher.can_hold(goal):
                return goal
        raise InputError(f"{self.scene.source}: there is no room to reach in front of the robot")

    def _act(self, action: ArrayLike) -> None:
        reacher = self._reacher
        before = reacher.coordinates
        reacher.move_hand(self._axes @ (STRIDE_M * checked(action, 3)))
        frames = np.linspace(before, reacher.coordinates, len(self._stance))
        self._player.play(replace(self._stance, coordinates=frames))

    def _observe(self) -> dict[str, Singles]:
        coordinates = self._player.measured[-1]
        links = forward_kinematics(coordinates)
        self._hand = links.position(TOOL)
        near = [
            self._obstacles.nearest(links.position(link), count, SENSING_RANGE_M) @ self._axes
            for link, count in SENSED
        ]
        return {
            "observation": observed(body_state(coordinates, self.world.robot.velocities()), *near),
            "achieved_goal": observed((self._hand - self._origin) @ self._axes),
            "desired_goal": observed((self._goal - self._origin) @ self._axes),
        }

    def _reward(self, observation: dict[str, Singles]) -> float:
        return float(self.compute_reward(observation["achieved_goal"], observation["desired_goal"]))

    def _succeeding(self) -> bool:
        return bool(np.linalg.norm(self._hand - self._goal) <= WITHIN_M)
