"""Scenario files: as stored, and as run by the playtest command."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from support.games import Picture, frames, holds
from support.paths import BINARY
from support.project import png
from support.server import environment

VERSION_1 = Path(__file__).with_name("stored") / "scenario_version_1.json"


def scenario(*steps, **options):
    return json.dumps({"format": 1, "steps": steps} | options)


def test_a_stored_version_1_scenario_plays_as_it_did(game):
    stored = VERSION_1.read_bytes()
    game.write("clean.json", stored)
    game.write("saved.json", b"\xef\xbb\xbf" + stored.replace(b"\n", b"\r\n"))
    clean = game.call("run_playtest", scenarioPath="clean.json")
    assert (clean["passed"], clean["seed"], clean["runs"], clean["frame"]) == (True, 7, 2, 265)
    saved = game.call("run_playtest", scenarioPath="saved.json", repeat=1, seed=8)
    assert (saved["steps"], saved["seed"], saved["runs"]) == (clean["steps"], 8, 1)


def test_a_bad_scenario_is_refused_with_the_cause(game):
    for text, words in [
        ('{"format": 1,\n"steps": [}', "line 2"),
        (scenario(frames(1), format=2), "newer format"),
        (json.dumps({"steps": [frames(1)]}), "format"),
        (scenario({"op": "frames", "framse": 1}), "'frames'"),
        (scenario(frames(1), scenePath="../other.tscn"), "INVALID_PATH"),
    ]:
        game.write("bad.json", text)
        error = game.refuse("run_playtest", scenarioPath="bad.json")
        assert words in error and "bad.json" in error


def test_the_command_reports_each_file_and_keeps_the_images_of_failures(game, tmp_path):
    game.write("tests/good.json", scenario(frames(60), holds("Score.total == 6")))
    game.write("tests/red.png", png(320, 180))
    game.write("tests/.gdignore", "")
    comparison = {"op": "compare_screenshot", "baselinePath": "res://tests/red.png"}
    game.write("tests/bad.json", scenario(holds("'<&>' == '\x01'"), comparison))
    game.write("tests/torn.json", "{")

    def run(*words):
        command, env = [BINARY, "playtest", *words], environment(tmp_path / "home")
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert run("game/tests/good.json").returncode == 0
    assert "expected: playtest" in run("--junit").stderr
    files = [f"game/tests/{name}.json" for name in ("good", "bad", "torn", "none")]
    ran = run(*files, "--junit", "out/report.xml")
    assert (ran.returncode, ran.stdout.splitlines()[-1]) == (1, "1 of 4 passed")
    suite = ElementTree.parse(tmp_path / "out/report.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "2"]
    assert [[part.tag for part in case] for case in suite] == [
        [],
        ["failure"],
        ["error"],
        ["error"],
    ]
    assert "<&>" in suite[1][0].get("message")
    diff, frame = sorted((tmp_path / "playtest-failures").iterdir())
    assert Picture(diff.read_bytes()).at(5, 5) == (255, 0, 255) and frame.name in suite[1][0].text
    assert not list((tmp_path / "home/tmp").glob("godot-mcp-*"))
