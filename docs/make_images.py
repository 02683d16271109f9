"""Makes the README's pictures from the demo's output: `python docs/make_images.py kineme-demo`."""

import shutil
import subprocess
import sys
from pathlib import Path

from imageio_ffmpeg import get_ffmpeg_exe
from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).parent / "images"
SPEED_UP = 8


def photograph(page_file: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 960}, reduced_motion="reduce")
        page.goto(page_file.resolve().as_uri())
        page.wait_for_selector(".timeline .barlayer")
        page.locator(".tree button").nth(2).click()
        page.locator(".player input").first.fill("0.85")
        page.screenshot(path=IMAGES / "report.png")


def animate(video: Path) -> None:
    frames = f"setpts=PTS/{SPEED_UP},fps=8,scale=360:-1"
    colours = "split[a][b];[a]palettegen=max_colors=32[p];[b][p]paletteuse=dither=none"
    command = [get_ffmpeg_exe(), "-y", "-v", "error", "-i", video, "-vf", f"{frames},{colours}"]
    subprocess.run([*command, IMAGES / "wheel-change.gif"], check=True)


if __name__ == "__main__":
    demo = Path(sys.argv[1])
    photograph(demo / "report.html")
    animate(demo / "wheel" / "ran" / "video.mp4")
