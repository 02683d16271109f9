"""The report, in a real browser with no network."""

import copy
import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from kineme.capture import Recording, Span
from kineme.learner import Library
from kineme.pipeline import learn, synth
from kineme.report import Lesson, Report, Table, write_report
from kineme.report.plots import lesson_data

MARKUP = "</script><img src=x onerror=document.title=1><a href='x'>&amp;"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def opened(browser, tmp_path):
    page = browser.new_page(offline=True, reduced_motion="reduce")
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda r: r.url.endswith("report.html") or problems.append(r.url))

    def show(report):
        page.goto(write_report(report, tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert not problems


@pytest.fixture(scope="module")
def exercise(tmp_path_factory):
    (made,) = synth("exercise", tmp_path_factory.mktemp("exercise"), seed=12)
    return learn(made.path)


def test_clicking_a_segment_shows_its_primitive(opened, exercise, tmp_path):
    page = opened(Report("Test", [exercise]))
    segments = exercise.takes[0].segments
    first = exercise.library.names[0]
    index = next(i for i, span in enumerate(segments) if span.label not in ("", first))
    box = page.locator(".timeline .barlayer .point").nth(index).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)
    page.wait_for_selector(f".name:text-is('{segments[index].label}')")
    assert f"Seen {exercise.library[segments[index].label].count} times" in page.inner_text(
        ".facts"
    )
    assert page.locator(".tree button").count() == len(exercise.library.names)
    assert (tmp_path / "report.html").stat().st_size < 10_000_000


def test_the_figure_moves_with_the_slider(opened, exercise):
    page = opened(Report("Test", [exercise]))
    pictures = set()
    for phase in ("0", "0.5", "1"):
        page.fill(".player input", phase)
        pictures.add(page.evaluate("document.querySelector('.player canvas').toDataURL()"))
    assert len(pictures) == 3


def test_an_action_shows_its_core_and_its_transitions(opened, tmp_path):
    (made,) = synth("wheel", tmp_path, people=1)
    page = opened(Report("Test", [learn(made.path, narrated=True)]))
    page.wait_for_selector(".cores .legendtext")
    assert {"kept core", "trimmed transitions"} < set(
        page.locator(".cores text").all_text_contents()
    )


def test_names_stay_text(opened, exercise):
    library = copy.deepcopy(exercise.library)
    library.rename(library.names[0], MARKUP)
    lesson = Lesson(MARKUP, library, exercise.takes, notes=[MARKUP])
    page = opened(Report("Test", [lesson], [Table(MARKUP, [MARKUP], [[MARKUP]], [True])]))
    page.wait_for_selector(".follows .textpoint")
    assert page.inner_text(".name") == page.inner_text("td") == page.inner_text(".note") == MARKUP
    assert MARKUP in page.locator(".follows .textpoint").all_text_contents()
    assert page.locator("img, a[href='x']").count() == 0


def wait_for_view(page, condition):
    """`condition` is JavaScript, on the first timeline's `from` and `to` in seconds."""
    view = "document.querySelector('.timeline').layout?.xaxis.range ?? []"
    page.wait_for_function(f"(([from, to]) => {condition})({view})")


def test_an_hour_opens_on_its_start_and_every_part_can_be_reached(opened, exercise, tmp_path):
    (take,) = exercise.takes
    starts = range(0, 3600, 240)
    segments = [Span(s.start + t, s.end + t, s.label) for t in starts for s in take.segments]
    hour = replace(take, duration_s=3600, speed=np.tile(take.speed, 15), segments=segments)
    page = opened(Report("Test", [replace(exercise, takes=[hour])]))
    wait_for_view(page, "from === 0 && to === 300")
    assert page.locator(".timeline .barlayer .point").count() < len(segments) / 5
    assert (tmp_path / "report.html").stat().st_size < 10_000_000

    page.click(".take canvas")
    wait_for_view(page, "Math.abs(from - 1650) < 10 && Math.abs(to - 1950) < 10")
    box = page.locator(".timeline .nsewdrag").first.bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 20, steps=3)
    page.mouse.up()
    wait_for_view(page, "Math.abs(from - 1800) < 10 && Math.abs(to - 1830) < 10")
    page.wait_for_selector(".timeline .bartext:text-matches('^p')", state="attached")

    last = [span for span in segments if span.label == exercise.library.names[0]][-1]
    page.click(".previous")
    wait_for_view(page, f"from < {last.start} && {last.end} < to && to - from < 60")
    page.locator(".timeline .nsewdrag").first.dblclick(force=True)
    wait_for_view(page, "from === 0 && to === 3600")


def test_a_failure_comes_before_everything_else(opened, exercise):
    table = Table("Thresholds", ["verdict"], [["fine"], ["missed"]], [False, True])
    page = opened(Report("Test", [exercise], [table], notes=["Try again"]))
    text = page.inner_text("body")
    assert text.index("Try again") < text.index("missed") < text.index("fine") < text.index("Tree")


def test_the_worst_instance_is_drawn_and_counts_in_the_spread():
    """The model is a ramp of length 1, and one instance in 25 lies 0.5 beside it."""
    ramp = np.outer(np.linspace(0, 1, 30), [1, 0, 0])
    good, bad = (Recording.from_points(ramp[:, None] + [0, y, 0], 30, ["hand"]) for y in (0, 0.5))
    library = Library()
    library.add_action("push", "door", [good] * 24 + [bad], path=good)
    (shown,) = lesson_data(Lesson("Test", library))["primitives"]
    sideways = next(curve for curve in shown["curves"] if curve["channel"] == "hand_y")
    assert np.max(sideways["instances"]) == 0.5
    assert shown["spread"] == pytest.approx(0.5 / 25**0.5, abs=0.02)
