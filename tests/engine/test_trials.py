"""Scene tests, GUT and exports: runs whose exit code alone would mislead."""

import json
import platform
import shutil
import subprocess
from pathlib import Path

import pytest
from support.paths import GUT, as_served, godot
from support.server import environment

SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://trial.gd" id="1"]
[node name="Trial" type="Node"]
script = ExtResource("1")
"""


def run_scene(project, body, **options):
    project.write("trial.tscn", SCENE)
    project.write("trial.gd", f"extends Node\nfunc _ready():\n\t{body}\n".encode())
    result = project.call("run_scene_test", scenePath="trial.tscn", **options)
    assert result["passed"] != project.server.last.get("isError", False)
    return result


def first_error(result):
    error = next(d for d in result["diagnostics"] if d["severity"] == "error")
    return error["file"], error["line"]


def test_a_healthy_scene_that_leaks_passes_and_shows_the_notice(game):
    result = run_scene(game, "Node2D.new(); Score.add(2); get_tree().quit()")
    assert result["passed"] and "score: 2" in result["output"]
    assert any(d["noise"] and "leaked" in d["message"] for d in result["diagnostics"])


def test_a_scene_fails_by_its_exit_code_or_by_an_error(project):
    assert run_scene(project, "get_tree().quit(3)")["exitCode"] == 3
    for fault in ["push_error('no')", "get_meta('a', 1).free()", "assert(false)"]:
        result = run_scene(project, f"get_tree().quit(); {fault}")
        assert not result["passed"] and first_error(result) == ("res://trial.gd", 3), fault


def test_a_scene_that_does_not_compile_is_not_waited_for(project):
    result = run_scene(project, "if (:")
    assert not result["passed"] and not result["timedOut"]
    assert first_error(result) == ("res://trial.gd", 3)


def test_a_scene_that_never_quits_times_out(project):
    result = run_scene(project, "breakpoint; print('alive')", timeoutMs=2500)
    assert not result["passed"] and result["timedOut"] and "quit" in result["note"]


def test_a_scene_test_cannot_touch_the_real_saves(project):
    write = 'FileAccess.open("user://save", FileAccess.WRITE).store_string("%s")'
    read = 'FileAccess.get_file_as_string("user://save")'
    project.judge(write % "real")
    body = f'print(FileAccess.file_exists("user://save")); {write % "test"}; get_tree().quit()'
    assert "false" in run_scene(project, body)["output"]
    assert "true" in run_scene(project, body, userData="copy")["output"]
    assert project.judge(f"return {read}") == "real"


def test_gut_must_be_installed(project):
    assert "install GUT" in project.refuse("run_gut_tests", directory="res://")


@pytest.fixture
def gut(game):
    """The sample game with GUT, not imported yet."""
    if GUT is None:
        pytest.skip("GODOT_MCP_GUT is not set")
    shutil.copytree(GUT, game.root / "addons/gut")
    return game


TESTS = """
extends GutTest
func test_passes():
    assert_eq(Runner.GRAVITY, 900.0)
func test_fails():
    assert_true(true)
    assert_eq(Score.total, 7, "the <score> ]]> & \\"more\\"")
func test_is_pending():
    pending("later")
func test_asserts_nothing():
    pass
func test_raises():
    assert_true(true)
    get_meta("a", 1).free()
func test_expects_an_error():
    push_error("meant")
    assert_push_error("meant")
class TestInner:
    extends GutTest
    func test_inside():
        assert_true(true)
