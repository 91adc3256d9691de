"""What only Windows gets wrong. A stand-in plays the engine, so these also run under Wine."""

import json
import shutil
import subprocess
import threading

import pytest
from support.paths import BINARY, BUILD, WINDOWS, as_served
from support.project import wait_until
from support.server import environment
from support.stand_in import StandIns

pytestmark = pytest.mark.skipif(not WINDOWS, reason="needs a Windows build: scripts/test-windows")

AWKWARD = "a b/é 日本 🎮/100% & ^(x)"


def backslashed(path):
    return as_served(path).replace("/", "\\")


def moved(project, folder):
    folder.parent.mkdir(parents=True)
    project.root = project.root.rename(folder)
    return project


class Engines:
    """Stand-ins under Godot's names, in a folder with a space."""

    def __init__(self, folder):
        folder.mkdir()
        self.stand_ins = StandIns()
        self.program = folder / "Godot_v4.6.3-stable_win64.exe"
        self.console = folder / "Godot_v4.6.3-stable_win64_console.exe"
        for name in (self.program, self.console):
            shutil.copy(BUILD / "tests/stand-in.exe", name)
        self.variables = self.stand_ins.variables | {"GODOT_PATH": backslashed(self.program)}

    def answer_version(self):
        probe = self.stand_ins.next()
        assert probe.words[1:] == ["--version"]
        probe.print(b"4.6.3.stable.official\n")
        probe.exit(0)

    def run(self, project, tool="run_project", **arguments):
        started = project.start(tool, **arguments)
        self.answer_version()
        engine = self.stand_ins.next()
        engine.print(b"Godot Engine v4.6.3\n")
        project.server.finish(started)
        return engine

    def hold_open(self, path):
        variables = environment(self.program.parent, **self.variables)
        process = subprocess.Popen(BUILD / "tests/stand-in", env=variables)
        holder = self.stand_ins.next()
        holder.hold_open(as_served(path))
        return holder, process


@pytest.fixture
def engines(tmp_path):
    return Engines(tmp_path / "My Godot")


def test_stdio_is_binary(tmp_path):
    """In text mode Ctrl+Z would end the input, and each reply would end in CRLF."""
    requests = b'\x1a\r\n{"jsonrpc":"2.0","id":1,"method":"ping"}\r\n'
    output = subprocess.check_output([BINARY], input=requests, env=environment(tmp_path))
    assert b"\r" not in output and json.loads(output.splitlines()[-1])["id"] == 1


def test_the_command_line_is_utf8(game, tmp_path):
    game = moved(game, tmp_path / AWKWARD)
    arguments = json.dumps({"projectPath": backslashed(game.root)}, ensure_ascii=False)
    output = subprocess.check_output(
        [BINARY, "call", "get_project_overview", arguments], env=environment(tmp_path)
    )
    assert json.loads(output)["projectPath"] == as_served(game.root)


def test_paths_take_either_slash_and_either_drive_letter(game):
    root = backslashed(game.root)
    for given in (
        root,
        root + "\\",
        root[0].lower() + root[1:],
        "\\\\?\\" + root,
        root + "\\project.godot",
    ):
        overview = game.server.call("get_project_overview", projectPath=given)
        assert overview["projectPath"] == as_served(game.root)
    assert game.call("get_uid", filePath=root + "\\coin.gd")["file"] == "res://coin.gd"


def test_confinement_is_blind_to_case(start_server, game, tmp_path):
    game = moved(game, tmp_path / "Été" / "game")
    shutil.copytree(game.root, tmp_path / "Étés")
    roots = f"{backslashed(tmp_path / 'home0')};{backslashed(tmp_path / 'Été').upper()}"
    server = start_server(GODOT_ALLOWED_ROOTS=roots)
    shouted = backslashed(game.root).upper()
    assert server.call("list_project_files", projectPath=shouted)["total"] == 7
    assert game.using(server).call("get_uid", filePath=shouted + "\\coin.gd")["exists"]
    beside = backslashed(tmp_path / "Étés")
    assert server.refuse("list_project_files", projectPath=beside).startswith("OUTSIDE_ROOTS")
    for outside in (beside + "\\coin.gd", "..\\..\\Étés\\coin.gd", "C:coin.gd"):
        assert game.refuse("get_uid", filePath=outside).startswith("INVALID_PATH")


