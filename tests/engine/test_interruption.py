"""A server that is killed in the middle of a move or a save leaves the project whole.

GODOT_MCP_KILLS=N kills N servers in each test. With -s, it prints when they died.
"""

import contextlib
import os
import random
import time
from collections import Counter

from support.project import op, wait_until

KILLS = int(os.environ.get("GODOT_MCP_KILLS", "20"))
USERS = 30


def duration(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def kill_after(server, seconds):
    time.sleep(seconds)
    server.process.kill()
    server.process.wait()
    server.release()


def settled_files(project):
    """The reaper removes a save's temporary file, a moment after the server has gone."""
    wait_until(lambda: not list(project.root.rglob(".godot-mcp-*")))
    return project.files()


def test_an_interrupted_move_is_undone_by_the_next_call(game, start_server):
    for n in range(USERS):
        game.write(f"users/{n}.gd", 'const A = preload("res://coin.gd")\n')
    places = ["coin.gd", "new/folder/coin.gd"]
    moves = [{"from": places[i], "to": places[1 - i]} for i in range(2)]
    states, seconds = [], []
    for move in moves:
        states.append(game.files())
        seconds.append(duration(lambda move=move: game.call("move_file", **move)))
    assert game.files() == states[0]

    chance, at, outcomes = random.Random(1), 0, Counter()
    # Chance may miss the middle of every move, so it goes on until one is hit.
    while outcomes.total() < KILLS or not outcomes["undone"]:
        assert outcomes.total() < KILLS + 200
        victim = start_server()
        game.using(victim).start("move_file", **moves[at])
        kill_after(victim, chance.uniform(0, 1.5 * min(seconds)))
        was_whole = settled_files(game) in states
        game.call("get_project_info")
        now = states.index(game.files())
        assert was_whole or now == at
        outcomes["undone" if not was_whole else "done" if now != at else "not begun"] += 1
        at = now
    assert game.call("validate_project")["valid"]
    print("OUTCOMES", dict(outcomes))


def test_an_edit_made_after_the_interruption_is_kept(game, start_server):
    line = 'const A = preload("res://coin.gd")\n'
    for n in range(300):
        game.write(f"users/{n:03}.gd", line)
    victim = start_server()
    game.using(victim).start("move_file", **{"from": "coin.gd", "to": "b.gd"})
    while game.read("users/000.gd") == line:
        pass
    kill_after(victim, 0)
    game.write("users/000.gd", "# mine\n")
    game.call("get_project_info")
    assert game.read("users/000.gd") == "# mine\n"
    assert len({game.read(f"users/{n:03}.gd") for n in range(1, 300)}) == 1


def test_a_save_outlasts_the_late_reaper_of_a_dead_server(game):
    game.write("main.tscn", game.read("main.tscn") + "; padding\n" * 200_000)
    temporary = game.root / ".godot-mcp-saving"
    for n in range(100):
        before = (game.root / "main.tscn").stat().st_ino
        renaming = op("rename_node", ".", newName=f"Name{n}")
        started = game.start("modify_scene", scenePath="main.tscn", operations=[renaming])
        reaped = False
        while not reaped and (game.root / "main.tscn").stat().st_ino == before:
            with contextlib.suppress(FileNotFoundError):
                temporary.unlink()
                reaped = True
        game.server.finish(started)
        assert f'name="Name{n}"' in game.read("main.tscn")
        if reaped:
            return
    raise AssertionError("no save was caught in the act")


def test_an_interrupted_save_leaves_the_old_file_or_the_new(game, start_server):
    nodes = "".join(f'\n[node name="N{n}" type="Node" parent="."]\n' for n in range(5000))
    game.write("main.tscn", game.read("main.tscn") + nodes)
    names = ["Ground", "Floor"]
    edits = [
        {"scenePath": "main.tscn", "operations": [{"op": "rename_node", "nodePath": names[i], "newName": names[1 - i]}]}
        for i in range(2)
    ]  # fmt: skip
    states, seconds = [], []
    for edit in edits:
        states.append(game.files())
        seconds.append(duration(lambda edit=edit: game.call("modify_scene", **edit)))

    chance, at, outcomes = random.Random(1), 0, Counter()
    for _ in range(KILLS):
        victim = start_server()
        # A queue of saves, so that one is under way whenever the end comes.
        for n in range(8):
            game.using(victim).start("modify_scene", **edits[(at + n) % 2])
        kill_after(victim, chance.uniform(0, 6 * min(seconds)))
        now = states.index(settled_files(game))
        outcomes["changed" if now != at else "as before"] += 1
        at = now
    assert game.call("modify_scene", **edits[at])["changed"]
    print("OUTCOMES", dict(outcomes))
