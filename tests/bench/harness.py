"""What the benchmark's areas share: lean clients, projects to work on, and the report."""

import json
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from support.paths import BINARY, DEMOS, PROJECTS, godot
from support.server import environment

PEERS = {
    "coding-solo": "@coding-solo/godot-mcp/build/index.js",
    "runtime": "godot-mcp-runtime/dist/index.js",
    "better": "@n24q02m/better-godot-mcp/bin/cli.mjs",
}
LARGE_NODES = 20_000
LARGE_FILES = 20_000


def figure(value):
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def elapsed(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def median(measure, runs):
    """`measure` takes the run's number and gives milliseconds."""
    return statistics.median(measure(run) for run in range(runs))


class Client:
    """Times from writing a request to holding the whole line of its response."""

    def __init__(self, command, env, cwd=None):
        started = time.perf_counter()
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=nowhere, env=env, cwd=cwd
        )
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self.process.stdin.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        self.tools = self.request("tools/list")["tools"]
        self.startup_ms = (self._answered - started) * 1000

    def request(self, method, **params):
        line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
        started = time.perf_counter()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()
        message = {}
        while "id" not in message:
            line = self.process.stdout.readline()
            self._answered = time.perf_counter()
            message = json.loads(line)
        self.last_ms = (self._answered - started) * 1000
        return message["result"]

    def call(self, tool, /, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), (tool, result)
        return result.get("structuredContent", result)

    def time(self, tool, /, **arguments):
        self.call(tool, **arguments)
        return self.last_ms

    def resident_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


class Bench:
    def __init__(self, folder, only):
        self.folder = folder
        self.only = only
        self.targets = []
        self.tools = {}
        self._copies = 0
        # The scene to edit, and a Node2D in it.
        self.scene, self.node = (
            ("player/player.tscn", "Sprite2D") if DEMOS else ("runner.tscn", "Body")
        )

    def environment(self, **variables):
        return environment(self.folder / "home", **variables)

    def ours(self, **variables):
        return Client([BINARY], self.environment(**variables))

    def peer(self, name, cwd=None, **variables):
        script = Path(__file__).parent / "node_modules" / PEERS[name]
        return Client([shutil.which("node"), script], self.environment(**variables), cwd)

    def engine(self, project, *arguments, **variables):
        """Milliseconds for one run of the bare engine."""
        command, env = [godot(), "--path", project, *arguments], self.environment(**variables)
        return elapsed(lambda: subprocess.run(command, env=env, capture_output=True, check=True))

    def command_line(self, tool, **arguments):
        command, env = [BINARY, "call", tool, json.dumps(arguments)], self.environment()
        return elapsed(lambda: subprocess.run(command, env=env, capture_output=True, check=True))

    def project(self, large=False):
        """An imported copy of the platformer demo or, without the demos, of the sample game.
        The large one has 20,000 more files, and large.tscn with 20,000 nodes."""
        original = self.folder / ("large" if large else "small")
        if not original.exists():
            shutil.copytree(DEMOS / "2d/platformer" if DEMOS else PROJECTS / "coin_run", original)
            if large:
                _enlarge(original)
            self.engine(original, "--headless", "--import")
        self._copies += 1
        return shutil.copytree(original, self.folder / f"project{self._copies}")

    def faster(self, work, ours, other_name, other, times, unit="ms"):
        """Records a target of being at least `times` better than another."""
        ratio, met = f"{figure(other / ours)}x better", other / ours >= times
        self.targets.append((work, ours, other_name, other, unit, ratio, f"{times}x", met))

    def within(self, work, ours, other_name, other, times, unit="ms"):
        """Records a target of costing at most `times` a floor."""
        met = ours / other <= times
        self.targets.append(
            (work, ours, other_name, other, unit, f"{ours / other:.2f}x", f"within {times}x", met)
        )

    def wants(self, tool):
        return not self.only or tool in self.only

    def record(self, tool, size, first, warm, command_line=None):
        """`size` is "small" or "large". Tools that need a session have no command-line figure."""
        self.tools.setdefault(tool, {})[size] = (first, warm, command_line)

    def time_tool(self, tool, size, arguments, before=None, runs=21):
        """Records a tool's first call to a new server, its warm median, and `godot-mcp call`.
        `arguments` takes the run's number. `before` takes a client and that number."""
        if not self.wants(tool):
            return

        def once(client, run):
            if before:
                before(client, run)
            return client.time(tool, **arguments(run))

        with self.ours() as helper, self.ours() as client:
            if before:
                before(helper, 0)
            first = client.time(tool, **arguments(0))
            warm = median(lambda run: once(client, run + 1), runs)
            if before:
                before(helper, runs + 1)
        self.record(tool, size, first, warm, self.command_line(tool, **arguments(runs + 1)))


def _enlarge(project):
    groups = LARGE_NODES // 100
    lines = ['[gd_scene format=3]\n\n[node name="Large" type="Node2D" unique_id=1]\n']
    for group in range(groups):
        lines.append(f'[node name="G{group}" type="Node2D" parent="." unique_id={1000 + group}]\n')
        for child in range(99):
            header = f'[node name="N{child}" type="Sprite2D" parent="G{group}"'
            header += f" unique_id={10**6 + group * 100 + child}]"
            lines.append(f"{header}\nposition = Vector2({child}, {group})\n")
    (project / "large.tscn").write_text("\n".join(lines))

    kinds = {
        0: ("gd", "extends Node\n\n\nfunc value() -> int:\n\treturn {}\n"),
        1: ("tscn", '[gd_scene format=3]\n\n[node name="N{}" type="Node"]\n'),
    }
    other = ("tres", '[gd_resource type="CircleShape2D" format=3]\n\n[resource]\nradius = {}.5\n')
    for number in range(LARGE_FILES):
        extension, text = kinds.get(number % 20, other)
        file = project / "bulk" / f"d{number // 100}" / f"f{number}.{extension}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text.format(number))
