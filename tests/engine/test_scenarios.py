"""Scenario files: as stored, as recorded, and as run by the playtest command."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.games import Picture, Stage, action_setting, frames, holds
from support.paths import BINARY
from support.project import png, wait_until
from support.server import environment

VERSION_1 = Path(__file__).with_name("stored") / "scenario_version_1.json"
PLAYABLE = """
var trail = []
var clicks = 0
func _ready(): $Go.pressed.connect(func(): clicks += 1)
func _physics_process(_delta):
    if Input.is_action_pressed("right"): $Hero.position.x += randf()
    if Input.is_action_just_released("right"): trail.append(Engine.get_physics_frames())
func _input(event):
    if event is InputEventMouseMotion: $Hero.rotation += event.relative.x
"""
PIECES = """
[node name="Hero" type="Node2D" parent="."]
[node name="Go" type="Button" parent="."]
offset_right = 100.0
offset_bottom = 50.0
"""
RIGHT = "[input]\n" + action_setting("right", "InputEventKey", physical_keycode=68)


def scenario(*steps, **options):
    return json.dumps({"format": 1, "steps": steps} | options)


def test_a_stored_version_1_scenario_plays_as_it_did(game):
    stored = VERSION_1.read_bytes()
    game.write("clean.json", stored)
    game.write("saved.json", b"\xef\xbb\xbf" + stored.replace(b"\n", b"\r\n"))
    clean = game.call("run_playtest", scenarioPath="clean.json")
    assert (clean["passed"], clean["seed"], clean["runs"], clean["frame"]) == (True, 7, 2, 265)
    saved = game.call("run_playtest", scenarioPath="saved.json", repeat=1, seed=8)
    assert (saved["steps"], saved["seed"], saved["runs"]) == (clean["steps"], 8, 1)


def test_a_bad_scenario_is_refused_with_the_cause(game):
    for text, words in [
        ('{"format": 1,\n"steps": [}', "line 2"),
        (scenario(frames(1), format=2), "newer format"),
        (json.dumps({"steps": [frames(1)]}), "format"),
        (scenario({"op": "frames", "framse": 1}), "'frames'"),
        (scenario(frames(1), scenePath="../other.tscn"), "INVALID_PATH"),
    ]:
        game.write("bad.json", text)
        error = game.refuse("run_playtest", scenarioPath="bad.json")
        assert words in error and "bad.json" in error


def test_an_agents_session_replays_to_the_same_state(stage):
    stage.build(PLAYABLE, PIECES, RIGHT).debug()
    assert stage.server.call("record_input", action="start")["recording"]
    assert "nothing has happened" in stage.server.refuse("record_input", action="stop")
    stage.send("action", action="right")
    stage.step(9)
    stage.value("await get_tree().create_timer(0.1).timeout\nclicks += 10")
    stage.send("action", action="ui_text_select_all", strength=0.5)
    stage.send("drag", x=200, y=100, toX=20, toY=20, frames=3)
    stage.step(5)
    stage.send("click", nodePath="Go")
    stage.send("action", action="right", pressed=False)
    stage.step(2)
    assert stage.value("[clicks, trail.size()]") == [11, 1]
    recorded = stage.server.call("record_input", action="stop")
    options = recorded["scenario"]
    del options["format"]
    replayed = stage.call("run_playtest", **options)
    assert replayed["passed"] and replayed["frame"] == recorded["frame"]
    assert replayed["stateHash"] == recorded["stateHash"]


@pytest.fixture
def person(display):
    """Sends real X events."""
    if not shutil.which("xdotool"):
        pytest.skip("xdotool is not installed")

    def act(words):
        command = [shutil.which("xdotool"), *words.split()]
        return subprocess.run(command, env={"DISPLAY": display}, check=True, timeout=30)

    return act


def test_real_input_replays_to_the_same_state(stage, start_server, display, person):
    stage.build(PLAYABLE, PIECES, RIGHT + '[display]\nwindow/stretch/mode="canvas_items"')
    stage = Stage(stage.root, start_server(DISPLAY=display))
    assert not stage.debug(headless=False)["privateDisplay"]
    window, (x, y) = stage.value(
        "[DisplayServer.window_get_native_handle(1), get_window().position]"
    )
    person(f"windowfocus --sync {window}")
    stage.server.call("record_input", action="start")
    stage.server.call("set_debug_pause", paused=False)
    person(f"keydown d sleep 0.2 mousemove {x + 200} {y + 99} sleep 0.1 keyup d sleep 0.1 key d")
    person(f"windowsize --sync {window} 640 360 sleep 0.1 mousemove {x + 290} {y + 170}")
    person(f"mousemove {x + 90} {y + 70} sleep 0.05 mousemove {x + 150} {y + 80} click 1")
    wait_until(lambda: stage.value("clicks") == 1)
    assert stage.value("trail.size() == 2 and $Hero.position.x > 0 and $Hero.rotation != 0")
    recorded = stage.server.call("record_input", action="stop", savePath="tests/play.json")
    assert recorded["events"] >= 8 and recorded["paused"] and "warnings" not in recorded
    for options in ({}, {"headless": True}):
        replayed = stage.call("run_playtest", scenarioPath=recorded["savedPath"], **options)
        assert replayed["passed"] and replayed["stateHash"] == recorded["stateHash"]


def test_a_frozen_window_follows_its_size_and_keeps_keys_for_later(
    stage, start_server, display, person
):
    stage = Stage(stage.build(PLAYABLE, PIECES, RIGHT).root, start_server(DISPLAY=display))
    stage.debug(headless=False)
    window = stage.value("DisplayServer.window_get_native_handle(1)")
    stage.value("get_window().size_changed.connect(func(): FileAccess.open('res://resized', 2))")
    person(f"windowfocus --sync {window} key d windowsize {window} 400 300")
    wait_until((stage.root / "resized").exists)
    captured = stage.server.call("capture_screenshot")
    assert (captured["width"], captured["height"], captured["frame"]) == (400, 300, 1)
    assert stage.value("trail") == []
    stage.step(2)
    assert stage.value("trail") == [2]

    person(f"windowunmap --sync {window}")
    stage.value("RenderingServer.set_default_clear_color(Color.BLUE)")
    stage.server.call("capture_screenshot")
    assert Picture(stage.images()[0]).at(399, 299) == (0, 0, 255)


def test_the_command_reports_each_file_and_keeps_the_images_of_failures(game, tmp_path):
    game.write("tests/good.json", scenario(frames(60), holds("Score.total == 6")))
    game.write("tests/red.png", png(320, 180))
    game.write("tests/.gdignore", "")
    comparison = {"op": "compare_screenshot", "baselinePath": "res://tests/red.png"}
    game.write("tests/bad.json", scenario(holds("'<&>' == '\x01'"), comparison))
    game.write("tests/torn.json", "{")

    def run(*words):
        command, env = [BINARY, "playtest", *words], environment(tmp_path / "home")
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert run("game/tests/good.json").returncode == 0
    assert "expected: playtest" in run("--junit").stderr
    files = [f"game/tests/{name}.json" for name in ("good", "bad", "torn", "none")]
    ran = run(*files, "--junit", "out/report.xml")
    assert (ran.returncode, ran.stdout.splitlines()[-1]) == (1, "1 of 4 passed")
    suite = ElementTree.parse(tmp_path / "out/report.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "2"]
    assert [[part.tag for part in case] for case in suite] == [
        [],
        ["failure"],
        ["error"],
        ["error"],
    ]
    assert "<&>" in suite[1][0].get("message")
    diff, frame = sorted((tmp_path / "playtest-failures").iterdir())
    assert Picture(diff.read_bytes()).at(5, 5) == (255, 0, 255) and frame.name in suite[1][0].text
    assert not list((tmp_path / "home/tmp").iterdir())
