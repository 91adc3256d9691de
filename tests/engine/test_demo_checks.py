"""Validation, lint and moves on Godot's official demos."""

import json
import re

import pytest
from support.paths import DEMO_NAMES

# Model-labelled, by reading the demos. A file that is missing from the checkout needs no entry.
DEFECTS = {
    "2d/finite_state_machine": ["States/Stagger"],
    "2d/platformer": ["Explosion:scale_amount"],
    "3d/material_testers": ["_on_use_reflection_probes_toggled"],
    "compute/heightmap": ["HBoxContainer2/Label2"],
    "xr/openxr_hand_tracking_demo": ["_on_body_entered", "_on_body_exited"],
    # Properties from Godot 4.7.
    "3d/csg": ["autosmooth"],
    "misc/hdr_output": ["custom_maximum_size"],
}
LOAD = "for path in %s: load(path)"


def is_missing(project, message):
    if uid := re.match(r"no file has the UID (uid://\w+)", message):
        files = project.files()
        return not any(uid[1].encode() in files[path] for path in files if path != "project.godot")
    path = re.match(r"res://(.*) does not exist", message)
    return path and not (project.root / path[1]).exists()


@pytest.mark.parametrize("name", DEMO_NAMES)
def test_every_error_and_finding_is_real(demo, name):
    project = demo(name)
    result = project.call("validate_project", timeoutMs=80_000)
    assert "timedOut" not in result
    scripts = [f"res://{p}" for p in project.call("list_project_files", type="script")["scripts"]]
    project.judge(LOAD % json.dumps([s for s in scripts if s.endswith(".gd")]), allow_errors=True)
    refused = re.findall(r"SCRIPT ERROR: Parse Error.*\n.*\((res://.*):\d+\)", project.last_stderr)
    assert {file["path"] for file in result["results"] if not file["valid"]} == set(refused)

    for finding in project.call("lint_project", pattern="**")["findings"]:
        message = finding["message"]
        assert is_missing(project, message) or any(d in message for d in DEFECTS.get(name, [])), (
            finding
        )


def condition(project):
    """What a player, the checks and a fresh engine that loads every scene make of the project."""
    steps = [{"op": "input", "event": {"kind": "action", "action": "move_right"}, "frames": 120}]
    steps += [{"op": "random_input", "frames": 240, "actions": ["move_left", "move_right"]}]
    played = project.call("run_playtest", steps=steps, headless=True, seed=3)
    assert played["passed"], played
    verdict = project.call("validate_project")
    assert verdict["valid"]
    scenes = [f"res://{p}" for p in project.call("list_project_files", type="scene")["scenes"]]
    project.judge(LOAD % json.dumps(scenes), allow_errors=True)
    complaints = len(re.findall("ERROR|WARNING", project.last_stderr.partition("ANSWERED")[0]))
    findings = project.call("lint_project")["counts"]
    return played["stateHash"], verdict["checked"], verdict["counts"], findings, complaints


@pytest.mark.parametrize(
    "name, script, texture, folder",
    [
        ("2d/platformer", "player/player.gd", "level/tiles.webp", "level"),
        ("2d/role_playing_game", "grid_movement/pawns/pawn.gd", "grid_movement/pawns/character.png", "combat"),
        ("3d/platformer", "player/player.gd", "stage/tiles_albedo.webp", "stage"),
    ],
)  # fmt: skip
def test_a_demo_plays_as_before_after_moves(demo, name, script, texture, folder):
    project = demo(name)
    project.call("validate_project", timeoutMs=80_000)
    before = condition(project)
    for source in [script, texture, folder]:
        target = f"moved here/{source.rpartition('/')[2]}"
        result = project.call("move_file", **{"from": source, "to": target})
        assert result["rewritten"] and "warnings" not in result
        assert condition(project) == before, source
