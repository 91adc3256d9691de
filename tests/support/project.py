"""A project in a temporary folder, with a server to edit it and a fresh engine to judge it."""

import json
import struct
import subprocess
import sys
import textwrap
import time
import zlib
from pathlib import Path

from .paths import godot
from .portability import process_table
from .server import environment

JUDGE = Path(__file__).with_name("judge.gd")


def png(width=4, height=4, rgba=b"\xff\x00\x00\xff"):
    """`rgba` is every pixel's four bytes, or a function that gives them for x and y."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    if callable(rgba):
        rows = [b"".join(rgba(x, y) for x in range(width)) for y in range(height)]
    else:
        rows = [rgba * width] * height
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


def wait_until(condition, seconds=30):
    """Gives the first true value of the condition."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def is_alive(pid):
    if sys.platform != "linux":
        return pid in process_table()[0]
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def changed_lines(diff):
    return [line for line in diff.splitlines()[2:] if line[0] in "+-"]


class Project:
    def __init__(self, root, server):
        self.root = root
        self.server = server

    def using(self, server):
        return Project(self.root, server)

    def write(self, path, content):
        """Text is dedented, and its four-space indents become tabs."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").replace("    ", "\t").encode()
        file.write_bytes(content)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def files(self):
        """The content of every file outside .godot/."""
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        return {p.as_posix(): (self.root / p).read_bytes() for p in paths if p.parts[0] != ".godot"}

    def call(self, tool, /, **arguments):
        return self.server.call(tool, projectPath=str(self.root), **arguments)

    def start(self, tool, /, **arguments):
        return self.server.start(tool, projectPath=str(self.root), **arguments)

    def refuse(self, tool, /, **arguments):
        """The error's text. A refused call must leave every file as it was."""
        before = self.files()
        error = self.server.refuse(tool, projectPath=str(self.root), **arguments)
        assert self.files() == before
        return error

    def set(self, scene, node, properties):
        """The changed lines."""
        result = self.call(
            "set_node_properties", scenePath=scene, nodePath=node, properties=properties
        )
        return changed_lines(result["diff"])

    def modify(self, scene, *operations):
        return self.call("modify_scene", scenePath=scene, operations=list(operations))

    def engine(self, *arguments, timeout=120):
        return subprocess.run(
            [
                godot(),
                "--headless",
                "--no-header",
                "--xr-mode",
                "off",
                "--path",
                self.root,
                *arguments,
            ],
            capture_output=True,
            text=True,
            timeout=timeout,
            env=environment(self.server.home),
        )

    def judge(self, body, allow_errors=False):
        """What a function body returns in a fresh engine. It can use judge.gd's helpers."""
        if not (self.root / ".godot").exists():
            # The engine needs its class and UID caches, which any edit that it checks writes.
            self.call("create_scene", scenePath="unused.tscn", dryRun=True)
        script = self.server.home / "question.gd"
        indented = textwrap.indent(textwrap.dedent(body).replace("    ", "\t"), "\t")
        script.write_text(f'extends "{JUDGE.as_posix()}"\nfunc answer():\n{indented}\n')
        ran = self.engine("--script", script)
        answers = [line for line in ran.stdout.splitlines() if line.startswith("ANSWER ")]
        assert answers, ran.stdout + ran.stderr
        self.last_stderr = ran.stderr
        errors = ran.stderr.partition("ANSWERED")[0]
        assert allow_errors or not errors, errors
        return json.loads(answers[0].removeprefix("ANSWER "))

    def stored(self, scene, node, *names):
        """A node's properties as a fresh engine loads them, each as var_to_str writes it."""
        scene, node, names = (json.dumps(part) for part in (scene, node, names))
        return self.judge(f"return values(open({scene}).get_node({node}), {names})")


def op(name, node, **fields):
    return {"op": name, "nodePath": node} | fields


def new(kind, **properties):
    """The value of a new embedded resource."""
    return {"type": kind, "properties": properties}
