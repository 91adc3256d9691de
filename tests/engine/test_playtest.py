"""Steps, verdicts, modes and repeatability."""

import json
import shutil

import pytest
from support.games import Stage, action_setting, evaluate, event, frames, hold, holds, plain
from support.paths import godot

VALUES = """
var score = 3
var ratio = 0.1
var flag = false
var word = &"go"
var nothing = null
var bag = {"a": [1, Vector2(1, 2)], 5: 1.5}
var list: Array[int] = [1, 2]
var bytes = PackedFloat32Array([0.1])
@onready var me = self
func _ready():
    position = Vector2(0.1, 7)
"""
MOBS = """
var gone = 0
var seen = 0
func _ready():
    for kind in [$Flat, $Solid]:
        kind.screen_exited.connect(func(): gone += 1)
func _physics_process(_delta):
    $Flat.position.x += 10
    $Solid.position.x += 0.5
    if $Flat.is_on_screen(): seen += 1
"""
NOTIFIERS = """
[node name="Flat" type="VisibleOnScreenNotifier2D" parent="."]
position = Vector2(3, 50)
[node name="Camera" type="Camera3D" parent="."]
[node name="Solid" type="VisibleOnScreenNotifier3D" parent="."]
position = Vector3(0, 0, -5)
[node name="Sleeper" type="Node2D" parent="."]
position = Vector2(900, 0)
[node name="Enabler" type="VisibleOnScreenEnabler2D" parent="Sleeper"]
"""
KEYS = "[input]\n" + "".join(
    action_setting(name, "InputEventKey", keycode=ord(name.upper())) for name in "abc"
)


