"""validate_project gives the true verdict, and compiles only what a change can affect."""

import time

import pytest
from support.project import png
from support.variants import VARIANTS

BROKEN = "extends Node\nfunc f(:\n"


def places(result, severity="error"):
    found = (d for d in result["diagnostics"] if d["severity"] == severity)
    return [(d["file"].removeprefix("res://"), d["line"]) for d in found]


def errors(project, **options):
    result = project.call("validate_project", **options)
    assert result["valid"] == (not places(result)) != project.server.last.get("isError", False)
    return places(result)


def test_a_fresh_clone_that_uses_an_autoload_a_class_and_a_new_asset_is_valid(game):
    game.write("art.gd", 'const ART: Texture2D = preload("art.png")\n')
    game.write("art.png", png())
    result = game.call("validate_project")
    assert (result["valid"], result["checked"], result["results"]) == (True, 5, [])


def test_a_syntax_error_has_its_file_and_line(game):
    game.write("bad.gd", BROKEN)
    assert errors(game) == [("bad.gd", 2)]
    assert errors(game, scripts=["coin.gd", "coin.gd"]) == []
    assert errors(game, pattern="b*.gd") == [("bad.gd", 2)]
    nothing = game.call("validate_project", pattern="none/*")
    assert nothing["nothingChecked"] and not nothing["valid"]


def test_warnings_are_reported_and_do_not_fail(game):
    game.write("a.gd", "func f():\n    var unused = 1\n")
    result = game.call("validate_project")
    assert result["valid"] and places(result, "warning") == [("a.gd", 2)]
    game.call("set_project_setting", setting="debug/gdscript/warnings/unused_variable", value=2)
    assert errors(game) == [("a.gd", 2)]


def test_only_what_a_change_can_affect_is_compiled_again(game):
    def compiled():
        # A file that is read within a tick of its change is read again, to be safe.
        time.sleep(0.05)
        return game.call("validate_project")["compiled"]

    assert compiled() == 4
    engines = game.server.workers()
    assert compiled() == 0
    game.write("coin.gd", game.read("coin.gd") + "# more\n")
    assert compiled() == 1
    game.write("runner.gd", game.read("runner.gd") + "\tprint(speed)\n")
    assert compiled() == 1
    game.write("runner.gd", game.read("runner.gd") + "var more: int\n")
    assert compiled() == 2
    assert game.server.workers() == engines


def test_a_change_to_a_base_class_or_an_autoload_reaches_their_users(game):
    game.write("a.gd", "extends Base\nfunc g() -> int:\n    return value + Score.total\n")
    assert errors(game) == [("a.gd", 1)]
    game.write("base.gd", "class_name Base\nvar value: int\n")
    assert errors(game) == []
    game.write("base.gd", "class_name Base\nvar other: int\n")
    assert errors(game) == [("a.gd", 3)]
    game.write("base.gd", "class_name Base\nvar value: int\n")
    game.write("score.gd", game.read("score.gd").replace("points: int", "points: Node"))
    assert ("coin.gd", 7) in errors(game)
    (game.root / "score.gd").unlink()
    assert [file for file, _ in errors(game)] == ["a.gd", "coin.gd", "main.gd"]
    assert "res://score.gd" in game.call("validate_project")["diagnostics"][0]["message"]


def test_a_change_inside_a_function_reaches_the_users_that_it_concerns(project):
    project.write("user.gd", "extends Base\nfunc g():\n    print(f() + Inner.new().h())\n")
    base = """
        class_name Base
        signal s
        class Inner:
            func h() -> %s: return %s
        func f() -> int:
            %s
            return 1
    """
    for parts, expected in [
        (("int", "1", "pass"), set()),
        (("int", "1", "await s"), {"user.gd"}),
        (("int", "1", "print(func(): await s)"), set()),
        (("int", "1", "await s; print(func(): pass)"), {"user.gd"}),
        (("int", "1", "pass"), set()),
        (("int", "1", "if (:"), {"base.gd", "user.gd"}),
        (("int", "2", "pass"), set()),
        (("Node", "null", "pass"), {"user.gd"}),
    ]:
        project.write("base.gd", base % parts)
        assert {file for file, _ in errors(project)} == expected, parts


def test_the_cause_comes_before_the_scripts_that_it_breaks(project):
    project.write("a.gd", "extends Z\n")
    project.write("z.gd", "class_name Z\n" + BROKEN)
    assert errors(project) == [("z.gd", 3), ("a.gd", 1)]


def test_a_selected_script_is_invalid_if_one_that_it_needs_is(game):
    game.write("bad.gd", BROKEN)
    game.write("a.gd", 'const Bad = preload("bad.gd")\n')
    assert ("bad.gd", 2) in errors(game, scripts=["a.gd"])