"""


def test_gut_gives_a_result_for_each_test(gut):
    gut.write("test/a, b/test_all.gd", TESTS)
    result = gut.call("run_gut_tests", directory="test")
    assert not result["passed"] and gut.server.last["isError"]
    assert {t["name"]: (t["status"], t["line"]) for t in result["tests"]} == {
        "test_fails": ("failed", 6),
        "test_raises": ("failed", 13),
        "test_is_pending": ("pending", 7),
        "test_asserts_nothing": ("risky", 9),
        "test_passes": ("passed", 2),
        "test_expects_an_error": ("passed", 14),
        "TestInner.test_inside": ("passed", 17),
    }
    assert {t["file"] for t in result["tests"]} == {"res://test/a, b/test_all.gd"}
    assert 'the <score> ]]> & "more"' in result["tests"][0]["message"]
    assert result["totals"] == {"tests": 7, "passed": 3, "failed": 2, "pending": 1, "risky": 1}

    gut.write(".gutconfig.json", json.dumps({"dirs": ["res://nowhere"], "selected": "other"}))
    for name in ["passes", "expects"]:
        result = gut.call("run_gut_tests", testFile="test/a, b/test_all.gd", testName=name)
        assert result["passed"] and result["totals"]["tests"] == 1, result

    for options in [{"includeSubdirs": False}, {"testName": "no such"}]:
        result = gut.call("run_gut_tests", directory="test", **options)
        assert result["nothingRun"] and not result["passed"]

    many = "".join(f"func test_{n}():\n\tassert_lt({n}, 999)\n" for n in range(1000))
    gut.write("many/test_many.gd", f"extends GutTest\n{many}".encode())
    result = gut.call("run_gut_tests", directory="many")
    assert (result["totals"]["passed"], result["tests"][0]["name"]) == (999, "test_999")
    assert result["truncated"]

    gut.write("test/test_broken.gd", "extends GutTest\nfunc f(:\n")
    result = gut.call("run_gut_tests", directory="test", testName="passes")
    assert not result["passed"] and result["totals"]["passed"] == 1
    assert first_error(result) == ("res://test/test_broken.gd", 2)


PRESETS = """[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter="Drafts/*"
[preset.0.options]
custom_template/debug="{0}-debug"
custom_template/release="{0}-release"
binary_format/architecture="{1}"
[preset.1]
name="No template"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter="drafts/*"
[preset.1.options]
binary_format/architecture="{1}"
"""


@pytest.fixture
def exportable(game):
    template = Path(godot()).resolve().with_name("godot-template")
    if not template.with_name("godot-template-release").exists():
        pytest.skip("there are no export templates beside Godot; scripts/get-godot has them")
    machine = {"aarch64": "arm64"}.get(platform.machine(), platform.machine())
    game.write("export_presets.cfg", PRESETS.format(template, machine))
    return game


def test_an_exported_game_plays_and_only_our_own_output_is_replaced(exportable):
    exportable.write("drafts/broken.gd", "func f(:\n")
    output = exportable.root.parent / "a b/é/game.bin"
    result = exportable.call("export_project", preset="Linux", outputPath=str(output))
    assert result["success"], result
    assert sorted(result["files"]) == sorted(map(as_served, output.parent.iterdir()))
    command = [output, "--headless", "--fixed-fps", "60"]
    env = environment(exportable.server.home)
    played = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert played.returncode == 0 and "score: 6" in played.stdout

    again = {"preset": "Linux", "outputPath": str(output), "debug": True}
    assert exportable.call("export_project", **again)["success"]
    output.write_text("someone else's")
    assert exportable.refuse("export_project", **again).startswith("FILE_EXISTS")
    assert output.read_text() == "someone else's"


def test_an_export_that_cannot_work_says_why_and_writes_nothing(exportable):
    refusal = exportable.refuse("export_project", preset="Linus", outputPath="out/game")
    assert "did you mean 'Linux'" in refusal
    result = exportable.call("export_project", preset="No template", outputPath="out/game")
    assert not result["success"] and "template" in json.dumps(result["diagnostics"])
    exportable.write("broken.gd", "func f(:\n")
    result = exportable.call("export_project", preset="Linux", outputPath="out/game")
    assert not result["success"] and first_error(result) == ("res://broken.gd", 1)
    assert not (exportable.root / "out").exists() and not list(exportable.root.glob(".godot-*"))


def test_an_export_stays_within_the_allowed_roots(game, start_server):
    confined = game.using(start_server(GODOT_ALLOWED_ROOTS=game.root))
    refusal = confined.refuse("export_project", preset="Linux", outputPath="../game.bin")
    assert "GODOT_ALLOWED_ROOTS" in refusal
