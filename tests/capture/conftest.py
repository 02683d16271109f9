import pytest

from kineme.capture import InputError, read


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes under a name, and gives the path."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def refusal():
    """The message with which a file is refused: one line, which begins with the file's name."""

    def message(path, reader=read, **options):
        with pytest.raises(InputError) as caught:
            reader(path, **options)
        text = str(caught.value)
        assert text.startswith(f"{path}: ")
        assert "\n" not in text
        return text.removeprefix(f"{path}: ")

    return message
