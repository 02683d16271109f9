"""Named, object-relative actions from narrated demonstrations."""

from .actions import METHODS, Action, Instance, add_to_library, find_actions
from .cues import Vocabulary, understand
from .demonstration import Cue, Demonstration
from .naming import Naming, name_primitives, names_objects
from .recipe import keep_recipe

__all__ = [
    "METHODS",
    "Action",
    "Cue",
    "Demonstration",
    "Instance",
    "Naming",
    "Vocabulary",
    "add_to_library",
    "find_actions",
    "keep_recipe",
    "name_primitives",
    "names_objects",
    "understand",
]
