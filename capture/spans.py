"""Labelled stretches of time."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Span:
    """Seconds from a recording's first frame. An empty label means "not assigned"."""

    start: float
    end: float
    label: str = ""
