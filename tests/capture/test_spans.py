import csv

import pytest

from kineme.capture import Span, read_labels, read_spans, write_spans


@pytest.mark.parametrize("label", ["=cmd()", "+1", "-up", "@a", "'=quoted", 'it\'s, "so"', ""])
def test_a_label_reads_back_and_is_never_a_formula(tmp_path, label):
    spans = [Span(-0.5, 1.25, label)]
    write_spans(spans, tmp_path / "a.csv")
    assert read_spans(tmp_path / "a.csv") == spans
    start, _, written = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))[1]
    assert start == "-0.5"
    assert not written.startswith(("=", "+", "-", "@"))


def test_labels_as_a_spreadsheet_saves_them(saved):
    text = "My labels\nLabel;File;Start (ms);End (ms);Note\ncafe\u0301;a.c3d;500;1500,0;x\n"
    assert read_labels(saved("a.csv", text)) == {"a.c3d": [Span(0.5, 1.5, "caf\xe9")]}


@pytest.mark.parametrize(
    ("row", "cause"),
    [("a,2,1,x", "before its start"), (",1,2,x", "not named"), ("a,1,5,2,5,x", "6 values")],
)
def test_bad_labels(saved, refusal, row, cause):
    message = refusal(saved("a.csv", f"file,start,end,label\n{row}\n"), read_labels)
    assert message.startswith("line 2")
    assert cause in message


@pytest.mark.parametrize("last", ["Total,3,7,", "SUM:,3,7,2", "```"])
def test_a_closing_total_or_fence_is_no_row(saved, last):
    text = f"file,start,end,label\na.c3d,1,2,total\ntotal,2,5,kick\n{last}\n"
    expected = {"a.c3d": [Span(1, 2, "total")], "total": [Span(2, 5, "kick")]}
    assert read_labels(saved("labels.csv", text)) == expected


def test_a_row_of_units_is_applied(saved):
    text = "start,end,label\n(ms),(ms),\n500,1500,kick\n"
    assert read_spans(saved("a.truth.csv", text)) == [Span(0.5, 1.5, "kick")]
