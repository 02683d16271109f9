"""The report, in a real browser with no network."""

import copy
import shutil

import pytest
from playwright.sync_api import sync_playwright

from kineme.pipeline import learn, synth
from kineme.report import Lesson, Report, Table, write_report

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
        pictures.add(page.evaluate("document.querySelector('canvas').toDataURL()"))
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
