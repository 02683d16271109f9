import pytest
from pydantic import BaseModel, ConfigDict

from kineme.capture import read_yaml


class Item(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: str
    mass: float


class Shelf(BaseModel):
    items: list[Item] | None


GOOD = "items:\n  - kind: box\n    mass: 1e-3\n"
BOMB = "a0: &a0 [1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


def test_a_file_from_windows(saved):
    path = saved("a.yaml", "\ufeff" + GOOD.replace("\n", "\r\n"))
    assert read_yaml(path, Shelf) == Shelf(items=[Item(kind="box", mass=0.001)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            GOOD.replace("mass", "mas"),
            "line 3: items.0.mas: unknown key; the keys here are kind, m",
        ),
        (GOOD.replace("1e-3", "1,5"), "line 3: items.0.mass: input should be a valid number"),
        ("items:\n  - kind: box\n", "line 2: items.0.mass: this is missing"),
        (GOOD + "    mass: 2\n", "line 4: mass is given twice"),
        ("items:\n\t- 1\n", "spaces, not tabs"),
        ("items: !!python/name:os.getcwd\n", "line 1: could not determine a constructor"),
        ("items: 2024-13-45\n", "not valid YAML"),
        ("- 1\n", "expected keys with values"),
        ("# nothing\n", "empty"),
        ("[" * 600, "nest deeper"),
        (BOMB, "expands past the limit"),
    ],
    ids=lambda value: repr(value[-16:]),
)
def test_bad_files(saved, refusal, text, cause):
    assert cause in refusal(saved("a.yaml", text), read_yaml, model=Shelf)
