"""modify_scene's operations, on the sample game."""

import re

import pytest
from support.project import changed_lines, op

TREE = """
    var paths = []
    var scene = open("%s")
    for node in scene.find_children("*", "", true, false):
        paths.append(str(scene.get_path_to(node)))
    return paths
"""


def lines(result):
    return [re.sub(r" unique_id=\d+", "", line) for line in changed_lines(result["diff"])]


def refusal(game, scene, *operations):
    return game.refuse("modify_scene", scenePath=scene, operations=list(operations))


def test_a_new_scene_has_a_uid_and_may_be_of_the_projects_own_class(game):
    result = game.call(
        "create_scene", scenePath="deep/er/hero.tscn", rootNodeType="Runner", rootName="Hero"
    )
    assert result["sourceHash"] is None and re.match(
        r'\[gd_scene format=3 uid="uid://\w+"\]', game.read("deep/er/hero.tscn")
    )
    uid = game.call("get_uid", filePath="deep/er/hero.tscn")["uid"]
    game.call(
        "instance_scene",
        scenePath="main.tscn",
        nodePath="root",
        newName="Hero",
        instanceScenePath=uid,
    )
    assert game.stored("main.tscn", "Hero", "speed") == {"speed": "120.0"}

    assert game.refuse("create_scene", scenePath="deep/er/hero.tscn").startswith("FILE_EXISTS")
    game.call("create_scene", scenePath="deep/er/hero.tscn", overwrite=True)
    assert uid in game.read("deep/er/hero.tscn") and 'name="root" type="Node2D"' in game.read(
        "deep/er/hero.tscn"
    )
    for root, complaint in [
        ("Resource", "is not a Node"),
        ("CanvasItem", "cannot be made"),
        ("Runer", "did you mean 'Runner'"),
    ]:
        assert complaint in game.refuse("create_scene", scenePath="new/x.tscn", rootNodeType=root)
    assert not (game.root / "new").exists()


def test_a_failed_operation_is_named_and_nothing_is_saved(game):
    error = refusal(
        game, "main.tscn", op("rename_node", "Hud", newName="Ui"), op("remove_node", "Hud/Score")
    )
    assert (
        error
        == "NODE_NOT_FOUND: operations[1] (remove_node): res://main.tscn has no node 'Hud/Score'; did you mean 'Ui/Score'?"
    )


def test_renaming_rewrites_paths_connections_and_tracks(game):
    game.modify(
        "coin.tscn",
        op(
            "connect_signal",
            "Spin",
            signal="animation_list_changed",
            targetNodePath="Face",
            method="hide",
        ),
    )
    result = game.modify(
        "coin.tscn",
        op("rename_node", "Face", newName="Disc"),
        op("rename_node", ".", newName="Gem"),
    )
    assert [line for line in lines(result) if line[0] == "+"] == [
        '+tracks/0/path = NodePath("Disc:scale")',
        '+[node name="Gem" type="Area2D" groups=["coins"]]',
        '+[node name="Disc" type="Polygon2D" parent="."]',
        '+[connection signal="animation_list_changed" from="Spin" to="Disc" method="hide"]',
    ]
    game.modify("main.tscn", op("rename_node", "Runner", newName="Hero"))
    assert game.stored("main.tscn", ".", "runner") == {"runner": "node Hero"}


def test_what_cannot_be_rewritten_is_listed(game):
    game.set("main.tscn", "Runner/Body", {"visible": False})
    assert game.modify("main.tscn", op("rename_node", "Hud/Score", newName="Points"))[
        "warnings"
    ] == ["res://main.gd:17 may refer to 'Hud/Score' and was not changed"]
    [warning] = game.modify("runner.tscn", op("rename_node", "Body", newName="Skin"))["warnings"]
    assert warning.startswith("res://main.tscn:")
    # Godot finds the renamed node by its id, and so must an edit.
    assert game.set("main.tscn", "Runner/Skin", {"visible": True, "z_index": 1})
    assert game.read("main.tscn").count('parent="Runner"') == 1


