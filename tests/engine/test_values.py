"""Every kind of value, in each form that it may be given in. A fresh engine reads it back."""

import pytest
from support.project import op, png

HOLDER = """
extends Node2D
enum Mood { CALM, VERY_ANGRY = 5 }
@export var flag := false
@export var count := 0
@export var ratio := 0.0
@export var text := ""
@export var tag := &""
@export var route := ^""
@export var mood := Mood.CALM
@export_enum("Sword", "Bow") var weapon := "Sword"
@export_flags("Fire", "Water", "Earth") var elements := 0
@export var v2i: Vector2i
@export var v3i: Vector3i
@export var v4: Vector4
@export var v4i: Vector4i
@export var box: Rect2i
@export var t2: Transform2D
@export var t3: Transform3D
@export var basis: Basis
@export var plane: Plane
@export var turn: Quaternion
@export var bounds: AABB
@export var lens: Projection
@export var bytes: PackedByteArray
@export var i32: PackedInt32Array
@export var i64: PackedInt64Array
@export var f32: PackedFloat32Array
@export var f64: PackedFloat64Array
@export var words: PackedStringArray
@export var points: PackedVector2Array
@export var points3: PackedVector3Array
@export var points4: PackedVector4Array
@export var colors: PackedColorArray
@export var list: Array
@export var numbers: Array[int]
@export var moods: Array[Mood]
@export var places: Array[Vector2]
@export var table: Dictionary
@export var prices: Dictionary[int, Color]
@export var item: Item
@export var items: Array[Item]
@export var by_name: Dictionary[String, Item]
@export var friend: Sprite2D
@export var friends: Array[Node]
@export var roles: Dictionary[String, Node]
@export var scene: PackedScene
@export_storage var anything: Variant
var unsaved := 0
"""
ITEM = "class_name Item\nextends Resource\n@export var price := 1\n@export var icon: Texture2D\n@export var part: Item\n"
SCENE = """
[gd_scene format=3]

[ext_resource type="Script" path="res://holder.gd" id="1"]

[node name="Root" type="Node"]

[node name="Holder" type="Node2D" parent="."]
script = ExtResource("1")

[node name="Sprite" type="Sprite2D" parent="."]

[node name="Space" type="Node3D" parent="."]
transform = Transform3D(2, 0, 0, 0, 2, 0, 0, 0, 2, 10, 0, 0)

[node name="Box" type="MeshInstance3D" parent="Space"]

[node name="Panel" type="Control" parent="."]
layout_mode = 3
anchors_preset = 0
offset_right = 400.0
offset_bottom = 300.0

[node name="Label" type="Label" parent="Panel"]
layout_mode = 0

[node name="Bar" type="ProgressBar" parent="Panel"]
layout_mode = 0

[node name="Rows" type="VBoxContainer" parent="Panel"]
layout_mode = 0

[node name="Menu" type="OptionButton" parent="Panel/Rows"]
layout_mode = 2
"""
# What is sent, and how Godot then prints it.
PLAIN = {
    "flag": ("true", "true"),
    "count": (9007199254740993, "9007199254740993"),
    "ratio": ("-inf", "inf_neg"),
    "text": ("[1, 2]", '"[1, 2]"'),
    "tag": ("walk", '&"walk"'),
    "route": ("Space/Box", 'NodePath("../Space/Box")'),
    "mood": ("Mood.VERY_ANGRY", "5"),
    "weapon": ("Bow", '"Bow"'),
    "elements": (["Fire", "Earth"], "5"),
    "v2i": ({"x": 1, "y": 2.0}, "Vector2i(1, 2)"),
    "v3i": ("Vector3i(1, -2, 3)", "Vector3i(1, -2, 3)"),
    "v4": ([0.1, "inf", 3, 4], "Vector4(0.1, inf, 3, 4)"),
    "v4i": ({"type": "Vector4i", "value": [1, 2, 3, 4]}, "Vector4i(1, 2, 3, 4)"),
    "box": ({"position": {"x": 1, "y": 2}, "size": [3, 4]}, "Rect2i(1, 2, 3, 4)"),
    "t2": ([[1, 2], [3, 4], [5, 6]], "Transform2D(1, 2, 3, 4, 5, 6)"),
    "t3": (list(range(12)), "Transform3D(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)"),
    "basis": ({"x": [1, 2, 3], "y": [4, 5, 6], "z": [7, 8, 9]}, "Basis(1, 4, 7, 2, 5, 8, 3, 6, 9)"),
    "plane": ({"normal": [0, 1, 0], "d": 2}, "Plane(0, 1, 0, 2)"),
    "turn": ([0, 1, 0, 0], "Quaternion(0, 1, 0, 0)"),
    "bounds": ("AABB(1, 2, 3, 4, 5, 6)", "AABB(1, 2, 3, 4, 5, 6)"),
    "lens": ([2] * 16, "Projection(" + ", ".join("2" * 16) + ")"),
    "bytes": ([255] * 70, "PackedByteArray(" + ", ".join(["255"] * 70) + ")"),
    "i32": ("[1, -2]", "PackedInt32Array(1, -2)"),
    "i64": ([2**62 + 1], f"PackedInt64Array({2**62 + 1})"),
    "f32": ([0.1, 2], "PackedFloat32Array(0.1, 2)"),
    "f64": ([0.123456789012], "PackedFloat64Array(0.123456789012)"),
    "words": (["a", '"'], 'PackedStringArray("a", "\\"")'),
    "points": ([[1, 2], {"x": 3, "y": 4}], "PackedVector2Array(1, 2, 3, 4)"),
    "points3": ([1, 2, 3, 4, 5, 6], "PackedVector3Array(1, 2, 3, 4, 5, 6)"),
    "points4": ("PackedVector4Array(1, 2, 3, 4)", "PackedVector4Array(1, 2, 3, 4)"),
    "colors": (["red", [0, 0, 1]], "PackedColorArray(1, 0, 0, 1, 0, 0, 1, 1)"),
    "list": (
        [1, 2.0, None, {"type": "Vector2", "value": [1, 2]}, ["x"]],
        '[1, 2.0, null, Vector2(1, 2), ["x"]]',
    ),
    "numbers": ([7, 8.0], "Array[int]([7, 8])"),
    "moods": (["CALM", "very angry"], "Array[int]([0, 5])"),
    "places": ([[1, 2]], "Array[Vector2]([Vector2(1, 2)])"),
    "table": ({"type": "fire", "value": 3}, '{\n"type": "fire",\n"value": 3\n}'),
    "prices": ({"3": "#00ff00"}, "Dictionary[int, Color]({\n3: Color(0, 1, 0, 1)\n})"),
    "anything": ({"type": "float", "value": "nan"}, "nan"),
    "metadata/spawn": ('{"type":"Vector3","value":[1,2,3]}', "Vector3(1, 2, 3)"),
    "modulate": ([0.1, 0.2, 0.3], "Color(0.1, 0.2, 0.3, 1)"),
    "process_mode": ("PROCESS_MODE_ALWAYS", "3"),
    "texture_filter": ("nearest", "1"),
}
OBJECTS = {
    "item": {"type": "Item", "properties": {"part": {"type": "Item", "properties": {"price": 3}}}},
    "items": [
        {
            "type": "Item",
            "properties": {"icon": {"type": "GradientTexture2D", "properties": {"width": 8}}},
        },
        None,
    ],
    "by_name": {"key": {"type": "Item", "properties": {"price": 9}}},
    "friend": "Sprite",
    "friends": ["../Space", "root/Panel/Label"],
    "roles": {"boss": "Space/Box"},
}


