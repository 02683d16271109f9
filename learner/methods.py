"""The ways to learn, by name."""

from functools import partial

from ..capture import InputError
from .cutter import Cutter
from .hmm_clusterer import HmmClusterer, TreeSettings
from .method import Method
from .paper import PAPER

DEFAULT = Method(
    "default", Cutter, partial(HmmClusterer, settings=TreeSettings(fewest_members=3)), 0.15, 10.0
)

METHODS = {method.name: method for method in (DEFAULT, PAPER)}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"no method named {name!r}; there are {', '.join(METHODS)}")
    return METHODS[name]
