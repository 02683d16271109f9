"""Whole-number options, checked before any work is done."""

from ..capture import InputError


def check_range(option: str, value: int, least: int, most: int | None = None) -> None:
    if value < least or (most is not None and value > most):
        allowed = f"{least} or more" if most is None else f"from {least} to {most:,}"
        raise InputError(f"{option} is {value}: it must be {allowed}")
