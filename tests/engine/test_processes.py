import os
import signal

import pytest
from support import schemas
from support.project import is_alive, wait_until

ENDLESS_SETTER = """
extends Node2D
@export var x = 0:
    set(value):
        FileAccess.open("res://.godot/spinning", FileAccess.WRITE)
        while true: pass
"""


def play(game, source, **options):
    game.write("main.gd", "extends Node2D\n" + source)
    return game.call("run_project", headless=True, **options)


def output_when(server, condition, **session):
    return wait_until(
        lambda: condition(report := server.call("get_debug_output", **session)) and report
    )


def games(server):
    return [pid for pid, command in server.descendants().items() if " -d " in command]


def test_an_error_surfaces_in_a_flood_and_a_second_read_gives_only_what_is_new(game):
    play(
        game,
        """
var n = 0
func _process(_delta):
    for i in 300:
        n += 1
        print("line ", n)
    if n == 600: push_error("the one")
""",
    )
    report = output_when(game.server, lambda report: report["cursor"] > 30_000)
    [error] = [d for d in report["diagnostics"] if d["severity"] == "error"]
    assert (error["message"], error["file"], error["line"], error["count"]) == (
        "the one",
        "res://main.gd",
        8,
        1,
    )
    assert report["truncated"] and report["running"]

    newer = wait_until(
        lambda: game.server.call("get_debug_output", since=report["cursor"])["output"]
    )
    last = max(int(line.split()[1]) for line in report["output"] if line.startswith("line"))
    assert min(int(line.split()[1]) for line in newer if line.startswith("line")) > last
    only = game.server.call("get_debug_output", severity="error")
    assert only["diagnostics"] == [error] and only["output"] == []


def test_errors_breakpoints_and_warnings_never_wait_at_a_prompt(game):
    play(
        game,
        """
func _ready():
    var unused = 1
    load("res://broken.gd")
    breakpoint
    crash(null)
    print("onward")
func crash(nothing):
    nothing.explode()
"""
        + (game.write("broken.gd", "func f(:\n") or ""),
    )
    report = output_when(game.server, lambda report: "onward" in report["output"])
    places = {(d["severity"], d["file"], d["line"]) for d in report["diagnostics"]}
    assert {
        ("warning", "res://main.gd", 4),
        ("error", "res://broken.gd", 1),
        ("error", "res://main.gd", 10),
    } <= places


def test_a_second_run_replaces_the_first(game):
    play(game, 'func _ready(): print("first")')
    [first] = games(game.server)
    play(game, 'func _ready(): print("second")')
    report = output_when(game.server, lambda report: "second" in report["output"])
    assert "first" not in report["output"] and not is_alive(first) and len(games(game.server)) == 1
    stopped = game.server.call("stop_project")
    assert (stopped["running"], stopped["signal"], stopped["exitCode"]) == (False, "SIGTERM", None)
    assert stopped["finalOutput"] == stopped["output"] and not games(game.server)


def test_the_exit_code_and_the_log_outlive_the_game(game):
    play(
        game, "func _ready():\n    await get_tree().create_timer(1).timeout\n    get_tree().quit(7)"
    )
    assert output_when(game.server, lambda report: not report["running"])["exitCode"] == 7
    assert game.server.call("stop_project")["message"] == "The game had already ended."


def test_a_timeout_stops_even_an_endless_loop(game):
    game.write(
        "runner.gd", "extends CharacterBody2D\nfunc _process(_delta):\n    while true: pass\n"
    )
    game.call("run_scene", scenePath="runner.tscn", headless=True, timeoutMs=700)
    assert output_when(game.server, lambda report: not report["running"])["timedOut"]


def test_what_cannot_start_is_an_error(start_server, game, project, tmp_path):
    assert game.server.refuse("get_debug_output").startswith("NOT_RUNNING")
    assert "has no main scene" in project.refuse("run_project", headless=True)
    assert game.refuse("run_project").startswith("NO_DISPLAY")
    dying = tmp_path / "godot"
    dying.write_text(
        '#!/bin/sh\n[ "$1" = --version ] && echo 4.6.3.stable && exit\necho no driver >&2; exit 3\n'
    )
    dying.chmod(0o755)
    error = game.using(start_server(GODOT_PATH=dying)).refuse("run_project", headless=True)
    assert error.startswith("ENGINE_FAILED") and "code 3" in error and "no driver" in error