@pytest.fixture
def stage(project):
    project.write("holder.gd", HOLDER)
    project.write("item.gd", ITEM)
    project.write("s.tscn", SCENE)
    return project


def stored_values(stage, node):
    [info] = stage.call(
        "get_scene_info", scenePath="s.tscn", nodePath=node, maxNodes=1, maxProperties=200
    )["nodes"]
    return {entry["name"]: entry["value"] for entry in info["properties"]}


def test_every_plain_type_is_stored_as_asked(stage):
    stage.set("s.tscn", "Holder", {name: sent for name, (sent, _) in PLAIN.items()})
    assert stage.stored("s.tscn", "Holder", *PLAIN) == {
        name: shown for name, (_, shown) in PLAIN.items()
    }


def test_resources_and_nodes_are_stored_in_properties_and_collections(stage):
    stage.set("s.tscn", "Holder", OBJECTS)
    assert stage.judge("""
        var h = open("s.tscn").get_node("Holder")
        return [h.item.part.price, h.items[0].icon.width, h.items[1], h.by_name["key"].price,
            h.friend.name, h.friends.map(func(n): return n.name), h.roles["boss"].name]
    """) == [3, 8, None, 9, "Sprite", ["Space", "Label"], "Box"]
    assert stage.set(
        "s.tscn",
        "Holder",
        {"friend": None, "friends": [], "roles": {}, "item": None, "items": [], "by_name": {}},
    )
    assert stage.read("s.tscn") == SCENE.lstrip()


