import os
from pathlib import Path

import pytest
from support.paths import godot
from support.project import wait_until


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def posing_as(path, version, prelude=""):
    """The real engine, claiming another version."""
    return script(
        path, f'[ "$1" = --version ] && echo {version} && exit\n{prelude}\nexec "{godot()}" "$@"'
    )


def test_the_text_is_the_version_alone(server):
    result = server.call("get_godot_version")
    assert server.last["content"][0]["text"] == result["version"]
    assert result["version"].startswith("4.")


@pytest.mark.parametrize(
    "inner", ["Godot_v4.6-stable_linux.x86_64", "Godot.app/Contents/MacOS/Godot"]
)
def test_a_folder_or_an_app_is_resolved(start_server, tmp_path, inner):
    program = posing_as(tmp_path / "a b" / inner, "4.6.stable")
    script(tmp_path / "a b/godot-mcp", "exit 1")
    given = tmp_path / "a b" / ("Godot.app" if ".app" in inner else "")
    assert start_server(GODOT_PATH=given).call("get_godot_version")["path"] == str(program)


@pytest.mark.parametrize(
    "body, complaint",
    [
        (None, "ENGINE_NOT_FOUND: GODOT_PATH is"),
        (
            "echo 3.5.3.stable.official; exit 255",
            "is Godot 3.5.3.stable.official; set GODOT_PATH to Godot 4",
        ),
        (
            "echo 'libX.so: not found' >&2; exit 1",
            "exited with code 1. Its last output:\nlibX.so: not found",
        ),
        ("echo hello", "--version failed"),
    ],
)
def test_a_godot_path_that_does_not_work_is_never_passed_over(
    start_server, tmp_path, game, body, complaint
):
    posing_as(tmp_path / "bin/godot", "4.6.stable")
    given = script(tmp_path / "given", body) if body else tmp_path / "absent"
    server = start_server(GODOT_PATH=given, PATH=f"{tmp_path}/bin:/usr/bin:/bin")
    assert complaint in server.refuse("get_godot_version")
    assert game.using(server).call("list_project_files")["total"] == 7


def test_the_search_skips_what_does_not_work_and_prefers_the_newest(start_server, tmp_path):
    if any(
        list(Path(folder).glob("godot*"))
        for folder in ("/usr/bin", "/usr/local/bin", "/snap/bin", "/opt")
    ):
        pytest.skip("a Godot is installed system-wide, and would be found first")
    script(tmp_path / "bin/godot", "echo 3.6.stable; exit 255")
    for version in ("4.9", "4.10", "4.10.2", "4.5.1"):
        posing_as(
            tmp_path / f"me/Downloads/Godot_v{version}-stable_linux.x86_64", version + ".stable"
        )
    server = start_server(GODOT_PATH=None, PATH=tmp_path / "bin", HOME=tmp_path / "me")
    assert server.call("get_godot_version")["version"] == "4.10.2.stable"
    lost = start_server(GODOT_PATH=None, PATH="/no/such")
    assert lost.refuse("get_godot_version").startswith("ENGINE_NOT_FOUND: Godot is not on PATH")


def test_a_replaced_engine_is_noticed(start_server, tmp_path):
    server = start_server(GODOT_PATH=posing_as(tmp_path / "godot", "4.5.stable"))
    assert server.call("get_godot_version")["version"] == "4.5.stable"
    posing_as(tmp_path / "godot", "4.6.1.stable")
    assert server.call("get_godot_version")["version"] == "4.6.1.stable"


def test_a_windows_engine_is_refused_under_wsl(start_server, game):
    server = start_server(GODOT_PATH="/mnt/c/Godot/Godot.exe", WSL_DISTRO_NAME="Debian")
    assert "use a Linux Godot" in game.using(server).refuse("run_project", headless=True)
    assert game.using(server).call("list_project_files")["total"] == 7


def test_an_old_engine_runs_games_and_says_what_editing_needs(start_server, tmp_path, game):
    old = game.using(start_server(GODOT_PATH=posing_as(tmp_path / "godot", "4.3.stable")))
    assert "needs Godot 4.4 or later" in old.refuse("create_scene", scenePath="a.tscn")
    assert "cannot report script warnings" in old.call("run_project", headless=True)["message"]


@pytest.mark.parametrize("prompts", [False, True])
def test_the_debugger_is_used_only_if_it_never_prompts(start_server, tmp_path, game, prompts):
    without_flag = 'for a; do shift; [ "$a" = --ignore-error-breaks ] || set -- "$@" "$a"; done'
    engine = posing_as(tmp_path / "godot", "4.5.1.stable", without_flag if prompts else "")
    game.write("coin.gd", 'extends Area2D\nfunc _ready():\n    breakpoint\n    print("onward")\n')
    server = start_server(GODOT_PATH=engine)
    launched = game.using(server).call("run_project", headless=True)
    assert ("cannot report script warnings" in launched["message"]) == prompts
    wait_until(lambda: "onward" in server.call("get_debug_output")["output"])


def test_it_works_with_no_environment_from_the_root_folder(start_server, game):
    unset = dict.fromkeys(["PATH", "HOME", "XDG_CACHE_HOME"])
    bare = game.using(start_server(cwd="/", **unset))
    before = set(game.files())
    assert bare.set("main.tscn", "Ground", {"z_index": 2}) == ["+z_index = 2"]
    assert set(game.files()) == before
    assert "forward DISPLAY" in bare.refuse("run_project")


def test_a_game_in_an_awkward_folder_shows_awkward_text(game, tmp_path):
    (tmp_path / "a b").mkdir()
    game.root = game.root.rename(tmp_path / "a b/é")
    text = 'a "b" \\ 100%s\n😀'
    game.call(
        "add_node",
        scenePath="main.tscn",
        nodeType="Label",
        nodeName="Sign",
        properties={"text": text},
    )
    shown = {"op": "assert", "nodePath": "Sign", "property": "text", "expected": text}
    result = game.call("run_playtest", steps=[shown], headless=True)
    assert result["passed"] and result["steps"][0]["actual"] == text


def test_an_engines_version_is_asked_for_once_and_again_when_it_changes(start_server, tmp_path):
    engine, asked = tmp_path / "godot", tmp_path / "asked"

    def version_after_installing(version):
        if version:
            engine.write_text(f"#!/bin/sh\necho >>'{asked}'\necho {version}\nexit\n")
            os.truncate(engine, 21 << 20)
            engine.chmod(0o755)
        server = start_server(GODOT_PATH=engine, XDG_CACHE_HOME=tmp_path / "cache", HOME=tmp_path)
        return server.call("get_godot_version")["version"], len(asked.read_text())

    assert version_after_installing("4.5.stable") == ("4.5.stable", 1)
    assert version_after_installing(None) == ("4.5.stable", 1)
    assert version_after_installing("4.6.stable") == ("4.6.stable", 2)
