import subprocess

import pytest
from support import schemas
from support.paths import BINARY
from support.server import environment


def listed(server):
    return {tool["name"] for tool in server.request("tools/list")["result"]["tools"]}


def having(**wanted):
    return {
        t["name"]
        for t in schemas.tools()
        if all(t[key] in values for key, values in wanted.items())
    }


@pytest.mark.parametrize("value", ["true", "TRUE", "1"])
def test_read_only_hides_and_refuses_whatever_writes_or_runs(start_server, value):
    server = start_server(GODOT_READ_ONLY=value)
    blocked = having(access=("write", "execute"))
    assert listed(server) == {tool["name"] for tool in schemas.tools()} - blocked
    for name in blocked:
        assert server.refuse(name).startswith("READ_ONLY: ")


def test_read_only_reads_scenes_without_running_or_writing_anything(start_server, game):
    game.write(
        "main.gd",
        'extends Node2D\nstatic var mark = FileAccess.open("res://mark", FileAccess.WRITE)\n',
    )
    before = game.files()
    reader = game.using(start_server(GODOT_READ_ONLY="true"))
    info = reader.call("get_scene_info", scenePath="uid://dma1nsc3n3y3", expandInstances=True)
    assert "Coins/Coin2/Spin" in [node["path"] for node in info["nodes"]]
    assert reader.call("get_project_overview")["customClasses"][0]["name"] == "Runner"
    assert reader.server.call("get_class_info", className="Node")["entries"]
    assert game.files() == before and not (game.root / ".godot").exists()


@pytest.mark.parametrize(
    "variable, value", [("GODOT_READ_ONLY", "yes"), ("GODOT_TOOLSETS", "scene,sceen")]
)
def test_a_setting_that_is_not_understood_stops_start_up(tmp_path, variable, value):
    ran = subprocess.run(
        [BINARY],
        input="",
        capture_output=True,
        text=True,
        env=environment(tmp_path, **{variable: value}),
    )
    assert (ran.returncode, ran.stdout) == (2, "") and variable in ran.stderr


def test_toolsets_choose_the_tools(start_server):
    server = start_server(GODOT_TOOLSETS="Run, project")
    assert listed(server) == having(toolset=("run", "project"))
    assert (
        "add 'scene' to GODOT_TOOLSETS"
        in server.request("tools/call", name="add_node")["error"]["message"]
    )
    assert listed(start_server(GODOT_TOOLSETS="core,editor")) == having(core=[True]) | having(
        toolset=["editor"]
    )


def test_allowed_roots_confine_projects_and_searches(start_server, game, tmp_path):
    inside = tmp_path / "gam"
    (inside / "own").mkdir(parents=True)
    (inside / "own/project.godot").touch()
    (inside / "link").symlink_to(game.root)
    server = start_server(GODOT_ALLOWED_ROOTS=f"{tmp_path}/home0:{inside}")
    assert server.call("list_project_files", projectPath=str(inside / "own"))["total"] == 0
    for outside in (game.root, inside / "link", inside / "../game", tmp_path / "absent"):
        assert server.refuse("list_project_files", projectPath=str(outside)).startswith(
            "OUTSIDE_ROOTS"
        )
    assert server.refuse("list_projects", directory=str(tmp_path)).startswith("OUTSIDE_ROOTS")
    assert [p["name"] for p in server.call("list_projects", directory=str(inside))["projects"]] == [
        "own"
    ]


def test_a_root_that_does_not_exist_fails_each_call(start_server, game):
    reader = game.using(start_server(GODOT_ALLOWED_ROOTS=f"{game.root}:/no/such/root"))
    assert "'/no/such/root', which does not exist" in reader.refuse("list_project_files")
