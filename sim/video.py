"""Showing a trial: a camera that keeps the robot in view, for a video file or a window."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import imageio_ffmpeg
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..capture import Floats
from .motion.motion import RATE
from .poses import wrapped
from .world import View, World

FRAMES_PER_PICTURE = 3
DISTANCE_M = 3.0
EYE_HEIGHT_M = 1.6
TARGET_HEIGHT_M = 0.98
BEARINGS_RAD = (-0.8, 0.8, -1.3, 1.3, -1.9, 1.9, -2.5, 2.5, 0.0, np.pi)
"""Places for the camera, from the way that the robot faces, best first."""
WATCHED_LINKS = ("head", "trunk", "right_hand", "left_hand", "right_shank", "left_shank")
EASING = 0.08
"""The share of the way to its best place that the camera moves for each picture."""


class Camera:
    """Follows the robot from the side where least is in the way."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._place = world.robot.coordinates()[:2]
        self._bearing = self._aim = self._best_bearing(None)

    def next_view(self) -> View:
        self._place += 2 * EASING * (self._world.robot.coordinates()[:2] - self._place)
        self._aim = self._best_bearing(self._aim)
        self._bearing += EASING * float(wrapped(self._aim - self._bearing))
        x, y = self._place.tolist()
        return View(tuple(self._eye(self._bearing).tolist()), (x, y, TARGET_HEIGHT_M))

    def _eye(self, bearing: float) -> Floats:
        away = DISTANCE_M * np.array([np.cos(bearing), np.sin(bearing)])
        return np.array([*(self._place + away), EYE_HEIGHT_M])

    def _best_bearing(self, present: float | None) -> float:
        """The camera stays where it is unless another place sees more."""
        world = self._world
        points = [world.pose(link)[:3, 3].tolist() for link in WATCHED_LINKS]

        def hidden(bearing: float) -> int:
            eye = self._eye(bearing).tolist()
            hits = [world.first_in_sight(eye, point) for point in points]
            return sum(hit in world.bodies and not world.mass(hit) for hit in hits if hit)

        if present is not None and hidden(present) <= 1:
            return present
        options = [world.robot.attitude()[2] + bearing for bearing in BEARINGS_RAD]
        return min(options if present is None else [present, *options], key=hidden)


class Film:
    """An MP4 video of a world. Call `shoot` after every frame of motion."""

    def __init__(self, world: World) -> None:
        self._world, self._camera = world, Camera(world)
        self._frames = 0
        self._font = ImageFont.load_default(size=18)
        self._folder = TemporaryDirectory(prefix="kineme-")
        self._path = Path(self._folder.name) / "trial.mp4"
        size = (View.width, View.height)
        self._encoder = imageio_ffmpeg.write_frames(
            str(self._path), size, fps=RATE // FRAMES_PER_PICTURE, ffmpeg_log_level="error"
        )
        self._encoder.send(None)

    def shoot(self, caption: str) -> None:
        if self._frames % FRAMES_PER_PICTURE == 0:
            self.still(caption, pictures=1)
        self._frames += 1

    def still(self, caption: str, pictures: int = RATE // FRAMES_PER_PICTURE) -> None:
        picture = Image.fromarray(self._world.photograph(self._camera.next_view()))
        ImageDraw.Draw(picture).text(
            (10, 8), caption, "black", self._font, stroke_width=2, stroke_fill="white"
        )
        for _ in range(pictures):
            self._encoder.send(picture.tobytes())

    def finish(self) -> bytes:
        self._encoder.close()
        return self._path.read_bytes()

    def close(self) -> None:
        self._encoder.close()
        self._folder.cleanup()


class Window:
    """Keeps a world's window on the robot, and its clock with the real one."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._due = time.monotonic()
        world.aim_window(Camera(world).next_view())

    def keep_time(self) -> None:
        """Call after every frame. Time lost to planning is not made up by hurrying."""
        self._due = max(self._due + 1 / RATE, time.monotonic())
        time.sleep(max(self._due - time.monotonic(), 0))


def join_videos(parts: Sequence[Path], path: Path) -> None:
    """Write the videos, which are in one folder and plainly named, one after another."""
    listing = parts[0].with_name("parts.txt")
    listing.write_text("".join(f"file {part.name}\n" for part in parts))
    reading = ["-loglevel", "error", "-f", "concat", "-i", str(listing)]
    writing = ["-c", "copy", "-movflags", "+faststart", "-y", str(path)]
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), *reading, *writing], check=True)
