"""Freezing, stepping and inspecting a game, which behaves as in a normal run."""

import re
import time

import pytest
from support import schemas
from support.games import Stage, errors_of, plain
from support.paths import ROOT
from support.project import wait_until

COUNTER = """
signal lap(number, where)
var ticks = 0
var draws = 0
func _physics_process(_delta):
    ticks += 1
    position.x += 2
    if ticks % 10 == 0: lap.emit(ticks / 10.0, position)
func _process(_delta):
    draws += 1
"""
ORDER = """
func _init(): print("order %s init")
func _enter_tree(): print("order %s enter")
func _ready(): print("order %s ready ", get_tree().current_scene.name, get_tree().root.get_child_count())
func _physics_process(_delta): print("order %s tick ", Engine.get_physics_frames())
func _exit_tree(): print("order %s exit")
"""


def ended(server):
    return wait_until(lambda: not (log := server.call("get_debug_output"))["running"] and log)


def test_a_frozen_game_moves_by_exactly_the_frames_given(stage):
    started = stage.build(COUNTER).debug()
    assert (started["scene"], started["frame"], started["paused"]) == ("res://main.tscn", 1, True)
    stage.value("process_mode = PROCESS_MODE_ALWAYS")
    time.sleep(0.2)
    assert stage.value("[ticks, draws, get_tree().paused]") == [1, 1, False]
    assert stage.step(100)["frame"] == 101
    assert stage.step(7, kind="process", watch=["ticks", "draws"])["watch"] == {
        "ticks": 108,
        "draws": 108,
    }
    assert stage.step(100_000)["frames"] == 100_000
    assert stage.value("ticks") == 100_108


def test_stepping_stops_at_a_condition_and_reports_signals(stage):
    stage.build(COUNTER).debug()
    result = stage.step(1000, until="ticks == 25", signals=[".:lap"], watch=["position"])
    assert (result["frames"], result["reached"]) == (24, True)
    assert plain(result["watch"]["position"]) == [50, 0]
    assert [(s["frame"], plain(s["args"])) for s in result["signals"]] == [
        (10, [1, [20, 0]]),
        (20, [2, [40, 0]]),
    ]
    assert stage.step(5, until="ticks == 25")["frames"] == 0
    assert stage.step(5, until="ticks < 0")["reached"] is False
    assert "'lap'" in stage.server.refuse("step_frames", frames=1, signals=[".:lapp"])
    assert "tocks" in stage.server.refuse("step_frames", frames=1, until="tocks > 1")
    assert "tocks" in stage.server.refuse("step_frames", frames=1, watch=["tocks"])
    assert stage.value("ticks") == 31


def test_physics_frames_are_counted_when_the_game_changes_its_tick_rate(stage):
    stage.build(COUNTER).debug()
    stage.value("Engine.physics_ticks_per_second = 30")
    assert stage.step(10, watch=["ticks", "draws"])["watch"] == {"ticks": 11, "draws": 20}


def test_the_game_starts_and_ends_as_in_a_normal_run(stage):
    quitting = "func _process(_d): if Engine.get_process_frames() == 2: get_tree().quit(7)"
    stage.build(ORDER.replace("%s", "main") + quitting, settings='[autoload]\nA="*res://a.gd"')
    stage.write("a.gd", "extends Node" + ORDER.replace("%s", "auto"))
    normal = stage.engine("--fixed-fps", "60")
    before = stage.files()
    stage.debug(paused=False)
    log = ended(stage.server)
    assert log["exitCode"] == normal.returncode == 7
    assert [line for line in log["output"] if "order" in line] == normal.stdout.splitlines()
    assert (log["errors"], stage.files()) == ([], before)


def test_a_custom_main_loop_still_runs(stage):
    stage.build(settings='[application]\nrun/main_loop_type="Loop"')
    stage.write(
        "loop.gd",
        """
        class_name Loop
        extends SceneTree
        var calls = []
        func _init(): calls.append("init")
        func _initialize(): calls.append("initialize")
        func _process(_delta): calls.append("process")
        """,
    )
    stage.debug()
    stage.step()
    assert stage.value("(get_tree() as Loop).calls") == ["init", "initialize", "process", "process"]


def test_the_games_own_pause_is_left_to_it(stage):
    stage.build(COUNTER).debug()
    stage.value("get_tree().paused = true")
    assert stage.step(5, watch=["ticks"])["watch"] == {"ticks": 1}
    stage.server.call("set_debug_pause", paused=False)
    assert stage.server.call("set_debug_pause", paused=True)["paused"]
    assert stage.value("get_tree().paused") is True
    stage.value("get_tree().paused = false\nEngine.time_scale = 0.0")
    assert stage.step(5, kind="process")["frames"] == 5


