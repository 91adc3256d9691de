"""Two games, built from an empty folder through the official client. Only scripts and images are
written by hand. docs/walkthrough.md follows the first."""

import json
import shutil
from pathlib import Path

import pytest
from support.official import CLIENT, OfficialClient
from support.project import Project, new, op, png

pytestmark = [
    pytest.mark.skipif(not (CLIENT / "node_modules").exists(), reason="run npm ci in tests/client"),
    pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed"),
]

RESAVE = Path(__file__).parents[1] / "support" / "resave.gd"
CLEAR = bytes(4)


@pytest.fixture
def folder(tmp_path):
    with OfficialClient(tmp_path / "home", "modern") as client:
        yield Project(tmp_path / "game", client)


def add(parent, kind, name, **properties):
    return op("add_node", parent, nodeType=kind, newName=name, properties=properties)


def hold(action, frames):
    event = {"kind": "action", "action": action}
    return [
        {"op": "input", "event": event, "frames": frames},
        {"op": "input", "event": event | {"pressed": False}, "frames": 1},
    ]


def check(expression):
    return {"op": "assert", "expression": expression}


def tile_pixel(x, y):
    """Grass, earth and a plank."""
    column, speckle = x // 16, (x * 7 + y * 13) % 11 == 0
    if column == 2:
        return bytes.fromhex("8a5a2bff" if x % 8 == 7 or y == 4 else "c98f4eff") if y < 5 else CLEAR
    if column == 0 and y < 4 + x // 2 % 2:
        return bytes.fromhex("4f9e3aff" if speckle else "6abe4aff")
    return bytes.fromhex("5e4027ff" if speckle else "7a5535ff")


def hero_pixel(x, y):
    """Standing, then two steps."""
    frame, x = divmod(x, 16)
    if y >= 12:
        legs = [(5, 6, 9, 10), (3, 4, 11, 12), (6, 7, 8, 9)][frame]
        return bytes.fromhex("2b2d42ff") if x in legs else CLEAR
    if not (3 <= x < 13 and y >= 2):
        return CLEAR
    return bytes.fromhex("ffffffff" if x in (8, 11) and y in (5, 6) else "e8493fff")


def build_player(game):
    game.write("hero.png", png(48, 16, hero_pixel))
    game.write(
        "player.gd",
        """
        extends CharacterBody2D

        func _physics_process(delta: float) -> void:
            velocity.x = Input.get_axis("left", "right") * 90
            velocity.y += 700 * delta
            if is_on_floor() and Input.is_action_just_pressed("jump"):
                velocity.y = -260
            move_and_slide()
            $Sprite.play("run" if velocity.x else "idle")
        """,
    )
    game.call(
        "create_scene", scenePath="player.tscn", rootNodeType="CharacterBody2D", rootName="Player"
    )
    game.modify(
        "player.tscn",
        op("attach_script", ".", scriptPath="player.gd"),
        add(".", "CollisionShape2D", "Shape", shape=new("RectangleShape2D", size=[10, 16])),
        add(".", "AnimatedSprite2D", "Sprite"),
    )
    for name, cells in [("idle", [[0, 0]]), ("run", [[1, 0], [2, 0]])]:
        frames = {"texturePath": "hero.png", "frameSize": [16, 16], "cells": cells, "fps": 8}
        game.call(
            "set_animation", scenePath="player.tscn", nodePath="Sprite", name=name, frames=frames
        )


