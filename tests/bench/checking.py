"""Validation, lint, references, moves, the class reference, tests and exports."""

import shutil
import time
from pathlib import Path

from support.paths import GUT, godot

from .harness import median

SCRIPT = """class_name Unit{0}
extends Node2D

const Next = preload("res://units/unit{1}.gd")

var health: int = {0}


func hurt(amount: int) -> bool:
\thealth -= amount
\treturn health <= 0
"""
TRIAL = """[gd_scene format=3]
[sub_resource type="GDScript" id="1"]
script/source = "extends Node
func _ready(): get_tree().quit()"
[node name="Trial" type="Node"]
script = SubResource("1")
"""
GUT_TEST = "extends GutTest\nfunc test_sum():\n\tassert_eq(1 + 1, 2)\n"
PRESET = """[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="{}"
"""


def edit(file, run):
    with file.open("a") as text:
        text.write(f"# {run}\n")


def add_units(project, count):
    """Scripts that each name a class and load another."""
    (project / "units").mkdir()
    for n in range(count):
        (project / f"units/unit{n}.gd").write_text(SCRIPT.format(n, n // 2))


def validation_targets(bench):
    project = bench.project()
    scripts = sorted(str(f.relative_to(project)) for f in project.rglob("*.gd"))[:10]
    at = {"projectPath": str(project)}
    with bench.peer("runtime") as peer:
        batch = [{"scriptPath": script} for script in scripts]
        peer_ms = median(lambda _: peer.time("validate", **at, targets=batch), 9)

    def after_edit(client, run):
        edit(project / scripts[run % len(scripts)], run)
        return client.time("validate_project", **at, scripts=scripts)

    with bench.ours() as client:
        edited = median(lambda run: after_edit(client, run), 6 * len(scripts) + 1)
        same = median(lambda _: client.time("validate_project", **at, scripts=scripts), 201)
    bench.faster(f"Validate {len(scripts)} scripts, nothing changed", same, "runtime", peer_ms, 100)
    bench.faster("Validate after editing one script", edited, "runtime", peer_ms, 10)


def first_and_second(bench, tool, project, **arguments):
    """The medians over several new servers."""
    pairs = []
    for _ in range(5):
        with bench.ours() as client:
            pairs.append([client.time(tool, projectPath=str(project), **arguments) for _ in "12"])
    return [median(lambda run, i=i: pairs[run][i], len(pairs)) for i in range(2)]


def growth_targets(bench):
    large, tenth = bench.project(large=True), bench.project(large=True)
    (tenth / "large.tscn").write_text(
        (large / "large.tscn").read_text().partition('[node name="G20"')[0]
    )
    folders = sorted((tenth / "bulk").iterdir())
    for folder in folders[len(folders) // 10 :]:
        shutil.rmtree(folder)
    time.sleep(0.1)
    cases = [
        ("Lint 20,000 files", "lint_project", {}),
        ("Find references among 20,000 files", "find_references", {"path": bench.scene}),
        ("Validate 1,000 scripts among 20,000 files", "validate_project", {}),
    ]
    for work, tool, arguments in cases:
        first, second = first_and_second(bench, tool, large, **arguments)
        small = first_and_second(bench, tool, tenth, **arguments)[0]
        bench.within(work, first, "a tenth of them", small, 10)
        bench.faster(f"{work}, again", second, "the first call", first, 10)


def targets(bench):
    validation_targets(bench)
    growth_targets(bench)


def time_export(bench, size):
    """Large is 1,000 more files here: Godot takes over ten minutes to export 20,000."""
    template = Path(godot()).resolve().with_name("godot-template-release")
    if not (template.exists() and bench.wants("export_project")):
        return
    project = bench.project()
    add_units(project, 100 if size == "large" else 10)
    for n in range(900 if size == "large" else 0):
        (project / f"units/{n}.tres").write_text(
            '[gd_resource type="Curve" format=3]\n[resource]\n'
        )
    (project / "export_presets.cfg").write_text(PRESET.format(template))
    output = {"outputPath": str(bench.folder / f"{size}.bin"), "timeoutMs": 600_000}
    arguments = {"projectPath": str(project), "preset": "Linux"} | output
    bench.time_tool("export_project", size, lambda _: arguments, runs=1)


def tools(bench):
    for size in ["small", "large"]:
        time_export(bench, size)
        project = bench.project(large=size == "large")
        add_units(project, 1000 if size == "large" else 10)
        (project / "trial.tscn").write_text(TRIAL)
        places = ["units/unit1.gd", "elsewhere/unit1.gd"]

        def time_tool(tool, case, project=project, size=size, **options):
            bench.time_tool(
                tool, size, lambda n: {"projectPath": str(project)} | case(n), **options
            )

        def edit_one(_, run, project=project):
            edit(project / "units/unit9.gd", run)

        time_tool("validate_project", lambda _: {}, before=edit_one)
        time_tool("lint_project", lambda _: {}, before=edit_one)
        time_tool("find_references", lambda _: {"path": "Unit1"}, before=edit_one)
        with bench.ours() as client:
            client.call("get_class_info", className="Node")
        time_tool("get_class_info", lambda _: {"className": "Unit1", "section": "methods"})
        time_tool("run_scene_test", lambda _: {"scenePath": "trial.tscn"}, runs=5)
        time_tool(
            "move_file", lambda n, at=places: {"from": at[n % 2], "to": at[1 - n % 2]}, runs=20
        )

        if GUT and bench.wants("run_gut_tests"):
            shutil.copytree(GUT, project / "addons/gut")
            (project / "test_sum.gd").write_text(GUT_TEST)
            bench.engine(project, "--headless", "--import")
            time_tool("run_gut_tests", lambda _: {"testFile": "test_sum.gd"}, runs=3)
