import pytest

from tests.support.reading import LIMITS, read_whole


@pytest.fixture
def parse(tmp_path):
    """Save content under a name, and read it whole."""

    def parsed(name, content, limits=LIMITS):
        file = tmp_path / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_whole(file, limits)

    return parsed
