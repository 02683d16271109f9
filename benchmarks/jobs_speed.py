"""Trials a second through `kineme run`'s function, in one process and in two."""

import time
from tempfile import TemporaryDirectory

from common import table

from kineme.pipeline import learn, run, synth

TRIALS = 40


def main() -> None:
    with TemporaryDirectory() as folder:
        (made,) = synth("exercise", folder, seed=978)
        library = learn(str(made.path)).library
    steps = library.names[:6]
    run(library, steps, scene="clutter")
    rates = {}
    for jobs in (1, 2):
        began = time.perf_counter()
        run(library, steps, scene="clutter", trials=TRIALS, jobs=jobs)
        rates[jobs] = TRIALS / (time.perf_counter() - began)
    rows = [(jobs, rate, rate / rates[1]) for jobs, rate in rates.items()]
    table(f"{TRIALS} six-step trials, with the workers' start", ["jobs", "trials/s", "ratio"], rows)


if __name__ == "__main__":
    main()
