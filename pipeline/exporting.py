"""The `export` command: successful executions as a Minari dataset."""

import importlib
import shutil
import warnings
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import gymnasium
import numpy as np
import yaml
from gymnasium.envs.registration import load_env_creator

from ..capture import InputError, PathLike, refuse_to_replace
from ..scenes import Scene
from ..sim import ENVIRONMENTS
from ..sim.envs.base import HumanoidEnv, check_choice
from .defaults import EPISODES
from .episodes import Episode, make_environment, play_episode
from .libraries import LibraryLike
from .progress import track
from .ranges import check_range

LIBRARY, SCENE = "library.npz", "scene.yaml"
"""What a dataset carries in its folder, beside Minari's `data`."""
MOST_FAILURES_IN_A_ROW = 5
SETTINGS: dict[str, dict[str, Any]] = {"kineme/Imitate-v0": {"action_type": "absolute"}}
"""As residuals on our own controller, its actions would all be zero, and teach nothing."""


@dataclass(frozen=True)
class Exported:
    dataset_id: str
    episodes: int
    steps: int
    path: Path


def export(
    library: LibraryLike | None,
    dataset_id: str,
    *,
    env: str,
    episodes: int = EPISODES,
    seed: int = 0,
    scene: Scene | PathLike | None = None,
    force: bool = False,
) -> Exported:
    """Record our controller and planners in `env`, with seeds from `seed` upwards.

    A seed on which they fail is left out. Without a `library`, the default one is used.
    """
    check_choice("environment", env, ENVIRONMENTS)
    check_range("--episodes", episodes, 1)
    check_range("--seed", seed, 0)
    folder = _dataset_folder(dataset_id)
    if folder.exists() and not (folder / "data" / "metadata.json").is_file():
        raise InputError(f"{folder}: it exists, and is not a dataset; choose another id")
    refuse_to_replace(folder, force)
    with closing(make_environment(env, library, scene, **SETTINGS.get(env, {}))) as environment:
        played = _successful_episodes(environment, episodes, seed)
        _write(dataset_id, environment, played)
    return Exported(dataset_id, episodes, sum(len(episode.actions) for episode in played), folder)


def recover(dataset_id: str, entry_point: str, **settings: object) -> HumanoidEnv:
    """A dataset's environment, with the library and scene in its folder, wherever that now is."""
    folder = _dataset_folder(dataset_id)
    carried = {"library": folder / LIBRARY, "scene": folder / SCENE}
    create = load_env_creator(entry_point)
    return cast(HumanoidEnv, create(**(carried | settings)))


def _minari(module: str = "minari") -> Any:  # noqa: ANN401
    try:
        importlib.import_module("h5py")
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(f"export needs {error.name}: pip install 'kineme[minari]'") from None


def _dataset_folder(dataset_id: str) -> Path:
    try:
        _minari("minari.dataset.minari_dataset").parse_dataset_id(dataset_id)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(
            f"{dataset_id!r} is not a dataset id: write it like kineme/reach/expert-v0"
        ) from None
    return _minari("minari.storage").get_dataset_path(dataset_id)


def _successful_episodes(env: gymnasium.Env[Any, Any], count: int, seed: int) -> list[Episode]:
    played: list[Episode] = []
    for _ in track(range(count), "Episodes"):
        played.append(_next_success(env, played[-1].seed + 1 if played else seed))
    return played


def _next_success(env: gymnasium.Env[Any, Any], first: int) -> Episode:
    expert = cast(HumanoidEnv, env.unwrapped)
    last, reason = first + MOST_FAILURES_IN_A_ROW - 1, ""
    for seed in range(first, last + 1):
        episode = play_episode(env, lambda *_: expert.expert_action(), seed)
        if episode.success:
            return episode
        reason = episode.infos[-1]["reason"] or episode.outcome
    raise InputError(
        f"{expert.library.source}: nothing was written, because seeds {first} to {last} all "
        f"failed in {expert.scene.source}: {reason}"
    )


def _write(dataset_id: str, env: gymnasium.Env[Any, Any], played: list[Episode]) -> None:
    """Minari writes in place, so an earlier dataset is kept aside until the new one is whole."""
    folder, inner = _dataset_folder(dataset_id), cast(HumanoidEnv, env.unwrapped)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".kineme-") as scratch:
        carried, earlier = Path(scratch, "carried"), Path(scratch, "earlier")
        inner.library.save(carried / LIBRARY)
        _save_scene(inner.scene, carried / SCENE)
        if folder.exists():
            folder.rename(earlier)
        try:
            _create_dataset(dataset_id, env, played)
            shutil.copytree(carried, folder, dirs_exist_ok=True)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            if earlier.exists():
                earlier.rename(folder)
            raise


def _create_dataset(dataset_id: str, env: gymnasium.Env[Any, Any], played: list[Episode]) -> None:
    # The spec is stored as JSON, so it names the dataset in place of a library and a scene.
    assert env.spec
    arguments = {"dataset_id": dataset_id, "entry_point": env.spec.entry_point}
    arguments |= SETTINGS.get(env.spec.id, {})
    inner = env.unwrapped
    inner.spec = replace(env.spec, entry_point=f"{__name__}:recover", kwargs=arguments)
    with warnings.catch_warnings():
        # Minari asks for an author and a link to the code, which only the user could give.
        warnings.filterwarnings("ignore", r"`\w+` is set to None")
        _minari().create_dataset_from_buffers(
            dataset_id,
            [_buffer(episode) for episode in played],
            inner,
            algorithm_name="kineme's controller and planners",
            description=f"Successful executions in {inner.spec.id}, generated by kineme export.",
        )


def _buffer(episode: Episode) -> object:
    before_last = [False] * (len(episode.actions) - 1)
    return _minari("minari.data_collector").EpisodeBuffer(
        seed=episode.seed,
        observations=_stacked(episode.observations),
        actions=np.array(episode.actions),
        rewards=episode.rewards,
        terminations=[*before_last, episode.terminated],
        truncations=[*before_last, episode.truncated],
        infos={key: [info[key] for info in episode.infos] for key in episode.infos[0]},
    )


def _stacked(observations: list[Any]) -> object:
    if isinstance(observations[0], dict):
        return {key: np.array([each[key] for each in observations]) for key in observations[0]}
    return np.array(observations)


def _save_scene(scene: Scene, path: Path) -> None:
    """One file that extends no other, with its meshes beside it."""
    spec = scene.spec.model_dump(mode="json", exclude={"extends"}, exclude_defaults=True)
    bodies = [
        b for group in spec.get("groups", {}).values() for b in group.get("bodies", {}).values()
    ]
    for index, part in enumerate(p for body in bodies for p in body["parts"] if "mesh" in p):
        name = f"mesh{index + 1}{Path(part['mesh']).suffix}"
        shutil.copyfile(part["mesh"], path.with_name(name))
        part["mesh"] = name
    path.write_text(yaml.safe_dump(spec, sort_keys=False, default_flow_style=None), "utf-8")