def test_a_fresh_clone_runs_with_its_classes_and_uids(game):
    game.write(
        "project.godot", game.read("project.godot").replace("res://main.tscn", "uid://dma1nsc3n3y3")
    )
    before = game.files()
    game.call("run_project", headless=True)
    assert (
        output_when(game.server, lambda report: "score: 6" in report["output"])["counts"]["errors"]
        == 0
    )
    assert game.files() == before


@pytest.mark.parametrize("ending", ["close", "SIGTERM", "SIGKILL"])
def test_nothing_outlives_the_server(game, ending):
    game.set("main.tscn", "Ground", {"z_index": 1})
    play(game, 'func _ready():\n    OS.create_process("sleep", ["600"])\n    while true: pass')
    wait_until(
        lambda: any(command.startswith("sleep") for command in game.server.descendants().values())
    )
    family = game.server.descendants()
    assert len(family) == 4
    if ending == "close":
        game.server.close()
    else:
        game.server.process.send_signal(signal.Signals[ending])
        game.server.process.wait()
    wait_until(lambda: not any(map(is_alive, family)))
    assert not list((game.server.home / "tmp").iterdir())


def test_handles_are_independent_and_limited(start_server, game):
    server = start_server(version=schemas.STATELESS)
    game = game.using(server)
    assert server.refuse("get_debug_output").startswith("SESSION_NOT_FOUND: sessionId is missing")
    assert game.refuse("run_project").startswith("NO_DISPLAY")
    launches = [game.start("run_project", headless=True, timeoutMs=1) for _ in range(15)]
    idle = [server.finish(launch)["sessionId"] for launch in launches]
    handle = game.call("run_project", headless=True)["sessionId"]
    assert len({handle, *idle}) == 16
    assert game.refuse("run_project", headless=True).startswith("LIMIT_EXCEEDED")

    assert server.call("close_session", sessionId=idle[0])["closed"]
    assert game.refuse("list_project_files", sessionId=idle[0]).startswith("SESSION_NOT_FOUND")
    assert server.call("get_debug_output", sessionId=idle[1])["timedOut"]
    assert game.call("run_project", headless=True, sessionId=handle)["sessionId"] == handle
    assert server.call("get_debug_output", session_id=handle)["running"]
    server.call("close_session", sessionId=handle)
    assert not games(server)


def test_a_stuck_call_reports_progress_blocks_nothing_and_can_be_cancelled(game):
    game.write("main.gd", ENDLESS_SETTER)
    before, server = game.files(), game.server
    arguments = {
        "projectPath": str(game.root),
        "scenePath": "main.tscn",
        "nodePath": ".",
        "properties": {"x": 1},
    }
    stuck = server.send(
        "tools/call", name="set_node_properties", arguments=arguments, _meta={"progressToken": "t"}
    )
    wait_until((game.root / ".godot/spinning").exists)
    [worker] = server.workers()
    assert game.call("list_project_files")["total"] == 7
    wait_until(lambda: server.request("ping") and len(server.notifications) >= 2)
    assert [n["params"]["progress"] for n in server.notifications[:2]] == [1, 2]
    assert server.notifications[0]["params"]["progressToken"] == "t"

    server.notify("notifications/cancelled", requestId=stuck)
    wait_until(lambda: not is_alive(worker))
    assert game.files() == before
    assert game.set("main.tscn", "Ground", {"z_index": 1}) == ["+z_index = 1"]
    assert not server.has_answered(stuck)


def test_a_worker_that_dies_is_reported_and_replaced(game):
    game.write(
        "main.gd",
        'extends Node2D\n@export var x = 0:\n    set(value):\n        print("last words")\n        OS.kill(OS.get_process_id())\n',
    )
    error = game.refuse(
        "set_node_properties", scenePath="main.tscn", nodePath=".", properties={"x": 1}
    )
    assert error.startswith("ENGINE_FAILED") and "last words" in error
    assert game.set("main.tscn", "Ground", {"z_index": 1})
    [worker] = game.server.workers()
    os.kill(worker, signal.SIGKILL)
    wait_until(lambda: not os.path.exists(f"/proc/{worker}"))  # noqa: PTH110
    assert game.set("main.tscn", "Ground", {"z_index": 2})


def test_an_idle_worker_exits(start_server, game):
    game = game.using(start_server(GODOT_WORKER_IDLE_SECONDS="1"))
    game.set("main.tscn", "Ground", {"z_index": 1})
    wait_until(lambda: not game.server.workers())
    assert game.set("main.tscn", "Ground", {"z_index": 2})
