"""Recordings, and the files that they come from."""

from .errors import InputError
from .recording import BASE_CHANNELS, Floats, Recording, point_channels
from .spans import Span
from .writing import atomic_path

__all__ = [
    "BASE_CHANNELS",
    "Floats",
    "InputError",
    "Recording",
    "Span",
    "atomic_path",
    "point_channels",
]
