"""Installing, upgrading and removing the addon, and keeping it out of exports."""

import hashlib
import json
import shutil

import pytest
from support.editor import ADDON, STORE
from support.paths import ROOT

PLUGIN = f"res://{ADDON}/plugin.cfg"
FILTERS = f"{ADDON}/*,.godot-mcp/*"
PRESET = """[preset.{0}]

name="Pack{0}"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter="*.json,*.cfg"
exclude_filter="{1}"

[preset.{0}.options]

binary_format/architecture="x86_64"
"""
# The layout of the addon that @grinry/godot-mcp installs, with stand-ins for its scripts.
OLD_FILES = {
    "plugin.cfg": '[plugin]\nname="MCP Annotations"\nversion="1.0.2"\nscript="plugin.gd"\n',
    "plugin.gd": "@tool\nextends EditorPlugin\n",
    "old_panel.tscn": '[gd_scene format=3]\n\n[node name="Panel" type="Control"]\n',
    "old_store.gd": "extends RefCounted\n",
}
UID = "uid://b5k2y0d3c4r7x\n"


def install_old(project):
    for name, text in OLD_FILES.items():
        project.write(f"{ADDON}/{name}", text)
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in OLD_FILES.items()}
    manifest = {"version": "1.0.2", "schemaVersion": 1, "files": hashes}
    project.write(f"{ADDON}/manifest.json", json.dumps(manifest, indent=2))
    project.write(f"{ADDON}/plugin.gd.uid", UID)
    project.write(f"{ADDON}/old_store.gd.uid", "uid://c1m8w4f6t2n5p\n")


def add_annotations(project):
    shutil.copytree(ROOT / "tests/samples/annotations_v1", project.root / STORE)


def enabled(project):
    return project.judge('return ProjectSettings.get_setting("editor_plugins/enabled", [])')


def test_the_addon_is_installed_once_and_compiles(project):
    before = project.files()
    preview = project.call("ensure_annotation_addon", dryRun=True)
    assert preview["changed"] and project.files() == before

    result = project.call("ensure_annotation_addon", expectedHash=preview["sourceHash"])
    assert (result["changed"], result["activation"]) == (True, "editor_reload_required")
    assert (result["exportSourceHash"], result["exportExclusionsUpdated"]) == (None, False)
    assert enabled(project) == [PLUGIN]
    manifest = json.loads(project.read(f"{ADDON}/manifest.json"))
    for name, digest in manifest["files"].items():
        assert hashlib.sha256((project.root / ADDON / name).read_bytes()).hexdigest() == digest
    scripts = [f"res://{ADDON}/{name}" for name in manifest["files"] if name.endswith(".gd")]
    assert project.judge(
        f"return {json.dumps(scripts)}.all(func(p): return load(p).can_instantiate())"
    )

    status = project.call("get_annotation_status")
    assert (status["installed"], status["enabled"], status["editorReady"]) == (True, True, False)
    assert status["version"] == result["version"] == manifest["version"] and status["nextAction"]
    installed = project.files()
    assert not project.call("ensure_annotation_addon")["changed"] and project.files() == installed
    project.call("disable_editor_plugin", pluginPath=PLUGIN)
    assert project.call("ensure_annotation_addon")["changed"] and enabled(project) == [PLUGIN]


def test_an_earlier_addon_is_upgraded_and_keeps_its_uids_and_annotations(project):
    install_old(project)
    add_annotations(project)
    assert project.call("get_annotation_status")["version"] == "1.0.2"
    version = project.call("ensure_annotation_addon")["version"]
    assert project.call("get_annotation_status")["version"] == version != "1.0.2"
    assert project.read(f"{ADDON}/plugin.gd.uid") == UID
    assert not list((project.root / ADDON).glob("old_*"))
    assert [path.name for path in (project.root / "addons").iterdir()] == ["godot_mcp_annotations"]
    assert len(project.call("list_annotations", status="all")["annotations"]) == 3


def test_a_newer_addon_is_not_replaced(project):
    install_old(project)
    manifest = project.read(f"{ADDON}/manifest.json")
    project.write(f"{ADDON}/manifest.json", manifest.replace("1.0.2", "10.0.0"))
    assert "10.0.0" in project.refuse("ensure_annotation_addon")