def test_scene_changes_are_followed(stage):
    stage.write("two.tscn", '[gd_scene format=3]\n[node name="Two" type="Control"]\n')
    stage.build().debug()
    stage.value('get_tree().change_scene_to_file("res://two.tscn")')
    stage.step()
    assert stage.value("name") == "Two"
    assert stage.server.call("get_runtime_tree")["nodes"][0]["class"] == "Control"
    stage.value("queue_free()")
    stage.step()
    assert stage.server.call("get_runtime_tree")["nodes"][0]["path"] == "/root"


def test_hostile_settings_do_not_silence_or_break_the_bridge(stage):
    settings = """
        [application]
        run/disable_stdout=true
        run/disable_stderr=true
        run/low_processor_mode=true
        run/max_fps=1
        [debug]
        gdscript/warnings/unsafe_call_argument=2
        gdscript/warnings/return_value_discarded=2
        gdscript/warnings/unsafe_method_access=2
        """
    stage.build(COUNTER, settings=settings).debug()
    assert stage.step(50, watch=["ticks"])["watch"] == {"ticks": 51}
    assert stage.server.call("evaluate_script", code="print('said')")["output"] == ["said"]
    assert stage.server.call("profile_scripts", frames=3)["functions"][0]["calls"] == 3
    stage.build(settings="[application]\nrun/flush_stdout_on_print.debug=false").debug()
    assert "flush_stdout_on_print" in stage.server.refuse("profile_scripts")


@pytest.mark.parametrize("kind", ["class", "autoload"])
def test_a_project_may_have_any_name_that_our_scripts_use(stage, kind):
    sources = "".join(file.read_text() for file in (ROOT / "gdscript").rglob("*.gd"))
    names = sorted(set(re.findall(r"^(?:const|enum|class) ([A-Z][a-z]\w*)", sources, re.MULTILINE)))
    assert {"Game", "Edit"} < set(names)
    autoloads = "".join(f'{name}="*res://{name}.gd"\n' for name in names if kind == "autoload")
    stage.build(COUNTER, settings="[autoload]\n" + autoloads)
    for name in names:
        stage.write(f"{name}.gd", (f"class_name {name}\n" * (kind == "class")) + "extends Node\n")
    assert stage.set("main.tscn", ".", {"z_index": 3}) == ["+z_index = 3"]
    assert not stage.debug()["diagnostics"]
    stage.send("click", x=1, y=1)
    assert stage.step(watch=["ticks"], signals=[".:lap"])["watch"] == {"ticks": 2}


@pytest.mark.parametrize("ticks", [60, 120])
def test_unfrozen_it_never_runs_ahead_of_the_clock(stage, ticks):
    stage.build(COUNTER, settings=f"[physics]\ncommon/physics_ticks_per_second={ticks}")
    assert stage.debug()["ticksPerSecond"] == ticks
    time.sleep(0.3)
    began = time.monotonic()
    stage.server.call("set_debug_pause", paused=False)
    wait_until(lambda: stage.value("ticks") > ticks / 2)
    frame = stage.server.call("set_debug_pause", paused=True)["frame"]
    assert frame <= (time.monotonic() - began) * ticks + 2


def test_a_slow_renderer_costs_pictures_and_not_speed(stage):
    slow = """
var pictures = 0
func _ready():
    RenderingServer.frame_pre_draw.connect(func(): pictures += 1; OS.delay_msec(100))
"""
    stage.build(COUNTER + slow).debug(headless=False, paused=False)
    wait_until(lambda: stage.value("ticks") > 60)
    ticks, pictures = stage.value("[ticks, pictures]")
    assert 1 < pictures < ticks / 3


def test_the_tree_reaches_autoloads_and_filters(game):
    live = Stage(game.root, game.server)
    live.debug()

    def paths(**options):
        return [node["path"] for node in game.server.call("get_runtime_tree", **options)["nodes"]]

    assert paths(maxDepth=1) == [".", "Ground", "Runner", "Coins", "Hud"]
    assert paths(nodePath="/root", maxDepth=1) == ["/root", "/root/Score", "."]
    assert paths(**{"class": "Area2D"}) == ["Coins/Coin", "Coins/Coin2"]
    assert paths(**{"class": "Runner"}) == ["Runner"]
    live.value('$Hud.add_to_group("top")')
    assert paths(group="top") == ["Hud"]
    first = game.server.call("get_runtime_tree", maxNodes=3)
    assert first["truncated"] and paths(offset=first["nextOffset"]) == paths()[3:]
    assert first["nodes"][2] == {
        "path": "Runner",
        "class": "CharacterBody2D",
        "scriptPath": "res://runner.gd",
        "depth": 1,
    }
    assert "Area2D" in game.server.refuse("get_runtime_tree", **{"class": "Area2d"})
    assert "'Coins/Coin2'" in game.server.refuse("get_runtime_tree", nodePath="Coin2")


