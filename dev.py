"""Set up `.venv` and run one job in it: `python3 dev.py demo|test|lint [OPTIONS]`."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = Path(sysconfig.get_path("scripts", "venv", {"base": VENV}))

# Each job's install target and commands. Options go to the last command.
JOBS = {
    "demo": (".", [["kineme", "demo"]]),
    "test": (".[dev]", [["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]]),
    "lint": (".[dev]", [["ruff", "check"], ["ruff", "format", "--check"], ["pyright"]]),
}


def install(target: str) -> None:
    # The outer pip fills the environment, since some Linux Pythons come without ensurepip.
    if not BIN.is_dir():
        venv.create(VENV, symlinks=sys.platform != "win32")
    print(f"Installing {target} into {VENV.name}", file=sys.stderr)
    pip = [sys.executable, "-m", "pip", "--python", str(VENV)]
    subprocess.run([*pip, "install", "--quiet", "--editable", target], cwd=ROOT, check=True)


def main(job: str = "", *options: str) -> None:
    if job not in JOBS:
        sys.exit(__doc__)
    target, commands = JOBS[job]
    install(target)
    for program, *arguments in [*commands[:-1], [*commands[-1], *options]]:
        subprocess.run([BIN / program, *arguments], cwd=ROOT, check=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
