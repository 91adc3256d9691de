"""Games that hang, crash, quit or flood, and what is left behind."""

import os
import signal
from pathlib import Path

import pytest
from support.games import Stage, errors_of, evaluate, frames, holds
from support.project import is_alive, wait_until

AT_FRAME_5 = "func _process(_d):\n    if Engine.get_process_frames() == 5:\n        print('last words')\n        %s\n"
SAVING = """
var found = FileAccess.get_file_as_string("user://save")
func _ready(): FileAccess.open("user://save", FileAccess.WRITE).store_string(found + "+")
"""


def games(server):
    return [pid for pid, command in server.descendants().items() if "--fixed-fps" in command]


def test_errors_and_breakpoints_are_diagnostics_and_no_prompt(stage):
    stage.build(AT_FRAME_5 % "breakpoint\n        var n = null\n        n.fly()").debug()
    [error] = errors_of(stage.step(10))
    assert (error["file"], error["line"]) == ("res://main.gd", 7) and "fly" in error["message"]
    assert not errors_of(stage.step(10))
    result = stage.play(frames(10), holds("true"))
    assert (
        not result["passed"] and result["completedSteps"] == 2 and errors_of(result)[0]["line"] == 7
    )

    stage.build("func f(:")
    assert errors_of(stage.debug())[0]["file"] == "res://main.gd"
    assert stage.step()["frame"] == 2
    assert not stage.play(frames(1))["passed"]


@pytest.mark.parametrize(
    ("ending", "words"),
    [("get_tree().quit(3)", "code 3"), ("OS.kill(OS.get_process_id())", "SIGKILL")],
)
@pytest.mark.parametrize("paused", [True, False])
def test_a_game_that_ends_leaves_its_last_output(stage, ending, words, paused):
    stage.build(AT_FRAME_5 % ending).debug(paused=paused)
    for _ in range(2):
        error = stage.server.refuse("step_frames", frames=100)
        assert words in error and "last words" in error
    assert error.startswith("NOT_RUNNING")
    result = stage.play(frames(2), frames(100))
    assert (result["code"], result["completedSteps"]) == ("RUNTIME_ERROR", 1)
    assert words in result["error"] and "last words" in result["output"]
    assert stage.debug()["running"]


def test_an_endless_loop_is_an_error_and_the_next_call_works(stage, start_server):
    stage.build(AT_FRAME_5 % "while true: OS.delay_msec(10)")
    stepped, running, played = (Stage(stage.root, start_server()) for _ in range(3))
    stepped.debug()
    running.debug(paused=False)
    wait_until(lambda: "last words" in running.server.call("get_debug_output")["output"])
    calls = [
        (game.server, game.server.start("step_frames", frames=100, timeoutMs=300))
        for game in (stepped, running)
    ]
    result = played.play(frames(100), timeoutMs=3000)
    assert (result["code"], result["stopped"]) == ("TIMEOUT", True)
    assert "endless loop" in result["error"]
    for server, call in calls:
        with pytest.raises(Exception, match=r"(?s)^TIMEOUT.*endless loop.*last words"):
            server.finish(call)
        assert not games(server)
    assert stepped.debug()["running"] and stepped.step(2)["frame"] == 3


def test_a_slow_or_cancelled_request_leaves_the_game_frozen(stage):
    stage.build("var n = 0\nfunc _process(_d):\n    n += 1\n    OS.delay_msec(20)").debug()
    result = stage.step(100_000, timeoutMs=200, watch=["n"])
    assert result["timedOut"] and result["watch"]["n"] == result["frame"] == result["frames"] + 1
    assert stage.value("OS.delay_msec(400)\nreturn 1", timeoutMs=100) == 1

    stage.value("get_tree().process_frame.connect(func(): FileAccess.open('res://moved', 2))")
    _, request = stage.server.start("step_frames", frames=100_000)
    wait_until((stage.root / "moved").exists)
    stage.server.notify("notifications/cancelled", requestId=request)
    state = stage.server.call("set_debug_pause", paused=True)
    assert stage.value("n") == state["frame"] == stage.step()["frame"] - 1


def test_a_cancelled_playtest_ends_its_game(stage):
    stage.build("func _process(_d): OS.delay_msec(20)")
    _, request = stage.start("run_playtest", steps=[frames(100_000)])
    [pid] = wait_until(lambda: games(stage.server))
    stage.server.notify("notifications/cancelled", requestId=request)
    wait_until(lambda: not is_alive(pid))


