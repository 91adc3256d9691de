"""The policy, tried on every tool and every path argument that the schemas have."""

import contextlib

from support import schemas
from support.arguments import example_with, path_arguments, values_at
from support.project import Project, png
from support.server import ToolError

TRAP = """
    @tool
    extends {}
    static var mark = FileAccess.open("{}", FileAccess.WRITE)
    @export var shown := 1
"""


def test_under_read_only_no_tool_writes_a_byte_or_runs_a_line(game, start_server, tmp_path):
    mark = (tmp_path / "mark").as_posix()
    for script, base in [("main", "Node2D"), ("coin", "Area2D"), ("score", "Node")]:
        game.write(f"{script}.gd", TRAP.format(base, mark))
    game.write("unimported.png", png())
    game.write(
        "level.tscn",
        '[gd_scene format=3]\n[node name="L" type="Node"]\n[node name="Ground" type="GridMap" parent="."]\n',
    )
    before = game.files()

    server = start_server(GODOT_READ_ONLY="true")
    answered = set()
    for tool in schemas.tools():
        name, fields = tool["name"], tool["inputSchema"]["properties"]
        for example in tool["examples"]:
            places = {"projectPath": str(game.root), "directory": str(tmp_path)}
            arguments = example["arguments"] | {k: v for k, v in places.items() if k in fields}
            if tool["access"] in ("write", "execute"):
                arguments.pop("sessionId", None)
                assert server.refuse(name, **arguments).startswith("READ_ONLY"), name
                continue
            with contextlib.suppress(ToolError):
                server.call(name, **arguments)
                answered.add(name)
    game.using(server).call("get_scene_info", scenePath="main.tscn", expandInstances=True)
    game.using(server).call("get_class_info", className="Runner")

    needs_nothing = {
        t["name"]
        for t in schemas.tools()
        if t["access"] in ("read", "inspect") and t["session"] == "none"
    }
    assert needs_nothing - answered == {"get_annotation"}
    assert game.files() == before
    assert not (game.root / ".godot").exists() and not (tmp_path / "mark").exists()
    # The trap works.
    game.call("get_scene_info", scenePath="main.tscn")
    assert (tmp_path / "mark").exists()


def cases():
    for tool in schemas.tools():
        for pointer, rule in path_arguments(tool["name"]).items():
            yield tool["name"], pointer, rule


def harmless(rule, game):
    extension = rule.get("extensions", ["gd"])[0]
    inside = {"folder": "folder", "output": f"new.{extension}"}.get(
        rule["kind"], f"inside.{extension}"
    )
    if rule["kind"] in ("project", "directory"):
        return str(game.root)
    if inside.startswith("inside"):
        game.write(inside, b"")
    return inside


def ways_out(rule, game, outside):
    name = (
        ""
        if rule["kind"] in ("project", "directory", "folder")
        else "/secret." + rule.get("extensions", ["gd"])[0]
    )
    if name and rule["kind"] != "output":
        outside.write(name[1:], b"")
    starts = [f"{game.root}/"] + (["", "res://"] if name or rule["kind"] == "folder" else [])
    detours = ["../../outside", "folder/../../../outside", "link"]
    return [f"{outside.root}{name}"] + [start + way + name for start in starts for way in detours]


def test_no_path_argument_leads_out_of_the_allowed_roots(game, start_server, tmp_path):
    (tmp_path / "allowed").mkdir()
    root = game.root.rename(tmp_path / "allowed" / "game")
    game = Project(root, start_server(GODOT_ALLOWED_ROOTS=str(root.parent)))
    outside = Project(tmp_path / "outside", None)
    outside.write("project.godot", "config_version=5\n")
    (root / "folder").mkdir()
    (root / "link").symlink_to(outside.root)
    game.call("start_debug_session", headless=True, paused=True)
    game.server.call("record_input", action="start")
    game.server.call("step_frames", frames=1)

    tried = 0
    for tool, pointer, rule in cases():
        arguments = example_with(tool, pointer)
        if "projectPath" in schemas.contract()[tool]["inputSchema"]["properties"]:
            without = {key: value for key, value in arguments.items() if key != "projectPath"}
            with contextlib.suppress(ToolError):
                game.server.call(tool, **without)
            arguments["projectPath"] = str(root)
        for other, other_rule in path_arguments(tool).items():
            for holder, key in values_at(arguments, other):
                holder[key] = harmless(other_rule, game)
        holder, key = next(values_at(arguments, pointer))
        for way in ways_out(rule, game, outside):
            holder[key] = way
            before = outside.files()
            error = game.server.refuse(tool, **arguments)
            assert error.startswith(("INVALID_PATH", "OUTSIDE_ROOTS")), (tool, arguments, error)
            assert "outside" in error or "link" in error, (tool, arguments, error)
            assert outside.files() == before and not (outside.root / ".godot").exists()
            tried += 1
    assert tried > 400
