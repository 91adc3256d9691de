"""Launching the editor, reading its log and closing it."""

import os
import shlex
import signal
import time

import pytest
from support import schemas
from support.editor import Probe, mailboxes, probed_game
from support.paths import godot
from support.project import is_alive, wait_until
from support.server import Server

EDITS = int(os.environ.get("GODOT_MCP_EDITOR_EDITS", "5"))
SLOW_AUTOLOAD = """
    @tool
    extends Node
    func _init():
        FileAccess.open("res://.godot/waiting", FileAccess.WRITE_READ).store_string(str(OS.get_process_id()))
        while FileAccess.file_exists("res://.godot/waiting"): OS.delay_msec(20)
"""


@pytest.fixture
def unseen(tmp_path, display):
    """The environment for a real editor that draws nothing, which takes a third of the time."""
    wrapper = tmp_path / "godot"
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.quote(godot())} --headless "$@"\n')
    wrapper.chmod(0o755)
    return {"GODOT_PATH": wrapper, "DISPLAY": display}


@pytest.fixture
def game(tmp_path, unseen):
    with probed_game(tmp_path, **unseen) as game:
        game.editors = []
        yield game
        for pid in filter(is_alive, game.editors):
            os.kill(pid, signal.SIGKILL)


def launch(game, **arguments):
    result = game.call("launch_editor", **arguments)
    game.editors.append(Probe(game).get("OS.get_process_id()"))
    return result


def test_with_no_editor_each_tool_says_what_to_do(project):
    assert project.refuse("launch_editor").startswith("NO_DISPLAY")
    assert "launch_editor" in project.server.refuse("view_log")
    assert "launch_editor" in project.server.refuse("control_editor", action="status")
    assert "launch_editor" in project.refuse("control_editor", action="status")
    assert project.server.call("quit_godot")["running"] is False


def test_an_editor_that_dies_while_loading_fails_the_launch_with_its_output(game):
    dying = '@tool\nextends Node\nfunc _init():\n    printerr("Last words")\n    OS.kill(%s)\n'
    game.write("score.gd", dying % "OS.get_process_id()")
    error = game.server.refuse("launch_editor", projectPath=str(game.root))
    assert error.startswith("ENGINE_FAILED") and "Last words" in error
    log = game.server.call("view_log")
    assert not log["running"] and "Last words" in log["errors"]


def test_a_broken_script_does_not_fail_the_launch_and_the_log_is_read_in_parts(game):
    game.write("coin.gd", "extends Area2D\nfunc f(:\n")
    result = launch(game)
    assert result["loaded"] and "res://coin.gd" in [d.get("file") for d in result["diagnostics"]]

    cursor = game.server.call("view_log")["cursor"]
    Probe(game).run('for n in 5: print("line ", n)\npush_warning("odd")\npush_error("wrong")')
    wait_until(lambda: game.server.call("view_log", since=cursor, severity="error")["diagnostics"])
    assert game.server.call("view_log", lineCount=2)["output"] == ["line 3", "line 4"]
    log = game.server.call("view_log", since=cursor)
    assert log["output"] == [f"line {n}" for n in range(5)]
    found = [(d["severity"], d["message"]) for d in log["diagnostics"]]
    assert sorted(found) == [("error", "wrong"), ("warning", "odd")]

    # The person closes it.
    Probe(game).run("probe.get_tree().create_timer(0.1).timeout.connect(probe.get_tree().quit)")
    wait_until(lambda: not game.server.call("view_log")["running"])
    assert game.server.call("quit_godot")["exitCode"] == 0 and not mailboxes(game)
    assert "line 4" in game.server.call("view_log")["output"]


def test_a_slow_editor_is_waited_for_and_learns_what_has_changed_meanwhile(game):
    game.write("score.gd", SLOW_AUTOLOAD)
    _, request = game.start("launch_editor")
    wait_until((game.root / ".godot/waiting").exists)
    game.editors.append(int(wait_until(lambda: game.read(".godot/waiting"))))
    game.server.notify("notifications/cancelled", requestId=request)
    game.call("set_project_setting", setting="application/config/name", value="Meanwhile")

    again = game.start("launch_editor")
    time.sleep(0.3)
    (game.root / ".godot/waiting").unlink()
    result = game.server.finish(again)
    assert (result["started"], result["loaded"]) == (False, True)
    assert Probe(game).get("OS.get_process_id()") == game.editors[0]
    assert Probe(game).get('ProjectSettings.get_setting("application/config/name")') == "Meanwhile"


def test_unsaved_work_is_lost_only_by_force(game, unseen):
    server = Server(game.server.home, version=schemas.STATELESS, **unseen)
    try:
        other = game.using(server)
        other.editors = game.editors
        session = {"sessionId": launch(other)["sessionId"]}
        before = game.read("main.tscn")
        Probe(game).edit_node("Coins", "z_index", 9)
        for tool in ("quit_godot", "close_session"):
            assert server.refuse(tool, **session).startswith("UNSAVED_WORK")
        assert other.refuse("launch_editor", **session).startswith("UNSAVED_WORK")
        state = server.call("control_editor", action="status", **session)
        assert state["unsaved"] == ["res://main.tscn"]

        assert launch(other, force=True, **session)["started"]
        assert not is_alive(game.editors[0]) and game.read("main.tscn") == before
        assert server.call("control_editor", action="status", **session)["unsaved"] == []

        # One that hangs cannot say what it holds.
        os.kill(game.editors[1], signal.SIGSTOP)
        assert server.call("quit_godot", force=True, **session)["running"] is False
        assert not is_alive(game.editors[1]) and not mailboxes(game)
    finally:
        server.close()


def test_the_editor_outlives_its_server_and_stays_protected(game, unseen):
    first = game.using(Server(game.server.home, **unseen))
    first.editors = game.editors
    launch(first)
    editor = Probe(game)
    editor.edit_node("Coins", "z_index", 9)
    first.server.process.kill()
    first.server.process.wait()
    wait_until(lambda: not list((game.server.home / "tmp").glob("godot-mcp-*")))

    editor.run('for n in 2000: print("Nobody reads this any more")')
    refusal = game.refuse("add_node", scenePath="main.tscn", nodeType="Node", nodeName="N")
    assert refusal.startswith("UNSAVED_WORK")
    assert game.call("control_editor", action="save")["savedFiles"] == ["res://main.tscn"]
    assert game.stored("res://main.tscn", "Coins", "z_index") == {"z_index": "9"}


def test_a_run_of_edits_saves_and_tab_changes_ends_in_a_clean_exit(game):
    launch(game)
    editor = Probe(game)
    for n in range(1, EDITS + 1):
        game.call("control_editor", action="select", scenePath="main.tscn", nodePaths=["Runner"])
        game.set("runner.tscn", ".", {"position": [n, 0], "z_index": n % 4000})
        editor.edit_node("Coins", "position", f"Vector2({n}, 0)")
        assert game.call("control_editor", action="save")["savedFiles"] == ["res://main.tscn"]
        assert editor.node("Runner", "z_index") == n % 4000
        game.call("control_editor", action="open_scene", scenePath="coin.tscn")
        game.set("main.tscn", "Hud/Score", {"text": str(n)})
    report = game.server.call("quit_godot")
    assert (report["exitCode"], report["counts"]["errors"]) == (0, 0), report["diagnostics"]
    assert game.stored("res://main.tscn", "Hud/Score", "text") == {"text": f'"{EDITS}"'}
    position = game.stored("res://main.tscn", "Coins", "position")
    assert position == {"position": f"Vector2({EDITS}, 0)"}
