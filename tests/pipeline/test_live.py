import signal

import pytest

from kineme.capture import InputError
from kineme.learner import Library
from kineme.pipeline import convert, learn, saving, watch


def lines_of(path):
    return path.read_text().splitlines(keepends=True)


def seen(path):
    return sum(leaf.count for leaf in Library.load(path).leaves)


@pytest.mark.parametrize("part", [{}, {"start": 10.005, "end": 40}])
def test_watch_and_learn_agree_on_markers(takes, tmp_path, part):
    table = convert(takes[0], tmp_path / "markers.csv", end=60).path
    emitted = []
    live = watch(lines_of(table), emitted.append, **part)
    learnt = learn(table, **part)
    expected = learnt.takes[0].segments
    assert len(expected) > 10
    assert [s.start for s in emitted] == pytest.approx([s.start for s in expected], abs=1e-9)
    assert [s.end for s in emitted] == pytest.approx([s.end for s in expected], abs=1e-9)
    assert [s.label or "" for s in live.segments] == [s.label for s in expected]
    assert live.library.seen == learnt.library.seen


def test_a_segment_is_handed_over_before_later_lines_are_read(lever):
    lines, read, delays = lines_of(lever()), [], []

    def arriving():
        for line in lines:
            read.append(line)
            yield line

    watch(arriving(), lambda segment: delays.append(float(read[-1].split(",")[0]) - segment.end))
    assert len(delays) == 16
    assert max(delays) < 1


def test_it_says_when_nothing_is_kept(lever):
    notes = []
    assert watch(lines_of(lever()), on_note=notes.append).saved is None
    assert "Nothing is kept" in notes[0]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_saves_the_library(lever, tmp_path, number):
    def interrupt(segment):
        if segment.start > 22:
            signal.raise_signal(number)

    live = watch(lines_of(lever()), interrupt, save=tmp_path / "library.npz")
    assert len(live.segments) == seen(tmp_path / "library.npz") == 12


def test_a_bad_line_loses_nothing(lever, tmp_path):
    with pytest.raises(InputError, match="line 1652"):
        watch([*lines_of(lever()), "0.5,0,0\n"], save=tmp_path / "library.npz")
    assert seen(tmp_path / "library.npz") == 16


def test_a_long_run_saves_at_intervals(lever, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "SAVE_EVERY_S", 0.05)
    clock = iter(range(10**6))
    monkeypatch.setattr(saving.time, "monotonic", lambda: next(clock) / 1000)
    saved = []
    path = tmp_path / "library.npz"
    watch(lines_of(lever()), lambda segment: saved.append(seen(path)), save=path)
    assert saved[-1] == 15


def test_another_library_is_not_replaced(lever, tmp_path):
    (tmp_path / "library.npz").write_text("precious")
    with pytest.raises(InputError, match="--force"):
        watch(lines_of(lever()), save=tmp_path / "library.npz")