def test_reparenting_keeps_the_global_transform(game):
    game.modify(
        "main.tscn",
        op("set_properties", "Coins", properties={"rotation": 0.7, "scale": [2, 3]}),
        op(
            "add_node",
            ".",
            nodeType="Node3D",
            newName="A",
            properties={"position": [1, 2, 3], "rotation": [0.1, 0.2, 0.3]},
        ),
        op(
            "add_node",
            ".",
            nodeType="Node3D",
            newName="B",
            properties={"position": [5, 0, 0], "scale": [2, 2, 2]},
        ),
        op(
            "add_node",
            "Hud",
            nodeType="VBoxContainer",
            newName="Rows",
            properties={"position": [50, 60]},
        ),
        op("add_node", "Hud/Rows", nodeType="Button", newName="One", properties={"text": "One"}),
        op("add_node", "Hud/Rows", nodeType="Button", newName="Two", properties={"text": "Two"}),
    )
    places = """
        var scene = enter("main.tscn")
        scene.process_mode = Node.PROCESS_MODE_DISABLED
        await process_frame
        var flat = scene.find_child("Ground").global_transform
        var deep = scene.find_child("A").global_transform
        var button = scene.find_child("Two").global_position
        return [flat.x.x, flat.x.y, flat.y.x, flat.y.y, flat.origin.x, flat.origin.y, deep.origin.x, deep.origin.z, deep.basis.x.y, button.x, button.y]
    """
    before = game.judge(places)
    game.modify(
        "main.tscn",
        op("reparent_node", "Ground", parentNodePath="Coins/Coin/Face"),
        op("reparent_node", "A", parentNodePath="B"),
        op("reparent_node", "Hud/Rows/Two", parentNodePath="Hud/Score"),
    )
    assert game.judge(places) == pytest.approx(before, abs=1e-3)
    assert {"Coins/Coin/Face/Ground/Shape", "B/A", "Hud/Score/Two"} < set(
        game.judge(TREE % "main.tscn")
    )


def test_a_moved_animation_player_still_animates_the_same_nodes(game):
    game.modify(
        "coin.tscn",
        op("reparent_node", "Spin", parentNodePath="Shape"),
        op("reparent_node", "Face", parentNodePath="Shape/Spin"),
    )
    assert (
        game.judge("""
        var coin = enter("coin.tscn")
        coin.get_node("Shape/Spin").seek(0.5, true)
        return snappedf(coin.get_node("Shape/Spin/Face").scale.x, 0.01)
    """)
        == 0.2
    )


def test_removing_takes_only_what_it_leaves_unused(game):
    game.write(
        "main.tscn",
        game.read("main.tscn").replace(
            '[node name="Main"', '[sub_resource type="Curve" id="spare"]\n\n[node name="Main"'
        ),
    )
    game.modify("main.tscn", op("remove_node", "Coins/Coin"))
    assert "coin.tscn" in game.read("main.tscn")
    result = game.modify("main.tscn", op("remove_node", "Coins"), op("remove_node", "Ground"))
    text = game.read("main.tscn")
    assert "coin.tscn" not in text and "WorldBoundary" not in text and 'id="spare"' in text
    assert all(line[0] == "-" for line in lines(result))
    game.modify("coin.tscn", op("remove_node", "Spin"))
    assert "Animation" not in game.read("coin.tscn") and game.judge(TREE % "coin.tscn") == [
        "Face",
        "Shape",
    ]


def test_removing_what_is_referred_to_takes_force(game):
    assert "dangling: runner of '.'" in refusal(game, "main.tscn", op("remove_node", "Runner"))
    assert "the animation track Face:scale in 'Spin'" in refusal(
        game, "coin.tscn", op("remove_node", "Face")
    )
    game.modify("main.tscn", op("remove_node", "Runner", force=True))
    game.modify("coin.tscn", op("remove_node", "Face", force=True))
    assert "unner" not in game.read("main.tscn")
    assert (
        game.judge(
            'return open("coin.tscn").get_node("Spin").get_animation("spin").get_track_count()'
        )
        == 0
    )


def test_removing_a_node_drops_its_replicated_properties(game):
    listed = {f"properties/{i}/path": path for i, path in enumerate(["Body:color", ".:position"])}
    config = {
        "type": "SceneReplicationConfig",
        "properties": {key: {"type": "NodePath", "value": path} for key, path in listed.items()},
    }
    game.modify(
        "runner.tscn",
        op(
            "add_node",
            ".",
            nodeType="MultiplayerSynchronizer",
            newName="Sync",
            properties={"replication_config": config},
        ),
        op("remove_node", "Body", force=True),
    )
    assert game.judge(
        'return open("runner.tscn").get_node("Sync").replication_config.get_properties()'
    ) == [".:position"]


