import subprocess
import sys

import numpy as np
import pytest

from kineme.capture import InputError, Recording, read, read_spans
from kineme.learner import Learner, Library
from kineme.pipeline.metrics import score_primitives

METHODS = ["default", "paper"]


def stream(recording, size, **options):
    learner = Learner(recording.channels, recording.rate, **options)
    blocks = (recording.frames[k : k + size] for k in range(0, len(recording.frames), size))
    return [segment for block in blocks for segment in learner.update(block)], learner


@pytest.mark.parametrize("seed", [100, 101, 102])
def test_an_unseen_repertoire_is_learnt_in_one_pass(session, seed):
    recording, truth = session(seed)
    live, learner = stream(recording, 10_000)
    assert score_primitives([(truth, learner.spans())])["labelled_f1"] > 0.93
    delays = [segment.at - segment.end for segment in live]
    assert np.median(delays) <= 0.4
    assert np.percentile(delays, 95) <= 1.0


@pytest.mark.parametrize("name", ["paper_1", "random_2"])
def test_the_measuring_data_is_learnt(shared_data, learn, name):
    path = shared_data / "exercise" / f"{name}.csv"
    truth = read_spans(path.with_suffix(".truth.csv"))
    figures = score_primitives([(truth, learn(read(path)).spans())])
    assert figures["labelled_f1"] >= 0.98
    assert min(figures["edge_recall"], figures["edge_precision"]) >= 0.95


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rate", [24, 100])
def test_single_frames_and_blocks_give_the_same(session, method, rate):
    recording, _ = session(2, 70, rate=rate, hesitation=0.2)
    recording.frames[500:530, :7] = np.nan
    results = []
    for size in (1, 37, 100_000):
        live, learner = stream(recording, size, method=method)
        results.append((live + learner.finish(), learner.settled()))
    assert len(results[0][0]) > 20
    assert results[0] == results[1] == results[2]


def test_a_segment_comes_out_at_its_stated_time(session):
    recording, _ = session(3, 40, rate=60)
    learner = Learner(recording.channels, recording.rate)
    pairs = [
        (s.at, k / 60) for k, frame in enumerate(recording.frames) for s in learner.update(frame)
    ]
    assert len(pairs) > 10
    assert all(stated == actual for stated, actual in pairs)


@pytest.mark.parametrize("method", METHODS)
def test_saving_and_loading_between_recordings_changes_nothing(session, learn, tmp_path, method):
    whole, _ = session(4, 900 if method == "default" else 180)
    parts = [
        Recording(part, whole.rate, whole.channels) for part in np.array_split(whole.frames, 3)
    ]
    unbroken, resumed = Library(), Library()
    for part in parts:
        expected = learn(part, library=unbroken, method=method).settled()
        assert learn(part, library=resumed, method=method).settled() == expected
        resumed.save(tmp_path / "library.npz")
        resumed = Library.load(tmp_path / "library.npz")
    assert (resumed.follows, resumed.groups) == (unbroken.follows, unbroken.groups)
    for ours, theirs in zip(resumed.leaves, unbroken.leaves, strict=True):
        assert (ours.name, ours.parent, ours.count) == (theirs.name, theirs.parent, theirs.count)
        np.testing.assert_array_equal(ours.generate().frames, theirs.generate().frames)


@pytest.mark.parametrize("method", METHODS)
def test_saving_in_mid_stream_disturbs_nothing(session, learn, tmp_path, method):
    recording, _ = session(5, 90)
    learner = Learner(recording.channels, recording.rate, method=method)
    for block in np.array_split(recording.frames, 9):
        learner.update(block)
        learner.library.save(tmp_path / "library.npz")
        assert Library.load(tmp_path / "library.npz").follows == learner.library.follows
    learner.finish()
    assert learner.library.follows
    assert learner.settled() == learn(recording, method=method).settled()


LATE_LOADS = """
import gc, sys
import numpy as np
from numba.core.dispatcher import Dispatcher
from kineme.learner import Learner

frames = np.load(sys.argv[1])
kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
loaded = lambda: {(k.__name__, len(k.signatures)) for k in kernels} | set(sys.modules)
for method in ("default", "paper"):
    learner = Learner([f"c{k}" for k in range(frames.shape[1])], 100, method=method)
    before = loaded()
    for part in (*frames[:500], frames[500:]):
        learner.update(part)
    learner.finish()
    print(sorted(map(str, loaded() - before)))
"""


def test_no_frame_waits_for_a_kernel_or_an_import(session, tmp_path):
    np.save(tmp_path / "frames.npy", session(5, 120, rate=100)[0].frames)
    command = [sys.executable, "-c", LATE_LOADS, "frames.npy"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == ["[]", "[]"]


def test_labels_settle_as_later_recordings_are_learnt(trips, learn):
    first = learn(trips([1.0, 0.5]))
    assert [segment.label for segment in first.settled()] == [None, None]
    learn(trips([1.0, 0.5], [1.1, 0.5], seed=1), library=first.library)
    assert [segment.label for segment in first.settled()] == ["p1", "p2"]


@pytest.mark.parametrize("seed", range(40))
def test_ragged_input_gives_ordered_segments_however_it_is_split(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 900), rng.integers(1, 5)
    speeds = np.repeat(rng.normal(size=shape) * (rng.random(shape) < 0.6), rng.integers(1, 30), 0)
    frames = np.cumsum(speeds[: shape[0]], axis=0).round(rng.integers(0, 4))
    for first in rng.integers(0, shape[0], 6):
        frames[first : first + rng.integers(40), rng.integers(shape[1]) :] = rng.choice(
            [np.nan, np.inf]
        )
    recording = Recording.from_array(frames, rng.uniform(5, 130), "abcd"[: shape[1]])
    results = []
    for size in (rng.integers(1, 9), 1000):
        live, learner = stream(recording, size)
        results.append(live + learner.finish())
    assert results[0] == results[1]
    times = [time for segment in results[0] for time in (segment.start, segment.end)]
    assert times == sorted(times)
    assert all(0 <= s.start < s.end <= s.at < recording.duration for s in results[0])


def used_library():
    return Learner(["a", "b"], 50).library


def update_after_finish():
    learner = Learner(["a"], 50)
    learner.finish()
    learner.update([0.0])


MISTAKES = {
    "there are default, paper": lambda: Learner(["a"], 50, method="best"),
    "the rate is 0 Hz": lambda: Learner(["a"], 0),
    "no name twice": lambda: Learner(["a", "a"], 50),
    "lacks its channels b": lambda: Learner(["a"], 50, library=used_library()),
    "recording's channels c": lambda: Learner(["a", "b", "c"], 50, library=used_library()),
    "by method default": lambda: Learner(["a", "b"], 50, library=used_library(), method="paper"),
    r"not \(frames, 2\)": lambda: Learner(["a", "b"], 50).update([1.0, 2.0, 3.0]),
    "is finished": update_after_finish,
    "an example needs": lambda: Learner(["a"], 50).teach("x", [[0.0], [1.0]]),
    "does not move": lambda: Learner(["a"], 50).teach("x", np.ones((30, 1))),
    "cannot be taught": lambda: Learner(["a"], 50, frozen=True).teach("x", np.ones((30, 1))),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    with pytest.raises(InputError, match=message):
        MISTAKES[message]()
