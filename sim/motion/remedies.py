"""Ways to make a learnt motion easier to balance."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    slowdown: float = 1.0
    handover_s: float = 0.13
    """The least time from one foot's swing to the other's, and between primitives that flow."""
    longest_step_m: float = 1.0
    """Forwards or back. People's heels lift in a long step, but the robot's must stay down."""
    gathering_s: float = 0.2
    """A foot takes this long to get onto its learnt path, and to stop before it lands."""


REMEDIES = (
    Remedy(),
    Remedy(1.0, 0.25),
    Remedy(1.2, 0.25, gathering_s=0.3),
    Remedy(1.2, 0.13, longest_step_m=0.45, gathering_s=0.3),
    Remedy(1.2, 0.2, longest_step_m=0.3, gathering_s=0.4),
    Remedy(1.5, 0.2, longest_step_m=0.3, gathering_s=0.5),
    Remedy(2.0, 0.25, longest_step_m=0.3, gathering_s=0.6),
    Remedy(3.0, 0.25, longest_step_m=0.3, gathering_s=0.9),
)
"""To try in turn, the mildest first."""