def test_a_duplicate_points_at_itself(game):
    game.write(
        "link.gd",
        "extends Node2D\n@export var inner: Node\n@export var outer: Node\n@export var far: NodePath\n",
    )
    game.modify(
        "main.tscn",
        op("set_properties", "Coins/Coin", properties={"unique_name_in_owner": True}),
        op("set_properties", "Coins/Coin/Face", properties={"visible": False}),
        op("attach_script", "Coins", scriptPath="link.gd"),
        op(
            "set_properties",
            "Coins",
            properties={"inner": "Coin2", "outer": "Hud", "far": "%Coin/Face"},
        ),
        op("connect_signal", "Coins/Coin", signal="hidden", targetNodePath="Coins", method="hide"),
        op("connect_signal", "Coins", signal="hidden", targetNodePath="Hud", method="hide"),
    )
    result = game.call("duplicate_node", scenePath="main.tscn", nodePath="Coins", newName="More")
    assert result["operations"][0]["createdNodePath"] == "More" and all(
        line[0] == "+" for line in lines(result)
    )
    ids = re.findall(r"(?:type=\S+ parent=\S+|parent=\S+) unique_id=(\d+)", game.read("main.tscn"))
    assert len(ids) == len(set(ids))
    assert game.judge("""
        var scene = open("main.tscn")
        var more = scene.get_node("More")
        more.get_node("Coin").hidden.emit()
        var paths = [more.inner, more.outer, more.get_node(more.far), scene.get_node("%Coin")].map(scene.get_path_to)
        return [paths, more.get_index(), more.get_node("Coin/Face").visible, more.visible, scene.get_node("Coins").visible, more.hidden.get_connections().size()]
    """) == [["More/Coin2", "Hud", "More/Coin/Face", "Coins/Coin"], 3, False, False, True, 1]


def test_a_connection_fires_in_a_new_process(game):
    game.write(
        "main.gd",
        "extends Node2D\nvar presses = 0\nfunc _on_pressed(): presses += 1\nfunc typed(_a: Vector2): pass\n",
    )
    wire = {"signal": "pressed", "targetNodePath": ".", "method": "_on_pressed"}
    original = game.modify("main.tscn", op("add_node", "Hud", nodeType="Button", newName="Go"))[
        "newHash"
    ]
    game.modify(
        "main.tscn", op("connect_signal", "Hud/Go", **wire), op("connect_signal", "Hud/Go", **wire)
    )
    assert (
        game.judge(
            'var s = open("main.tscn")\ns.get_node("Hud/Go").pressed.emit()\nreturn s.presses'
        )
        == 1
    )
    for change, complaint in [
        ({"signal": "presed"}, "did you mean 'pressed'"),
        ({"method": "nothing_like_it"}, "declare it in res://main.gd first"),
        ({"signal": "toggled"}, "declare it as func _on_pressed(toggled_on: bool)"),
        ({"signal": "toggled", "method": "typed"}, "it takes (_a: Vector2)"),
    ]:
        assert complaint in refusal(
            game, "main.tscn", op("connect_signal", "Hud/Go", **wire | change)
        )
    assert (
        game.modify(
            "main.tscn",
            op("disconnect_signal", "Hud/Go", **wire),
            op("disconnect_signal", "Hud/Go", **wire),
        )["newHash"]
        == original
    )

    inherited = {
        "signal": "body_entered",
        "targetNodePath": "Coins/Coin",
        "method": "_on_body_entered",
    }
    assert not game.modify("main.tscn", op("connect_signal", "Coins/Coin", **inherited))["changed"]
    assert "edit that scene" in refusal(
        game, "main.tscn", op("disconnect_signal", "Coins/Coin", **inherited)
    )


