"""Sizes past which input is refused. Each is far above real use."""

from .errors import InputError

MAX_FILE_BYTES = 4_000_000_000
MAX_FRAMES = 10_000_000
MAX_CHANNELS = 30_000
MAX_SAMPLES = 300_000_000
MAX_VALUE = 1e20
MAX_DEPTH = 200
MAX_HOLE_S = 600.0
MAX_RATE_HZ = 20_000.0
MIN_RATE_HZ = 1.5
"""A slower clock is nearly always one that counts frames or milliseconds."""
MAX_TITLE_LINES = 200
MAX_YAML_VALUES = 200_000


def check_size(frames: float, channels: int) -> None:
    """Call this before allocating."""
    for count, limit, what in (
        (frames, MAX_FRAMES, "frames"),
        (channels, MAX_CHANNELS, "channels"),
        (frames * channels, MAX_SAMPLES, "samples"),
    ):
        if count > limit:
            raise InputError(f"{count:,.0f} {what} are past the limit of {limit:,}")


def check_rate(rate: float, what: str) -> float:
    if not MIN_RATE_HZ <= rate <= MAX_RATE_HZ:
        raise InputError(
            f"{what} is {rate:g} Hz, outside {MIN_RATE_HZ:g} to {MAX_RATE_HZ:g} Hz; "
            "give the true rate with --rate"
        )
    return rate


def check_hole(seconds: float, line: int) -> None:
    if seconds > MAX_HOLE_S:
        raise InputError(
            f"line {line}: the recording jumps by {seconds:g} s, past the limit of {MAX_HOLE_S:g} s"
        )
