"""Six edits of every scene of Godot's official demos. With -s, it prints what became of them."""

import json
import random
import re
from collections import Counter

import pytest
from support.paths import DEMO_NAMES
from support.project import op
from support.server import ToolError

PLACEMENT = r"(position|rotation|scale|skew|transform|(offset|anchors?|grow)_\w+|layout_mode|root_node|root_path) = "
LOAD_ALL = """
    var counts = {}
    for path in %s:
        printerr("LOADING ", path)
        var packed = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
        var scene = packed.instantiate() if packed else null
        counts[path] = scene.find_children("*", "", true, false).size() if scene else -1
        _opened.append(scene)
    return counts
"""


def edits_of(project, scene, chance):
    tree = {"scenePath": scene, "maxProperties": 0, "maxNodes": 500}
    nodes = project.call("get_scene_info", **tree, expandInstances=True)["nodes"]
    own = [n["path"] for n in project.call("get_scene_info", **tree)["nodes"] if n["ownerPath"]]
    anywhere = chance.choice(nodes)["path"]
    edits = {
        "add": op("add_node", anywhere, nodeType="Node", newName="Added"),
        "set": op(
            "set_properties", chance.choice(nodes)["path"], properties={"process_priority": 77}
        ),
        "rename": op("rename_node", chance.choice(own or ["."]), newName="Renamed"),
    }
    if own:
        moved = chance.choice(own)
        parents = [n["path"] for n in nodes if not (n["path"] + "/").startswith(moved + "/")]
        edits["reparent"] = op("reparent_node", moved, parentNodePath=chance.choice(parents))
        edits["duplicate"] = op("duplicate_node", chance.choice(own), newName="Copy")
        edits["remove"] = op("remove_node", chance.choice(own), force=True)
    return edits


def assert_minimal(kind, operation, before, after):
    """Sibling indexes aside, only lines that the edit is about may come or go."""
    old, new = (Counter(re.sub(r' index="\d+"', "", text).splitlines()) for text in (before, after))
    gone, come = ([line for line in lines.elements() if line] for lines in (old - new, new - old))
    name = operation["nodePath"].rpartition("/")[2]
    editable = r"\[editable "
    allowed_to_come = {
        "add": rf'\[node name="Added"|{editable}',
        "set": rf"process_priority = 77|\[node |{editable}",
        "rename": ".*Renamed",
        "reparent": rf"{PLACEMENT}|{editable}|\[node |\[connection |.*NodePath\(|filters",
        "duplicate": "",
        "remove": r"(tracks|properties)/\d+/|\[node |.*NodePath\(",
    }[kind]
    allowed_to_go = {
        "rename": rf".*{re.escape(name)}" if name != "." else r"\[node ",
        "set": "process_priority = ",
        "reparent": allowed_to_come,
        "remove": "",
    }.get(kind, "(?!)")
    assert [line for line in come if not re.match(allowed_to_come, line)] == [], operation
    assert [line for line in gone if not re.match(allowed_to_go, line)] == [], operation


def errors_by_scene(stderr):
    """What the engine said while loading each scene, without the scene's name or line numbers."""
    said = {}
    for part in stderr.partition("ANSWERED")[0].split("LOADING ")[1:]:
        path, _, text = part.partition("\n")
        lines = re.findall(
            r"^(?:ERROR|SCRIPT ERROR|WARNING).*", text.replace(path, ""), re.MULTILINE
        )
        said[path] = {re.sub(r"\d+", "", line) for line in lines}
    return said


@pytest.mark.parametrize("name", DEMO_NAMES)
def test_edits_are_minimal_and_load_without_new_errors(demo, name):
    project, outcomes, variants = demo(name), Counter(), {}
    # Some demos take longer to import than one ordinary call may.
    project.server.patience = 600
    project.call("validate_project", timeoutMs=600_000)
    for scene in project.call("list_project_files", type="scene")["scenes"]:
        if not scene.endswith(".tscn"):
            continue
        original = project.read(scene)
        outcomes["scenes"] += 1
        for kind, operation in edits_of(project, scene, random.Random(name + scene)).items():
            try:
                project.modify(scene, operation)
            except ToolError as error:
                # The editor has no such scene to edit if a file is missing, and renames on a clash.
                assert re.match(
                    "NAME_TAKEN|BROKEN_DEPENDENCY.*(does not exist|cannot load)", str(error)
                ), (scene, operation)
                outcomes[f"{kind} refused: {str(error).partition(':')[0]}"] += 1
                continue
            assert_minimal(kind, operation, original, project.read(scene))
            variants[f"res://{scene[:-5]}.{kind}.tscn"] = (
                f"res://{scene}",
                kind,
                project.read(scene),
            )
            (project.root / scene).write_bytes(original.encode())
            outcomes[kind] += 1

    for path, (_, _, text) in variants.items():
        (project.root / path.removeprefix("res://")).write_bytes(text.encode())
    paths = sorted({original for original, _, _ in variants.values()}) + list(variants)
    counts = project.judge(LOAD_ALL % json.dumps(paths), allow_errors=True)
    said = errors_by_scene(project.last_stderr)
    for path, (original, kind, _) in variants.items():
        if counts[original] < 0 or any("has vanished" in line for line in said[original]):
            outcomes["did not load whole before the edit"] += 1
            continue
        assert said[path] <= said[original], path
        growth = counts[path] - counts[original]
        assert {"add": growth == 1, "duplicate": growth > 0, "remove": growth < 0}.get(
            kind, growth == 0
        ), path
    print("OUTCOMES", json.dumps(outcomes))
