"""Evaluating, reloading and profiling code in a running game."""

from support.games import Stage, errors_of, plain

HERO = """
const LIMIT = 3
enum Mood { CALM, WILD }
signal hurt
var health = 10
var items: Array[String] = ["rope"]
func heal(amount: int) -> void: health += amount
func twice(n): return n * 2
"""
CHILD = '[node name="Child" type="Sprite2D" parent="."]\nunique_name_in_owner = true\n'


def test_code_runs_as_a_function_of_the_node(stage):
    stage.build(HERO, CHILD).debug()
    for code, expected in [
        ("health + LIMIT + Mood.WILD", 14),
        ("self.twice(health) % 7", 6),
        ("health %LIMIT", 1),
        ("[$Child.name, %Child.name, $'Child'.name]", ["Child"] * 3),
        ("'health $Child' # health", "health $Child"),
        ("heal(5)", None),
        ("health = health + 1", None),
        ("items.append('map')", None),
        ("items", ["rope", "map"]),
        ("var health = 1\nreturn [health, self.health]", [1, 16]),
        ("var sum = 0\r\nfor i in 3:\r\n    sum += i\r\nreturn sum", 3),
        ("\tif visible:\n\t\treturn name", "Main"),
        ("range(3).map(func(position): return position * health)", [0, 16, 32]),
        ("{'health': health}", {"health": 16}),
        ("{health = 1, position = health}", {"health": 1, "position": 16}),
        ("Vector2(3, 4).length()", 5),
        ("Input.is_action_pressed('ui_up')", False),
        ("OS.delay_msec(1)", None),
        ("process_mode == PROCESS_MODE_INHERIT", True),
        ("get_children().filter(func(n): return n is Sprite2D).size()", 1),
        ("hurt.emit()", None),
        ("$Child.queue_free()", None),
        ("9007199254740993", 9007199254740993),
        ("return 1", 1),
    ]:
        result = stage.server.call("evaluate_script", code=code)
        assert (code, plain(result["value"]), result["diagnostics"]) == (code, expected, [])
    assert stage.value("get_parent().health", nodePath="Child") == 16


def test_output_and_errors_belong_to_the_call(stage):
    stage.build(HERO).debug()
    result = stage.server.call("evaluate_script", code="print('hi')\npush_warning('hm')\nreturn 2")
    assert (result["value"], result["output"]) == (2, ["hi"])
    assert [d["message"] for d in result["diagnostics"]] == ["hm"]
    for code, words in [
        ("var a = 1\nreturn helth", ["code:2", "helth"]),
        ("1 +", ["code:1"]),
        ("health = 1\nvar n = null\nn.fly()", ["code:3", "fly"]),
        ("health = 1\nvar n = null\nn.fly()", ["code:3", "fly"]),
        ("[][3]", ["code:1"]),
        ("get_node('None').name", ["code:1"]),
    ]:
        error = stage.server.refuse("evaluate_script", code=code)
        assert error.startswith("SCRIPT_ERROR") and all(word in error for word in words), error
    assert stage.value("health") == 1


def test_frames_pass_while_the_code_awaits(stage):
    stage.build(HERO).debug()
    code = "await get_tree().create_timer(0.5).timeout\nreturn health"
    result = stage.server.call("evaluate_script", code=code)
    assert result["value"] == 10 and result["awaitedFrames"] in (30, 31)
    code = "await get_tree().process_frame\nvar n = null\nn.fly()"
    assert "code:3" in stage.server.refuse("evaluate_script", code=code)
    assert "awaits" in stage.server.refuse("evaluate_script", code="await hurt", timeoutMs=200)
    assert stage.value("health") == 10


def test_a_fresh_engine_has_the_autoloads_and_classes(game):
    live = Stage(game.root, game.server)
    at = {"projectPath": str(game.root)}
    assert live.value("Score.add(2)\nreturn [Score.total, Runner.GRAVITY]", **at) == [2, 900]
    assert live.value("[Score.total, $Runner.speed]", scenePath="main.tscn", **at) == [0, 120]
    assert not [line for line in game.server.descendants().values() if "--fixed-fps" in line]


def test_a_reload_keeps_the_state_and_refuses_a_broken_script(stage):
    script = (
        "var total = 0\nstatic var runs = 0\nfunc _process(_d):\n    total += 1\n    runs += 1\n"
    )
    stage.build(script).debug()
    stage.step(4)
    assert stage.server.call("reload_scripts")["reloaded"] == []

    added = "var ticks: int = 100\nfunc _physics_process(_d): ticks += 1\n"
    added += "@onready var top := $'..' # The window\n"
    stage.build(script.replace("total += 1", "total += 10") + added)
    assert stage.server.call("reload_scripts")["reloaded"] == ["res://main.gd"]
    stage.step(2)
    assert stage.value("[total, runs, ticks]") == [25, 7, 102]
    assert stage.value("top == get_window()")

    stage.build(script + "func broken(:\n")
    result = stage.server.call("reload_scripts", scripts=["main.gd"])
    assert stage.server.last["isError"] and result["failed"] == ["res://main.gd"]
    assert (errors_of(result)[0]["file"], errors_of(result)[0]["line"]) == ("res://main.gd", 7)
    assert not errors_of(stage.step())
    assert stage.value("[total, runs, ticks]") == [35, 8, 103]


def test_a_reload_reaches_heirs_helpers_and_files_as_saved(stage):
    stage.write("base.gd", "extends Node2D\nvar first = 1\nfunc word(): return 'old'\n")
    stage.write(
        "helper.gd", b"\xef\xbb\xbfextends RefCounted\r\nvar n = 1\r\nfunc get_n(): return n\r\n"
    )
    stage.build()
    stage.write(
        "main.gd", 'extends "base.gd"\nvar own = 5\nvar helper = preload("helper.gd").new()\n'
    )
    stage.debug()
    stage.value("own = 6\nhelper.n = 2")
    assert stage.server.call("reload_scripts")["reloaded"] == []
    stage.write(
        "base.gd", "extends Node2D\nvar extra = 9\nvar first = 1\nfunc word(): return 'new'\n"
    )
    stage.write(
        "helper.gd", "extends RefCounted\nvar m = 7\nvar n = 1\nfunc get_n(): return n * m\n"
    )
    assert sorted(stage.server.call("reload_scripts")["reloaded"]) == [
        "res://base.gd",
        "res://helper.gd",
    ]
    assert stage.value("[word(), extra, first, own, helper.get_n()]") == ["new", 9, 1, 6, 14]


def test_the_profiler_counts_calls_exactly(stage):
    stage.build(
        """
        func _physics_process(_delta):
            for i in 10: light()
        func _process(_delta):
            if Engine.get_process_frames() == 40: heavy()
        func light(): pass
        func heavy(): OS.delay_msec(1100)
        """
    ).debug()
    for frames, heavy in [(100, {"heavy": 1}), (7, {})]:
        result = stage.server.call("profile_scripts", frames=frames)
        calls = {function["name"]: function["calls"] for function in result["functions"]}
        assert (
            calls == {"_physics_process": frames, "_process": frames, "light": 10 * frames} | heavy
        )
        if heavy:
            top = result["functions"][0]
            assert (top["name"], top["file"], top["line"]) == ("heavy", "res://main.gd", 7)
            assert top["selfMs"] >= 1100 and result["slowestFrames"][0]["frame"] == 41
    assert len(stage.server.call("get_debug_output")["output"]) <= 2
    assert stage.server.call("profile_scripts", frames=1, limit=1)["truncated"]
