import json
import re
import subprocess

import pytest
from support.paths import BINARY, ROOT, godot
from support.server import environment


@pytest.fixture
def run(tmp_path):
    def command(*words, input=None, **variables):
        env = environment(tmp_path / "home", **variables)
        return subprocess.run(
            [BINARY, *words], input=input, capture_output=True, text=True, env=env
        )

    return command


def test_the_version_is_the_builds(run):
    version = re.search(r"\bversion: '(.+)'", (ROOT / "meson.build").read_text())[1]
    assert run("--version").stdout == f"godot-mcp {version}\n"
    assert "godot-mcp doctor" in run("--help").stdout


def test_call_takes_json_a_file_or_stdin(run, game, tmp_path):
    arguments = json.dumps({"projectPath": str(game.root), "type": "scene"})
    (tmp_path / "arguments.json").write_text("\ufeff" + arguments)
    for word in (arguments, f"@{tmp_path}/arguments.json", "@-"):
        ran = run("call", "list_project_files", word, input=arguments)
        assert (ran.returncode, ran.stderr) == (0, "")
        assert json.loads(ran.stdout)["scenes"] == ["coin.tscn", "main.tscn", "runner.tscn"]


def test_a_failed_call_exits_with_1_and_a_bad_command_with_2(run):
    failed = run("call", "get_project_info", '{"projectPath":"/no/such"}')
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.startswith("Error: PROJECT_NOT_FOUND: ")
    for words in (
        ["cal"],
        ["call"],
        ["call", "nope"],
        ["call", "add_node", "{"],
        ["schema", "--format", "xml"],
    ):
        assert run(*words).returncode == 2


def test_call_waits_for_a_game_and_shows_its_output(run, game):
    game.write(
        "coin.gd",
        'extends Area2D\nfunc _on_body_entered(_body):\n    print("bye")\n    get_tree().quit()\n',
    )
    ran = run("call", "run_project", json.dumps({"projectPath": str(game.root), "headless": True}))
    assert ran.returncode == 0 and json.loads(ran.stdout)["scene"] == "res://main.tscn"
    assert "Coin Run has 4 nodes at the top\nbye\n" in ran.stderr


def test_schema_prints_the_exported_contract(run):
    exported = json.loads((ROOT / "generated/tools.json").read_text())
    assert json.loads(run("schema").stdout) == exported
    assert json.loads(run("schema", "add_node").stdout) in exported["tools"]
    page = run("schema", "add_node", "--format", "markdown").stdout
    assert page.startswith("### add_node") and page.strip() in (ROOT / "docs/tools.md").read_text()


def test_doctor_says_what_is_there_and_what_is_not(run):
    healthy = run("doctor", GODOT_READ_ONLY="1")
    assert healthy.returncode == 0 and godot() in healthy.stdout and "read-only" in healthy.stdout
    assert re.search(r"^missing +display", run("doctor", PATH="/nowhere").stdout, re.MULTILINE)
    broken = run("doctor", GODOT_PATH="/no/such/godot")
    assert broken.returncode == 1 and re.search(
        r"^missing +engine +GODOT_PATH", broken.stdout, re.MULTILINE
    )
