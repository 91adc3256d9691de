"""Start-up, memory, the size of the tool list, and the tools that find and run things."""

import json

from .harness import PEERS, median


def model_facing_kilobytes(tools):
    shown = [[tool["name"], tool["description"], tool["inputSchema"]] for tool in tools]
    return len(json.dumps(shown, separators=(",", ":"), ensure_ascii=False).encode()) / 1000


def start_and_measure(start):
    with start() as client:
        return client.startup_ms, client.resident_megabytes()


def targets(bench):
    def medians(start, runs):
        samples = [start_and_measure(start) for _ in range(runs)]
        return [median(lambda run, i=i: samples[run][i], runs) for i in range(2)]

    ours = medians(bench.ours, 31)
    peers = {name: medians(lambda name=name: bench.peer(name), 7) for name in PEERS}
    rows = [("Spawn to `tools/list`", 50, "ms"), ("Idle memory", 10, "MB")]
    for i, (work, times, unit) in enumerate(rows):
        best = min(peers, key=lambda name: peers[name][i])
        bench.faster(work, ours[i], best, peers[best][i], times, unit)

    for toolsets, budget in [("all", 55), ("core", 20)]:
        with bench.ours(GODOT_TOOLSETS=toolsets) as client:
            work = f"What a model reads of `tools/list`, {toolsets} ({len(client.tools)} tools)"
            bench.within(work, model_facing_kilobytes(client.tools), "the budget", budget, 1, "KB")


def time_sessions(bench, project, size):
    """Launches watch the game for half a second, in case it dies at once."""
    launch = {"projectPath": str(project), "headless": True}
    samples = {}
    with bench.ours() as client:
        for _ in range(5):
            for tool, arguments in [
                ("run_scene", launch | {"scenePath": bench.scene}),
                ("run_project", launch),
                ("get_debug_output", {}),
                ("stop_project", {}),
            ]:
                samples.setdefault(tool, []).append(client.time(tool, **arguments))
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        for _ in range(5):
            started = client.request("tools/call", name="run_project", arguments=launch, _meta=meta)
            handle = started["structuredContent"]["sessionId"]
            samples.setdefault("close_session", []).append(
                client.time("close_session", sessionId=handle)
            )
    for tool, times in samples.items():
        bench.record(tool, size, times[0], median(lambda run, times=times: times[run + 1], 4))


def tools(bench):
    for size in ("small", "large"):
        project = bench.project(large=size == "large")
        at = {"projectPath": str(project)}
        for tool, arguments in {
            "get_godot_version": {},
            "list_projects": {"directory": str(project), "recursive": True},
            "get_project_info": at,
            "list_project_files": at,
            "get_project_overview": at,
            "get_class_info": {"className": "Control", "section": "methods"},
        }.items():
            bench.time_tool(tool, size, lambda _, arguments=arguments: arguments)
        if bench.wants("run_project"):
            time_sessions(bench, project, size)
