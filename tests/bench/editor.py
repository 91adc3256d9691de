"""Annotations, the addon and the open editor."""

import hashlib
import json
import random
import statistics
import subprocess
import time

from support.display import private_display
from support.editor import STORE
from support.paths import godot
from support.project import png, wait_until

from .authoring import add_node
from .harness import median

EDITOR_TOOLS = ("launch_editor", "view_log", "control_editor", "quit_godot")
PIN = {"kind": "pin", "region": {"x": 0.5, "y": 0.5, "width": 0, "height": 0}, "comment": "Here"}
NO_STATUS = hashlib.sha256(b"").hexdigest()


def picture(width, height):
    """Blocks of eight pixels, which compress about as well as a game's frame."""
    generator = random.Random(0)
    colours = [generator.randbytes(3) + b"\xff" for _ in range(width * height // 64)]
    return png(width, height, lambda x, y: colours[y // 8 * (width // 8) + x // 8])


def annotate(project, captures, width, height):
    """All but the last 30 are resolved, so that a listing has to read them all."""
    image = picture(width, height)
    for number in range(captures):
        folder = project / STORE / f"{captures - 1 - number:032x}"
        folder.mkdir(parents=True)
        record = {"schemaVersion": 1, "captureId": folder.name, "source": "runtime"}
        record |= {"scenePath": "", "createdAt": "2026-01-01T00:00:00Z", "annotations": [PIN]}
        (folder / "record.json").write_text(json.dumps(record | {"width": width, "height": height}))
        if number >= 30:
            (folder / "status.json").write_text('{"0":"resolved"}')
        if number == 0:
            for name in ("original.png", "marked.png"):
                (folder / name).write_bytes(image)


def time_annotations(bench, size, project):
    captures, *extent = (100, 1152, 648) if size == "small" else (1000, 3840, 2160)
    annotate(project, captures, *extent)
    at = {"projectPath": str(project)}

    def mark(number):
        return at | {"annotationId": f"{captures - 1 - number:032x}-00"}

    def calling(tool):
        return lambda client, _: client.call(tool, **at)

    install, remove = "ensure_annotation_addon", "remove_annotation_addon"
    bench.time_tool(remove, size, lambda _: at, before=calling(install))
    bench.time_tool(install, size, lambda _: at, before=calling(remove))
    bench.time_tool("get_annotation_status", size, lambda _: at)
    bench.time_tool("list_annotations", size, lambda _: at)
    bench.time_tool("get_annotation", size, lambda _: mark(0))
    change = {"expectedRevision": NO_STATUS, "status": "resolved"}
    bench.time_tool("resolve_annotation", size, lambda run: mark(run) | change)


def launch(client, project):
    """Milliseconds until it has loaded, which can take a large project more than one call."""
    total, loaded = 0, False
    while not loaded:
        loaded = client.call("launch_editor", projectPath=str(project))["loaded"]
        total += client.last_ms
    return total


def time_editor(bench, size, project, display):
    status = {"projectPath": str(project), "action": "status"}
    launches, quits = [], []
    bench.engine(project, "--headless", "--import")
    with bench.ours(DISPLAY=display) as client:
        for run in range(2):
            launches.append(launch(client, project))
            try:
                if run == 0:
                    for tool, arguments in [("view_log", {}), ("control_editor", status)]:
                        times = [client.time(tool, **arguments) for _ in range(22)]
                        call = bench.command_line(tool, **arguments) if arguments else None
                        bench.record(tool, size, times[0], statistics.median(times[1:]), call)
            finally:
                quits.append(client.time("quit_godot", force=True))
    bench.record("launch_editor", size, *launches)
    bench.record("quit_godot", size, *quits)


def tools(bench):
    with private_display() as display:
        for size in ("small", "large"):
            project = bench.project(large=size == "large")
            if any(map(bench.wants, EDITOR_TOOLS)):
                time_editor(bench, size, project, display)
            time_annotations(bench, size, project)


def open_by_hand(bench, project, display):
    """Milliseconds until the addon finds the project loaded."""
    command, nowhere = [godot(), "--editor", "--path", project], subprocess.DEVNULL
    started = time.perf_counter()
    with subprocess.Popen(
        command, env=bench.environment(DISPLAY=display), stdout=nowhere, stderr=nowhere
    ) as editor:
        try:
            [sign] = wait_until(lambda: list(project.glob(".godot/mcp-editors/*/alive")), 120)
            loaded = time.perf_counter()
        finally:
            editor.kill()
    sign.unlink()
    return (loaded - started) * 1000


def targets(bench):
    plain, equipped = bench.project(), bench.project()
    annotate(equipped, 100, 64, 64)
    with private_display() as display, bench.ours(DISPLAY=display) as client:
        client.call("ensure_annotation_addon", projectPath=str(equipped))
        # The first opening compiles shaders and lays out the editor.
        launch(client, equipped)
        client.call("quit_godot")
        pairs = [
            [add_node(client, project, bench.scene, run) for project in (equipped, plain)]
            for run in range(101)
        ]
        closed, without = map(statistics.median, zip(*pairs, strict=True))
        work = "Edit with the addon installed and the editor closed"
        bench.within(work, closed, "a project without either", without, 1.05)

        by_hand = open_by_hand(bench, equipped, display)
        launched = launch(client, equipped)
        try:
            client.call("control_editor", action="open_scene", scenePath=bench.scene)
            shown = median(lambda run: add_node(client, equipped, bench.scene, run + 101), 11)
        finally:
            client.call("quit_godot", force=True)
    bench.within("Launch the editor, until loaded", launched, "opened by hand", by_hand, 1.15)
    row = ("Edit a scene, and show it in the editor", shown, "the editor closed", closed, "ms")
    bench.targets.append((*row, f"{shown / closed:.0f}x", "none", True))
