"""Ways to make a learnt motion easier to balance."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    slowdown: float = 1.0
    handover_s: float = 0.13
    """The least time from one foot's swing to the other's, and between primitives that flow."""
    plain_steps: bool = False
    """Whether a foot goes straight from place to place, whatever its learnt swing."""


REMEDIES = (
    Remedy(),
    Remedy(1.0, 0.25),
    Remedy(1.2, 0.25),
    Remedy(1.2, plain_steps=True),
    Remedy(1.5, plain_steps=True),
    Remedy(2.0, 0.25, plain_steps=True),
    Remedy(3.0, 0.25, plain_steps=True),
)
"""To try in turn, the mildest first."""
