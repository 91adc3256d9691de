"""An edit changes exactly what was asked, or nothing at all."""

import hashlib
import json
import random
import time

import pytest
from support.project import op, wait_until

ADD = {
    "scenePath": "main.tscn",
    "nodeType": "Marker2D",
    "nodeName": "New",
    "parentNodePath": "Ground",
    "properties": {"position": [1, 2]},
}
ADDED = '[node name="New" type="Marker2D" parent="Ground"]\nposition = Vector2(1, 2)\n\n'
BROKEN = """
[gd_scene format=3]

[ext_resource type="Script" path="res://Player.cs" id="1"]
[ext_resource type="Script" path="res://broken.gd" id="2"]
[ext_resource type="Texture2D" uid="uid://bgone" path="res://gone.png" id="3"]
[ext_resource type="PackedScene" path="res://gone.glb" id="4"]

[node name="Main" type="Node2D"]
script = ExtResource("1")
Speed = 3.0

[node name="Ground" type="Sprite2D" parent="."]
texture = ExtResource("3")
script = ExtResource("2")
health = 10

[node name="Model" parent="." instance=ExtResource("4")]

[node name="Arm" parent="Model" index="0"]
visible = false

[node name="Hat" type="Node3D" parent="Model"]

[node name="Plugin" type="UnheardOf" parent="."]
setting = 1

[editable path="Model"]
""".lstrip()