def test_groups_and_unique_names(game):
    result = game.modify(
        "main.tscn",
        *(
            op("add_group", "Coins/Coin", group=group)
            for group in ("rare", "coins", 'a "b"', "rare")
        ),
    )
    assert 'groups=["a \\"b\\"", "rare"] instance' in result["diff"]
    assert "res://coin.tscn" in refusal(
        game, "main.tscn", op("remove_group", "Coins/Coin", group="coins")
    )
    game.modify("main.tscn", op("remove_group", "Coins/Coin", group="rare"))
    assert sorted(game.judge('return open("main.tscn").get_node("Coins/Coin").get_groups()')) == [
        'a "b"',
        "coins",
    ]

    game.set("main.tscn", "Hud/Score", {"unique_name_in_owner": True})
    assert game.set("main.tscn", "%Score", {"text": "x"})
    twin = op(
        "add_node", ".", nodeType="Node", newName="Score", properties={"unique_name_in_owner": True}
    )
    assert refusal(game, "main.tscn", twin).startswith("NAME_TAKEN")


def test_an_override_inside_an_instance_survives_the_editors_own_save(game):
    assert (
        game.set("main.tscn", "Coins/Coin2/Shape", {"shape:radius": 9})[-1]
        == '+[editable path="Coins/Coin2"]'
    )
    assert game.judge("""
        var packed = PackedScene.new()
        var edited = load("res://main.tscn").instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
        packed.pack(edited)
        var scene = packed.instantiate()
        return ["Coins/Coin2/Shape", "Coins/Coin/Shape"].map(func(path): return scene.get_node(path).shape.radius)
    """) == [9, 5]
    game.modify("main.tscn", op("reset_properties", "Coins/Coin2/Shape", names=["shape"]))
    assert 'parent="Coins/Coin2"' not in game.read(
        "main.tscn"
    ) and "CircleShape2D" not in game.read("main.tscn")
    assert game.set("main.tscn", "Coins/Coin2", {"points": 1}) == ["-points = 5"]


def test_an_inherited_scene_stays_inherited(game):
    game.call("create_scene", scenePath="hard.tscn", inherits="main.tscn", rootName="Hard")
    game.modify(
        "hard.tscn",
        op("set_properties", "Hud/Score", properties={"text": ""}),
        op("set_properties", "Runner/Body", properties={"color": "red"}),
        op("add_node", "Coins", nodeType="Marker2D", newName="Last"),
        op("add_node", "Coins", nodeType="Marker2D", newName="First"),
        op("move_node", "Coins/First", index=0),
        op("duplicate_node", "Coins/First", newName="Second"),
    )
    text = game.read("hard.tscn")
    assert text.count("[node") == 6 and text.count("[editable") == 1 and "Ground" not in text
    children = [path for path in game.judge(TREE % "hard.tscn") if re.fullmatch(r"Coins/\w+", path)]
    assert children == ["Coins/First", "Coins/Second", "Coins/Coin", "Coins/Coin2", "Coins/Last"]
    assert game.stored("hard.tscn", "Hud/Score", "text") == {"text": '""'}
    expanded = game.call(
        "get_scene_info", scenePath="hard.tscn", expandInstances=True, maxProperties=0
    )
    assert [node["path"] for node in expanded["nodes"]][1:] == game.judge(TREE % "hard.tscn")
    assert expanded["baseScene"] == "res://main.tscn" and expanded["nodes"][0]["class"] == "Node2D"


def test_what_the_editor_refuses_is_refused(game):
    game.call("create_scene", scenePath="hard.tscn", inherits="main.tscn")
    for scene, operation, complaint in [
        ("main.tscn", op("remove_node", "."), "cannot remove the scene's root"),
        (
            "main.tscn",
            op("rename_node", "Runner/Body", newName="B"),
            "comes from res://runner.tscn",
        ),
        (
            "hard.tscn",
            op("reparent_node", "Ground", parentNodePath="Hud"),
            "comes from res://main.tscn",
        ),
        ("main.tscn", op("rename_node", "Hud", newName="Coins"), "NAME_TAKEN"),
        ("main.tscn", op("add_node", "Runner", nodeType="Node", newName="Body"), "NAME_TAKEN"),
        ("main.tscn", op("reparent_node", "Hud", parentNodePath="Hud/Score"), "into itself"),
        ("main.tscn", op("move_node", "Hud", index=4), "give 0 to 3"),
        (
            "coin.tscn",
            op("instance_scene", ".", newName="X", instanceScenePath="hard.tscn"),
            "through res://hard.tscn > res://main.tscn",
        ),
        (
            "main.tscn",
            op("attach_script", "Hud", scriptPath="runner.gd"),
            "extends CharacterBody2D, and this is a CanvasLayer",
        ),
    ]:
        assert complaint in refusal(game, scene, operation)