def test_whatever_is_returned_is_accepted_back(stage):
    stage.set("s.tscn", "Holder", {name: sent for name, (sent, _) in PLAIN.items()} | OBJECTS)
    values = stored_values(stage, "Holder")
    assert set(PLAIN) | set(OBJECTS) < set(values)
    assert stage.set("s.tscn", "Holder", values) == []

    stage.call(
        "add_node", scenePath="s.tscn", nodeType="Node2D", nodeName="Twin", properties=values
    )
    assert stage.stored("s.tscn", "Twin", *PLAIN, "item:part:price") == stage.stored(
        "s.tscn", "Holder", *PLAIN, "item:part:price"
    )


@pytest.mark.parametrize(
    "given", [[5, 5, 5], {"x": 5, "y": 5, "z": 5}, "[5,5,5]", "Vector3(5,5,5)"]
)
def test_a_3d_position_is_stored_in_the_transform(stage, given):
    assert stage.set("s.tscn", "Space/Box", {"position": given}) == [
        "+transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 5, 5, 5)"
    ]


def test_what_does_not_fit_is_refused_with_the_right_form(stage):
    for node, properties, complaint in [
        (
            "Space/Box",
            {"position": 5},
            "position: 5 is not a valid Vector3; give 3 numbers, as in [0, 1, 2]",
        ),
        ("Space/Box", {"position": [1, 2]}, "give 3 numbers"),
        ("Space/Box", {"position": [1e300, 0, 0]}, "is not a valid Vector3"),
        ("Space/Box", {"mesh": {"size": [1, 2]}}, '{"type":"Mesh","properties":{…}}'),
        (
            "Space/Box",
            {"mesh": {"type": "Curve", "properties": {}}},
            "mesh: a Curve does not fit; give a Mesh",
        ),
        ("Space/Box", {"mesh": {"type": "BoxMsh"}}, "did you mean 'BoxMesh'"),
        (
            "Space/Box",
            {"mesh": {"type": "BoxMesh", "properties": {"sise": 1}}},
            "did you mean 'size'",
        ),
        ("Space/Box", {"mesh:size": [1, 1, 1]}, "mesh: it is empty"),
        (
            "Sprite",
            {"positon": [1, 2]},
            "PROPERTY_NOT_FOUND: Sprite2D has no property 'positon'; did you mean 'position'",
        ),
        ("Sprite", {"position:w": 1}, "a Vector2 has no part 'w'"),
        ("Sprite", {"frame": 3}, "VALUE_NOT_KEPT: frame: Godot would keep 0, not 3"),
        ("Sprite", {"visible": 1}, "give true or false"),
        ("Sprite", {"modulate": "reddish"}, "is not a valid Color"),
        ("Sprite", {"process_mode": 99}, "give one of PROCESS_MODE_INHERIT (0)"),
        (
            "Sprite",
            {"texture": "res://holdr.gd"},
            "FILE_NOT_FOUND: texture: res://holdr.gd does not exist; did you mean 'res://holder.gd'",
        ),
        ("Sprite", {"texture": "res://../a.png"}, "INVALID_PATH"),
        ("Sprite", {"name": "Other"}, "use modify_scene's rename_node"),
        ("Panel/Bar", {"value": 500}, "Godot would keep 100.0, not 500.0"),
        ("Panel/Rows/Menu", {"position": [1, 1]}, "the parent is a Container"),
        (
            "Panel/Label",
            {"theme_override_colors/font_colour": "red"},
            "'theme_override_colors/font_color'",
        ),
        ("Holder", {"count": 1.5}, "give a whole number"),
        ("Holder", {"v2i": [2**31, 0]}, "give 2 whole numbers"),
        ("Holder", {"bytes": [256]}, "out of range"),
        ("Holder", {"numbers": [1, "two"]}, "is not a valid int"),
        ("Holder", {"weapon": "Axe"}, "give one of Sword"),
        ("Holder", {"friend": "Space"}, "a Node3D does not fit; give a Sprite2D"),
        ("Holder", {"friend": "Nobody"}, "NODE_NOT_FOUND"),
        ("Holder", {"route": "Nobody"}, "NODE_NOT_FOUND"),
        ("Holder", {"scene": "res://s.tscn"}, "cannot contain itself"),
        ("Holder", {"unsaved": 1}, "mark it @export"),
        (
            "Holder",
            {"list": {"type": "Array", "value": [1], "truncated": True}},
            "the value is truncated",
        ),
    ]:
        assert complaint in stage.refuse(
            "set_node_properties", scenePath="s.tscn", nodePath=node, properties=properties
        )


