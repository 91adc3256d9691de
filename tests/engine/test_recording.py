"""A person's window, and recordings of what was played in it."""

import ctypes
import shutil
import subprocess

import pytest
from support.games import Picture, Stage, action_setting
from support.project import wait_until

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


def test_a_frozen_window_can_be_closed(stage, start_server, display):
    x11, client_message = ctypes.CDLL("libX11.so.6"), 33
    x11.XOpenDisplay.restype = ctypes.c_void_p
    link = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    # Godot expects a window manager to have made these before it starts.
    kind, delete = (
        x11.XInternAtom(link, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
    )
    stage = Stage(stage.build().root, start_server(DISPLAY=display))
    stage.debug(headless=False)
    window = stage.value("DisplayServer.window_get_native_handle(1)")
    event = (ctypes.c_long * 24)(client_message, 0, 0, 0, window, kind, 32, delete)
    x11.XSendEvent(link, ctypes.c_ulong(window), 0, ctypes.c_long(0), event)
    x11.XCloseDisplay(link)
    wait_until(lambda: stage.server.call("get_debug_output")["exitCode"] == 0)
