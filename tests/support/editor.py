"""Real editors and games, with a probe inside to see them and xdotool to use them."""

import base64
import json
import os
import shutil
import struct
import subprocess
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from .paths import PROJECTS, godot
from .project import Project, wait_until
from .server import Server, environment

ADDON = "addons/godot_mcp_annotations"
STORE = ".godot-mcp/annotations"
SETTINGS = """
    [gd_resource type="EditorSettings" format=3]
    [resource]
    interface/editor/display_scale = 2
    interface/editor/unfocused_low_processor_mode_sleep_usec = 20000
    network/connection/check_for_updates = 0
    run/window_placement/game_embed_mode = -1
    run/auto_save/save_before_running = false
"""


class OpenProject(Project):
    def files(self):
        """Without the presences, which an editor rewrites every few seconds."""
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        kept = (p for p in paths if p.parts[0] != ".godot" and p.parent != Path(STORE))
        return {str(path): (self.root / path).read_bytes() for path in kept}


@contextmanager
def probed_game(folder, **variables):
    """A copy of the sample game with the probe in it, and a server of its own."""
    shutil.copytree(PROJECTS / "coin_run", folder / "game")
    server = Server(folder / "home", **variables)
    game = OpenProject(folder / "game", server)
    game.write("probe.gd", Path(__file__).with_name("probe.gd").read_bytes())
    settings = game.read("project.godot")
    game.write("project.godot", settings.replace("Score=", 'Probe="*res://probe.gd"\nScore='))
    Project(server.home, None).write(".config/godot/editor_settings-4.tres", SETTINGS)
    try:
        yield game
    finally:
        server.close()


def images(server):
    """The PNG files of the last result."""
    return [base64.b64decode(block["data"]) for block in server.last["content"][1:]]


def size(png):
    return struct.unpack(">II", png[16:24])


def mailboxes(project):
    return [alive.parent for alive in project.root.glob(".godot/mcp-editors/*/alive")]


@contextmanager
def persons_editor(project, *arguments, **variables):
    """An editor that no server has launched. It must print no error from our scripts."""
    log = project.server.home / "editor.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            ["nice", godot(), "--editor", "--path", project.root, *arguments],
            env=environment(project.server.home, **variables),
            stdout=output,
            stderr=output,
        )
    try:
        wait_until(lambda: mailboxes(project) or process.poll() is not None, 120)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.kill()
        process.wait()
    assert not [line for line in log.read_text().splitlines() if ADDON in line]


class Probe:
    def __init__(self, project, kind="editor", display=None):
        self.project = project
        self.kind = kind
        self.display = display

    def run(self, body):
        """What a function body returns. It has probe.gd as `probe`."""
        stem = self.project.root / ".probe" / self.kind
        stem.parent.mkdir(exist_ok=True)
        indented = textwrap.indent(textwrap.dedent(body).replace("    ", "\t"), "\t")
        stem.write_text(f"@tool\nextends RefCounted\nfunc answer(probe):\n{indented}\n")
        stem.rename(stem.with_suffix(".question"))
        answer = stem.with_suffix(".answer")
        wait_until(answer.exists, 15)
        text = answer.read_text()
        answer.unlink()
        return json.loads(text)

    def get(self, expression):
        return self.run(f"return {expression}")

    def node(self, path, expression):
        return self.get(f'EditorInterface.get_edited_scene_root().get_node("{path}").{expression}')

    def edit(self, target, name, value):
        """Sets a property as the inspector does, and leaves it unsaved."""
        self.run(f"""
            var target = {target}
            var history = EditorInterface.get_editor_undo_redo()
            history.create_action("Set", UndoRedo.MERGE_DISABLE, target)
            history.add_do_property(target, "{name}", {value})
            history.add_undo_property(target, "{name}", target.get("{name}"))
            history.commit_action()
        """)

    def edit_node(self, path, name, value):
        self.edit(f'EditorInterface.get_edited_scene_root().get_node("{path}")', name, value)

    def xdotool(self, *words):
        if not shutil.which("xdotool"):
            pytest.skip("xdotool is not installed")
        variables = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        subprocess.run(["xdotool", *map(str, words)], env=variables, check=True)
        self.settle()

    def settle(self):
        self.run("await probe.frames(3)")

    def focus(self, window="probe.get_window()"):
        """There is no window manager to do it."""
        handle = "DisplayServer.window_get_native_handle(DisplayServer.WINDOW_HANDLE, %s)"
        self.xdotool("windowfocus", self.get(handle % f"{window}.get_window_id()"))

    def area(self, name, part="Rect2(Vector2.ZERO, item.size)"):
        return self.run(f'var item = probe.control("{name}")\nreturn probe.on_screen(item, {part})')

    def move(self, area, x=0.5, y=0.5):
        self.xdotool("mousemove", round(area[0] + x * area[2]), round(area[1] + y * area[3]))

    def click(self, target, x=0.5, y=0.5):
        """On a control of that name, or in an area of the screen."""
        self.move(self.area(target) if isinstance(target, str) else target, x, y)
        self.xdotool("click", 1)

    def picture(self):
        return self.area("Canvas", "item.picture_rect()")

    def drag(self, area, start, end):
        self.move(area, *start)
        self.xdotool("mousedown", 1)
        self.move(area, *((a + b) / 2 for a, b in zip(start, end, strict=True)))
        self.move(area, *end)
        self.xdotool("mouseup", 1)

    def type(self, text, *keys):
        self.xdotool("type", text)
        for key in keys:
            self.xdotool("key", key)

    def status(self):
        return self.get('probe.control("Status").text')


class SessionProbe(Probe):
    """In a debug session, which may be frozen."""

    def __init__(self, project, display):
        super().__init__(project, "game", display)

    def run(self, body):
        code = f"var probe = Probe\n{body}"
        value = self.project.server.call("evaluate_script", code=code)["value"]
        return value["value"] if isinstance(value, dict) else value

    def settle(self):
        """A frozen game attends to its windows ten times a second, when it has no request."""
        time.sleep(0.3)
