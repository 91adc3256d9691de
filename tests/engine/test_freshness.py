"""The worker never answers from files as they used to be, and is not replaced without need."""

import os
import shutil

from support.project import op, png


def exports(game, scene):
    root = game.call("get_scene_info", scenePath=scene, maxNodes=1)["nodes"][0]
    return {export["name"]: export["default"] for export in root["exportedProperties"]}


def test_a_script_or_its_base_changed_a_moment_ago_is_seen(game):
    game.write("base.gd", "extends Area2D\n@export var level := 0\n")
    game.write("coin.gd", 'extends "base.gd"\n@export var points := 0\n')
    for number in range(1, 4):
        times = (game.root / "base.gd").stat()
        game.write("base.gd", f"extends Area2D\n@export var level := {number}\n")
        os.utime(game.root / "base.gd", ns=(times.st_atime_ns, times.st_mtime_ns))
        assert exports(game, "coin.tscn") == {"points": 0, "level": number}
    game.write("coin.gd", 'extends "base.gd"\n@export var shine := false\n')
    assert game.set("main.tscn", "Coins/Coin", {"shine": True}) == ["+shine = true"]


def test_a_new_moved_or_deleted_class_is_seen(game):
    add = {"scenePath": "main.tscn", "nodeType": "Enemy"}
    assert game.refuse("add_node", **add, nodeName="A").startswith("CLASS_NOT_FOUND")
    game.write("enemy.gd", "class_name Enemy extends Runner\n@export var rage := 0\n")
    game.call("add_node", **add, nodeName="A", properties={"rage": 2, "speed": 1})
    assert game.stored("main.tscn", "A", "rage", "speed") == {"rage": "2", "speed": "1.0"}
    game.modify("main.tscn", op("remove_node", "A"))
    (game.root / "enemy.gd").rename(game.root / "foe.gd")
    assert "res://foe.gd" in game.call("add_node", **add, nodeName="B", dryRun=True)["diff"]
    (game.root / "foe.gd").unlink()
    assert game.refuse("add_node", **add, nodeName="B").startswith("CLASS_NOT_FOUND")


def test_a_changed_scene_is_seen_by_the_same_worker_even_if_a_script_preloads_it(game):
    game.write(
        "score.gd", game.read("score.gd") + '\nconst RUNNER = preload("uid://brunn3rsc3n1")\n'
    )
    assert game.set("main.tscn", "Runner", {"speed": 7}) == ["+speed = 7.0"]
    game.set("main.tscn", "Runner", {"z_index": 1})
    workers = game.server.workers()
    game.set("runner.tscn", ".", {"speed": 9})
    game.call("add_node", scenePath="runner.tscn", nodeType="Timer", nodeName="Clock")
    game.call("create_scene", scenePath="other.tscn")
    assert game.set("main.tscn", "Runner", {"speed": 9}) == ["-speed = 7.0"]
    assert "+wait_time = 2.0" in game.set("main.tscn", "Runner/Clock", {"wait_time": 2})
    assert game.server.workers() == workers


def test_a_changed_resource_shader_or_setting_is_seen(game):
    game.write("glow.gdshader", "shader_type canvas_item;\nuniform float a;\n")
    game.set(
        "main.tscn",
        "Ground",
        {
            "material": {
                "type": "ShaderMaterial",
                "properties": {"shader": "res://glow.gdshader", "shader_parameter/a": 1},
            }
        },
    )
    game.write("glow.gdshader", "shader_type canvas_item;\nuniform float a;\nuniform float b;\n")
    assert (
        game.set("main.tscn", "Ground", {"material:shader_parameter/b": 2})[-1]
        == "+shader_parameter/b = 2.0"
    )

    game.call("create_resource", resourcePath="shape.tres", className="CircleShape2D")
    game.set("main.tscn", "Ground/Shape", {"shape": "res://shape.tres"})
    game.call("create_resource", resourcePath="shape.tres", className="Curve", overwrite=True)
    assert "a Curve does not fit" in game.refuse(
        "set_node_properties",
        scenePath="coin.tscn",
        nodePath="Shape",
        properties={"shape": "res://shape.tres"},
    )

    game.set("main.tscn", "Hud/Score", {"anchors_preset": "Top Right"})
    game.call("set_project_setting", setting="display/window/size/viewport_width", value=1000)
    assert "+offset_left = -990.0" in game.set("main.tscn", "Hud/Score", {"position:x": 10})


def test_images_are_imported_again_only_when_they_change(game, start_server):
    game.write(
        "main.gd",
        'extends Node2D\nconst ART = preload("res://a.png")\n@export var width := 0:\n    set(value): width = ART.get_width()\n',
    )

    def width(client):
        error = client.server.refuse(
            "set_node_properties",
            projectPath=str(game.root),
            scenePath="main.tscn",
            nodePath=".",
            properties={"width": 99},
        )
        return error.partition("would keep ")[2].partition(",")[0] or error

    game.write("a.png", b"half written")
    assert width(game) != "3"
    game.write("a.png", png(3, 3))
    assert width(game) == "3"
    game.write("a.png", png(5, 3))
    assert width(game) == "5"

    receipts = {file: file.stat().st_mtime_ns for file in (game.root / ".godot").rglob("*")}
    for name in ("a.png", "a.png.import"):
        game.write(name, (game.root / name).read_bytes())
    assert width(game.using(start_server())) == "5"
    assert {file: file.stat().st_mtime_ns for file in receipts} == receipts

    shutil.rmtree(game.root / ".godot")
    assert width(game) == "5"


def test_a_file_that_the_index_leaves_out_is_not_cached(game):
    game.write("hidden/.gdignore", "")
    for default in (1, 2):
        game.write("hidden/s.gd", f"extends Node\n@export var n := {default}\n")
        game.call("attach_script", scenePath="main.tscn", nodePath="Hud", scriptPath="hidden/s.gd")
        assert game.set("main.tscn", "Hud", {"n": default}) == []


def test_autoloads_stay_out_of_the_tree_and_project_settings_cannot_silence_the_worker(game):
    game.write(
        "score.gd",
        'extends Node\nsignal changed(n)\nfunc add(_n): pass\nfunc _ready(): FileAccess.open("res://mark", FileAccess.WRITE)\n',
    )
    warnings = "untyped_declaration inferred_declaration unsafe_call_argument unsafe_method_access return_value_discarded unsafe_cast"
    game.write(
        "project.godot",
        game.read("project.godot")
        + "[application]\nrun/disable_stdout=true\nrun/disable_stderr=true\nrun/flush_stdout_on_print.debug=false\nrun/max_fps=1\n[debug]\n"
        + "".join(f"gdscript/warnings/{name}=2\n" for name in warnings.split()),
    )
    assert game.set("main.tscn", "Ground", {"position:x": 1})
    assert not (game.root / "mark").exists()
