"""The `kineme` command: its list of commands, and how errors end it."""

import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from .. import pipeline
from . import learning, libraries, recordings, running

app = typer.Typer(
    name="kineme",
    help="Finds reusable motion primitives in human motion, and has a humanoid perform them.",
    epilog="Start with: kineme demo\n\nThen your own file: kineme learn take.c3d --out learnt",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    running.demo,
    recordings.info,
    recordings.convert,
    recordings.retarget,
    recordings.synth,
    recordings.replay,
    learning.learn,
    learning.watch,
    libraries.show,
    libraries.rename,
    libraries.forget,
    libraries.generate,
    running.run,
    running.check,
    learning.score,
    libraries.export,
):
    app.command()(command)

BAD_INPUT = 2
INTERRUPTED = 130


@app.callback(invoke_without_command=True)
def _options(
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if show_version:
        print(f"kineme {version('kineme')}")
        raise typer.Exit


def main(arguments: list[str] | None = None) -> int:
    """Runs one command, and returns the exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return app(arguments or ["--help"], prog_name="kineme", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _refuse(f"{error.format_message()} (see --help)")
    except (typer.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        return _refuse(f"{place}{error.strerror or error}")
    except pipeline.InputError as error:
        return _refuse(str(error))


def _refuse(message: str) -> int:
    print(f"kineme: {' '.join(message.splitlines())}", file=sys.stderr)
    return BAD_INPUT
