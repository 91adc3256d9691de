"""Scenes, resources and settings."""

import os

from support.project import png

from .harness import elapsed, median

PROBE = "extends Node2D\n\n@export var target: Node\n"
PLUGIN = '[plugin]\nname="P"\ndescription=""\nauthor=""\nversion="1"\nscript="plugin.gd"\n'
TILES = """[gd_scene format=3]
[sub_resource type="BoxMesh" id="1"]
[node name="Tiles" type="Node3D"]
[node name="Box" type="MeshInstance3D" parent="."]
mesh = SubResource("1")
"""


def add_node(client, project, scene, run):
    node = {"nodeType": "Sprite2D", "nodeName": f"Added{run}", "properties": {"z_index": run + 1}}
    return client.time("add_node", projectPath=str(project), scenePath=scene, **node)


def time_edits(bench, start, runs):
    """The median first call to a new server, and the warm median."""
    project = bench.project()

    def first(run):
        with start() as client:
            return add_node(client, project, bench.scene, run)

    first_ms = median(first, 7)
    with start() as client:
        add_node(client, project, bench.scene, 10)
        return first_ms, median(lambda run: add_node(client, project, bench.scene, run + 11), runs)


def read_and_write(file):
    content = file.read_bytes()
    with file.with_suffix(".copy").open("wb") as copy:
        copy.write(content)
        os.fsync(copy.fileno())
    file.with_suffix(".copy").replace(file)


def targets(bench):
    ours = time_edits(bench, bench.ours, 61)
    peers = {
        name: time_edits(bench, lambda name=name: bench.peer(name), 9)
        for name in ("coding-solo", "runtime")
    }
    for i, work, times in [
        (1, "Checked edit and save, warm", 100),
        (0, "Checked edit and save, first call", 1),
    ]:
        best = min(peers, key=lambda name: peers[name][i])
        bench.faster(work, ours[i], best, peers[best][i], times)

    project = bench.project(large=True)
    with bench.ours() as client, bench.peer("better", cwd=project) as peer:
        tree = {"projectPath": str(project), "scenePath": bench.scene, "maxProperties": 0}
        listing = {"action": "list", "project_path": str(project), "scene_path": bench.scene}
        ours_ms = median(lambda _: client.time("get_scene_info", **tree), 201)
        peer_ms = median(lambda _: peer.time("nodes", **listing), 201)
        bench.faster("Read a scene's tree, warm", ours_ms, "better", peer_ms, 2)

        large_ms = median(lambda run: add_node(client, project, "large.tscn", run), 31)
        floor = ours[1] + median(
            lambda _: elapsed(lambda: read_and_write(project / "large.tscn")), 31
        )
        work = "Edit a 20,000-node scene among 20,000 files"
        bench.within(work, large_ms, "a small edit, plus copying the file", floor, 1)
        tenth = (project / "large.tscn").read_text().partition('[node name="G20"')[0]
        (project / "tenth.tscn").write_text(tenth)
        tenth_ms = median(lambda run: add_node(client, project, "tenth.tscn", run), 31)
        bench.within(
            "Edit a 20,000-node scene", large_ms, "a scene a tenth of the size", tenth_ms, 10
        )


def scene_cases(scene, node):
    at = {"scenePath": scene}
    on = at | {"nodePath": node}
    return {
        "get_scene_info": lambda _: at,
        "create_scene": lambda n: {"scenePath": f"new{n}.tscn"},
        "add_node": lambda n: (
            at | {"nodeType": "Timer", "nodeName": f"T{n}", "properties": {"wait_time": 2}}
        ),
        "set_node_properties": lambda n: on | {"properties": {"position": [n, 1]}},
        "load_sprite": lambda n: on | {"texturePath": f"bench{n % 2}.png"},
        "attach_script": lambda n: on | {"scriptPath": f"probe{n % 2}.gd"},
        "set_node_reference": lambda n: (
            on | {"property": "target", "targetNodePath": [".", node][n % 2]}
        ),
        "instance_scene": lambda n: on | {"newName": f"I{n}", "instanceScenePath": "tiles.tscn"},
        "modify_scene": lambda n: (
            at
            | {
                "operations": [
                    {"op": "add_node", "nodePath": ".", "nodeType": "Node2D", "newName": "Fresh"},
                    {"op": "rename_node", "nodePath": "Fresh", "newName": f"M{n}"},
                    {"op": "reparent_node", "nodePath": f"M{n}", "parentNodePath": node},
                ]
            }
        ),
        "duplicate_node": lambda n: on | {"newName": f"D{n}"},
        "save_scene": lambda n: at | {"newPath": f"copy{n}.tscn"},
        "export_mesh_library": lambda n: {"scenePath": "tiles.tscn", "outputPath": f"lib{n}.tres"},
    }


def other_cases(scene):
    shape = {"resourcePath": "shape0.tres"}
    key = [{"kind": "key", "key": "A"}]
    return {
        "create_resource": lambda n: {
            "resourcePath": f"shape{n}.tres",
            "className": "CircleShape2D",
            "properties": {"radius": 3},
        },
        "set_resource_properties": lambda n: shape | {"properties": {"radius": n + 4}},
        "get_resource_info": lambda _: shape,
        "get_uid": lambda _: {"filePath": scene},
        "update_project_uids": lambda _: {},
        "get_project_setting": lambda _: {"setting": "application/config/name"},
        "set_project_setting": lambda n: {"setting": f"bench/value{n}", "value": n},
        "remove_project_setting": lambda n: {"setting": f"bench/value{n}"},
        "register_autoload": lambda n: {"name": f"Auto{n}", "resourcePath": "probe0.gd"},
        "unregister_autoload": lambda n: {"name": f"Auto{n}"},
        "get_input_actions": lambda _: {},
        "set_input_action": lambda n: {"action": f"act{n}", "events": key},
        "remove_input_action": lambda n: {"action": f"act{n}"},
        "set_main_scene": lambda n: {"scenePath": [scene, "tiles.tscn"][n % 2]},
        "get_editor_plugins": lambda _: {},
        "enable_editor_plugin": lambda n: {"pluginPath": f"addons/p{n}/plugin.cfg"},
        "disable_editor_plugin": lambda n: {"pluginPath": f"addons/p{n}/plugin.cfg"},
    }


def furnish(bench, project):
    for n in range(2):
        (project / f"probe{n}.gd").write_text(PROBE)
        (project / f"bench{n}.png").write_bytes(png())
    for n in range(24):
        (project / f"addons/p{n}").mkdir(parents=True)
        (project / f"addons/p{n}/plugin.cfg").write_text(PLUGIN)
        (project / f"addons/p{n}/plugin.gd").write_text("@tool\nextends EditorPlugin\n")
    (project / "tiles.tscn").write_text(TILES)
    bench.engine(project, "--headless", "--import")


def tools(bench):
    for size, scene, node in [
        ("small", bench.scene, bench.node),
        ("large", "large.tscn", "G100/N50"),
    ]:
        project = bench.project(large=size == "large")
        furnish(bench, project)
        for tool, case in (scene_cases(scene, node) | other_cases(scene)).items():
            bench.time_tool(
                tool,
                size,
                lambda n, case=case, project=project: {"projectPath": str(project)} | case(n),
            )
