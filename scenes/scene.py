"""Finding, reading and checking a scene."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..capture import InputError, PathLike, naming, read_yaml
from .bodies import build_body
from .checks import check_scene, check_step
from .layout import Group, Layout, draw_layout
from .resting import check_resting
from .schema import BodySpec, GroupSpec, SceneSpec, TaskSpec
from .steps import Step

SHIPPED = Path(__file__).parent / "data"
SCENE_NAMES = tuple(sorted(path.stem for path in SHIPPED.glob("*.yaml")))


@dataclass(frozen=True, eq=False)
class Scene:
    """A checked scene. It pickles, meshes included."""

    name: str
    source: str
    spec: SceneSpec
    groups: tuple[Group, ...]

    def layout(self, rng: np.random.Generator | None = None) -> Layout:
        """One drawn placement; without `rng`, the placement as written, with nothing shifted."""
        return draw_layout(self.source, self.spec.start, self.groups, rng)

    @property
    def task(self) -> TaskSpec:
        if self.spec.task is None:
            raise InputError(f"{self.source}: the scene has no task")
        return self.spec.task

    @property
    def actions(self) -> dict[str, str]:
        """Each action's name, and the kind of object that it is done at."""
        actions = self.spec.task.actions if self.spec.task else {}
        return {name: action.at for name, action in actions.items()}

    @cached_property
    def stages(self) -> tuple[tuple[Step, ...], ...]:
        """The task's steps. Those within one stage may be done in any order."""
        steps = self.spec.task.steps if self.spec.task else ()
        stages = ([stage] if isinstance(stage, str) else stage for stage in steps)
        return tuple(tuple(self.step(text) for text in stage) for stage in stages)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for stage in self.stages for step in stage)

    def step(self, text: str) -> Step:
        """The step that `text` names, checked against this scene's actions and objects."""
        return check_step(self.source, self.spec, text)


def load_scene(name_or_path: PathLike | Scene) -> Scene:
    """A shipped scene by its name, or a YAML file."""
    if isinstance(name_or_path, Scene):
        return name_or_path
    path = _find(os.fspath(name_or_path), Path())
    source = path.stem if path.parent == SHIPPED else str(path)
    spec = _read(path, ())
    check_scene(source, spec)
    groups = tuple(_build_group(*group) for group in spec.groups.items())
    for group in groups:
        check_resting(source, group)
    return Scene(path.stem, source, spec, groups)


def _build_group(name: str, spec: GroupSpec) -> Group:
    return Group(name, spec, tuple(build_body(*body, spec.places) for body in spec.bodies.items()))


def _find(name: str, folder: Path) -> Path:
    if name in SCENE_NAMES:
        return SHIPPED / f"{name}.yaml"
    if not (folder / name).is_file():
        raise InputError(f"{folder / name}: no such scene file; or name {', '.join(SCENE_NAMES)}")
    return folder / name


def _read(path: Path, extended_by: Iterable[Path]) -> SceneSpec:
    if path.resolve() in extended_by:
        raise InputError(f"{path}: extends: the scene extends itself")
    spec = read_yaml(path, SceneSpec)
    groups = {name: _with_meshes_in(path.parent, group) for name, group in spec.groups.items()}
    if spec.extends is None:
        return spec.model_copy(update={"groups": groups})
    with naming(f"{path}: extends"):
        extended = _find(spec.extends, path.parent)
    base = _read(extended, (*extended_by, path.resolve()))
    for name in groups.keys() & base.groups.keys():
        old, new = base.groups[name], groups[name]
        stated = {key: getattr(new, key) for key in new.model_fields_set}
        added = {"bodies": old.bodies | new.bodies, "places": old.places | new.places}
        groups[name] = old.model_copy(update=stated | added)
    stated = {key: getattr(spec, key) for key in spec.model_fields_set}
    return base.model_copy(update=stated | {"groups": base.groups | groups})


def _with_meshes_in(folder: Path, group: GroupSpec) -> GroupSpec:
    """Mesh files are named relative to the scene file that names them."""

    def located(body: BodySpec) -> BodySpec:
        parts = tuple(
            part.model_copy(update={"mesh": str(folder / part.mesh)}) if part.mesh else part
            for part in body.parts
        )
        return body.model_copy(update={"parts": parts})

    bodies = {name: located(body) for name, body in group.bodies.items()}
    return group.model_copy(update={"bodies": bodies})
