"""Godot's official demos play the same way every time, on a busy machine too.

GODOT_MCP_REPEATS is the number of runs to compare.
"""

import os
import subprocess
import sys

import pytest
from support.games import Stage, event, frames, hold, holds

REPEATS = int(os.environ.get("GODOT_MCP_REPEATS", "2"))
SCENARIOS = {
    "2d/platformer": [
        {"op": "wait_until", "nodePath": "Level/Player", "expression": "is_on_floor()"},
        event("action", 60, action="move_right"),
        *hold("jump", 30),
        {"op": "assert", "nodePath": "Level/Player", "expression": "not is_on_floor()"},
        *hold("shoot", 60),
        {"op": "screenshot"},
        *hold("toggle_pause", 60),
        holds("get_tree().paused"),
        event("click", 60, text="Resume"),
        holds("not get_tree().paused"),
    ],
    "2d/dodge_the_creeps": [
        event("click", 1, text="Start"),
        *hold("move_up", 20),
        holds("$Player.position.y < $StartPosition.position.y"),
        {"op": "wait_until", "expression": "get_tree().has_group('mobs')"},
        {"op": "assert_signal", "signal": "child_exiting_tree", "maxFrames": 900},
        holds("score > 0"),
    ],
    "3d/squash_the_creeps": [
        *hold("move_left", 30),
        *hold("jump", 10),
        holds("$Player.position.x < 0 and $Player.position.y > 0.5"),
        frames(60),
        {"op": "wait_until", "expression": "get_tree().get_node_count_in_group('mob') > 1"},
        {"op": "assert_signal", "signal": "child_exiting_tree", "maxFrames": 900},
    ],
}


@pytest.fixture
def load():
    """Takes the processor in uneven bursts."""
    bursts = (
        "import random, time\nwhile True: sum(range(random.randrange(10**6))); time.sleep(0.005)"
    )
    busy = [subprocess.Popen([sys.executable, "-c", bursts]) for _ in range(2)]
    yield
    for process in busy:
        process.kill()
        process.wait()


@pytest.mark.parametrize("name", SCENARIOS)
def test_state_and_pixels_repeat(demo, load, name):
    game = demo(name)
    game.server.patience = 600
    result = Stage(game.root, game.server).passes(
        *SCENARIOS[name], repeat=REPEATS, timeoutMs=600_000
    )
    assert (result["runs"], result["mode"]) == (REPEATS, "drawn")