def sha256(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


@pytest.fixture
def broken(project):
    project.write("Player.cs", "public partial class Player : Godot.Node2D {}")
    project.write("broken.gd", "extends Sprite2D\n@export var health = 1\nfunc f(:\n")
    project.write("main.tscn", BROKEN)
    return project


def test_a_scene_with_broken_parts_is_edited_and_loses_nothing(broken):
    broken.call("add_node", **ADD)
    assert broken.read("main.tscn") == BROKEN.replace(
        '[node name="Model"', ADDED + '[node name="Model"'
    )
    assert broken.set("main.tscn", "Ground", {"flip_h": True}) == ["+flip_h = true"]
    assert broken.set("main.tscn", ".", {"z_index": 1}) == ["+z_index = 1"]
    assert broken.set("main.tscn", "Model/Hat", {"visible": False}) == ["+visible = false"]
    broken.modify(
        "main.tscn",
        op("rename_node", "Model", newName="Hero"),
        op("reparent_node", "Ground/New", parentNodePath="Hero"),
    )
    assert '[node name="Arm" parent="Hero" index="0"]' in broken.read("main.tscn")
    info = broken.call("get_scene_info", scenePath="main.tscn", expandInstances=True)
    assert {"name": "health", "value": 10} in info["nodes"][1]["properties"] and len(
        info["warnings"]
    ) == 3


def test_an_edit_that_needs_a_broken_part_says_which(broken):
    def refusal(node, properties):
        return broken.refuse(
            "set_node_properties", scenePath="main.tscn", nodePath=node, properties=properties
        )

    assert "res://broken.gd:3: Parse Error" in refusal("Ground", {"health": 5})
    assert "res://gone.glb does not exist" in refusal("Model", {"visible": False})
    assert "res://gone.glb does not exist" in refusal("Model/Arm", {"visible": True})
    assert "UnheardOf" in refusal("Plugin", {"setting": 3})
    assert "res://Player.cs" in refusal(".", {"Speed": 4})
    assert ".NET build" in broken.refuse(
        "attach_script", scenePath="main.tscn", nodePath="Model/Hat", scriptPath="Player.cs"
    )
    assert "does not compile" in broken.refuse(
        "attach_script", scenePath="main.tscn", nodePath="Model/Hat", scriptPath="broken.gd"
    )
    assert broken.set("main.tscn", "Ground", {"texture": None})[-1] == '-texture = ExtResource("3")'

    broken.write("broken.gd", "extends Sprite2D\n@export var health = 1\n")
    assert broken.set("main.tscn", "Ground", {"health": 5}) == ["-health = 10", "+health = 5"]


def test_an_instance_is_edited_although_its_own_scene_has_broken_parts(broken):
    broken.call("create_scene", scenePath="level.tscn")
    broken.call(
        "instance_scene",
        scenePath="level.tscn",
        nodePath=".",
        newName="Main",
        instanceScenePath="main.tscn",
    )
    assert broken.set("level.tscn", "Main", {"position": [1, 2]}) == ["+position = Vector2(1, 2)"]
    assert "+flip_v = true" in broken.set("level.tscn", "Main/Ground", {"flip_v": True})


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "comments": lambda text: "; café\n" + text.replace("\n\n[", "\n\n; über\n["),
    "blank lines": lambda text: text.replace("\n\n[", "\n\n\n\n[") + "\n\n",
    "spacing": lambda text: text.replace(" = ", "\t=  ").replace("]\n", "]  \n"),
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_files_as_people_save_them_give_the_same_result(game, variant):
    def edit():
        game.modify(
            "main.tscn",
            op(
                "add_node",
                "Hud",
                nodeType="Label",
                newName="Né",
                properties={"text": "a\nb", "metadata/d": {"k": 1}},
            ),
            op("set_properties", "Ground/Shape", properties={"shape:distance": 2}),
            op("rename_node", "Runner", newName="Hero"),
            op("remove_node", "Coins/Coin"),
        )
        game.call("set_input_action", action="duck", events=[{"kind": "key", "key": "S"}])
        game.call("set_project_setting", setting="physics/2d/default_gravity", value=500)
        info = game.call("get_scene_info", scenePath="main.tscn")
        return info["nodes"], game.call("get_input_actions")["actions"]

    originals = {name: game.read(name) for name in ("main.tscn", "project.godot")}
    clean = json.dumps(edit())
    for name, text in originals.items():
        (game.root / name).write_bytes(variant(text).encode())
    assert json.dumps(edit()) == clean

    for name, original in originals.items():
        text, varied = game.read(name), variant(original)
        assert text.count("\n") == text.count("\r\n") if "\r" in varied else "\r" not in text
        assert (text[0], text[-1] == "\n", text.count(";")) == (
            varied[0],
            varied[-1] == "\n",
            varied.count(";"),
        )
    if "\ufeff" in game.read("main.tscn"):
        assert (
            "byte order mark" in game.call("get_scene_info", scenePath="main.tscn")["warnings"][0]
        )
        assert game.judge('return load("res://main.tscn") == null', allow_errors=True)
    else:
        question = 'return [open("main.tscn").get_node("Hud/Né").text, ProjectSettings.get_setting("physics/2d/default_gravity"), InputMap.has_action("duck")]'
        assert game.judge(question) == ["a\nb", 500, True]


def test_a_scene_from_godot_4_0_keeps_its_conventions(project):
    text = '[gd_scene load_steps=2 format=3]\n\n[sub_resource type="Curve" id=1]\n\n[node name="Main" type="Line2D"]\nwidth_curve = SubResource(1)\n\n[node name="Ground" type="Node3D" parent="."]\nposition = Vector3(1, 1, 1)\n'
    project.write("main.tscn", text)
    project.call("add_node", **ADD)
    assert project.read("main.tscn") == text + "\n" + ADDED[:-1]
    assert project.set("main.tscn", ".", {"width_curve:bake_resolution": 5}) == [
        "+bake_resolution = 5"
    ]
    project.set("main.tscn", "Ground", {"position:y": 4})
    assert project.stored("main.tscn", "Ground", "position") == {"position": "Vector3(1, 4, 1)"}


@pytest.mark.parametrize(
    "name, old, new, complaint",
    [
        (
            "main.tscn",
            "position = Vector2(0, 150)",
            "<<<<<<< HEAD\nposition = Vector2(0, 1)\n=======",
            "res://main.tscn:14 has a merge-conflict marker",
        ),
        ("main.tscn", "format=3", "format=2", "res://main.tscn:1: format=2 is from Godot 3"),
        (
            "project.godot",
            "config_version=5",
            "config_version=4",
            "res://project.godot:3: config_version=4 marks a Godot 3 project",
        ),
        (
            "project.godot",
            "[display]",
            ">>>>>>> theirs",
            "res://project.godot:17 has a merge-conflict marker",
        ),
    ],
)
def test_a_file_that_godot_4_cannot_open_is_refused_with_the_cause(game, name, old, new, complaint):
    game.write(name, game.read(name).replace(old, new))
    assert complaint in game.refuse("add_node", **ADD)


def test_paths_are_confined_to_the_project(game, tmp_path):
    outside = tmp_path / "o.tscn"
    outside.write_text(game.read("runner.tscn"))
    (game.root / "link.tscn").symlink_to(outside)
    (game.root / "out").symlink_to(tmp_path)
    (game.root / "dangling.tscn").symlink_to(tmp_path / "absent.tscn")
    for path in (
        "../o.tscn",
        "res://../o.tscn",
        "..\\o.tscn",
        str(outside),
        "link.tscn",
        "out/o.tscn",
        "user://o.tscn",
        "C:/o.tscn",
        "main.gd",
    ):
        assert game.server.refuse(
            "add_node", projectPath=str(game.root), **ADD | {"scenePath": path}
        ).startswith("INVALID_PATH"), path
    for path in ("out/new.tscn", "dangling.tscn"):
        assert game.server.refuse(
            "create_scene", projectPath=str(game.root), scenePath=path
        ).startswith("INVALID_PATH")
    assert game.server.refuse(
        "add_node", projectPath=str(game.root), **ADD | {"nodeType": "res://a.gd"}
    ).startswith("INVALID_ARGUMENT")
    assert outside.read_text() == game.read("runner.tscn") and [
        f.name for f in tmp_path.glob("*.tscn")
    ] == ["o.tscn"]


def test_any_spelling_of_a_path_inside_reaches_the_real_file(game):
    (game.root / "alias.tscn").symlink_to("main.tscn")
    for number, path in enumerate(
        [
            "res://main.tscn",
            "./main.tscn",
            str(game.root / "main.tscn"),
            "uid://dma1nsc3n3y3",
            "alias.tscn",
        ]
    ):
        assert (
            game.call("add_node", **ADD | {"scenePath": path, "nodeName": f"N{number}"})[
                "scenePath"
            ]
            == "res://main.tscn"
        )
    assert (game.root / "alias.tscn").is_symlink()
    game.call("create_scene", scenePath="$(touch x)\\a.tscn")
    assert (game.root / "$(touch x)/a.tscn").exists()


def test_hashes_dry_runs_and_file_modes(game):
    file = game.root / "main.tscn"
    file.chmod(0o640)
    original = sha256(file)
    preview = game.call("add_node", **ADD, dryRun=True, expectedHash=original)
    assert (preview["saved"], preview["changed"], preview["sourceHash"], sha256(file)) == (
        False,
        True,
        original,
        original,
    )
    real = game.call("add_node", **ADD, expectedHash=original)
    assert (real["diff"], real["newHash"]) == (preview["diff"], preview["newHash"]) and sha256(
        file
    ) == real["newHash"]
    assert file.stat().st_mode & 0o777 == 0o640
    assert game.refuse("add_node", **ADD, expectedHash=original).startswith("HASH_MISMATCH")

    before = file.stat()
    assert game.set("main.tscn", "Ground/New", {"position": [1, 2], "visible": True}) == []
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    file.chmod(0o444)
    assert game.refuse("add_node", **ADD | {"nodeName": "Other"}).startswith("IO_ERROR")


def test_a_file_that_changes_during_the_edit_is_not_overwritten(game):
    game.write(
        "main.gd",
        """
        extends Node2D
        @export var x = 0:
            set(value):
                x = value
                FileAccess.open("res://main.tscn", FileAccess.WRITE).store_string("theirs")
    """,
    )
    error = game.server.refuse(
        "set_node_properties",
        projectPath=str(game.root),
        scenePath="main.tscn",
        nodePath=".",
        properties={"x": 1},
    )
    assert error.startswith("HASH_MISMATCH") and game.read("main.tscn") == "theirs"
    assert not list(game.root.glob(".godot-mcp*"))


def test_parallel_calls_to_several_servers_lose_no_edit(start_server, game):
    clients = [game, game.using(start_server()), game.using(start_server())]
    started = [
        (c, c.start("add_node", **ADD | {"nodeName": f"N{i}_{j}"}))
        for i in range(20)
        for j, c in enumerate(clients)
    ]
    for client, call in started:
        client.server.finish(call)
    assert game.judge('return open("main.tscn").get_node("Ground").get_child_count()') == 61


def test_a_full_disk_leaves_the_old_file_and_no_litter(start_server, game):
    resource = pytest.importorskip("resource")
    game.write("main.tscn", game.read("main.tscn") + "; padding\n" * 200_000)
    limited = start_server(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
    )
    assert (
        game.using(limited)
        .refuse("add_node", **ADD)
        .startswith("IO_ERROR: cannot write res://main.tscn")
    )
    assert (
        game.using(limited)
        .refuse("save_scene", scenePath="main.tscn", newPath="a/b/c.tscn")
        .startswith("IO_ERROR")
    )
    assert not (game.root / "a").exists()


def test_a_killed_server_leaves_a_whole_file_and_no_litter(start_server, game):
    game.write("main.tscn", game.read("main.tscn") + "; padding\n" * 200_000)
    names, without = set(game.files()), game.read("main.tscn")
    game.modify("main.tscn", op("add_group", "Hud", group="g"))
    whole, pauses = (without, game.read("main.tscn")), random.Random(1)
    for _ in range(12):
        client = game.using(start_server())
        for i in range(50):
            client.start(
                "modify_scene",
                scenePath="main.tscn",
                operations=[op(["remove_group", "add_group"][i % 2], "Hud", group="g")],
            )
        while not list(game.root.glob(".godot-mcp*")) and client.server.process.poll() is None:
            client.start(
                "modify_scene",
                scenePath="main.tscn",
                operations=[op(pauses.choice(["remove_group", "add_group"]), "Hud", group="g")],
            )
            time.sleep(0.001)
        client.server.process.kill()
        client.server.process.wait()
        wait_until(lambda: set(game.files()) == names)
        assert game.read("main.tscn") in whole
