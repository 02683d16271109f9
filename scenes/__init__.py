"""Scenes and their task rules."""

from .bodies import Body, Part, Place
from .layout import Layout
from .poses import angles_of, inverted, moved, pose_of, rotation_of
from .scene import SCENE_NAMES, Scene, load_scene
from .schema import ActionSpec, Waypoint
from .steps import Step

__all__ = [
    "SCENE_NAMES",
    "ActionSpec",
    "Body",
    "Layout",
    "Part",
    "Place",
    "Scene",
    "Step",
    "Waypoint",
    "angles_of",
    "inverted",
    "load_scene",
    "moved",
    "pose_of",
    "rotation_of",
]
