"""Input reaches the game as a player's would."""

import pytest
from support.games import Picture, action_setting

ACTIONS = (
    "[input]\n"
    + action_setting("jump", "InputEventKey", physical_keycode=32)
    + action_setting("save", "InputEventKey", keycode=83, ctrl_pressed="true")
    + action_setting("fire", "InputEventMouseButton", button_index=1)
    + action_setting("pad", "InputEventJoypadButton", button_index=2)
    + action_setting("lean", "InputEventJoypadMotion", axis=0, axis_value=1.0)
    + 'bare={"deadzone": 0.2, "events": []}\n'
)
NAMES = ["jump", "save", "fire", "pad", "lean", "bare"]
LISTENER = f"""
var heard = []
func _unhandled_input(event):
    for action in {NAMES}:
        if event.is_action_pressed(action): heard.append("event " + action)
func _physics_process(_delta): listen("tick ")
func _process(_delta): listen("frame ")
func listen(when):
    for action in {NAMES}:
        if Input.is_action_just_pressed(action): heard.append(when + action)
func take():
    var all = heard
    heard = []
    return all
"""
BUTTON = """
[node name="Go" type="Button" parent="."]
offset_left = 250.0
offset_top = 120.0
offset_right = 300.0
offset_bottom = 160.0
text = "Go"
[node name="Mark" type="ColorRect" parent="Go"]
offset_right = 50.0
offset_bottom = 40.0
mouse_filter = 2
color = Color(1, 0, 0, 1)
"""
CLICKS = "var clicks = 0\nfunc _ready(): $Go.pressed.connect(func(): clicks += 1)\n"


def heard(action):
    return [f"{when} {action}" for when in ("event", "tick", "frame")]


@pytest.mark.parametrize("headless", [True, False])
def test_every_action_arrives_with_the_next_frame_and_is_held(stage, headless):
    stage.build(LISTENER, settings=ACTIONS).debug(headless=headless)
    for accumulates in ("true", "false"):
        stage.value(f"Input.use_accumulated_input = {accumulates}")
        for action in NAMES:
            assert stage.send("action", action=action)["queued"]
            assert stage.value("take()") == []
            stage.step()
            assert stage.value("take()") == heard(action)
            stage.step(3)
            assert stage.value(f"[take(), Input.is_action_pressed('{action}')]") == [[], True]
            stage.send("action", action=action, pressed=False)
            stage.step()
            assert stage.value(f"Input.is_action_pressed('{action}')") is False


def test_devices_fire_their_bindings(stage):
    stage.build(LISTENER, settings=ACTIONS).debug()
    for action, kind, fields in [
        ("jump", "key", {"key": "Space"}),
        ("save", "key", {"key": "ctrl+s"}),
        ("fire", "mouse_button", {"x": 5, "y": 5}),
        ("pad", "joypad_button", {"button": 2}),
        ("lean", "joypad_motion", {"axis": 0, "axisValue": 0.6}),
    ]:
        stage.send(kind, **fields)
        stage.step()
        assert stage.value("take()") == heard(action)
    assert stage.value("Input.get_joy_axis(0, 0)") == pytest.approx(0.6)
    stage.send("key", keycode=32, pressed=False)
    stage.send("action", action="bare", strength=0.5)
    stage.step()
    assert stage.value("[Input.is_key_pressed(32), Input.get_action_strength('bare')]") == [
        False,
        0.5,
    ]
    assert "'jump'" in stage.server.refuse("simulate_input", kind="action", action="jmup")
    assert "'Escape'" in stage.server.refuse("simulate_input", kind="key", key="Escap")


def test_a_running_game_has_reacted_when_the_call_returns(stage):
    stage.build(LISTENER, settings=ACTIONS).debug(paused=False)
    assert not stage.send("action", action="jump")["queued"]
    assert stage.value("take()") == heard("jump")


def test_an_action_triggers_a_buttons_shortcut(stage):
    stage.build(CLICKS, BUTTON, ACTIONS).debug()
    stage.value(
        "var event = InputEventAction.new()\nevent.action = 'jump'\n"
        "$Go.shortcut = Shortcut.new()\n$Go.shortcut.events = [event]"
    )
    stage.send("action", action="jump")
    assert stage.step(watch=["clicks"])["watch"] == {"clicks": 1}


@pytest.mark.parametrize("headless", [True, False])
@pytest.mark.parametrize(
    ("mode", "aspect"),
    [
        ("disabled", "keep"),
        ("canvas_items", "keep"),
        ("canvas_items", "expand"),
        ("viewport", "keep"),
    ],
)
def test_a_click_lands_where_the_target_is_seen(stage, mode, aspect, headless):
    settings = f"""
        [display]
        window/size/window_width_override=1400
        window/size/window_height_override=600
        window/stretch/mode="{mode}"
        window/stretch/aspect="{aspect}"
        """
    stage.build(CLICKS, BUTTON, settings).debug(headless=headless)
    if not headless:
        stage.server.call("capture_screenshot", maxSize=200)
        picture = Picture(stage.images()[0])
    x, y, width, height = stage.server.call("get_ui_elements")["elements"][0]["rect"]
    if not headless:
        assert picture.at(x + 1, y + 1) == picture.at(x + width - 2, y + height - 2) == (255, 0, 0)
        assert picture.at(x - 2, y + 1) != (255, 0, 0)
    for target, clicks in [
        ({"x": x + 1, "y": y + 1}, 1),
        ({"x": x - 2, "y": y + 1}, 1),
        ({"nodePath": "Go"}, 2),
        ({"text": "go"}, 3),
    ]:
        stage.send("click", **target)
        assert stage.step(watch=["clicks"])["watch"] == {"clicks": clicks}
    assert stage.value("get_global_mouse_position()") == pytest.approx([275, 140], abs=1)