def test_changes_reach_a_script_by_every_route(project):
    routes = [
        ("preload('ignored/a.gd').A", "ignored/a.gd", "const A = %s\n"),
        ("preload(FOLDER + 'b.gd').A", "parts/b.gd", "const A = %s\n"),
        ("preload('c.json').data", "c.json", "%s\n"),
        (
            "preload('d.tres').value",
            "d.gd",
            "extends Resource\nvar value\nfunc _init(): value = %s\n",
        ),
    ]
    project.write("ignored/.gdignore", b"")
    project.write(
        "d.tres",
        '[gd_resource type="Resource" format=3]\n[ext_resource type="Script" path="res://d.gd" id="1"]\n'
        '[resource]\nscript = ExtResource("1")\n',
    )
    for _, path, text in routes:
        project.write(path, text % "1")
    for expression, path, text in routes:
        project.write("user.gd", f"const FOLDER = 'res://parts/'\nconst A: int = {expression}\n")
        for value, expected in [("1", set()), ('"one"', {("user.gd", 2)}), ("2", set())]:
            project.write(path, text % value)
            assert set(errors(project)) == expected, (expression, value)


def test_shaders_and_their_includes_are_compiled(project):
    project.write("a.gdshaderinc", "float f() {\n    return 1.0;\n}\n")
    shader = 'shader_type canvas_item;\n#include "a.gdshaderinc"\nvoid fragment() {\n    %s;\n}\n'
    project.write("a.gdshader", shader % "COLOR.r = f()")
    assert errors(project) == []
    project.write("a.gdshader", shader % "COLOUR.r = f()")
    assert errors(project) == [("a.gdshader", 4)]
    project.write("a.gdshader", shader % "COLOR.r = f()")
    project.write("a.gdshaderinc", "float f() {\n    return nothing;\n}\n")
    assert errors(project) == [("a.gdshaderinc", 2)]


def test_a_path_that_is_preloaded_through_a_constant_is_followed(project):
    project.write(
        "a.gd", 'const PATH := "res://b.gd"\nconst B := preload(PATH)\nvar n: int = B.N\n'
    )
    project.write("b.gd", "const N = 1\n")
    project.write("c.gd", "var n = 1\n")
    # A file that is read within a tick of its change is read again, to be safe.
    time.sleep(0.05)
    assert errors(project) == []
    project.write("c.gd", "var m = 1\n")
    assert project.call("validate_project")["compiled"] == 1
    project.write("b.gd", "const N = []\n")
    assert set(errors(project)) == {("a.gd", 3)}


def test_a_constant_with_a_string_for_a_name_is_only_a_syntax_error(project):
    project.write("a.gd", 'const "res://b.gd"\nvar b = preload("res://b.gd")\n')
    project.write("b.gd", "")
    assert set(errors(project)) == {("a.gd", 1)}


def test_a_shader_may_pass_its_texture_to_a_function(project):
    read = "vec4 f(sampler2D t) { return texture(t, vec2(0.0)); }"
    project.write(
        "a.gdshader", f"shader_type canvas_item;\n{read}\nvoid fragment() {{ COLOR = f(TEXTURE); }}"
    )
    assert errors(project) == []


def test_a_built_in_script_is_compiled(project):
    text = """[gd_scene format=3]
[sub_resource type="GDScript" id="1"]
script/source = "extends Node
%s
"
[node name="A" type="Node"]
script = SubResource("1")
"""
    project.write("a.tscn", text % "var a: int = []")
    assert set(errors(project)) == {("a.tscn::1", 2)}
    project.write("a.tscn", text % "var a: int")
    assert errors(project) == []


def test_what_a_static_initialiser_does_is_no_part_of_the_verdict(project):
    project.write(
        "a.gd",
        'static var n: Node\nstatic func _static_init():\n    push_warning("w")\n    n.free()\n',
    )
    assert project.call("validate_project")["diagnostics"] == []


def test_an_endless_loop_is_named_and_the_next_call_works(game):
    assert errors(game) == []
    game.write("loop.gd", "static func _static_init():\n    while true: pass\n")
    result = game.call("validate_project", timeoutMs=2000)
    assert result["timedOut"] and not result["valid"]
    assert result["uncheckedScript"] == "res://loop.gd"
    game.write("loop.gd", "extends Node\n")
    assert errors(game) == []


def test_many_errors_come_in_pages(project):
    for n in range(150):
        project.write(f"s{n:03}.gd", BROKEN)
    paths, page = [], {"nextOffset": 0}
    while "nextOffset" in page:
        page = project.call("validate_project", offset=page["nextOffset"])
        assert page["counts"]["errors"] == 150
        paths += [file["path"] for file in page["results"]]
    assert paths == [f"res://s{n:03}.gd" for n in range(150)]


def test_a_script_that_is_not_utf8_is_invalid(project):
    project.write("a.gd", "# café\n".encode("utf-16"))
    project.write("b.gd", "# café\n".encode("latin-1"))
    result = project.call("validate_project")
    assert [file["path"] for file in result["results"]] == ["res://a.gd", "res://b.gd"]
    assert all("nicode" in d["message"] for d in result["diagnostics"])


def test_a_class_name_that_two_scripts_claim_is_an_error(project):
    project.write("a.gd", "class_name Twice\n")
    assert errors(project) == []
    project.write("b.gd", "class_name Twice\n")
    assert errors(project) == [("b.gd", 1)]


@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_users_save_them_give_the_same_verdict(game, variant):
    game.write("bad.gd", BROKEN)
    VARIANTS[variant](game)
    assert errors(game) == [("bad.gd", 2)]
