"""Random operations, applied through us and directly to live nodes, must give the same scene."""

import json
import os
import random
from pathlib import Path

import pytest
from support.project import op
from support.server import ToolError

SEQUENCES = int(os.environ.get("GODOT_MCP_SEQUENCES", "40"))
STEPS = 30
TYPES = ["Node", "Node2D", "Sprite2D", "Marker2D", "Node3D", "Timer"]
WIRE = {"signal": "editor_state_changed", "method": "update_configuration_warnings"}
# Each is something that the editor refuses too.
REFUSALS = ("NAME_TAKEN", "NOT_ALLOWED", "INVALID_ARGUMENT: operations[0] (move_node)")


def build_scenes(project):
    project.write(
        "link.gd",
        "extends Node\n@export var friend: Node\n@export var route: NodePath\n@export var level := 0\n",
    )
    project.call("create_scene", scenePath="leaf.tscn")
    project.modify(
        "leaf.tscn",
        op(
            "add_node",
            ".",
            nodeType="Sprite2D",
            newName="A",
            properties={"position": [3, 4], "z_index": 2},
        ),
        op("add_node", "A", nodeType="Node3D", newName="B"),
        op("attach_script", "A/B", scriptPath="link.gd"),
        op("set_properties", "A/B", properties={"friend": "..", "route": "../..", "level": 1}),
        op("add_group", "A", group="g0"),
        op("connect_signal", "A", targetNodePath=".", **WIRE),
    )
    project.call("create_scene", scenePath="branch.tscn")
    project.modify(
        "branch.tscn",
        op("add_node", ".", nodeType="Node2D", newName="C", properties={"rotation": 0.5}),
        op("instance_scene", "C", newName="D", instanceScenePath="leaf.tscn"),
        op("add_node", "C/D/A", nodeType="Timer", newName="E"),
        op("set_properties", "C/D/A", properties={"z_index": 3}),
    )


def random_properties(chance, node, other):
    def number():
        return round(chance.uniform(-9, 9), 2)

    relative = {
        "type": "NodePath",
        "value": os.path.relpath("/" + other["path"], "/" + node["path"]),
    }
    choices = {
        "process_priority": chance.randrange(3),
        "editor_description": chance.choice(["", 'a "b"\nc']),
    }
    if node["class"] in ("Node2D", "Sprite2D", "Marker2D"):
        material = {"type": "CanvasItemMaterial", "properties": {"blend_mode": chance.randrange(3)}}
        choices |= {
            "position": f"Vector2({number()}, {number()})",
            "rotation": number(),
            "z_index": chance.randrange(4),
            "material": material,
        }
        choices["scale"] = f"Vector2({chance.choice([0.5, 1, 2])}, {chance.choice([-1, 1, 1.5])})"
    if node["class"] == "Node3D":
        choices |= {
            key: f"Vector3({number()}, {number()}, {number()})" for key in ("position", "rotation")
        }
    chosen = dict(chance.sample(sorted(choices.items()), 2))
    if node["scriptPath"]:
        chosen |= {chance.choice(["friend", "route"]): relative, "level": chance.randrange(2)}
    return chosen


def random_operation(chance, nodes):
    node, other = chance.choice(nodes), chance.choice(nodes)
    own = chance.choice([n for n in nodes if n["ownerPath"] == "."] or nodes)
    name, group = chance.choice("ABCDEFGHIJ"), f"g{chance.randrange(3)}"
    path, own_path = node["path"], own["path"]
    weighted = [
        (4, op("add_node", path, nodeType=chance.choice(TYPES), newName=name)),
        (
            2,
            op(
                "instance_scene",
                path,
                newName=name,
                instanceScenePath=chance.choice(["res://leaf.tscn", "res://branch.tscn"]),
            ),
        ),
        (3, op("attach_script", path, scriptPath="res://link.gd")),
        (6, op("set_properties", path, properties=random_properties(chance, node, other))),
        (1, op("reset_properties", path, names=["process_priority"])),
        (2, op("rename_node", own_path, newName=name)),
        (3, op("reparent_node", own_path, parentNodePath=other["path"])),
        (2, op("move_node", own_path, index=chance.randrange(-1, 3))),
        (1, op("remove_node", own_path, force=True)),
        (2 * (len(nodes) < 60), op("duplicate_node", own_path, newName=name)),
        (1, op("add_group", path, group=group)),
        (1, op("remove_group", path, group=group)),
        (2, op("connect_signal", path, targetNodePath=other["path"], **WIRE)),
        (1, op("disconnect_signal", path, targetNodePath=other["path"], **WIRE)),
    ]
    return chance.choices([o for _, o in weighted], [w for w, _ in weighted])[0]


def edit_randomly(project, seed):
    """Odd seeds edit an inherited scene. Gives the operations that were not refused."""
    chance, scene = random.Random(seed), f"edited{seed}.tscn"
    project.call(
        "create_scene",
        scenePath=f"start{seed}.tscn",
        **({"inherits": "branch.tscn"} if seed % 2 else {}),
    )
    project.call("save_scene", scenePath=f"start{seed}.tscn", newPath=scene)
    applied = []
    for _ in range(STEPS):
        nodes = project.call(
            "get_scene_info", scenePath=scene, expandInstances=True, maxProperties=0
        )["nodes"]
        operation = random_operation(chance, nodes)
        try:
            project.modify(scene, operation)
            applied.append(operation)
        except ToolError as error:
            assert str(error).startswith(REFUSALS), (seed, operation)

    # In one call, the server works from its own model of the tree instead of the saved text.
    project.call("save_scene", scenePath=f"start{seed}.tscn", newPath=f"batched{seed}.tscn")
    project.modify(f"batched{seed}.tscn", *applied)
    return applied


def test_the_saved_scene_equals_the_live_one(project):
    build_scenes(project)
    sequences = [edit_randomly(project, seed) for seed in range(SEQUENCES)]
    assert sum(map(len, sequences)) > SEQUENCES * STEPS * 0.7
    project.write("sequences.json", json.dumps(sequences).encode())
    described = project.judge(f"""
        var Live = load("{Path(__file__).with_name("random_edits.gd")}")
        var results = []
        for sequence in JSON.parse_string(FileAccess.get_file_as_string("res://sequences.json")):
            var live = Live.new(enter("start%d.tscn" % results.size()))
            for operation in sequence:
                live.apply(operation)
            var saved = ["edited", "batched"].map(func(kind): return Live.new(enter("%s%d.tscn" % [kind, results.size()])).describe())
            results.append([live.describe()] + saved)
        return results
    """)
    for seed, (live, *saved_scenes) in enumerate(described):
        for saved in saved_scenes:
            assert [node["path"] for node in saved] == [node["path"] for node in live], seed
            for ours, theirs in zip(saved, live, strict=True):
                if "transform" in theirs["values"]:
                    expected = pytest.approx(theirs["values"]["transform"], rel=1e-3, abs=1e-3)
                    theirs = theirs | {"values": theirs["values"] | {"transform": expected}}
                assert ours == theirs, (seed, ours["path"])
