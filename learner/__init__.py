"""Frames in, primitives out."""

from .learner import Learner, Segment
from .library import Library
from .primitive import Primitive

__all__ = ["Learner", "Library", "Primitive", "Segment"]