def test_literal_text_never_builds_an_object(stage):
    stage.write(
        "trap.gd",
        'extends Resource\nfunc _init(): FileAccess.open("res://mark", FileAccess.WRITE)\n',
    )
    trap = 'Object(Resource,"script":Resource("res://trap.gd"))'
    for name in ("position", "item", "list", "table", "points", "mood"):
        stage.refuse(
            "set_node_properties", scenePath="s.tscn", nodePath="Holder", properties={name: trap}
        )
        stage.refuse(
            "set_node_properties",
            scenePath="s.tscn",
            nodePath="Holder",
            properties={name: f"[{trap}]"},
        )
    stage.set("s.tscn", "Holder", {"anything": trap})
    assert stage.judge('return open("s.tscn").get_node("Holder").anything') == trap
    assert not (stage.root / "mark").exists()


def test_the_order_of_keys_does_not_matter(stage):
    stage.modify(
        "s.tscn",
        op(
            "set_properties",
            "Sprite",
            properties={
                "frame": 5,
                "hframes": 8,
                "region_rect": [0, 0, 16, 16],
                "region_enabled": True,
            },
        ),
        op(
            "set_properties",
            "Panel/Bar",
            properties={"value": 450, "min_value": 200, "max_value": 500},
        ),
        op(
            "set_properties",
            "Panel/Rows/Menu",
            properties={"selected": 1, "popup/item_1/text": "Two", "item_count": 2},
        ),
    )
    assert stage.judge("""
        var s = open("s.tscn")
        var menu = s.get_node("Panel/Rows/Menu")
        return [s.get_node("Sprite").frame, str(s.get_node("Sprite").region_rect.size), s.get_node("Panel/Bar").value, menu.get_item_text(menu.selected)]
    """) == [5, "(16.0, 16.0)", 450, "Two"]


def test_placement_is_worked_out_in_the_tree(stage):
    stage.set("s.tscn", "Space/Box", {"global_position": [14, 2, 0]})
    stage.set("s.tscn", "Panel/Bar", {"anchors_preset": "Bottom Right"})
    stage.set("s.tscn", "Panel/Bar", {"position": [10, 20], "size": [120, 40]})
    stage.set("s.tscn", "Panel/Label", {"anchors_preset": 15, "offset_left": 5})
    assert stage.judge("""
        var s = enter("s.tscn")
        return [values(s.get_node("Space/Box"), ["position"]), values(s.get_node("Panel/Bar"), ["position", "size", "anchor_left"]),
            values(s.get_node("Panel/Label"), ["size"])]
    """) == [
        {"position": "Vector3(2, 1, 0)"},
        {"position": "Vector2(10, 20)", "size": "Vector2(120, 40)", "anchor_left": "1.0"},
        {"size": "Vector2(395, 300)"},
    ]


def test_a_default_that_a_preset_would_override_is_written_out(stage):
    stage.set("s.tscn", "Panel/Label", {"anchors_preset": "PRESET_CENTER"})
    assert stage.set("s.tscn", "Panel/Label", {"grow_horizontal": 1}) == [
        "-grow_horizontal = 2",
        "+grow_horizontal = 1",
    ]
    assert stage.stored("s.tscn", "Panel/Label", "grow_horizontal") == {"grow_horizontal": "1"}


def test_dynamic_properties_come_and_go(stage):
    stage.write(
        "glow.gdshader",
        "shader_type canvas_item;\nuniform vec4 tint : source_color;\nuniform float power = 1.0;\n",
    )
    material = {
        "type": "ShaderMaterial",
        "properties": {"shader_parameter/tint": "blue", "shader": "res://glow.gdshader"},
    }
    stage.set(
        "s.tscn",
        "Panel/Label",
        {
            "material": material,
            "theme_override_font_sizes/font_size": 30,
            "horizontal_alignment": "HORIZONTAL_ALIGNMENT_RIGHT",
        },
    )
    stage.set("s.tscn", "Panel/Label", {"material:shader_parameter/power": 2})
    stage.set(
        "s.tscn",
        "Space/Box",
        {
            "surface_material_override/0": {"type": "StandardMaterial3D", "properties": {}},
            "mesh": {"type": "BoxMesh"},
        },
    )
    assert stage.judge("""
        var s = open("s.tscn")
        var label = s.get_node("Panel/Label")
        return [str(label.material.get_shader_parameter("tint")), label.material.get_shader_parameter("power"), label.horizontal_alignment,
            label.get("theme_override_font_sizes/font_size"), s.get_node("Space/Box").get_surface_override_material(0).get_class()]
    """) == ["(0.0, 0.0, 1.0, 1.0)", 2, 2, 30, "StandardMaterial3D"]
    stage.set(
        "s.tscn",
        "Panel/Label",
        {"material": None, "theme_override_font_sizes/font_size": None, "horizontal_alignment": 0},
    )
    stage.set("s.tscn", "Space/Box", {"mesh": None})
    assert stage.read("s.tscn") == SCENE.lstrip()