def test_properties_are_read_by_name_or_by_what_tells(game):
    live = Stage(game.root, game.server)
    live.debug()
    live.step(60)

    def read(node, *names):
        options = {"properties": names} if names else {}
        return game.server.call("get_node_properties", nodePath=node, **options)["properties"]

    assert read("/root/Score") == {"total": {"type": "int", "value": 6}}
    assert read("root/Hud/Score", "text")["text"]["value"] == "Score: 6"
    assert {"speed", "position", "velocity"} <= set(read("Runner"))
    assert "rotation" not in read("Runner")
    assert read("Runner", "velocity:x", "material") == {
        "velocity:x": {"type": "float", "value": 120},
        "material": {"type": "Object", "value": None},
    }
    assert read(".", "runner")["runner"]["value"] == {"type": "Node", "path": "/root/Main/Runner"}
    for name, advice in [("sped", "'speed'"), ("velocity:q", "its parts")]:
        assert advice in game.server.refuse(
            "get_node_properties", nodePath="Runner", properties=[name]
        )


def test_values_that_are_huge_or_hold_themselves_come_back_cut(stage):
    stage.build(
        """
        class Link extends Resource:
            @export var left: Resource
            @export var right: Resource
        var many = range(300000)
        var ring = []
        var table = {}
        var link = Link.new()
        var text = "x".repeat(5000000)
        var gone = Node.new()
        var handles = [RID(), _ready, ready]
        func _ready():
            ring.append_array([ring, ring, ring])
            table.merge({1: table, 2: table})
            link.left = link
            link.right = link
            gone.free()
        """
    ).debug()
    found = stage.server.call("get_node_properties", nodePath=".")["properties"]
    assert found["many"]["value"]["truncated"] and plain(found["many"]["value"])[:3] == [0, 1, 2]
    assert found["text"]["value"]["truncated"] and found["gone"]["value"] is None
    assert stage.passes({"op": "frames", "frames": 1}, repeat=2)["runs"] == 2


def test_monitors_time_the_frames_and_not_the_freeze(stage):
    stage.build("func _physics_process(_d): OS.delay_msec(5)\nfunc _process(_d): OS.delay_msec(2)")
    stage.debug()
    time.sleep(1.1)
    stage.step(3)
    monitors = {m["name"]: m for m in stage.server.call("get_performance_monitors")["monitors"]}
    assert len(monitors) == 14 and monitors["nodeCount"]["value"] == 2
    assert (
        5 <= monitors["physicsTime"]["value"] < 500 and 2 <= monitors["processTime"]["value"] < 500
    )
    assert 5 < monitors["fps"]["value"] <= 1000 / 7
    assert (monitors["drawCalls"]["value"], monitors["drawCalls"]["available"]) == (None, False)


def test_samples_are_summarised(stage):
    stage.build(COUNTER + "var mood:\n    get: return 'calm' if ticks < 5 else 'wild'").debug()
    result = stage.server.call(
        "sample_node_properties",
        nodePath=".",
        properties=["ticks", "position", "mood", "material"],
        samples=5,
        intervalFrames=2,
    )
    assert [sample["values"]["ticks"] for sample in result["samples"]] == [1, 3, 5, 7, 9]
    assert [sample["physicsFrame"] for sample in result["samples"]] == [1, 3, 5, 7, 9]
    numbers = {"count": 5, "min": 1, "max": 9, "mean": 5, "p50": 5, "p95": 9, "first": 1, "last": 9}
    summaries = result["summaries"]
    assert summaries["ticks"] == {"kind": "numeric", "delta": 8} | numbers
    assert summaries["position"]["components"]["x"]["delta"] == 16
    assert summaries["mood"] == {"kind": "nonNumeric", "count": 5, "changes": 1}
    assert summaries["material"] == {"kind": "unavailable", "count": 0}
    assert result["advancedFrames"] == 8

    stage.server.refuse("sample_node_properties", nodePath=".", properties=["none"])
    result = stage.server.call("sample_performance", monitors=["nodeCount", "drawCalls"], samples=2)
    assert result["frame"] == 10 and result["summaries"]["nodeCount"]["max"] == 2
    assert [metric["available"] for metric in result["metrics"]] == [True, False]
    result = stage.server.call("sample_performance", samples=1000)
    assert result["truncated"] and result["summaries"]["fps"]["count"] == 1000


def test_a_seed_is_reported_and_gives_the_same_game_again(stage):
    seed = stage.build("var luck = randi()").debug()["seed"]
    luck = stage.value("luck")
    stage.debug(seed=seed + 1)
    assert stage.value("luck") != luck
    assert not errors_of(stage.debug(seed=seed))
    assert stage.value("luck") == luck


def test_sessions_hold_a_game_each(stage, start_server):
    server = start_server(version=schemas.STATELESS)
    stage = Stage(stage.build(COUNTER).root, server)
    first, second = (stage.debug()["sessionId"] for _ in range(2))
    stage.step(5, sessionId=first)
    assert [stage.value("ticks", sessionId=handle) for handle in (first, second)] == [6, 1]
    server.call("close_session", sessionId=first)
    assert server.refuse("step_frames", frames=1, sessionId=first).startswith("SESSION_NOT_FOUND")
    assert stage.step(sessionId=second)["frame"] == 2