def test_what_git_and_file_managers_do_to_the_addon_is_no_modification(project):
    project.call("ensure_annotation_addon")
    for file in (project.root / ADDON).iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    project.write(f"{ADDON}/.DS_Store", b"\0\0\0\1Bud1")
    assert not project.call("ensure_annotation_addon")["changed"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda folder: (folder / "plugin.gd").write_text("# Mine"), "plugin.gd has been modified"),
        (lambda folder: (folder / "old_store.gd").unlink(), "old_store.gd is missing"),
        (lambda folder: (folder / "manifest.json").unlink(), "manifest.json is missing"),
        (lambda folder: (folder / "manifest.json").write_text("[]"), "not a manifest"),
        (lambda folder: (folder / "notes.txt").touch(), "notes.txt is not in the manifest"),
        (lambda folder: (folder / "a.gd.uid").symlink_to("plugin.gd"), "a.gd.uid is not in"),
        (lambda folder: folder.symlink_to(folder.rename(folder.with_name("real"))), "a link"),
    ],
)
def test_an_addon_that_someone_has_changed_is_left_alone(project, change, cause):
    install_old(project)
    change(project.root / ADDON)
    for tool in ("ensure_annotation_addon", "remove_annotation_addon", "get_annotation_status"):
        assert cause in project.refuse(tool)


@pytest.mark.parametrize("locked", ["project.godot", "export_presets.cfg"])
@pytest.mark.parametrize("upgrade", [False, True])
def test_a_failure_puts_everything_back(project, locked, upgrade):
    if upgrade:
        install_old(project)
    project.write("export_presets.cfg", PRESET.format(0, ""))
    (project.root / locked).chmod(0o444)
    assert locked in project.refuse("ensure_annotation_addon")
    assert (project.root / "addons").exists() == upgrade


def test_stale_hashes_are_refused(project):
    project.write("export_presets.cfg", PRESET.format(0, ""))
    for guard in ("expectedHash", "expectedExportHash"):
        assert "HASH_MISMATCH" in project.refuse("ensure_annotation_addon", **{guard: "0" * 64})
    assert "HASH_MISMATCH" in project.refuse("remove_annotation_addon", expectedHash="0" * 64)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_preset_gets_the_filters_and_keeps_every_other_byte(project, newline):
    def presets(*filters):
        text = "; Mine.\n" + "\n".join(PRESET.format(*preset) for preset in enumerate(filters))
        return text.replace("\n", newline)

    project.write("export_presets.cfg", presets("", "*.md", "a, .godot-mcp/*").encode())
    assert project.call("ensure_annotation_addon")["exportExclusionsUpdated"]
    wanted = presets(FILTERS, f"*.md,{FILTERS}", f"a, .godot-mcp/*,{ADDON}/*")
    assert project.read("export_presets.cfg") == wanted
    assert not project.call("ensure_annotation_addon")["changed"]


def test_removal_keeps_the_annotations_the_filters_and_other_plugins(project):
    other = "res://addons/other/plugin.cfg"
    plugins = f'[editor_plugins]\n\nenabled=PackedStringArray("{other}")\n'
    project.write("project.godot", f"config_version=5\n\n{plugins}")
    project.write("export_presets.cfg", PRESET.format(0, FILTERS))
    add_annotations(project)
    before = project.files()
    project.call("ensure_annotation_addon")
    installed = project.files()
    assert project.call("remove_annotation_addon", dryRun=True)["changed"]
    assert project.files() == installed

    result = project.call("remove_annotation_addon")
    assert (result["version"], result["enabled"]) == (None, False)
    assert project.files() == before and not (project.root / "addons").exists()
    assert not project.call("remove_annotation_addon")["changed"]


@pytest.mark.parametrize("filtered", [True, False], ids=["preset", "preset added later"])
def test_an_exported_pack_holds_neither_addon_nor_annotations_and_runs(game, tmp_path, filtered):
    add_annotations(game)
    game.write("levels.json", "{}")
    game.write("export_presets.cfg", PRESET.format(0, ""))
    game.call("ensure_annotation_addon")
    if not filtered:
        game.write("export_presets.cfg", PRESET.format(0, ""))
    pack = tmp_path / "game.pck"
    exported = game.engine("--export-pack", "Pack0", pack)
    assert exported.returncode == 0 and "ERROR" not in exported.stderr, exported.stderr

    (tmp_path / "empty").mkdir()
    (tmp_path / "list.gd").write_text(
        """extends SceneTree
func list(path):
	var folder = DirAccess.open(path)
	folder.include_hidden = true
	for file in folder.get_files(): print(path.path_join(file))
	for inner in folder.get_directories(): list(path.path_join(inner))
func _initialize():
	list("res://")
	root.add_child(load("res://main.tscn").instantiate())
	quit()
"""
    )
    player = type(game)(tmp_path / "empty", game.server)
    ran = player.engine("--main-pack", pack, "--script", tmp_path / "list.gd")
    files = ran.stdout.splitlines()
    assert "res://levels.json" in files and "ERROR" not in ran.stderr, ran.stderr
    assert [file for file in files if "mcp" in file] == []
    assert b"A coin here" not in pack.read_bytes()
    assert not list(game.root.glob(".godot/mcp-editors/*"))
