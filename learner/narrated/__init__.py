"""Named, object-relative actions from narrated demonstrations."""

from .actions import METHODS, Action, Instance, find_actions
from .cues import Vocabulary, understand
from .demonstration import Cue, Demonstration
from .keeping import Origin, add_new, add_to_library
from .naming import Naming, name_primitives, names_objects
from .objects import hand_markers, seen_points
from .recipe import keep_recipe

__all__ = [
    "METHODS",
    "Action",
    "Cue",
    "Demonstration",
    "Instance",
    "Naming",
    "Origin",
    "Vocabulary",
    "add_new",
    "add_to_library",
    "find_actions",
    "hand_markers",
    "keep_recipe",
    "name_primitives",
    "names_objects",
    "seen_points",
    "understand",
]
