"""The default clusterer's settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ShapeSettings:
    """Distances are those of `shapes.distance`, which have no unit."""

    radius: float = 0.7
    """A leaf takes a segment within this distance of its mean shape."""
    founding_width: float = 0.6
    """Unassigned segments that are all this close to each other make a new leaf,"""
    fewest_members: int = 3
    """once there are this many. It is also the fewest that can split off."""
    pair_width: float = 0.3
    """Two are enough if they are this close."""
    replay_distance: float = 0.03
    """A segment this close to a leaf's member is counted with it, and is no new evidence."""
    shortest_loop: int = 30
    loop_share: float = 0.6
    """So is one this many segments after its like, and within this share of the usual spread."""
    pose_weight: float = 0.5
    twin_pose_weight: float = 1.2
    """Posture drifts, so it counts for less in recognising than in telling twins apart."""
    twin_gap: float = 0.22
    """Two sides of a leaf are twins if their centres are this far apart,"""
    twin_deviations: float = 6.0
    twin_small_sample: float = 20.0
    """and by this many standard deviations, plus this much over the number of members."""
    style_gap: float = 0.45
    style_cosine: float = 0.97
    """Sides that no recording shares are two people's styles up to this gap, if the channels that
    they move agree this well (`kinship.emphasis`)."""
    merge_share: float = 0.85
    """Neighbours merge under this share of the twin limits, so that they don't split again."""
    frozen_radius: float = 0.9
    """A frozen library cannot make a new leaf for another person's way, so it is more lenient."""
    resemblance: float = 1.2
    mirror_share: float = 0.9
    """The mirror image must be this much closer, and is tried only within `resemblance`."""
    most_members: int = 28
    regroup_every: int = 4
    """A leaf over half full is looked at again, and thinned, after this many new members."""
    most_unassigned: int = 64
