"""Each limit in docs/conventions.md, at its edge and just past it, with memory and time capped.
The limits in the schemas are tried by the contract tests, and those of one family beside it."""

import json
import os
import sys

import pytest
from support.paths import ROOT
from support.project import png

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

MIB = 1 << 20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (2048 * MIB, 2048 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.fixture
def server(start_server):
    """The release build, since a sanitiser reserves more than any cap."""
    return start_server(command=[ROOT / "build" / "godot-mcp"], preexec_fn=cap)


def ping(server, params):
    server.write('{"jsonrpc":"2.0","id":0,"method":"ping","params":' + params + "}")
    return server.receive().get("error", {}).get("message")


def test_the_size_of_a_request(server):
    room = 64 * MIB - len('{"jsonrpc":"2.0","id":0,"method":"ping","params":{"a":""}}')
    assert ping(server, json.dumps({"a": "x" * room}, separators=",:")) is None
    assert "64 MiB" in ping(server, json.dumps({"a": "x" * (room + 1)}, separators=",:"))


def test_the_number_of_values_in_a_request(server):
    def numbers(count):
        return '{"a":[' + "0," * (count - 1) + "0]}"

    # The envelope has 11, its keys included.
    assert ping(server, numbers(4_000_000 - 11)) is None
    for count in (4_000_000 - 10, 32 * MIB - 100):
        assert "4000000 values" in ping(server, numbers(count))


def test_the_depth_of_a_request(server):
    assert ping(server, '{"a":' + "[" * 62 + "]" * 62 + "}") is None
    assert "64" in ping(server, '{"a":' + "[" * 63 + "]" * 63 + "}")


def test_pending_calls(server, project):
    project.write("stuck.gd", "extends Node\nfunc _init():\n    OS.delay_msec(60000)\n")
    project.write("a.tscn", '[gd_scene format=3]\n[node name="A" type="Node"]\n')
    stuck = {"scenePath": "a.tscn", "nodePath": ".", "scriptPath": "stuck.gd"}
    requests = [project.start("attach_script", **stuck)[1] for _ in range(4097)]
    assert "4096" in json.dumps(server.response(requests[-1]))
    assert not any(map(server.has_answered, requests[:-1]))


def test_the_size_of_a_file(project):
    start = b'[gd_scene format=3]\n[node name="A" type="Node"]\n;'
    project.write("a.tscn", start)
    os.truncate(project.root / "a.tscn", 512 * MIB + 1)
    error = project.server.refuse(
        "get_tiles", projectPath=str(project.root), scenePath="a.tscn", nodePath="."
    )
    assert error.startswith("LIMIT_EXCEEDED") and "512 MiB" in error
    (project.root / "a.tscn").unlink()


def test_the_depth_of_a_value(project):
    def write(depth):
        value = "[" * depth + "]" * depth
        project.write(
            "a.tscn", f'[gd_scene format=3]\n[node name="A" type="Node"]\nmetadata/a = {value}\n'
        )

    write(128)
    assert project.call("get_scene_info", scenePath="a.tscn")["nodes"][0]["properties"]
    for depth in (129, 1_000_000):
        write(depth)
        assert "a.tscn:3" in project.refuse("get_scene_info", scenePath="a.tscn")


def test_the_depth_of_a_scene(project):
    def write(depth):
        parents = ["/".join("N" * level) or "." for level in range(depth)]
        nodes = "".join(f'[node name="N" type="Node" parent="{parent}"]\n' for parent in parents)
        project.write("a.tscn", f'[gd_scene format=3]\n[node name="A" type="Node"]\n{nodes}')

    write(1024)
    project.call("duplicate_node", scenePath="a.tscn", nodePath="N", newName="M")
    write(1025)
    assert "1024" in project.refuse("get_scene_info", scenePath="a.tscn")


def test_the_depth_of_folders(project):
    project.write("d/" * 64 + "a.gd", "")
    assert project.call("list_project_files")["total"] == 1
    project.write("d/" * 65 + "a.gd", "")
    assert project.call("list_project_files")["truncated"]
    assert project.refuse("find_references", path="project.godot").startswith("LIMIT_EXCEEDED")


@pytest.mark.skipif(not os.environ.get("GODOT_MCP_SLOW"), reason="GODOT_MCP_SLOW is not set")
def test_the_number_of_files(project):
    for number in range(499_999):
        folder = project.root / str(number // 1000)
        if number % 1000 == 0:
            folder.mkdir()
        (folder / f"{number}.txt").touch()
    where = {"projectPath": str(project.root), "path": "project.godot"}
    project.server.call("find_references", **where)
    project.write("last.txt", "")
    assert "500000" in project.server.refuse("find_references", **where)


def test_the_size_of_an_image(game):
    game.write("shots/.gdignore", "")
    game.write("shots/wide.png", png(16385, 1))
    step = {"op": "compare_screenshot", "baselinePath": "shots/wide.png"}
    assert "16384" in game.refuse("run_playtest", steps=[step])


def test_warm_engines(server, tmp_path):
    for number in range(8):
        where = {"projectPath": str(tmp_path / f"p{number}")}
        server.call("create_project", **where)
        server.call("create_scene", **where, scenePath="a.tscn")
    assert len(server.workers()) == 6