def build_coin(game):
    disc = new("Gradient", offsets=[0.8, 1], colors=["gold", "#ffd70000"])
    art = new("GradientTexture2D", gradient=disc, width=10, height=10, fill="Radial")
    art["properties"] |= {"fill_from": [0.5, 0.5], "fill_to": [1, 0.5]}
    game.call("create_scene", scenePath="coin.tscn", rootNodeType="Area2D", rootName="Coin")
    game.modify(
        "coin.tscn",
        add(".", "Sprite2D", "Sprite", texture=art),
        add(".", "CollisionShape2D", "Shape", shape=new("CircleShape2D", radius=5)),
        add(".", "AnimationPlayer", "Motion"),
    )
    keys = [{"time": time, "value": y, "easing": -2} for time, y in [(0, 0), (0.5, -3), (1, 0)]]
    bob = {
        "name": "bob",
        "loop": True,
        "autoplay": True,
        "tracks": [{"path": "Sprite:position:y", "keys": keys}],
    }
    game.call("set_animation", scenePath="coin.tscn", nodePath="Motion", **bob)


def build_level(game):
    game.write("tiles.png", png(48, 16, tile_pixel))
    game.write(
        "main.gd",
        """
        extends Node2D

        func _on_coin_body_entered(body: Node2D) -> void:
            if body == $Player:
                $Coin.queue_free()
                %Score.text = "Coins: 1"
        """,
    )
    plank = [[-8, -8], [8, -8], [8, -3], [-8, -3]]
    tiles = [
        {"atlas": [0, 0], "collision": "full"},
        {"atlas": [1, 0], "collision": "full"},
        {"atlas": [2, 0], "collision": plank, "oneWay": True},
    ]
    game.call("set_tileset", resourcePath="tiles.tres", texturePath="tiles.png", tiles=tiles)
    game.call("create_scene", scenePath="main.tscn", rootName="Main")
    game.modify(
        "main.tscn",
        op("attach_script", ".", scriptPath="main.gd"),
        add(".", "TileMapLayer", "Ground", tile_set="res://tiles.tres"),
        op(
            "instance_scene",
            ".",
            instanceScenePath="player.tscn",
            newName="Player",
            properties={"position": [40, 136]},
        ),
        op(
            "instance_scene",
            ".",
            instanceScenePath="coin.tscn",
            newName="Coin",
            properties={"position": [168, 102]},
        ),
        op(
            "connect_signal",
            "Coin",
            signal="body_entered",
            targetNodePath=".",
            method="_on_coin_body_entered",
        ),
        add(".", "CanvasLayer", "Hud"),
        add("Hud", "Label", "Score", text="Coins: 0", position=[8, 4], unique_name_in_owner=True),
    )
    game.call(
        "set_tiles",
        scenePath="main.tscn",
        nodePath="Ground",
        origin=[0, 5],
        rows=[
            ".............===....",
            "....................",
            ".......=====......##",
            "..................%%",
            "##############..##%%",
            "%%%%%%%%%%%%%%..%%%%",
            "%%%%%%%%%%%%%%..%%%%",
        ],
        legend={"#": {"atlas": [0, 0]}, "%": {"atlas": [1, 0]}, "=": {"atlas": [2, 0]}},
    )


def passes_and_survives_the_editor(game, before, after):
    """The screenshot is taken between the two lists of steps."""
    game.call("set_project_setting", setting="application/run/main_scene", value="res://main.tscn")
    assert game.call("lint_project")["findings"] == []
    assert game.call("validate_project")["results"] == []

    def play(picture):
        result = game.call("run_playtest", steps=[*before, picture, *after])
        assert result["passed"], json.dumps(result)

    play({"op": "screenshot", "savePath": "tests/baseline.png"})
    paths = [f"res://{path}" for path in game.files() if path.endswith((".tscn", ".tres"))]
    question = f'return {paths}.map(func(p): return meaning(open(p) if "tscn" in p else load(p)))'
    meant = game.judge(question)
    times = [(game.root / path[6:]).stat().st_mtime_ns for path in paths]
    game.engine("--editor", "--script", RESAVE, "--", *paths)
    assert all(
        (game.root / path[6:]).stat().st_mtime_ns > time
        for path, time in zip(paths, times, strict=True)
    )
    assert game.judge(question) == meant
    play({"op": "compare_screenshot", "baselinePath": "tests/baseline.png"})