def test_resetting_reaches_properties_that_are_stored_as_others(game):
    game.modify(
        "main.tscn",
        op(
            "add_node",
            ".",
            nodeType="Node3D",
            newName="A",
            properties={"position": [1, 2, 3], "scale": [2, 2, 2]},
        ),
    )
    game.modify("main.tscn", op("reset_properties", "A", names=["position", "visible"]))
    assert game.stored("main.tscn", "A", "position", "scale") == {
        "position": "Vector3(0, 0, 0)",
        "scale": "Vector3(2, 2, 2)",
    }
    assert "did you mean 'scale'" in refusal(
        game, "main.tscn", op("reset_properties", "A", names=["scael"])
    )


def test_replacing_a_script_keeps_the_exports_that_remain(game):
    game.set("runner.tscn", ".", {"speed": 1, "jump_speed": 2, "metadata/note": "kept"})
    game.write("slow.gd", "extends CharacterBody2D\n@export var speed := 5.0\n")
    result = game.call("attach_script", scenePath="runner.tscn", nodePath=".", scriptPath="slow.gd")
    assert "jump_speed" in result["warnings"][0] and "runner.gd" not in game.read("runner.tscn")
    assert game.stored("runner.tscn", ".", "speed", "metadata/note") == {
        "speed": "1.0",
        "metadata/note": '"kept"',
    }
    game.set("main.tscn", "Coins/Coin2", {"script": None})
    assert game.judge('return open("main.tscn").get_node("Coins/Coin2").get_script()') is None


def test_a_node_reference_is_checked_and_stored(game):
    game.call(
        "instance_scene",
        scenePath="main.tscn",
        nodePath="Hud",
        newName="Ghost",
        instanceScenePath="runner.tscn",
    )
    reference = {"scenePath": "main.tscn", "nodePath": ".", "property": "runner"}
    game.call("set_node_reference", **reference, targetNodePath="Hud/Ghost")
    assert game.stored("main.tscn", ".", "runner") == {"runner": "node Hud/Ghost"}
    assert "give a Runner" in game.refuse(
        "set_node_reference", **reference, targetNodePath="Ground"
    )
    assert "is not a valid int" in game.refuse(
        "set_node_reference", **reference | {"property": "z_index"}, targetNodePath="Ground"
    )


def test_a_thousand_operations_in_one_call(game):
    operations = [
        op(
            "add_node",
            "Coins",
            nodeType="Marker2D",
            newName=f"M{i}",
            properties={"position": [i, 1]},
        )
        for i in range(1000)
    ]
    assert game.modify("main.tscn", *operations)["truncated"]
    assert game.stored("main.tscn", "Coins/M999", "position") == {"position": "Vector2(999, 1)"}
    assert "at most 1000" in refusal(game, "main.tscn", *operations, operations[0])

    paths, page = [], {"nextOffset": 0}
    while "nextOffset" in page:
        page = game.call(
            "get_scene_info",
            scenePath="main.tscn",
            nodePath="Coins",
            maxNodes=500,
            offset=page["nextOffset"],
        )
        paths += [node["path"] for node in page["nodes"]]
    assert paths == ["Coins", "Coins/Coin", "Coins/Coin2", *(f"Coins/M{i}" for i in range(1000))]


def test_scene_info_shows_what_is_saved(game):
    info = game.call("get_scene_info", scenePath="coin.tscn")
    root, _, shape, _ = info["nodes"]
    assert (root["path"], root["class"], root["groups"], root["scriptPath"]) == (
        ".",
        "Area2D",
        ["coins"],
        "res://coin.gd",
    )
    assert root["exportedProperties"] == [
        {"name": "points", "type": "int", "hint": 0, "hintString": "", "default": 1}
    ]
    assert shape["properties"][0]["value"]["properties"] == {"radius": 5.0}
    [connection] = info["connections"]
    assert (connection["signal"], connection["method"], connection["flags"]) == (
        "body_entered",
        "_on_body_entered",
        2,
    )
    assert info["dependencies"] == ["uid://bq7s3k1wcoin::::res://coin.gd"] and not info["truncated"]