@pytest.fixture
def blind(start_server, tmp_path):
    """A server that finds neither a display nor Xvfb."""
    (tmp_path / "bin").mkdir()
    for program in ("sh", "bash", "dirname", "readlink", "env"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    return start_server(PATH=tmp_path / "bin", GODOT_PATH=godot())


def test_every_kind_of_step_on_the_sample_game(game):
    before = game.files()
    result = Stage(game.root, game.server).passes(
        {"op": "wait_until", "nodePath": "Runner", "expression": "is_on_floor()"},
        {"op": "assert_signal", "nodePath": "/root/Score", "signal": "changed", "maxFrames": 60},
        {"op": "assert", "nodePath": "Hud/Score", "property": "text", "expected": "Score: 1"},
        event("action", None, action="jump"),
        {"op": "frames", "frames": 40, "kind": "process"},
        {"op": "assert_signal", "nodePath": "/root/Score", "signal": "changed", "count": 1},
        evaluate("$Coins.get_child_count()"),
        {"op": "random_input", "frames": 30},
    )
    assert (result["mode"], result["stopped"], result["completedSteps"]) == ("headless", True, 8)
    assert result["steps"][6]["value"] == 1 and "score: 1" in result["output"]
    assert game.files() == before


def test_comparisons_read_the_expected_value_by_the_actual_type(stage):
    bag = {
        "type": "Dictionary",
        "entries": [{"key": 5, "value": 1.5}, {"key": "a", "value": [1, [1, 2]]}],
    }
    cases = [
        ("score", "eq", 3, True),
        ("score", "eq", 3.0, True),
        ("score", "eq", 3.5, False),
        ("score", "eq", "three", False),
        ("score", "ne", 4, True),
        ("score", "lt", 3, False),
        ("score", "lte", 3, True),
        ("score", "gt", 2.5, True),
        ("score", "gte", 4, False),
        ("ratio", "eq", 0.1, True),
        ("ratio", "approx", 0.100001, True),
        ("ratio", "approx", 0.11, False),
        ("flag", "eq", False, True),
        ("flag", "eq", 0, False),
        ("word", "eq", "go", True),
        ("nothing", "eq", None, True),
        ("score", "ne", None, True),
        ("position", "eq", [0.1, 7], True),
        ("position", "eq", {"type": "Vector2", "value": [0.1, 7]}, True),
        ("position", "eq", [0.1, 8], False),
        ("position:x", "eq", 0.1, True),
        ("position:x", "lte", 0.1, True),
        ("position:y", "gt", 6, True),
        ("modulate", "eq", "white", True),
        ("list", "eq", [1, 2], True),
        ("list", "eq", [1], False),
        ("bytes", "eq", [0.1], True),
        ("bag", "eq", bag, True),
        ("bag", "eq", {"a": 1}, False),
        ("me", "eq", {"type": "Node", "path": "/root/Main"}, True),
        ("process_mode", "eq", "PROCESS_MODE_INHERIT", True),
    ]
    steps = [
        {"op": "assert", "property": p, "comparison": c, "expected": e} for p, c, e, _ in cases
    ]
    result = stage.build(VALUES).play(*steps)
    assert [
        (*case[:3], step["passed"]) for case, step in zip(cases, result["steps"], strict=True)
    ] == cases
    assert not result["passed"] and stage.server.last["isError"] and "code" not in result


def test_a_failed_wait_lets_later_steps_run_and_an_error_does_not(stage):
    result = stage.build(VALUES).play(
        {"op": "wait_until", "expression": "score > 3", "maxFrames": 9},
        {"op": "assert_signal", "signal": "hidden", "maxFrames": 5},
        {"op": "assert_signal", "signal": "ready", "count": 1},
        {"op": "assert", "property": "scor", "expected": 3},
        frames(1),
    )
    assert [step["passed"] for step in result["steps"]] == [False, False, True]
    assert (result["code"], result["frame"]) == ("RUNTIME_ERROR", 15)
    assert "steps[3]" in result["error"] and "'score'" in result["error"]


def test_signals_of_nodes_that_come_and_go_are_counted(stage):
    spawn = "var t = Timer.new()\nt.name = 'T'\nt.autostart = true\nt.wait_time = 0.1\nadd_child(t)"
    stage.build().passes(
        evaluate(spawn),
        {"op": "assert_signal", "nodePath": "T", "signal": "timeout", "count": 3, "maxFrames": 60},
        evaluate("$T.free()"),
        {"op": "assert_signal", "nodePath": "T", "signal": "timeout", "count": 3},
    )


def test_bad_steps_are_refused_and_spare_the_running_game(stage):
    stage.build().debug()
    stage.write("torn.png", b"\x89PNG\r\n\x1a\n")
    for steps, options, words in [
        ([{"op": "assert", "property": "x"}], {}, "expected is missing"),
        ([holds("1") | {"comparison": "lt", "expected": "a"}], {}, "orders numbers"),
        ([event("key", None, key="A"), holds("true")], {}, "steps[1]"),
        ([frames(1_000_000), frames(1)], {}, "LIMIT_EXCEEDED"),
        ([{"op": "screenshot"}], {"headless": True}, "cannot be captured"),
        ([{"op": "screenshot", "savePath": "torn.png"}], {}, "overwrite"),
        ([{"op": "screenshot", "savePath": "../out.png"}], {}, "INVALID_PATH"),
        ([{"op": "compare_screenshot", "baselinePath": "torn.png"}], {}, "not a sound PNG"),
        ([{"op": "compare_screenshot", "baselinePath": "none.png"}], {}, "FILE_NOT_FOUND"),
    ]:
        assert words in stage.refuse("run_playtest", steps=steps, **options)
    assert stage.step()["frame"] == 2


def test_ten_thousand_steps_keep_the_failure_in_the_result(stage):
    steps = [frames(1), holds("visible")] * 4999 + [holds("not visible"), frames(1)]
    result = stage.build().play(*steps)
    assert (result["completedSteps"], result["stepsTruncated"]) == (10_000, True)
    assert [step["index"] for step in result["steps"] if step.get("passed") is False] == [9998]


def test_the_verdict_is_a_players_with_and_without_a_display(stage, blind):
    stage.build(MOBS, NOTIFIERS)
    steps = [
        {"op": "wait_until", "expression": "gone == 1"},
        {"op": "wait_until", "expression": "gone == 2"},
        holds("not $Sleeper.can_process()"),
        evaluate("$Sleeper.position.x = 100"),
        frames(2),
        holds("$Sleeper.can_process()"),
        holds("not $Flat.is_on_screen() and $Sleeper/Enabler.is_on_screen()"),
        evaluate("seen"),
    ]
    drawn = stage.passes(*steps)
    assert drawn["mode"] == "drawn" and "VisibleOnScreen" in drawn["modeReason"]
    computed = Stage(stage.root, blind).passes(*steps)
    assert computed["mode"] == "headless" and "no display" in computed["modeReason"]
    assert (computed["steps"], computed["stateHash"]) == (drawn["steps"], drawn["stateHash"])
    assert "install Xvfb" in stage.using(blind).refuse("run_playtest", steps=[{"op": "screenshot"}])


@pytest.mark.parametrize("headless", [True, False])
def test_a_game_that_waits_for_drawing_goes_on(stage, headless):
    script = """
        var done = false
        func _ready():
            await RenderingServer.frame_pre_draw
            await RenderingServer.frame_post_draw
            while Engine.get_frames_drawn() < 3: await get_tree().process_frame
            done = Engine.get_frames_per_second() == 60
        """
    stage.build(script).passes(frames(5), holds("done"), headless=headless)


@pytest.mark.parametrize("headless", [True, False])
def test_mouse_look_works_and_leaves_the_real_pointer_free(stage, headless):
    script = """
        func _ready():
            var before := Input.mouse_mode
            Input.set_mouse_mode(Input.MOUSE_MODE_CAPTURED if before == 0 else before)
        func _input(event):
            if event is InputEventKey: Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
            elif Input.get_mouse_mode() == Input.MOUSE_MODE_CAPTURED: position += event.relative
        """
    stage.build(script).passes(
        event("mouse_motion", x=30, y=5),
        holds("Input.mouse_mode == Input.MOUSE_MODE_CAPTURED"),
        holds("DisplayServer.mouse_get_mode() == DisplayServer.MOUSE_MODE_VISIBLE"),
        event("key", key="Escape"),
        event("mouse_motion", x=90, y=5),
        holds("position == Vector2(30, 5)"),
        headless=headless,
    )


def test_a_game_that_reads_its_command_line_does_not_see_ours(stage):
    stage.build("var given := OS.get_cmdline_args()")
    stage.passes({"op": "assert", "expression": "given.is_empty()"})


def test_all_randomness_follows_the_seed(stage):
    stage.write(
        "dice.gd",
        """
        class_name Dice
        extends Node
        static var shared := RandomNumberGenerator.new()
        var first = randi()
        func _init(): randomize()
        static func roll() -> int:
            var local := RandomNumberGenerator.new()
            local.randomize()
            return local.randi()
        """,
    )
    stage.write("late.gd", "var n = RandomNumberGenerator.new().randi()\n")
    stage.write("threaded.gd", "var n = RandomNumberGenerator.new().randi()\n")
    built_in = '[sub_resource type="GDScript" id="s"]\nscript/source = "extends Node\n{}"'.format(
        "var rng = RandomNumberGenerator.new()\nvar early = rng.randi()\n"
        "var n\nfunc _ready():\n\trandomize()\n\tn = [rng.randi(), randi()]\n"
    )
    stage.build(
        """
        var own := RandomNumberGenerator.new()
        var spaced = RandomNumberGenerator . new( )
        var said = "randomize()"
        var rolls = [randi(), own.randi(), spaced.randi(), Dice.shared.randi()]
        func _ready():
            randomize ()
            own.randomize()
            rolls += [randi(), own.randi(), Dice.roll(), Dice.roll(), Auto.first, [1, 2, 3, 4, 5].hash() + range(9999).pick_random()]
            rolls += $Inner.n + [$Inner.early, load("res://late.gd").new().n]
            ResourceLoader.load_threaded_request("res://threaded.gd")
            rolls.append(ResourceLoader.load_threaded_get("res://threaded.gd").new().n)
        """,
        '[node name="Inner" type="Node" parent="."]\nscript = SubResource("s")',
        '[autoload]\nAuto="*res://dice.gd"',
        built_in,
    )

    def rolls(seed):
        result = stage.passes(
            evaluate("rolls + [RandomNumberGenerator.new().randi()]"),
            holds("said.length() == 11"),
            seed=seed,
        )
        return plain(result["steps"][0]["value"])

    first = rolls(1)
    assert rolls(1) == first and len(set(first)) == len(first)
    assert not set(rolls(2)) & set(first)


@pytest.mark.parametrize("headless", [True, False])
def test_a_background_load_ends_on_the_same_frame_each_time(stage, headless):
    stage.write("slow.gd", "extends Node\nstatic func _static_init(): OS.delay_msec(100)\n")
    stage.write(
        "level.tscn",
        """
        [gd_scene format=3]
        [ext_resource type="Script" path="res://slow.gd" id="1"]
        [sub_resource type="BoxMesh" id="box"]
        [node name="Level" type="MeshInstance3D"]
        mesh = SubResource("box")
        script = ExtResource("1")
        """,
    )
    script = """
        const LEVEL = "res://level.tscn"
        func _ready(): ResourceLoader.load_threaded_request(LEVEL)
        func _process(_d):
            var status := ResourceLoader.load_threaded_get_status(str(LEVEL), [])
            if status == ResourceLoader.THREAD_LOAD_LOADED:
                add_child(ResourceLoader.load_threaded_get(LEVEL).instantiate())
        """
    stage.build(script).passes(holds("has_node('Level')"), headless=headless)


def test_the_place_of_the_private_user_folder_is_no_difference(stage):
    stage.build("var saves := OS.get_user_data_dir()")
    assert stage.passes(frames(1), repeat=2)["runs"] == 2


def test_repeat_names_the_first_step_that_differs(stage):
    stage.build(
        "var stamp = 0\nfunc _process(_d):\n    if Engine.get_process_frames() == 7: stamp = Time.get_ticks_usec()"
    )
    assert stage.passes(frames(2), frames(2), repeat=3)["runs"] == 3
    result = stage.play(frames(5), frames(5), frames(5), repeat=5)
    assert (result["passed"], result["code"], result["runs"]) == (False, "NOT_REPEATABLE", 2)
    assert result["divergence"]["step"] == 1 and ".:stamp = " in result["divergence"]["then"]


@pytest.mark.parametrize("crash", ["[][0 + int(visible)]", "OS.kill(OS.get_process_id())"])
def test_random_input_finds_a_planted_crash_and_its_steps_reproduce_it(stage, crash):
    stage.build(
        f"""
        var armed = false
        func _ready(): $Arm.pressed.connect(func(): armed = true)
        func _physics_process(_d):
            if armed and Input.is_action_pressed("a") and Input.is_action_just_pressed("c"):
                return {crash}
        """,
        '[node name="Arm" type="Button" parent="."]\ntext = "Arm"',
        KEYS,
    )
    assert stage.passes({"op": "random_input", "frames": 300, "actions": ["a", "c"]})
    found = stage.play(frames(3), {"op": "random_input", "frames": 20_000})
    assert not found["passed"] and "steps[1]" in found["error"]
    stage.write("found.json", json.dumps(found["reproduction"]))
    again = stage.call("run_playtest", scenarioPath="found.json")
    assert not again["passed"] and again["diagnostics"] == found["diagnostics"]
    assert again["frame"] == found["frame"]
    assert stage.passes(*found["reproduction"]["steps"][:-1])


def test_input_is_released_after_random_input(stage):
    stage.build(settings=KEYS).passes(
        *hold("a", 2),
        {"op": "random_input", "frames": 200},
        holds("not Input.is_anything_pressed()"),
    )
