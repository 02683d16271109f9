import importlib.util

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from kineme.capture import Span
from kineme.pipeline import metrics

TRUTH = [Span(0, 1, "up"), Span(1, 2, "down"), Span(3, 4, "up"), Span(4, 5, "other")]


def test_primitives_by_hand():
    found = [Span(0.1, 1.0, "p1"), Span(1.0, 2.5, "p2"), Span(3, 4, "p2"), Span(4, 5, "")]
    assert metrics.score_primitives([(TRUTH, found)]) == pytest.approx(
        {"edge_recall": 7 / 8, "edge_precision": 7 / 8, "labelled_f1": 2 / 3}
        | {"labels_per_true_label": 1}
    )


def test_two_exercises_cannot_share_a_spelling():
    truth = [Span(0, 2, "a"), Span(2, 4, "a")]
    found = [Span(0, 1, "p1"), Span(1, 2, "p2"), Span(2, 3, "p1"), Span(3, 4, "p2")]
    assert metrics.score_repetitions([(truth, found)]) == {"consistent": 1}
    assert metrics.score_repetitions([(truth, found)] * 2) == {"consistent": 0.5}


def test_narrated_needs_the_name_and_counts_surplus_instances():
    found = [Span(0, 0.6, "Up"), Span(1, 2, "up"), Span(3, 4, "up"), Span(6, 7, "down")]
    assert metrics.score_narrated([(TRUTH[:3], found)]) == {"iou80": 1 / 4, "iou50": 2 / 4}


def test_a_change_of_activity_counts_within_a_second():
    truth = [Span(0, 10, "walk"), Span(10, 20, "run"), Span(20, 30, "walk")]
    found = [Span(0, 10.5, "a"), Span(10.5, 30, "b")]
    assert metrics.score_activities([(truth, found)])["change_f1"] == pytest.approx(2 / 3)
    assert metrics.score_activities([(truth, truth)]) == {"change_f1": 1, "ari": 1}


@pytest.mark.parametrize("kind", metrics.SCORERS)
def test_a_recording_without_segments_is_all_missed(kind):
    assert set(metrics.SCORERS[kind]([(TRUTH, [])]).values()) == {0}


moments = st.lists(st.integers(0, 40), max_size=12)


@given(moments, moments)
def test_greedy_matching_is_the_best_assignment(truth, found):
    close = np.abs(np.subtract.outer(truth, found)) <= 2
    best = close[linear_sum_assignment(close, maximize=True)].sum()
    assert metrics.count_matches(truth, found, 2) == best


def jittered(truth, rng):
    edges = np.sort(
        np.ravel([(s.start, s.end) for s in truth]) + rng.normal(0, 0.15, 2 * len(truth))
    )
    labels = [s.label if rng.random() < 0.8 else str(rng.choice(["", "a", "x"])) for s in truth]
    spans = map(Span, edges[::2], edges[1::2], labels)
    return [span for span in spans if rng.random() < 0.9]


@pytest.mark.parametrize("kind", metrics.SCORERS)
def test_figures_agree_with_the_reference_scorer(kind, shared_data):
    spec = importlib.util.spec_from_file_location("reference", shared_data.parent / "score.py")
    reference = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(reference)
    rng = np.random.default_rng(0)
    pairs = []
    for _ in range(4):
        edges = np.cumsum(rng.uniform(0.1, 1.5, 80))
        labels = rng.choice(["a", "b", "c", "other"], 40).tolist()
        truth = list(map(Span, edges[::2], edges[1::2], labels))
        pairs.append((truth, jittered(truth, rng)))
    theirs = [
        [[reference.Span(s.start, s.end, s.label) for s in spans] for spans in pair]
        for pair in pairs
    ]
    assert metrics.SCORERS[kind](pairs) == pytest.approx(reference.SCORERS[kind](theirs))