def test_a_part_changes_only_its_own_line(stage):
    stage.set("s.tscn", "Holder", OBJECTS | {"position": [1, 2], "table": {"a": [1, 2]}})
    assert stage.set("s.tscn", "Holder", {"position:x": 9}) == [
        "-position = Vector2(1, 2)",
        "+position = Vector2(9, 2)",
    ]
    assert stage.set("s.tscn", "Holder", {"item:part:price": 4}) == ["-price = 3", "+price = 4"]
    assert stage.set("s.tscn", "Holder", {"items:0:icon:width": 64}) == ["-width = 8"]
    assert stage.set("s.tscn", "Holder", {"table:a:1": 5}) == ['-"a": [1, 2]', '+"a": [1, 5]']
    stage.set("s.tscn", "Holder", {"item:part:icon": {"type": "PlaceholderTexture2D"}})
    assert stage.stored("s.tscn", "Holder", "item:part:icon") == {
        "item:part:icon": "PlaceholderTexture2D"
    }


def test_a_new_image_is_imported_and_referenced_with_its_uid(stage):
    stage.set("s.tscn", "Sprite", {"z_index": 1})
    stage.write("art/new.png", png(6, 2))
    stage.set("s.tscn", "Sprite", {"texture": "res://art/new.png"})
    uid = stage.call("get_uid", filePath="art/new.png")["uid"]
    assert f'[ext_resource type="Texture2D" uid="{uid}" path="res://art/new.png"' in stage.read(
        "s.tscn"
    )
    assert stage.judge('return open("s.tscn").get_node("Sprite").texture.get_width()') == 6
    assert not stage.call("load_sprite", scenePath="s.tscn", nodePath="Sprite", texturePath=uid)[
        "changed"
    ]
    assert "set_resource_properties" in stage.refuse(
        "set_node_properties",
        scenePath="s.tscn",
        nodePath="Sprite",
        properties={"texture:resource_name": "x"},
    )


def test_what_godot_does_not_save_is_refused(stage):
    stage.call("add_node", scenePath="s.tscn", nodeType="Timer", nodeName="Timer")
    assert "does not save it" in stage.refuse(
        "set_node_properties", scenePath="s.tscn", nodePath="Timer", properties={"paused": True}
    )
    assert "does not save it" in stage.refuse(
        "set_node_properties",
        scenePath="s.tscn",
        nodePath="Timer",
        properties={"paused": True, "wait_time": 3},
    )


def test_scripts_with_awkward_setters(stage):
    stage.write(
        "holder.gd",
        """
        extends Node2D
        @export var noise := randf()
        @export var late := 0:
            set(value):
                if not is_node_ready():
                    await ready
                late = value
        @export var doubled := 0:
            set(value): doubled = value * 2
        @export var shown := "":
            set(value):
                shown = value
                if is_node_ready(): $Missing.text = value
        func _init(): z_index = 7
        func _ready(): FileAccess.open("res://mark", FileAccess.WRITE)
    """,
    )
    assert stage.set("s.tscn", "Holder", {"late": 3, "shown": "x", "position": [1, 1]}) == [
        "+position = Vector2(1, 1)",
        "+late = 3",
        '+shown = "x"',
    ]
    assert stage.set("s.tscn", "Holder", {"late": 0}) == ["-late = 3"]
    assert "would keep 4, not 2" in stage.refuse(
        "set_node_properties", scenePath="s.tscn", nodePath="Holder", properties={"doubled": 2}
    )
    assert not (stage.root / "mark").exists()


def test_text_and_paths_round_trip_exactly(stage, tmp_path):
    (tmp_path / "a b").mkdir()
    stage.root = stage.root.rename(tmp_path / "a b/é $(touch x)")
    text = 'quote " slash \\ percent %s\nline\ttab \x1b \r 😀 [node name="x"] ; end\\'
    stage.call(
        "add_node",
        scenePath="s.tscn",
        nodeType="Label",
        nodeName="Ünï 😀 it's",
        properties={"text": text},
    )
    assert stored_values(stage, "Ünï 😀 it's")["text"] == text
    assert stage.judge(
        """return Array(open("s.tscn").get_node("Ünï 😀 it's").text.to_utf8_buffer())"""
    ) == list(text.encode())
    assert not list(tmp_path.rglob("x"))
