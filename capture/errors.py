"""The one error that bad input raises."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

PathLike = str | os.PathLike[str]


class InputError(ValueError):
    """Bad input. The message is one line that names the file, the place and the cause."""


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Puts the file's name before the errors of a block that reads or writes it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {' '.join(str(error).splitlines())}") from None
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or str(error)).lower()}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not UTF-8 text; save it as UTF-8") from None


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
