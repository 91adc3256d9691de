import re

import pytest
from support.project import changed_lines, op


def values(project, path, **options):
    return {
        p["name"]: p["value"]
        for p in project.call("get_resource_info", resourcePath=path, **options)["properties"]
    }


def test_a_resource_is_made_read_and_changed(project):
    gradient = {"type": "Gradient", "properties": {"colors": ["red", "blue"]}}
    made = project.call(
        "create_resource",
        resourcePath="art/sky.tres",
        className="GradientTexture2D",
        properties={"gradient": gradient, "width": 8},
    )
    assert (made["className"], made["sourceHash"]) == ("GradientTexture2D", None)
    read = values(project, "art/sky.tres")
    assert (read["width"], read["height"]) == (8, 64) and list(read["gradient"]["properties"]) == [
        "colors"
    ]
    assert not project.call(
        "set_resource_properties", resourcePath="art/sky.tres", properties=read
    )["changed"]

    changed = project.call(
        "set_resource_properties",
        resourcePath="art/sky.tres",
        properties={"width": 64, "gradient:offsets": [0, 0.5]},
    )
    assert changed_lines(changed["diff"]) == ["+offsets = PackedFloat32Array(0, 0.5)", "-width = 8"]
    assert project.judge('return values(load("res://art/sky.tres"), ["gradient:offsets"])') == {
        "gradient:offsets": "PackedFloat32Array(0, 0.5)"
    }
    assert project.refuse(
        "create_resource", resourcePath="art/sky.tres", className="Curve"
    ).startswith("FILE_EXISTS")
    for name in ("PackedScene", "GDScript", "Node", "Shape2D"):
        assert project.refuse("create_resource", resourcePath="x.tres", className=name).startswith(
            "INVALID_VALUE"
        )


def test_a_resource_of_the_projects_own_class(project):
    project.write(
        "item.gd",
        "class_name Item extends Resource\n@export var price := 1\n@export var next: Item\n",
    )
    project.call(
        "create_resource", resourcePath="a.tres", className="Item", properties={"price": 5}
    )
    project.call(
        "create_resource",
        resourcePath="b.tres",
        className="Item",
        properties={"next": "res://a.tres"},
    )
    assert project.read("a.tres").startswith(
        '[gd_resource type="Resource" script_class="Item" format=3 uid="uid://'
    )
    assert project.judge('return load("res://b.tres").next.price') == 5
    assert "would contain itself" in project.refuse(
        "set_resource_properties", resourcePath="a.tres", properties={"next": "res://b.tres"}
    )


def test_a_long_property_list_comes_in_pages(project):
    project.call("create_resource", resourcePath="m.tres", className="StandardMaterial3D")
    first = project.call("get_resource_info", resourcePath="m.tres", maxProperties=10)
    rest = values(project, "m.tres", offset=first["nextOffset"], maxProperties=1000)
    assert [p["name"] for p in first["properties"]] + list(rest) == list(
        values(project, "m.tres", maxProperties=1000)
    )


@pytest.mark.parametrize("compressed", [False, True])
def test_binary_files_are_edited_through_the_engine(game, compressed):
    game.call("get_scene_info", scenePath="main.tscn")
    game.judge(f"""
        var flags = {"ResourceSaver.FLAG_COMPRESS" if compressed else 0}
        ResourceSaver.save(load("res://coin.tscn"), "res://coin.scn", flags)
        ResourceSaver.set_uid("res://coin.scn", ResourceUID.text_to_id("uid://bb1nary"))
        ResourceSaver.save(CircleShape2D.new(), "res://shape.res", flags)
    """)
    result = game.modify(
        "coin.scn",
        op("rename_node", "Face", newName="Disc"),
        op("set_properties", "Shape", properties={"shape:radius": 7}),
    )
    assert "+radius = 7.0" in result["diff"] and (game.root / "coin.scn").read_bytes()[:4] == (
        b"RSCC" if compressed else b"RSRC"
    )
    assert game.call("get_uid", filePath="coin.scn")["uid"] == "uid://bb1nary"
    assert not game.modify("coin.scn", op("rename_node", "Disc", newName="Disc"))["changed"]
    game.call("set_resource_properties", resourcePath="shape.res", properties={"radius": 3})
    assert values(game, "shape.res")["radius"] == 3

    game.modify(
        "main.tscn",
        op("instance_scene", ".", newName="Binary", instanceScenePath="coin.scn"),
        op("set_properties", "Binary/Disc", properties={"visible": False}),
    )
    assert game.judge("""
        var coin = open("main.tscn").get_node("Binary")
        return [coin.get_node("Shape").shape.radius, coin.get_node("Disc").visible, coin.points, coin.get_groups(),
            str(coin.get_node("Spin").get_animation("spin").track_get_path(0)), coin.body_entered.get_connections().size()]
    """) == [7, False, 1, ["coins"], "Disc:scale", 1]

    (game.root / "coin.gd").unlink()
    assert "needs res://coin.gd" in game.refuse(
        "modify_scene", scenePath="coin.scn", operations=[op("remove_node", "Spin")]
    )