def test_a_launch_that_fails_says_why(stage):
    stage.build("func _init(): OS.kill(OS.get_process_id())")
    assert "SIGKILL" in stage.refuse("start_debug_session", headless=True)
    stage.write("main.tscn", '[gd_scene format=3]\n[node name="A" type="Node" parent="Nowhere"\n')
    assert "main.tscn" in stage.refuse("start_debug_session", headless=True)
    stage.write("project.godot", "config_version=5\n")
    assert "no main scene" in stage.refuse("start_debug_session", headless=True)


def test_the_tools_need_a_game_under_control(stage):
    assert "start_debug_session" in stage.server.refuse("get_runtime_tree")
    stage.build().call("run_project", headless=True)
    assert "not under control" in stage.server.refuse("step_frames", frames=1)
    stage.debug()
    stage.server.call("stop_project")
    assert stage.server.refuse("get_runtime_tree").startswith("NOT_RUNNING")


def test_a_second_launch_reaps_the_first_and_has_its_own_log(stage):
    stage.build("func _ready(): print('one')").debug(paused=False)
    [first] = games(stage.server)
    stage.build("func _ready(): print('two')").debug()
    assert not is_alive(first) and len(games(stage.server)) == 1
    output = stage.server.call("get_debug_output")["output"]
    assert "two" in output and "one" not in output


def test_two_servers_on_one_project_leave_each_other_alone(stage, start_server):
    other = Stage(stage.build("var n = 0").root, start_server())
    stage.debug()
    other.debug()
    other.value("n = 5")
    other.server.close()
    assert stage.step(3, watch=["n"])["watch"] == {"n": 0}


def test_an_error_surfaces_among_prints_on_every_frame(stage):
    script = "func _process(_d):\n    print('x'.repeat(200))\n    printerr('y')\n"
    stage.build(script + "    if Engine.get_process_frames() == 9: push_error('the one')").debug()
    assert [error["message"] for error in errors_of(stage.step(10_000))] == ["the one"]
    cursor = stage.server.call("get_debug_output")["cursor"]
    assert not errors_of(stage.step(2))
    assert len(stage.server.call("get_debug_output", since=cursor)["output"]) == 2
    result = stage.play(frames(10_000))
    assert not result["passed"] and errors_of(result)[0]["message"] == "the one"


def test_a_leak_at_exit_fails_no_playtest(stage):
    stage.build("var leaked = Node2D.new()").passes(frames(2))


@pytest.mark.parametrize("ending", ["close", "kill"])
def test_a_session_changes_no_file_opens_no_port_and_dies_with_the_server(game, ending):
    before = game.files()
    Stage(game.root, game.server).debug(headless=False)
    family = game.server.descendants()
    assert any("Xvfb" in command for command in family.values())
    tables = [Path(f"/proc/net/{name}") for name in ("tcp", "tcp6", "udp", "udp6")]
    rows = [row for table in tables if table.exists() for row in table.read_text().splitlines()[1:]]
    sockets = {f"socket:[{row.split()[9]}]" for row in rows}
    for pid in family:
        assert not sockets & {str(link.readlink()) for link in Path(f"/proc/{pid}/fd").iterdir()}
    if ending == "kill":
        os.kill(game.server.process.pid, signal.SIGKILL)
        game.server.process.wait()
    game.server.close()
    wait_until(lambda: not any(map(is_alive, family)))
    assert game.files() == before


@pytest.mark.parametrize(
    "settings",
    ["", '[application]\nconfig/use_custom_user_dir=true\nconfig/custom_user_dir_name="a/b"'],
)
def test_only_a_debug_session_touches_the_players_saves(stage, settings):
    stage.build(SAVING, settings=settings).debug()
    save = Path(stage.value("OS.get_user_data_dir()")) / "save"
    assert save.read_text() == "+" and save.is_relative_to(stage.server.home)
    stage.passes(holds("found == ''"), evaluate("found"), repeat=2)
    stage.passes(holds("found == '+'"), userData="copy", repeat=2)
    assert stage.value("found", projectPath=str(stage.root), scenePath="main.tscn") == ""
    assert save.read_text() == "+"