def test_what_no_player_could_click_is_refused(stage):
    cover = (
        '[node name="Cover" type="Panel" parent="."]\noffset_right = 320.0\noffset_bottom = 180.0\n'
    )
    stage.build(CLICKS, BUTTON + cover).debug()

    def refusal(**target):
        return stage.server.refuse("simulate_input", kind="click", **target)

    stage.send("click", nodePath="Go")
    assert stage.step(watch=["clicks"])["watch"] == {"clicks": 0}
    assert "'Go'" in refusal(text="Goo")
    stage.value("$Go.position.x = 900")
    assert "off the screen" in refusal(nodePath="Go")
    stage.value("$Go.position.x = 0\n$Go.hide()")
    assert "hidden" in refusal(nodePath="Go")
    assert "no visible Control" in refusal(text="Go")
    stage.value("add_child(Timer.new(), true)")
    assert "off the screen" in refusal(nodePath="Timer")


def test_text_drags_and_the_wheel_work_controls(stage):
    stage.build(
        nodes="""
        [node name="Name" type="LineEdit" parent="."]
        offset_right = 200.0
        offset_bottom = 30.0
        [node name="Volume" type="HSlider" parent="."]
        offset_top = 50.0
        offset_right = 200.0
        offset_bottom = 70.0
        [node name="Check" type="CheckBox" parent="."]
        offset_top = 100.0
        disabled = true
        text = "Hard"
        [node name="Hidden" type="Label" parent="."]
        visible = false
        """
    ).debug()
    stage.send("click", nodePath="Name")
    stage.send("text", text='é"日\\🎮 %s')
    stage.send("key", key="Shift+A")
    stage.send("drag", x=8, y=60, toX=250, toY=60, frames=4)
    stage.send("wheel", delta=3, x=100, y=60)
    stage.step(5)
    elements = stage.server.call("get_ui_elements")["elements"]
    assert [element["path"] for element in elements] == ["Name", "Volume", "Check"]
    assert elements[0]["text"] == 'é"日\\🎮 %sA'
    assert (elements[1]["value"], elements[1]["focused"]) == (97, True)
    assert (elements[2]["text"], elements[2]["disabled"]) == ("Hard", True)
    page = stage.server.call("get_ui_elements", limit=1, offset=1)
    assert (page["elements"], page["nextOffset"]) == ([elements[1]], 2)


@pytest.mark.parametrize("headless", [True, False])
def test_buttons_in_dialogs_and_sub_viewports_can_be_clicked(stage, headless):
    stage.build(
        """
        var said = []
        func _ready():
            $Ask.confirmed.connect(said.append.bind("yes"))
            $Box/View/Inner.pressed.connect(said.append.bind("inner"))
        """,
        """
        [node name="Ask" type="ConfirmationDialog" parent="."]
        [node name="Box" type="SubViewportContainer" parent="."]
        offset_left = 100.0
        offset_top = 60.0
        offset_right = 300.0
        offset_bottom = 160.0
        stretch = true
        stretch_shrink = 2
        [node name="View" type="SubViewport" parent="Box"]
        [node name="Inner" type="Button" parent="Box/View"]
        offset_left = 40.0
        offset_top = 10.0
        text = "In"
        """,
        '[display]\nwindow/stretch/mode="canvas_items"\n'
        "window/size/window_width_override=640\nwindow/size/window_height_override=360",
    ).debug(headless=headless)
    stage.send("click", text="In")
    stage.step()
    stage.value("$Ask.popup_centered()")
    stage.step()
    stage.send("click", text="OK")
    stage.step()
    assert stage.value("said") == ["inner", "yes"]


def test_bodies_are_picked_by_a_click(stage):
    stage.build(
        """
        var picked = []
        func _ready():
            for body in [$Flat, $Solid]:
                body.mouse_entered.connect(picked.append.bind(body.name))
        """,
        """
        [node name="Flat" type="Area2D" parent="."]
        position = Vector2(30, 30)
        [node name="Shape" type="CollisionShape2D" parent="Flat"]
        shape = SubResource("circle")
        [node name="Camera" type="Camera3D" parent="."]
        [node name="Solid" type="Area3D" parent="."]
        position = Vector3(3, -1, -5)
        [node name="Shape" type="CollisionShape3D" parent="Solid"]
        shape = SubResource("ball")
        """,
        resources='[sub_resource type="CircleShape2D" id="circle"]\n'
        '[sub_resource type="SphereShape3D" id="ball"]',
    ).debug()
    for body in ("Flat", "Solid"):
        stage.send("click", nodePath=body)
        stage.step()
    assert stage.value("picked") == ["Flat", "Solid"]