def test_a_copy_gets_a_uid_of_its_own_and_may_change_format(game):
    game.write(
        "main.tscn",
        game.read("main.tscn").replace(
            'uid="uid://cc01nsc3n3x2" path="res://coin.tscn"', 'path="coin.tscn"'
        ),
    )
    assert not game.call("save_scene", scenePath="main.tscn")["changed"]
    game.call("save_scene", scenePath="main.tscn", newPath="copies/a.tscn")
    game.call("save_scene", scenePath="copies/a.tscn", newPath="copies/b.scn")
    game.call("save_scene", scenePath="copies/b.scn", newPath="copies/c.tscn")
    game.call("create_scene", scenePath="copies/d.scn", rootNodeType="Timer")
    paths = ["main.tscn", "copies/a.tscn", "copies/b.scn", "copies/c.tscn", "copies/d.scn"]
    assert len({game.call("get_uid", filePath=path)["uid"] for path in paths}) == 5
    assert game.stored("copies/c.tscn", "Coins/Coin2", "points") == {"points": "5"}
    assert game.refuse("save_scene", scenePath="main.tscn", newPath="coin.tscn").startswith(
        "FILE_EXISTS"
    )
    assert "cannot contain itself" in game.refuse(
        "save_scene", scenePath="main.tscn", newPath="coin.tscn", overwrite=True
    )


@pytest.mark.parametrize("output", ["out/tiles.tres", "tiles.res"])
def test_a_mesh_library_has_meshes_materials_and_shapes(project, output):
    project.call("create_scene", scenePath="tiles.tscn", rootNodeType="Node3D")
    assert "no child" in project.refuse(
        "export_mesh_library", scenePath="tiles.tscn", outputPath=output
    )
    project.call(
        "create_resource",
        resourcePath="red.tres",
        className="StandardMaterial3D",
        properties={"albedo_color": "red"},
    )
    project.modify(
        "tiles.tscn",
        op(
            "add_node",
            ".",
            nodeType="MeshInstance3D",
            newName="Floor",
            properties={
                "mesh": {"type": "BoxMesh"},
                "position": [9, 0, 0],
                "material_override": "res://red.tres",
            },
        ),
        op("add_node", "Floor", nodeType="StaticBody3D", newName="Body"),
        op(
            "add_node",
            "Floor/Body",
            nodeType="CollisionShape3D",
            newName="Shape",
            properties={"shape": {"type": "BoxShape3D"}, "position": [0, 1, 0]},
        ),
        op("add_node", ".", nodeType="Node3D", newName="Tree"),
        op(
            "add_node",
            "Tree",
            nodeType="MeshInstance3D",
            newName="Crown",
            properties={"mesh": {"type": "SphereMesh"}},
        ),
        op("add_node", ".", nodeType="Camera3D", newName="Camera"),
    )
    assert "did you mean 'Floor'" in project.refuse(
        "export_mesh_library", scenePath="tiles.tscn", outputPath=output, meshItemNames=["Flor"]
    )
    assert project.call("export_mesh_library", scenePath="tiles.tscn", outputPath=output)[
        "items"
    ] == ["Floor", "Tree"]
    assert project.judge(f"""
        var library = load("res://{output}")
        var shapes = library.get_item_shapes(0)
        return [library.get_item_name(1), library.get_item_mesh(1).get_class(), library.get_item_mesh(0).material.resource_path, shapes[0].get_class(), shapes[1].origin.y]
    """) == ["Tree", "SphereMesh", "res://red.tres", "BoxShape3D", 1]


def test_missing_uids_are_given_and_references_follow(game):
    (game.root / "coin.gd.uid").unlink()
    game.write("fx.gdshader", "shader_type canvas_item;\n")
    game.write("runner.tscn", game.read("runner.tscn").replace(' uid="uid://brunn3rsc3n1"', ""))
    assert not game.call("get_uid", filePath="coin.gd")["exists"]
    before = game.files()
    assert (
        game.call("update_project_uids", dryRun=True)["scenesSaved"] == 3 and game.files() == before
    )

    result = game.call("update_project_uids")
    counters = [
        result[key]
        for key in ("scriptUidsMissing", "scriptUidsGenerated", "scenesProcessed", "scenesSaved")
    ]
    assert counters == [2, 2, 3, 3]
    uid = game.read("coin.gd.uid").strip()
    assert game.call("get_uid", filePath="coin.gd")["uid"] == uid and uid in game.read("coin.tscn")
    assert re.sub(r' uid="\S+"', "", game.read("main.tscn")) == re.sub(
        r' uid="\S+"', "", before["main.tscn"].decode()
    )

    settled = game.files()
    assert game.call("update_project_uids")["output"] == ""
    assert "ERROR" not in game.engine("--import").stderr and game.files() == settled
    assert game.judge(f'open("main.tscn")\nreturn load("{uid}").resource_path') == "res://coin.gd"
