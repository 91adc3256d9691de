"""find_references and move_file."""

import pytest
from support.project import png
from support.variants import VARIANTS


def references(project, path, direction="usedBy"):
    found = project.call("find_references", path=path)[direction]
    key = "file" if direction == "usedBy" else "target"
    return [(r[key].removeprefix("res://"), r["line"], r["kind"]) for r in found]


def move(project, source, target, **options):
    return project.call("move_file", **{"from": source, "to": target}, **options)


def refusal(project, source, target, **options):
    return project.refuse("move_file", **{"from": source, "to": target}, **options)


def play(project):
    """What the game prints in a fresh engine, which must find nothing wrong."""
    ran = project.engine("--fixed-fps", "60")
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


def test_references_go_by_path_uid_class_and_autoload(game):
    uid = game.read("runner.gd.uid").strip()
    game.write(
        "a.gd",
        f"""
        extends "runner.gd"
        # res://runner.gd and Runner in a comment
        var b = load("{uid}")
        var c = load("res://run%s.gd" % "ner")
        var d = load("res://run%s.png" % "ner")
        """,
    )
    expected = [
        ("a.gd", 1, "extends"),
        ("a.gd", 3, "load"),
        ("a.gd", 4, "computed"),
        ("main.gd", 3, "class"),
        ("runner.tscn", 3, "resource"),
    ]
    for name in ["runner.gd", uid, "Runner"]:
        assert references(game, name) == expected
    assert references(game, "coin.gd", "uses") == [("score.gd", 7, "autoload")]
    assert ("project.godot", 15, "setting") in references(game, "score.gd")
    assert game.server.descendants() == {}


def test_references_follow_the_disk(game):
    game.write("ignored/a.gd", 'const A = preload("res://coin.tscn")\n')
    assert len(references(game, "coin.tscn")) == 2
    game.write("ignored/.gdignore", b"")
    assert references(game, "coin.tscn") == [("main.tscn", 5, "resource")]
    (game.root / "coin.tscn").rename(game.root / "by_hand.tscn")
    assert references(game, "by_hand.tscn") == [("main.tscn", 5, "resource")]
    (game.root / "by_hand.tscn").unlink()
    assert game.call("find_references", path="coin.tscn")["usedBy"][0]["missing"]
    assert "did you mean 'res://main.gd'" in game.refuse("find_references", path="mian.gd")


def test_the_game_plays_as_before_after_each_file_has_moved(game):
    game.call("validate_project")
    before, original = play(game), game.files()
    names = [name for name in original if name.endswith((".gd", ".tscn"))]
    for name in names:
        move(game, name, f"a b/é/{name}")
    assert play(game) == before and "score: 6" in before
    assert game.call("validate_project")["valid"]
    result = move(game, "a b", "it's/here")
    assert result["movedFiles"] == len(original) - 1 and play(game) == before
    for name in names:
        move(game, f"it's/here/é/{name}", name)
    assert game.files() == original


def test_every_way_of_writing_a_path_is_rewritten(project):
    files = {
        "lib/base.gd": 'extends Node\nconst Own = preload("own.gd")\nconst Up = preload("../top.gd")\n',
        "lib/own.gd": "extends Node\n",
        "lib/a.gdshaderinc": "const float A = 1.0;\n",
        "library.gd": "extends Node\n",
        "top.gd": "extends Node\n",
        "user.gd": """
            extends 'lib/base.gd'
            const A = preload("res://lib/own.gd")  # res://lib/own.gd
            var b = [load("lib/own.gd"), "res://library.gd", "[img]res://lib/a.png[/img]"]
            var c = "res://lib/%s.gd" % "own"
            var d = "res://li" + "b/own.gd"
            var e = "res://lib" + "rary.gd"
            var f = ["res://lib", "res://lib" + "/own.gd", "res://lib/" + e]
            """,
        "a.gdshader": 'shader_type canvas_item;\n#include "lib/a.gdshaderinc"\n',
        "data.json": '{"script": "res://lib/own.gd"}\n',
        "export_presets.cfg": '[preset.0]\nexclude_filter="*.txt, lib/*"\nexport_files=PackedStringArray("res://lib/own.gd")\n',
        "a.tscn": b"""[gd_scene format=3]
[sub_resource type="GDScript" id="1"]
script/source = "extends 'res://lib/base.gd'
const B = preload(\\"lib/own.gd\\")
"
[node name="A" type="Node"]
script = SubResource("1")
""",
    }
    for path, text in files.items():
        project.write(path, text)
    result = move(project, "lib", "x/it's")
    assert project.read("x/it's/base.gd") == files["lib/base.gd"].replace("../", "../../")
    assert project.read("user.gd").splitlines() == [
        r"extends 'x/it\'s/base.gd'",
        """const A = preload("res://x/it's/own.gd")  # res://lib/own.gd""",
        """var b = [load("x/it's/own.gd"), "res://library.gd", "[img]res://x/it's/a.png[/img]"]""",
        'var c = "res://x/it\'s/%s.gd" % "own"',
        'var d = "res://li" + "b/own.gd"',
        'var e = "res://lib" + "rary.gd"',
        """var f = ["res://x/it's", "res://x/it's" + "/own.gd", "res://x/it's/" + e]""",
    ]
    for path in ["data.json", "export_presets.cfg"]:
        assert project.read(path) == files[path].replace("lib/", "x/it's/")
    assert [(r["file"], r["line"]) for r in result["notRewritten"]] == [
        ("res://user.gd", n) for n in (5, 6)
    ]
    verdict = project.call("validate_project")
    assert verdict["valid"] and verdict["checked"] == 7