def test_names_that_windows_cannot_hold_are_refused(game):
    stream = backslashed(game.root) + "\\main.gd:hidden.tscn"
    for path in ("NUL.tscn", "com1/a.tscn", "a./b.tscn", "a /b.tscn", "what?.tscn", stream):
        error = game.refuse("save_scene", scenePath="coin.tscn", newPath=path)
        assert error.startswith("INVALID_PATH") and "Windows" in error
    error = game.refuse("export_project", preset="Any", outputPath="../what?/game.exe")
    assert error.startswith("INVALID_PATH") and "Windows" in error
    assert game.call("save_scene", scenePath="coin.tscn", newPath="console/null.tscn")["saved"]


def test_a_save_waits_for_a_file_that_is_briefly_open(game, engines):
    holder, process = engines.hold_open(game.root / "project.godot")
    error = game.refuse("set_main_scene", scenePath="coin.tscn")
    assert error.startswith("IO_ERROR") and "busy or locked" in error
    threading.Timer(0.3, holder.exit, [0]).start()
    game.call("set_main_scene", scenePath="coin.tscn")
    assert 'run/main_scene="res://main.tscn"' not in game.read("project.godot")
    assert process.wait() == 0


def test_the_console_wrapper_and_the_folder_both_lead_to_the_engine(start_server, engines):
    for given in (engines.console, engines.program.parent):
        server = start_server(**engines.variables | {"GODOT_PATH": backslashed(given)})
        started = server.start("get_godot_version")
        engines.answer_version()
        assert server.finish(started)["path"] == as_served(engines.program)


def test_arguments_and_output_arrive_whole(start_server, game, engines, tmp_path):
    game = moved(game, tmp_path / AWKWARD).using(start_server(**engines.variables))
    shutil.copy(game.root / "coin.tscn", game.root / "%PATH% é.tscn")
    engine = engines.run(game, "run_scene", scenePath="%PATH% é.tscn")
    assert as_served(game.root) in engine.words and "res://%PATH% é.tscn" in engine.words
    engine.print("héllo 🎮\n".encode())
    engine.print(b"ERROR: bad\n   at: _ready (res://main.gd:3)\n", stream=2)
    engine.exit(0xC0000005)
    wait_until(lambda: not game.server.call("get_debug_output")["running"])
    report = game.server.call("get_debug_output")
    assert (report["output"][-1], report["exitCode"]) == ("héllo 🎮", 0xC0000005)
    [error] = report["diagnostics"]
    assert (error["message"], error["file"], error["line"]) == ("bad", "res://main.gd", 3)


def test_the_engine_gets_the_folders_that_a_client_has_dropped(start_server, game, engines):
    dropped = dict.fromkeys(["HOME", "APPDATA", "LOCALAPPDATA"])
    engine = engines.run(game.using(start_server(**engines.variables, **dropped)))
    assert engine.data.endswith("\\AppData\\Roaming") and engine.cache.endswith("\\AppData\\Local")


@pytest.mark.parametrize("ending", ["stop", "exit", "close", "kill"])
def test_a_game_and_what_it_started_end_together(start_server, game, engines, ending):
    server = start_server(**engines.variables)
    engine = engines.run(game.using(server))
    engine.spawn_another()
    grandchild = engines.stand_ins.next()
    if ending == "stop":
        server.call("stop_project")
    elif ending == "exit":
        engine.exit(0)
    elif ending == "close":
        server.close()
    else:
        server.kill()
    assert engine.ends_within(30) and grandchild.ends_within(30)


def test_a_killed_server_leaves_no_files(game):
    game.set("main.tscn", "Ground", {"z_index": 1})
    temporary = game.server.home / "tmp"
    assert list(temporary.glob("godot-mcp-*"))
    game.server.kill()
    wait_until(lambda: not list(temporary.glob("godot-mcp-*")))


def test_the_editor_outlives_the_server(start_server, game, engines):
    server = start_server(**engines.variables)
    editor = engines.run(game.using(server), "launch_editor")
    server.kill()
    assert not editor.ends_within(1)
    editor.exit(0)
