"""A scenario file: what to show, how to learn it, what to run, and what to expect."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, model_validator

from ..capture import PathLike, read_yaml
from ..scenes import SCENE_NAMES, Scene, load_scene
from .defaults import MISLABEL, NOISE_MM, OCCLUSION

Kind = Literal["primitives", "repetitions", "activities", "narrated"]
Function = Annotated[str, Field(pattern=r"^[\w.]+:\w+$")]
Seed = Annotated[int, Field(ge=0)]
Names = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]

SCORED: dict[Kind, tuple[str, ...]] = {
    "primitives": ("edge_recall", "edge_precision", "labelled_f1", "labels_per_true_label"),
    "repetitions": ("consistent",),
    "activities": ("change_f1", "ari"),
    "narrated": ("iou80", "iou50"),
}
LIBRARY_FIGURES = ("primitives",)
RUN_FIGURES = ("success_rate", "tracking_rms", "slowdown")
POLICY_FIGURES = ("success_rate", "mean_return")
FIGURES = tuple(
    dict.fromkeys(sum((*SCORED.values(), LIBRARY_FIGURES, RUN_FIGURES, POLICY_FIGURES), ()))
)


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Demonstrations(_Section):
    synth: Literal["exercise", "wheel"] | None = None
    seeds: list[Seed] = Field(default=[0], min_length=1)
    seconds: float | None = None
    people: int | None = None
    scene: str | None = None
    noise: float = NOISE_MM
    occlusion: float = OCCLUSION
    mislabel: float = MISLABEL
    files: Names = []
    rate: float | None = None
    units: str | None = None
    subject: str | None = None
    map: str | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.synth) == bool(self.files):
            raise ValueError("give either synth or files")
        of_files = {"files", "rate", "units", "subject", "map"}
        given = self.model_fields_set
        if stray := sorted(given & of_files if self.synth else given - of_files):
            raise ValueError(f"{stray[0]} does not apply to {'synth' if self.synth else 'files'}")
        return self


class Learning(_Section):
    epochs: int | None = None
    method: str | None = None
    channels: Names = []
    narrated: bool | None = None
    """By default, `synth: wheel` is narrated and nothing else is."""
    hand: str | None = None
    actions: Names = []
    library: str | None = None
    learner: Function | None = None

    @model_validator(mode="after")
    def _one_learner(self) -> Self:
        if self.learner and len(self.model_fields_set) > 1:
            raise ValueError("your own learner takes none of the other settings")
        return self


class Running(_Section):
    scene: str | None = None
    steps: Names = []
    trials: int = Field(default=1, ge=1)
    seed: Seed = 0
    policy: Function | None = None
    env: str | None = None

    @model_validator(mode="after")
    def _policy_has_env(self) -> Self:
        if bool(self.policy) != bool(self.env) or (self.policy and self.steps):
            raise ValueError("a policy needs env, and chooses its own steps")
        return self


class Bounds(_Section):
    min: FiniteFloat | None = None
    max: FiniteFloat | None = None

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give min, max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self

    def margin(self, value: float) -> float:
        """How far inside the bounds a value is: negative outside them, NaN for NaN."""
        above = [] if self.min is None else [value - self.min]
        below = [] if self.max is None else [self.max - value]
        return min(above + below)

    def __str__(self) -> str:
        limits = (("at least", self.min), ("at most", self.max))
        return ", ".join(f"{word} {limit:g}" for word, limit in limits if limit is not None)


class Spec(_Section):
    demonstrations: Demonstrations | None = None
    learn: Learning = Learning()
    run: Running | None = None
    expect: dict[str, Bounds]

    @model_validator(mode="before")
    @classmethod
    def _learner_at_top(cls, data: object) -> object:
        """`library` and `learner` may stand in place of `learn`, as well as inside it."""
        if not isinstance(data, dict) or "learn" in data:
            return data
        inner = {key: data[key] for key in ("library", "learner") if key in data}
        return {key: data[key] for key in data if key not in inner} | {"learn": inner}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.expect:
            raise ValueError("expect has no threshold, so the scenario could never fail")
        if unknown := [name for name in self.expect if name not in FIGURES]:
            raise ValueError(f"expect: no figure {unknown[0]}; they are {', '.join(FIGURES)}")
        if not (self.demonstrations or self.learn.library or (self.run and self.run.policy)):
            raise ValueError("give demonstrations, or a library")
        return self


@dataclass(frozen=True)
class Scenario:
    path: Path
    spec: Spec

    @classmethod
    def load(cls, path: PathLike) -> "Scenario":
        return cls(Path(path), read_yaml(path, Spec))

    def beside(self, name: str) -> Path:
        """Paths are relative to the scenario's file."""
        return self.path.parent / name

    def scene(self, name: str) -> Scene:
        return load_scene(name if name in SCENE_NAMES else self.beside(name))

    def seeds(self, only: int | None) -> list[int | None]:
        """One for each case. A scenario that synthesizes nothing has one case, without a seed."""
        shown = self.spec.demonstrations
        if shown is None or not shown.synth:
            return [None]
        return list(dict.fromkeys(shown.seeds)) if only is None else [only]
