"""The whole path from a real MCP client to the real engine, in both eras of the protocol."""

import difflib

import pytest
from support import schemas
from support.official import CLIENT, OfficialClient
from support.project import wait_until

pytestmark = [
    pytest.mark.skipif(not (CLIENT / "node_modules").exists(), reason="run npm ci in tests/client"),
    pytest.mark.parametrize("era, version", [("legacy", "2025-11-25"), ("modern", "2026-07-28")]),
]


def read_edit_and_run(project, scene, known_node, era, version):
    project.write("hello.gd", 'extends Sprite2D\nfunc _ready(): print("beacon at ", position)\n')
    with OfficialClient(project.server.home / "official", era) as client:
        assert client.greeting["version"] == version
        assert client.greeting["names"] == [tool["name"] for tool in schemas.tools()]
        assert "get_scene_info" in client.greeting["instructions"]
        project = project.using(client)

        info = project.call("get_scene_info", scenePath=scene)
        assert known_node in [node["path"] for node in info["nodes"]]

        before = project.read(scene)
        properties = {"position": [12, 34], "modulate": "#ff0000", "script": "res://hello.gd"}
        project.call(
            "add_node",
            scenePath=scene,
            nodeType="Sprite2D",
            nodeName="Beacon",
            properties=properties,
            expectedHash=info["sourceHash"],
        )
        diff = difflib.ndiff(before.splitlines(), project.read(scene).splitlines())
        changes = [
            line.split(" unique_id")[0].split(" uid")[0].split(" path")[0]
            for line in diff
            if line[0] in "+-"
        ]
        assert sorted(changes)[:-1] == [
            "+ ",
            '+ [ext_resource type="Script"',
            '+ [node name="Beacon" type="Sprite2D" parent="."',
            "+ modulate = Color(1, 0, 0, 1)",
            "+ position = Vector2(12, 34)",
        ]
        assert sorted(changes)[-1].startswith("+ script = ExtResource(")

        launched = project.call("run_project", headless=True)
        assert ("sessionId" in launched) == (era == "modern")
        session = {"sessionId": launched["sessionId"]} if era == "modern" else {}
        wait_until(
            lambda: "beacon at (12.0, 34.0)" in client.call("get_debug_output", **session)["output"]
        )
        stopped = client.call("stop_project", **session)
        assert not stopped["running"] and stopped["counts"]["errors"] == 0


def test_the_sample_game(game, era, version):
    read_edit_and_run(game, "main.tscn", "Coins/Coin2", era, version)


def test_the_platformer_demo(demo, era, version):
    read_edit_and_run(demo("2d/platformer"), "game_singleplayer.tscn", "Level/Player", era, version)
