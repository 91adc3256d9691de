"""Each rule finds its planted fault, and stays silent where the game could be right."""

import pytest
from support import schemas
from support.project import png
from support.variants import VARIANTS


def lint(project, **options):
    findings = project.call("lint_project", **options)["findings"]
    return [(f["rule"], f["file"].removeprefix("res://"), f["line"]) for f in findings]


def messages(project, **options):
    return " ".join(f["message"] for f in project.call("lint_project", **options)["findings"])


def replace(project, path, old, new):
    text = project.read(path)
    assert old in text
    project.write(path, text.replace(old, new).encode())


def scene(body, scripts=()):
    externals = "".join(
        f'[ext_resource type="{"Script" if path.endswith("gd") else "PackedScene"}" '
        f'path="res://{path}" id="{path}"]\n'
        for path in scripts
    )
    return f"[gd_scene format=3]\n{externals}{body}\n".encode()


# The file, the text to replace and its replacement; then the rule, its line and part of its message.
FAULTS = [
    ("main.gd", "\n\n@export", '\nconst A = preload("gone.tscn")\n@export', "missing_file", 2, "res://gone.tscn"),
    ("main.gd", "get_tree().quit()", 'load("res://x/coin.tscn")', "missing_file", 13, "mean 'res://coin.tscn'"),
    ("main.gd", "get_tree().quit()", 'load("uid://b1234567")', "missing_file", 13, "no file has the UID"),
    ("main.gd", "get_tree().quit()", 'ResourceLoader.load("res://a.png")', "missing_file", 13, "res://a.png"),
    ("project.godot", "main.tscn", "menu.tscn", "missing_file", 10, "res://menu.tscn"),
    ("runner.tscn", 'uid="uid://dr4unn3r6gd1" path="res://runner', 'path="res://gone', "missing_file", 3, "gone.gd"),
    ("main.gd", "get_tree().quit()", 'load("res://Coin.tscn")', "path_case", 13, "res://coin.tscn on disk"),
    ("runner.tscn", "[sub_resource", "<<<<<<< HEAD\n[sub_resource", "unreadable_file", 5, "conflict"),
    ("main.tscn", 'text = "Score: 0"', '[connection signal="drawn" from="Runner/Body" to="." method="hide"]', "broken_connection", 39, "mean 'draw'"),
    ("coin.tscn", '"_on_body_entered"', '"_on_body_enterd"', "broken_connection", 45, "mean '_on_body_entered'"),
    ("coin.tscn", '"body_entered"', '"body_enterd"', "broken_connection", 45, "mean 'body_entered'"),
    ("coin.tscn", 'from="."', 'from="Fase"', "broken_connection", 45, "mean 'Face'"),
    ("main.gd", "$Hud/Score", "$Hud/Scor", "missing_node", 17, "mean 'Score'"),
    ("main.gd", "$Hud/Score", '$"Runner/Bod"', "missing_node", 17, "mean 'Body'"),
    ("main.gd", "$Hud/Score", "%Score", "missing_node", 17, "unique_name_in_owner"),
    ("main.gd", "$Hud/Score", 'get_node("Hub")', "missing_node", 17, "mean 'Hud'"),
    ("runner.gd", '"jump"', '"jumb"', "unknown_action", 13, "mean 'jump'"),
    ("runner.gd", "x = speed", 'x = Input.get_axis("ui_left", "ui_rihgt")', "unknown_action", 11, "mean 'ui_right'"),
    ("coin.tscn", "Face:scale", "Fase:scale", "dead_track", 14, "mean 'Face'"),
    ("coin.tscn", "Face:scale", "Face:scal", "dead_track", 14, "mean 'scale'"),
    ("runner.tscn", 'shape = SubResource("RectangleShape2D_body1")', "", "missing_shape", 15, "set its shape"),
    ("runner.tscn", '"CollisionShape2D" parent="."', '"CollisionShape2D" parent="Body"', "missing_shape", 8, "CollisionShape child"),
    ("main.tscn", "points = 5", "point = 5", "unknown_property", 30, "mean 'points'"),
    ("coin.tscn", "radius = ", "raduis = ", "unknown_property", 6, "mean 'radius'"),
]  # fmt: skip


def test_each_planted_fault_is_found_and_forgotten_once_mended(game):
    assert lint(game) == []
    for path, old, new, rule, line, words in FAULTS:
        original = game.read(path)
        replace(game, path, old, new)
        assert lint(game) == [(rule, path, line)], new
        assert words in messages(game), new
        game.write(path, original.encode())
        assert lint(game) == []


