"""The running game: debug sessions, captures and playtests."""

import json
import statistics
import subprocess
import time
from itertools import pairwise

from support.display import private_display
from support.paths import BUILD, DEMOS, godot

from .harness import median

PLAYER, ACTION = ("Level/Player", "move_right") if DEMOS else ("Runner", "jump")
TICKS, SCRIPT = (120, "player/player.gd") if DEMOS else (60, "runner.gd")
# The sample game quits after 300 ticks.
FRAMES = 600 if DEMOS else 250
# An autoload that tells when the bare engine has run its first frame, and then the rest.
STOPWATCH = f"""extends Node
func _ready():
	await get_tree().process_frame
	await (get_tree().process_frame if DisplayServer.get_name() == "headless" else RenderingServer.frame_post_draw)
	print("mark")
	await get_tree().create_timer({FRAMES / TICKS}).timeout
	print("mark")
	get_tree().quit()
"""
PEER_READ = f"""extends RefCounted
func execute(scene_tree: SceneTree) -> Variant:
	return scene_tree.current_scene.get_node("{PLAYER}").position
"""


def bare_engine(bench, project, display=None):
    """Milliseconds to the first frame and, when headless, for the frames after it."""
    mode = ["--audio-driver", "Dummy"] if display else ["--headless"]
    command = [godot(), "--path", project, "--fixed-fps", str(TICKS), *mode]
    marks, env = [time.perf_counter()], bench.environment(DISPLAY=display)
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    ) as run:
        while len(marks) < (2 if display else 3):
            line = run.stdout.readline()
            assert line, "the engine ended early"
            marks += [time.perf_counter()] * (line == b"mark\n")
        run.kill()
    return [(after - before) * 1000 for before, after in pairwise(marks)]


def read_position(client):
    return client.time("get_node_properties", nodePath=PLAYER, properties=["position"])


def start(client, project, **options):
    options = {"paused": True} | options
    return client.time("start_debug_session", projectPath=str(project), **options)


def against_the_bare_engine(bench, display):
    """The two take turns, so that a change in the machine's load falls on both."""
    project, timed = bench.project(), bench.project()
    (timed / "stopwatch.gd").write_text(STOPWATCH)
    with (timed / "project.godot").open("a") as settings:
        settings.write('\n[autoload]\nStopwatch="res://stopwatch.gd"\n')
    rows = []
    with bench.ours(DISPLAY=display) as client:
        for _ in range(7 if display else 15):
            ours = [start(client, project, headless=not display) + read_position(client)]
            ours += [] if display else [client.time("step_frames", frames=FRAMES)]
            client.call("stop_project")
            rows.append(ours + bare_engine(bench, timed, display))
    figures = [statistics.median(column) for column in zip(*rows, strict=True)]
    work = f"Game start to first answer, {'drawn' if display else 'headless'}"
    bench.within(work, figures[0], "the bare engine", figures[len(figures) // 2], 1.15)
    if not display:
        work = f"{FRAMES} physics ticks, headless"
        bench.within(work, figures[1], "the bare engine", figures[3], 1.2)


def against_the_peer(bench, display):
    with bench.ours(DISPLAY=display) as client:
        project = bench.project()
        start(client, project)
        read = median(lambda _: read_position(client), 1001)
        shot = median(lambda _: client.time("capture_screenshot"), 15)

        client.call("set_debug_pause", paused=False)
        moments = []
        for _ in range(2):
            time.sleep(5 if DEMOS else 1)
            moments.append(client.call("get_performance_monitors"))
        frames, spent = (moments[1][key] - moments[0][key] for key in ("frame", "sampledAtMs"))
        bench.within(
            "A second of play in real time, drawn", spent / frames * TICKS, "the clock", 1000, 1.05
        )
    with bench.peer("runtime", DISPLAY=display) as peer:
        peer.call("run_project", projectPath=str(bench.project()))
        peer_read = median(lambda _: peer.time("run_script", script=PEER_READ), 21)
        peer_shot = median(lambda _: peer.time("take_screenshot"), 7)
        peer.call("stop_project")
    bench.faster("Live property read, frozen", read, "runtime", peer_read, 200)
    bench.faster("Screenshot", shot, "runtime", peer_shot, 2)


def targets(bench):
    against_the_bare_engine(bench, None)
    with private_display() as display:
        against_the_bare_engine(bench, display)
        against_the_peer(bench, display)
    runs = [subprocess.check_output([BUILD / "tests/compare-images"]).split() for _ in range(7)]
    ours, floor = (statistics.median(map(float, column)) for column in zip(*runs, strict=True))
    bench.within("Compare two 1920x1080 images", ours, "decoding them", floor, 1.5)


def session_calls(project, node):
    """Each tool's arguments, given the run's number."""

    def edited(run):
        with (project / SCRIPT).open("a") as script:
            script.write(f"\nfunc added_{run}() -> void:\n\tpass\n")
        return {}

    return {
        "get_runtime_tree": lambda _: {},
        "get_node_properties": lambda _: {"nodePath": node},
        "get_ui_elements": lambda _: {},
        "get_performance_monitors": lambda _: {},
        "set_debug_pause": lambda _: {"paused": True},
        "simulate_input": lambda run: {"kind": "action", "action": ACTION, "pressed": run % 2 == 0},
        "evaluate_script": lambda run: {"code": f"position.x + {run}", "nodePath": node},
        "step_frames": lambda _: {"frames": 1},
        "sample_node_properties": lambda _: {"nodePath": node, "properties": ["position"]},
        "sample_performance": lambda _: {},
        "profile_scripts": lambda _: {"frames": 10},
        "reload_scripts": edited,
        "record_input": lambda _: {"action": "stop"},
        "capture_screenshot": lambda _: {},
    }


def time_session(bench, project, size, scene, node):
    with bench.ours() as client:
        for tool, arguments in session_calls(project, node).items():
            if not bench.wants(tool):
                continue
            start(client, project, headless=tool != "capture_screenshot", **scene)
            client.call("step_frames", frames=2)
            times = [client.time(tool, **arguments(run)) for run in range(8)]
            bench.record(tool, size, times[0], statistics.median(times[1:]))


def tools(bench):
    for size in ("small", "large"):
        project = bench.project(large=size == "large")
        main = "game_singleplayer.tscn" if DEMOS else "main.tscn"
        scene = {"scenePath": "large.tscn" if size == "large" else main}
        at = {"projectPath": str(project)} | scene
        time_session(bench, project, size, scene, "G9/N9" if size == "large" else PLAYER)

        steps = [
            {"op": "input", "event": {"kind": "action", "action": ACTION}, "frames": 120},
            {"op": "assert", "expression": "is_inside_tree()"},
        ]
        (project / "walk.json").write_text(json.dumps({"format": 1, "steps": steps}))
        for tool, arguments in [
            ("run_playtest", {"scenarioPath": "walk.json", "headless": True}),
            ("capture_scene_screenshot", {}),
        ]:
            bench.time_tool(tool, size, lambda _, given=at | arguments: given, runs=3)
        if bench.wants("start_debug_session"):
            with bench.ours() as client:
                times = [start(client, project, headless=True, **scene) for _ in range(6)]
            bench.record("start_debug_session", size, times[0], statistics.median(times[1:]))
