"""Small games written on the spot, and the steps that play them."""

import base64
import json
import struct
import textwrap
import zlib

from .project import Project

SETTINGS = """config_version=5
[application]
config/name="Stage"
run/main_scene="res://main.tscn"
[display]
window/size/viewport_width=320
window/size/viewport_height=180
[rendering]
renderer/rendering_method="gl_compatibility"
"""
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
{resources}
[node name="Main" type="Node2D"]
script = ExtResource("1")
{nodes}
"""


class Stage(Project):
    """A 320x180 game whose main scene is a Node2D with a script."""

    def build(self, script="", nodes="", settings="", resources=""):
        self.write("project.godot", SETTINGS + textwrap.dedent(settings))
        self.write("main.tscn", SCENE.format(nodes=textwrap.dedent(nodes), resources=resources))
        self.write("main.gd", "extends Node2D\n" + textwrap.dedent(script).lstrip("\n"))
        return self

    def debug(self, headless=True, paused=True, **options):
        return self.call("start_debug_session", headless=headless, paused=paused, **options)

    def play(self, *steps, **options):
        return self.call("run_playtest", steps=list(steps), **options)

    def passes(self, *steps, **options):
        result = self.play(*steps, **options)
        assert result["passed"], json.dumps(result)
        return result

    def step(self, count=1, **options):
        return self.server.call("step_frames", frames=count, **options)

    def send(self, kind, **fields):
        return self.server.call("simulate_input", kind=kind, **fields)

    def value(self, code, **options):
        return plain(self.server.call("evaluate_script", code=code, **options)["value"])

    def images(self):
        """The PNG files of the last result."""
        return [base64.b64decode(block["data"]) for block in self.server.last["content"][1:]]


def plain(value):
    """A Value without its type tags."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, dict) and "entries" in value:
        return {entry["key"]: plain(entry["value"]) for entry in value["entries"]}
    return plain(value["value"]) if isinstance(value, dict) and "value" in value else value


def action_setting(name, event, **properties):
    fields = ",".join(f'"{key}":{value}' for key, value in ({"device": -1} | properties).items())
    return f'{name}={{"deadzone": 0.2, "events": [Object({event},{fields})]}}\n'


def frames(count):
    return {"op": "frames", "frames": count}


def event(kind, count=1, **fields):
    """Without a count, the input waits for a later step's frames."""
    return {"op": "input", "event": {"kind": kind} | fields} | ({"frames": count} if count else {})


def hold(action, count):
    return [event("action", count, action=action), event("action", action=action, pressed=False)]


def holds(expression):
    return {"op": "assert", "expression": expression}


def evaluate(code):
    return {"op": "evaluate", "code": code}


def errors_of(result):
    return [d for d in result["diagnostics"] if d["severity"] == "error" and not d.get("noise")]


class Picture:
    """Reads the PNGs that a result holds: 8-bit, with each row unfiltered or filtered upwards."""

    def __init__(self, file):
        self.width, self.height, depth, colour = struct.unpack(">IIBB", file[16:26])
        assert depth == 8
        self.channels = {2: 3, 6: 4}[colour]
        data, place = b"", 8
        while place < len(file):
            length, kind = struct.unpack(">I4s", file[place : place + 8])
            data += file[place + 8 : place + 8 + length] if kind == b"IDAT" else b""
            place += length + 12
        self._rows = zlib.decompress(data)

    def at(self, x, y):
        stride, pixel = self.width * self.channels + 1, [0] * self.channels
        for row in range(y, -1, -1):
            start = row * stride + 1 + x * self.channels
            pixel = [(a + b) % 256 for a, b in zip(pixel, self._rows[start : start + 4])]  # noqa: B905
            if self._rows[row * stride] == 0:
                break
            assert self._rows[row * stride] == 2
        return tuple(pixel)
