"""Runs every benchmark, or those whose name holds one of the given words, one after another."""

import subprocess
import sys
from pathlib import Path


def main(*words: str) -> None:
    scripts = sorted(Path(__file__).parent.glob("*.py"))
    for script in scripts:
        runnable = script.name != "all.py" and "def main(" in script.read_text(encoding="utf-8")
        if runnable and (not words or any(word in script.stem for word in words)):
            print(f"\n## {script.name}", flush=True)
            subprocess.run([sys.executable, script], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