def test_every_rule_has_a_planted_fault():
    rules = schemas.contract()["lint_project"]["inputSchema"]["properties"]["rules"]["items"]
    tested_below = {"duplicate_uid", "unused_file"}
    assert {fault[3] for fault in FAULTS} | tested_below == set(rules["enum"])


def test_a_copied_scene_has_a_duplicate_uid(game):
    game.write("z.tscn", game.read("coin.tscn").encode())
    assert lint(game) == [("duplicate_uid", "z.tscn", None)]
    assert "res://coin.tscn" in messages(game)


def test_unused_files_are_listed_on_request(game):
    game.write("spare.gd", "extends Node\n")
    game.write("named.gd", 'class_name Named\nvar a = "b".trim_prefix("res://")\n')
    game.write("addons/x/a.gd", 'func f(path): return load("res://" + path)\n')
    game.write("levels/1.tscn", scene('[node name="L" type="Node"]'))
    replace(game, "main.gd", "get_tree().quit()", 'print(Named, load("res://levels/%d.tscn" % 1))')
    assert lint(game) == []
    assert lint(game, rules=["unused_file"]) == [("unused_file", "spare.gd", None)]


def test_what_may_be_right_when_the_game_runs_is_not_reported(game):
    game.write(
        "clever.gd",
        """
        extends Area2D
        # $Commented and load("res://commented.png")
        var text = "$Quoted"
        func _ready():
            var made = Node.new()
            made.name = "Made"
            add_child(made)
            print($Made, $"../Sibling", $"/root/Score", 7 %text.length(), $InOneScene)
            if has_node("Optional"):
                print($Optional)
            InputMap.add_action("dash")
            print(Input.is_action_pressed("dash"), Input.is_action_pressed("ui_accept"))
            print(load("res://levels/" + text), FileAccess.open("res://out.txt", FileAccess.WRITE))
            print(load("res://ignored/a.png"))
            if ResourceLoader.exists("res://extra.tscn"):
                print(load("res://extra.tscn"))
        func _set(_name, _value):
            return true
        """,
    )
    game.write("project.godot", game.read("project.godot") + '[locale]\nold="res://Coin.gd"\n')
    game.write("ignored/.gdignore", b"")
    game.write("ignored/a.png", png())
    base = '[node name="A" type="Area2D"]\nscript = ExtResource("clever.gd")\nanything = 1'
    game.write("base.tscn", scene(base, ["clever.gd"]))
    derived = """[sub_resource type="CircleShape2D" id="1"]
[node name="B" instance=ExtResource("base.tscn")]
[node name="InOneScene" type="CollisionShape2D" parent="."]
shape = SubResource("1")
[connection signal="body_entered" from="." to="." method="queue_free"]"""
    game.write("derived.tscn", scene(derived, ["base.tscn"]))
    assert lint(game) == []


def test_a_percent_sign_that_starts_a_line_inside_brackets_is_an_operator(game):
    code = 'func f(n):\n\tvar text = (\n\t\t"%s"\n\t\t% n\n\t)\n\t%Gone.text = text\n'
    game.write("main.gd", (game.read("main.gd") + code).encode())
    assert "'%Gone'" in messages(game) and len(lint(game)) == 1


def test_a_built_in_script_is_read_with_the_lines_of_its_file(project):
    body = """[sub_resource type="GDScript" id="1"]
script/source = "extends Node
func _ready():
\tprint($Gone, load(\\"res://gone.png\\"))
"
[node name="A" type="Node"]
script = SubResource("1")"""
    project.write("a.tscn", scene(body))
    assert sorted(lint(project)) == [("missing_file", "a.tscn", 5), ("missing_node", "a.tscn", 5)]


def test_addons_are_left_out_unless_a_pattern_names_them(project):
    project.write("addons/x/a.gd", 'const A = preload("gone.gd")\n')
    assert lint(project) == []
    assert lint(project, pattern="addons/**") == [("missing_file", "addons/x/a.gd", 1)]


def test_many_findings_come_in_pages(project):
    project.write("a.gd", "".join(f'const A{n} = preload("{n}.gd")\n' for n in range(600)))
    lines, page = [], {"nextOffset": 0}
    while "nextOffset" in page:
        page = project.call("lint_project", offset=page["nextOffset"])
        assert page["counts"]["errors"] == 600
        lines += [finding["line"] for finding in page["findings"]]
    assert lines == list(range(1, 601))


@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_users_save_them_give_the_same_findings(game, variant):
    replace(game, "main.gd", "$Hud/Score", "$Hud/Scor")
    replace(game, "coin.tscn", "Face:scale", "Fase:scale")
    VARIANTS[variant](game)
    assert lint(game) == [("missing_node", "main.gd", 17), ("dead_track", "coin.tscn", 14)]