def test_a_platformer(folder):
    game = folder
    game.call("create_project", name="Hop", renderer="gl_compatibility", width=320, height=180)
    sky = "rendering/environment/defaults/default_clear_color"
    game.call("set_project_setting", setting=sky, value="#6fb7e8")
    for action, key in [("left", "Left"), ("right", "Right"), ("jump", "Space")]:
        game.call("set_input_action", action=action, events=[{"kind": "key", "key": key}])
    build_player(game)
    build_coin(game)
    build_level(game)
    passes_and_survives_the_editor(
        game,
        [
            *hold("right", 56),
            check("$Player.is_on_floor() and $Player/Sprite.animation == 'idle'"),
            # Up through the one-way plank, and onto it.
            *hold("jump", 2),
            {"op": "wait_until", "expression": "$Player.is_on_floor()"},
            check("roundi($Player.position.y) == 104 and %Score.text == 'Coins: 0'"),
        ],
        [*hold("right", 30), check("%Score.text == 'Coins: 1' and not has_node('Coin')")],
    )


def build_blocks(game):
    game.call("create_scene", scenePath="blocks.tscn", rootNodeType="Node3D")
    for name, colour in [("Floor", "sea_green"), ("Wall", "burlywood")]:
        mesh = new(
            "BoxMesh", size=[2, 2, 2], material=new("StandardMaterial3D", albedo_color=colour)
        )
        game.modify(
            "blocks.tscn",
            add(".", "MeshInstance3D", name, mesh=mesh),
            add(name, "StaticBody3D", "Body"),
            add(
                f"{name}/Body", "CollisionShape3D", "Shape", shape=new("BoxShape3D", size=[2, 2, 2])
            ),
        )
    game.call("export_mesh_library", scenePath="blocks.tscn", outputPath="blocks.tres")


def test_a_room_in_3d(folder):
    game = folder
    game.call("create_project", name="Roll", renderer="gl_compatibility", width=320, height=180)
    game.call("set_input_action", action="push", events=[{"kind": "key", "key": "D"}])
    game.write(
        "ball.gd",
        """
        extends CharacterBody3D

        func _physics_process(delta: float) -> void:
            velocity = Vector3(Input.get_action_strength("push") * 4, velocity.y - 10 * delta, 0)
            move_and_slide()
        """,
    )
    build_blocks(game)
    shiny = {"albedo_color": "crimson", "roughness": 0.3}
    game.call(
        "create_resource", resourcePath="red.tres", className="StandardMaterial3D", properties=shiny
    )
    game.call("create_scene", scenePath="main.tscn", rootNodeType="Node3D", rootName="Room")
    game.modify(
        "main.tscn",
        add(".", "GridMap", "Grid", mesh_library="res://blocks.tres"),
        add(".", "DirectionalLight3D", "Sun", rotation_degrees=[-55, -35, 0]),
        add(".", "Camera3D", "Camera", position=[5, 7, 10], rotation_degrees=[-45, 0, 0]),
        add(".", "CharacterBody3D", "Ball", position=[3, 2, 5], script="res://ball.gd"),
        add(
            "Ball",
            "MeshInstance3D",
            "Mesh",
            mesh=new("SphereMesh"),
            material_override="res://red.tres",
        ),
        add("Ball", "CollisionShape3D", "Shape", shape=new("SphereShape3D")),
    )
    game.call(
        "set_tiles",
        scenePath="main.tscn",
        nodePath="Grid",
        fills=[{"at": [0, -1, 0], "size": [5, 1, 4], "item": "Floor"}],
        rows=["#####", "#...#", "#...#"],
        legend={"#": {"item": "Wall"}},
    )
    passes_and_survives_the_editor(
        game,
        [
            {"op": "frames", "frames": 60},
            check("$Ball.is_on_floor() and roundi($Ball.position.y * 10) == 5"),
        ],
        [*hold("push", 120), check("roundi($Ball.position.x * 10) == 75")],
    )
