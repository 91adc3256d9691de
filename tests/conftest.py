import shutil

import pytest

pytest.register_assert_rewrite("support")

from support.display import private_display  # noqa: E402
from support.games import Stage  # noqa: E402
from support.paths import DATA, DEMOS, PROJECTS  # noqa: E402
from support.portability import why_not_here  # noqa: E402
from support.project import Project  # noqa: E402
from support.server import Server  # noqa: E402


def pytest_collection_modifyitems(items):
    for item in items:
        if reason := why_not_here(item):
            item.add_marker(pytest.mark.skip(reason))


@pytest.fixture
def start_server(tmp_path):
    """Starts servers with the given environment variables, and checks how each ends."""
    servers = []

    def start(**options):
        servers.append(Server(tmp_path / f"home{len(servers)}", **options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def game(tmp_path, server):
    """A fresh clone of the sample game."""
    shutil.copytree(PROJECTS / "coin_run", tmp_path / "game")
    return Project(tmp_path / "game", server)


@pytest.fixture
def project(tmp_path, server):
    """A project with nothing in it."""
    empty = Project(tmp_path / "project", server)
    empty.write("project.godot", "config_version=5\n")
    return empty


@pytest.fixture
def stage(tmp_path, server):
    """For a game that the test builds."""
    return Stage(tmp_path / "stage", server)


@pytest.fixture
def data():
    if DATA is None:
        pytest.skip("GODOT_MCP_TEST_DATA is not set")
    return DATA


@pytest.fixture
def demo(tmp_path, server):
    """Copies one of Godot's official demos, such as "2d/platformer"."""
    if DEMOS is None:
        pytest.skip("GODOT_MCP_DEMOS is not set")

    def copy(name):
        shutil.copytree(DEMOS / name, tmp_path / name)
        return Project(tmp_path / name, server)

    return copy


@pytest.fixture(scope="session")
def display():
    """The DISPLAY of a private X server."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    with private_display() as name:
        yield name