def test_a_texture_and_the_binary_files_that_use_it_work_at_once(game):
    game.write("art.png", png(7, 3))
    game.call(
        "add_node",
        scenePath="coin.tscn",
        nodeType="Sprite2D",
        nodeName="Art",
        properties={"texture": "res://art.png"},
    )
    game.judge("""
        var atlas = AtlasTexture.new()
        atlas.atlas = load("res://art.png")
        atlas.set_meta("inner", Gradient.new())
        ResourceSaver.save(atlas, "res://plain.res")
        ResourceSaver.save(atlas, "res://packed.res", ResourceSaver.FLAG_COMPRESS)
    """)
    uid = game.call("get_uid", filePath="art.png")["uid"]
    assert [r[0] for r in references(game, "art.png")] == ["coin.tscn", "packed.res", "plain.res"]
    move(game, "art.png", "pictures/a much longer name.png")
    assert game.call("get_uid", filePath="pictures/a much longer name.png")["uid"] == uid
    assert game.judge("""
        var atlases = [load("res://plain.res"), load("res://packed.res")]
        var textures = [open("coin.tscn").get_node("Art").texture, atlases[0].atlas, atlases[1].atlas]
        return textures.map(func(t): return [t.resource_path, t.get_width()]) + [atlases[1].get_meta("inner").get_point_count()]
    """) == [["res://pictures/a much longer name.png", 7]] * 3 + [2]  # fmt: skip
    moved = game.files()
    game.engine("--import")
    assert game.files() == moved


def test_the_default_bus_layout_is_still_loaded_after_a_move(project):
    layout = '[gd_resource type="AudioBusLayout" format=3]\n[resource]\nbus/1/name = &"Music"\n'
    project.write("default_bus_layout.tres", layout)
    move(project, "default_bus_layout.tres", "audio/buses.tres")
    assert project.judge("return AudioServer.get_bus_name(1)") == "Music"


def test_a_dry_run_describes_the_move_and_changes_nothing(game):
    before = game.files()
    planned = move(game, "coin.gd", "items/coin.gd", dryRun=True)
    assert game.files() == before and planned["rewritten"] == ["res://coin.tscn"]
    assert move(game, "coin.gd", "items/coin.gd", expectedHash=planned["newHash"]) == planned | {
        "saved": True
    }


def test_a_move_that_would_lose_something_is_refused(game):
    game.write("taken/a.txt", "")
    game.write("ignored/.gdignore", b"")
    game.write("stray.gd.uid", "uid://b1234567\n")
    for source, target, code in [
        ("coin.gd", "main.gd", "FILE_EXISTS"),
        ("coin.gd", "taken", "FILE_EXISTS"),
        ("coin.gd", "stray.gd", "FILE_EXISTS"),
        ("coin.gd", "coin.txt", "NOT_ALLOWED"),
        ("coin.gd", "ignored/coin.gd", "NOT_ALLOWED"),
        ("coin.gd", ".hidden/coin.gd", "NOT_ALLOWED"),
        ("coin.gd", 'a"b.gd', "INVALID_PATH"),
        ("coin.gd", "../coin.gd", "INVALID_PATH"),
        ("coin.gd", "main.gd/coin.gd", "INVALID_PATH"),
        ("coin.gd.uid", "a.uid", "NOT_ALLOWED"),
        ("project.godot", "a/project.godot", "NOT_ALLOWED"),
        ("taken", "taken/inside", "NOT_ALLOWED"),
        ("coim.gd", "a.gd", "FILE_NOT_FOUND"),
    ]:
        assert refusal(game, source, target).startswith(code), (source, target)
    assert refusal(game, "coin.gd", "a.gd", expectedHash="0" * 64).startswith("HASH_MISMATCH")


def test_a_move_that_fails_half_way_is_undone(game):
    for name in "az":
        game.write(f"{name}.gd", 'const A = preload("coin.tscn")\n')
    (game.root / "z.gd").chmod(0o444)
    error = refusal(game, "coin.tscn", "items/coin.tscn")
    assert "nothing was moved" in error and "res://z.gd" in error
    assert not (game.root / "items").exists()


def test_a_file_that_is_linked_from_elsewhere_is_listed_and_left(game, tmp_path):
    shared = tmp_path / "shared.gd"
    shared.write_text('const A = preload("res://coin.tscn")\n')
    (game.root / "shared.gd").symlink_to(shared)
    result = move(game, "coin.tscn", "items/coin.tscn")
    assert [r["file"] for r in result["notRewritten"]] == ["res://shared.gd"]
    assert "res://coin.tscn" in shared.read_text()


@pytest.mark.parametrize("variant", VARIANTS)
def test_only_the_path_changes_in_files_as_users_save_them(game, variant):
    game.write("a.gd", 'const A = preload("res://coin.tscn")\n')
    VARIANTS[variant](game)
    expected = {
        path.replace("coin.tscn", "b.tscn"): content.replace(b"coin.tscn", b"b.tscn")
        for path, content in game.files().items()
    }
    move(game, "coin.tscn", "b.tscn")
    assert game.files() == expected
