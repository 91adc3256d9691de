"""Everything at once, while engines are killed, calls are cancelled and the client stops reading.

GODOT_MCP_SOAK_CALLS sets its length. scripts/soak runs a long one under each sanitiser.
With -s, it prints the server's memory and descriptors as it goes.
"""

import contextlib
import json
import os
import random
import shutil
import signal
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from support import schemas
from support.paths import PROJECTS
from support.project import Project, is_alive, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

CALLS = int(os.environ.get("GODOT_MCP_SOAK_CALLS", "1000"))
SESSIONS = 16
ROUNDS = 10
IN_FLIGHT = 48
COUNTERS = 20
# What a killed engine may cause.
EXPECTED_ERRORS = {"ENGINE_FAILED", "NOT_RUNNING"}


class Soak:
    def __init__(self, server, projects):
        self.server = server
        self.projects = projects
        self.chance = random.Random(9)
        self.pending = {}
        self.outcomes = Counter()
        self.engines = set()
        self.dead = set()
        # By project and key, the values that the file may hold.
        self.possible = {}
        self.launch = {"scenePath": "idle.tscn", "headless": True, "paused": True}
        self.sessions = [
            projects[0].call("start_debug_session", **self.launch)["sessionId"]
            for _ in range(SESSIONS)
        ]

    def choose(self, number):
        live = {"sessionId": self.chance.choice(self.sessions)}
        if live["sessionId"] in self.dead:
            self.dead.remove(live["sessionId"])
            return "start_debug_session", live | self.launch | {
                "projectPath": str(self.projects[0].root)
            }
        at = {"projectPath": str(self.chance.choice(self.projects).root)}
        scene = at | {"scenePath": "main.tscn"}
        counter = {f"metadata/n{number % COUNTERS}": number}
        choices = [
            (20, "step_frames", live | {"frames": 3, "watch": ["position"]}),
            (20, "get_node_properties", live | {"nodePath": ".", "properties": ["position"]}),
            (5, "evaluate_script", live | {"code": "print(get_child_count())"}),
            (5, "get_runtime_tree", live),
            (5, "get_debug_output", live),
            (10, "set_node_properties", scene | {"nodePath": "Coins", "properties": counter}),
            (10, "get_scene_info", scene),
            (5, "find_references", at | {"path": "coin.gd"}),
            (5, "get_project_overview", at),
            (2, "validate_project", at),
            (2, "lint_project", at),
            (2, "set_project_setting", at | {"setting": "a/b", "value": number, "dryRun": True}),
        ]
        return self.chance.choices(choices, [choice[0] for choice in choices])[0][1:]

    def send(self, number):
        tool, arguments = self.choose(number)
        request = self.server.start(tool, **arguments)[1]
        self.pending[request] = tool, arguments
        for key, value in arguments["properties"].items() if tool == "set_node_properties" else []:
            self.possible.setdefault((arguments["projectPath"], key), {None}).add(value)
        if self.chance.random() < 0.02:
            time.sleep(self.chance.random() / 500)
            self.server.notify("notifications/cancelled", requestId=request)
            del self.pending[request]

    def receive(self):
        message = json.loads(self.server.receive_line())
        if message.get("id") not in self.pending:
            return
        tool, arguments = self.pending.pop(message["id"])
        text = message["result"]["content"][0]["text"]
        code = text.split(": ")[1] if text.startswith("Error: ") else "ok"
        assert code == "ok" or code in EXPECTED_ERRORS, (tool, text)
        self.outcomes[code] += 1
        if code != "ok" and "sessionId" in arguments:
            self.dead.add(arguments["sessionId"])
        if code == "ok" and tool == "set_node_properties":
            ((key, value),) = arguments["properties"].items()
            values = self.possible[arguments["projectPath"], key]
            values -= {older for older in values if older is None or older < value}

    def kill_an_engine(self):
        engines = [pid for pid, command in self.server.descendants().items() if "--path" in command]
        self.engines.update(engines)
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.chance.choice(engines), signal.SIGKILL)

    def run(self, numbers):
        for number in numbers:
            self.send(number)
            while len(self.pending) >= IN_FLIGHT:
                self.receive()
            if self.chance.random() < 1 / 300:
                self.kill_an_engine()
        # Far more answers than a pipe holds.
        with self.server.not_reading():
            for _ in range(40):
                arguments = {"projectPath": str(self.projects[0].root), "scenePath": "main.tscn"}
                self.pending[self.server.start("get_scene_info", **arguments)[1]] = "", arguments
            time.sleep(0.3)
        while self.pending:
            self.receive()

    def usage(self):
        """Megabytes and descriptors."""
        process = Path(f"/proc/{self.server.process.pid}")
        memory = int((process / "status").read_text().split("VmRSS:")[1].split()[0])
        return memory // 1024, len(list((process / "fd").iterdir()))


def test_nothing_crashes_hangs_leaks_or_is_lost(start_server, tmp_path):
    # With its usual quarantine, ASan itself would grow by 256 MB.
    server = start_server(version=schemas.STATELESS, ASAN_OPTIONS="quarantine_size_mb=4")
    projects = [Project(tmp_path / name, server) for name in "ab"]
    for project in projects:
        shutil.copytree(PROJECTS / "coin_run", project.root)
        project.write("idle.tscn", '[gd_scene format=3]\n[node name="Idle" type="Node2D"]\n')
    names = set(projects[0].files())

    soak, usage = Soak(server, projects), []
    for start in range(0, CALLS, CALLS // ROUNDS):
        soak.run(range(start, start + CALLS // ROUNDS))
        usage.append(soak.usage())
        print(start + CALLS // ROUNDS, usage[-1], dict(soak.outcomes), flush=True)
    assert soak.outcomes["ok"] > 0.8 * CALLS and soak.engines
    (middle_memory, _), (last_memory, last_descriptors) = max(usage[: ROUNDS // 2]), usage[-1]
    assert last_memory <= 1.25 * middle_memory + 16
    # A dead game holds none, so the count moves with how many were alive.
    assert last_descriptors <= max(count for _, count in usage[: ROUNDS // 2]) + 12

    soak.engines.update(server.descendants())
    server.close()
    wait_until(lambda: not any(map(is_alive, soak.engines)))
    for project in projects:
        assert set(project.files()) == names
        keys = [key for root, key in soak.possible if root == str(project.root)]
        stored = project.stored("main.tscn", "Coins", *keys)
        for key in keys:
            assert json.loads(stored[key]) in soak.possible[str(project.root), key]
