"""The default cutter's settings. Frames are 30 ms; nothing depends on the unit of a channel."""

from typing import NamedTuple


class CutSettings(NamedTuple):
    """A named tuple, so that compiled code can read it."""

    rest_share: float = 0.12
    """A movement is at rest under this share of its peak speed,"""
    rest_background: float = 1.5
    """or within this many times the speed of noise and sway,"""
    rest_frames: float = 4.0
    """for this long,"""
    rest_duration_share: float = 0.04
    """plus this share of its duration: slow movements hesitate for longer."""
    longest_frames: int = 330

    turn_cosine: float = 0.75
    """A valley that reaches zero speed is a cut if the cosine of the turn is under this."""
    turn_depth_cost: float = 0.5
    """A valley that is no dip at all must turn by this much more."""
    doubt: float = 0.6
    """A valley that falls this far short of that line still ends a complete known motion."""
    patience_frames: int = 24
    """How long a known motion that is not complete may rest."""

    least_noises: float = 3.8
    """A movement's stride is over this many times the noise,"""
    least_sways: float = 2.8
    """and this many times the stride at rest,"""
    certain_noises: float = 20.0
    """unless it is this far above the noise: some streams never rest."""
    least_size_share: float = 0.2
    """A fidget is a movement under this share of the recent ones' length."""
    glitch_share: float = 0.38
    """A glitch that was too blurred to repair covers more than this share of its way in a frame."""

    core_share: float = 0.35
    """A movement's edges are sought outwards from where it has this share of its peak speed,"""
    start_share: float = 0.12
    end_share: float = 0.14
    """and found where it has these shares of it,"""
    padding_frames: float = 2.0
    """plus this much."""
    tail_share: float = 0.05
    """It is learnt down to this share, so that its end poses are whole."""

    known_radius: float = 0.6
    """A piece within this distance of a known motion's opening part is an instance of that."""
    complete_share: float = 0.8
    """It is the whole of it from this share of its length on."""
    onward_cosine: float = 0.4
    """A known motion goes on past a valley if the next direction is this much like its own."""
