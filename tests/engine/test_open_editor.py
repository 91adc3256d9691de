"""Edits beside a person's editor, which has the addon. It is headless, and the tests share it."""

import os
import signal
import stat
import struct
import time

import pytest
from support.editor import ADDON, Probe, mailboxes, persons_editor, probed_game
from support.project import op, png, wait_until

IMPORTED_AT = time.time()
BOX = """
    [gd_resource type="AtlasTexture" format=3]
    [sub_resource type="PlaceholderTexture2D" id="1"]
    size = Vector2(8, 8)
    [resource]
    atlas = SubResource("1")
    filter_clip = true
"""
SHIP = {
    "ship/ship.gd": 'class_name Ship\nextends Sprite2D\nconst BOX = preload("res://ship/box.tres")\n',
    "ship/dock.gd": "extends Node\nvar ship: Ship\n",
    "ship/wave.gdshaderinc": "const float WAVE = 1.0;\n",
    "water.gdshader": 'shader_type canvas_item;\n#include "res://ship/wave.gdshaderinc"\n',
    "ship/ship.tscn": """
        [gd_scene format=3]
        [ext_resource type="Script" path="res://ship/ship.gd" id="1"]
        [node name="Ship" type="Sprite2D"]
        script = ExtResource("1")
    """,
}
TYPING = """
    var buffer = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
    buffer.insert_text_at_caret("# typed\\n")
"""
UNDOING = "EditorInterface.get_script_editor().get_current_editor().get_base_editor().undo()"
FOCUS = """
    probe.get_tree().root.propagate_notification(Node.NOTIFICATION_APPLICATION_FOCUS_IN)
    await probe.frames(3)
"""
PLUGIN = '[plugin]\nname="P"\ndescription=""\nauthor=""\nversion="1"\nscript="plugin.gd"\n'


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with probed_game(tmp_path_factory.mktemp("editor")) as game:
        game.write("box.tres", BOX)
        game.call("ensure_annotation_addon")
        with persons_editor(game, "--headless") as process:
            game.editor = process
            yield game


@pytest.fixture
def game(shared):
    shared.call("control_editor", action="open_scene", scenePath="main.tscn")
    yield shared
    shared.call("control_editor", action="save")


@pytest.fixture
def editor(game):
    return Probe(game)


def status(game):
    return game.call("control_editor", action="status")


def refuse_edit(game, scene, node="."):
    properties = {"z_index": 77}
    return game.refuse("set_node_properties", scenePath=scene, nodePath=node, properties=properties)


def test_the_addon_is_reported_as_running(game):
    result = game.call("get_annotation_status")
    assert result["editorReady"] and result["nextAction"] is None
    assert [(p["kind"], p["pid"]) for p in result["presences"]] == [("editor", game.editor.pid)]
    again = game.call("ensure_annotation_addon")
    assert (again["activation"], again["changed"]) == ("active", False)


def test_scenes_and_scripts_are_opened_and_nodes_selected(game, editor):
    state = game.call("control_editor", action="select", scenePath="coin.tscn", nodePaths=["."])
    assert (state["currentScene"], state["selection"]) == ("res://coin.tscn", ["."])
    assert {"res://main.tscn", "res://coin.tscn"} <= set(state["openScenes"])
    state = game.call("control_editor", action="open_script", scriptPath="main.gd", line=7)
    assert (state["currentScript"], state["line"], state["unsaved"]) == ("res://main.gd", 7, [])
    game.call("control_editor", action="select", scenePath="main.tscn", nodePaths=["Hud/Score"])
    assert editor.get("EditorInterface.get_selection().get_selected_nodes()[0].name") == "Score"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"action": "select", "nodePaths": ["Runer"]}, "did you mean 'Runner'"),
        ({"action": "open_scene", "scenePath": "mian.tscn"}, "did you mean 'res://main.tscn'"),
        ({"action": "open_scene", "scenePath": "../o.tscn"}, "INVALID_PATH"),
        ({"action": "open_scene"}, "INVALID_ARGUMENT"),
        ({"action": "screenshot"}, "NO_DISPLAY"),
    ],
)
def test_what_cannot_be_done_is_refused(game, arguments, expected):
    assert expected in game.server.refuse("control_editor", projectPath=str(game.root), **arguments)


def test_each_edit_shows_at_once_and_the_selection_stays(game, editor):
    game.call("control_editor", action="select", nodePaths=["Hud/Score"])
    for text in ("one", "two", "three"):
        game.set("main.tscn", "Hud/Score", {"text": text})
        assert editor.node("Hud/Score", "text") == text
    state = status(game)
    assert (state["selection"], state["unsaved"]) == (["Hud/Score"], [])


def test_an_edit_to_another_tab_leaves_the_current_one(game, editor):
    before = game.call("control_editor", action="open_scene", scenePath="coin.tscn")
    game.set("main.tscn", "Ground", {"z_index": 4})
    assert status(game) == before
    game.call("control_editor", action="open_scene", scenePath="main.tscn")
    assert editor.node("Ground", "z_index") == 4


def test_an_edit_shows_in_the_scenes_that_instance_or_inherit_it(game, editor):
    # As a script that preloads it does.
    editor.run('probe.set_meta("runner", load("res://runner.tscn"))')
    for z_index in (2, 3):
        game.set("runner.tscn", ".", {"z_index": z_index})
        assert editor.node("Runner", "z_index") == z_index
    game.write(
        "heir.tscn",
        """
        [gd_scene format=3]
        [ext_resource type="PackedScene" path="res://runner.tscn" id="1"]
        [node name="Heir" instance=ExtResource("1")]
    """,
    )
    game.call("control_editor", action="open_scene", scenePath="heir.tscn")
    game.set("runner.tscn", ".", {"z_index": 5})
    assert editor.node(".", "z_index") == 5


def test_an_unsaved_scene_is_not_edited_and_nothing_is_lost(game, editor):
    editor.edit_node("Coins", "z_index", 9)
    assert refuse_edit(game, "main.tscn").startswith("UNSAVED_WORK: res://main.tscn has unsaved")
    assert "res://main.tscn, which shows res://coin.tscn," in refuse_edit(game, "coin.tscn")
    preview = game.call(
        "add_node", scenePath="main.tscn", nodeType="Node", nodeName="N", dryRun=True
    )
    assert "would be refused" in preview["warnings"][0]
    game.call("create_scene", scenePath="new/other.tscn")
    assert editor.get(
        'EditorInterface.get_resource_filesystem().get_file_type("res://new/other.tscn")'
    )

    # It is protected in a tab that is not the current one too.
    state = game.call("control_editor", action="open_scene", scenePath="new/other.tscn")
    assert state["unsaved"] == ["res://main.tscn"]
    game.call("control_editor", action="open_scene", scenePath="main.tscn")
    game.set("new/other.tscn", ".", {"z_index": 1})
    assert status(game)["currentScene"] == "res://main.tscn"
    game.call("control_editor", action="open_scene", scenePath="new/other.tscn")
    assert "UNSAVED_WORK" in refuse_edit(game, "main.tscn")
    state = game.call("control_editor", action="save")
    assert (state["savedFiles"], state["unsaved"]) == (["res://main.tscn"], [])
    assert state["currentScene"] == "res://new/other.tscn"
    game.modify("main.tscn", op("rename_node", "Ground/Shape", newName="Floor"))
    assert game.stored("res://main.tscn", "Coins", "z_index") == {"z_index": "9"}


def test_an_edit_counts_as_unsaved_in_the_very_frame_in_which_it_is_made(game, editor):
    assert editor.run("""
        var node = EditorInterface.get_edited_scene_root()
        var history = EditorInterface.get_editor_undo_redo()
        history.create_action("Set", UndoRedo.MERGE_DISABLE, node)
        history.add_do_property(node, "y_sort_enabled", true)
        history.commit_action()
        return Array(probe.get_node("/root/GodotMcpMailbox")._actions._unsaved.scenes())
    """) == ["res://main.tscn"]


def test_saving_does_not_overwrite_a_newer_file(game, editor):
    time.sleep(1.1)  # The editor's file times are in whole seconds.
    editor.edit_node("Coins", "z_index", 11)
    game.write("main.tscn", (game.read("main.tscn") + "\n").encode())
    before = game.read("main.tscn")
    refusal = game.server.refuse("control_editor", projectPath=str(game.root), action="save")
    assert refusal.startswith("HASH_MISMATCH") and game.read("main.tscn") == before
    editor.run('EditorInterface.reload_scene_from_path("res://main.tscn")')


def test_a_loaded_resource_follows_edits_unless_it_is_unsaved(game, editor):
    box = 'probe.get_meta("box")'
    editor.run('probe.set_meta("box", load("res://box.tres"))')
    editor.edit("probe", "process_priority", 1)
    assert status(game)["unsaved"] == []
    edit = {"resourcePath": "box.tres", "properties": {"filter_clip": False, "atlas:size": [3, 3]}}
    game.call("set_resource_properties", **edit)
    assert editor.get(f"[{box}.filter_clip, {box}.atlas.size.x]") == [False, 3]
    assert status(game)["unsaved"] == []

    editor.edit(f"{box}.atlas", "size", "Vector2(5, 5)")
    edit["properties"] = {"filter_clip": True}
    assert game.refuse("set_resource_properties", **edit).startswith("UNSAVED_WORK")
    assert game.call("control_editor", action="save")["savedFiles"] == ["res://box.tres"]
    assert "Vector2(5, 5)" in game.read("box.tres")


def test_an_unsaved_script_is_seen_and_saved(game, editor):
    game.call("control_editor", action="open_script", scriptPath="coin.gd", line=1)
    editor.run(TYPING)
    assert status(game)["unsaved"] == ["res://coin.gd"]
    assert game.call("control_editor", action="save")["savedFiles"] == ["res://coin.gd"]
    assert game.read("coin.gd").startswith("# typed\n")


def test_saving_does_not_overwrite_a_script_that_the_agent_has_written(game, editor):
    game.call("control_editor", action="open_script", scriptPath="score.gd", line=1)
    time.sleep(1.1)
    editor.run(TYPING)
    game.write("score.gd", (game.read("score.gd") + "# written\n").encode())
    assert game.refuse("control_editor", action="save").startswith("HASH_MISMATCH: res://score.gd")
    editor.run(UNDOING)


def test_an_unsaved_shader_is_seen_and_saved(game, editor):
    game.write("glow.gdshader", "shader_type canvas_item;\n")
    editor.run("""
        EditorInterface.edit_resource(load("res://glow.gdshader"))
        await probe.frames(3)
        var text = probe.get_tree().root.find_children("*", "ShaderTextEditor", true, false)[0]
        text.find_children("*", "CodeEdit", true, false)[0].insert_text_at_caret("// typed\\n")
    """)
    refusal = game.refuse("move_file", **{"from": "glow.gdshader", "to": "shine.gdshader"})
    assert refusal.startswith("UNSAVED_WORK: res://glow.gdshader")
    assert game.call("control_editor", action="save")["savedFiles"] == ["res://glow.gdshader"]
    assert "// typed" in game.read("glow.gdshader")


def test_an_unsaved_text_file_is_not_moved(game, editor):
    game.write("levels.json", "[]\n")
    editor.run('EditorInterface.edit_resource(load("res://levels.json"))\nawait probe.frames(3)')
    editor.run(TYPING)
    refusal = game.refuse("move_file", **{"from": "levels.json", "to": "maps.json"})
    assert refusal.startswith("UNSAVED_WORK: res://levels.json")
    assert "but not res://levels.json" in game.refuse("control_editor", action="save")
    editor.run(UNDOING)


def test_settings_reach_the_editor_which_does_not_save_over_them(game, editor):
    game.write("project.godot", ("; A comment.\n" + game.read("project.godot")).encode())
    game.write("extra.gd", "extends Node\n")
    time.sleep(1.1)
    game.call("set_project_setting", setting="display/window/size/viewport_width", value=333)
    game.call("remove_project_setting", setting="display/window/size/viewport_height")
    game.call("remove_input_action", action="jump")
    game.call("set_input_action", action="dash", events=[{"kind": "key", "key": "X"}])
    game.call("register_autoload", name="Extra", resourcePath="extra.gd")
    assert game.read("project.godot").startswith("; A comment.\n")

    editor.run(FOCUS)
    assert editor.get("probe.dialogs()") == []
    editor.run("ProjectSettings.save()")
    saved = game.read("project.godot")
    assert "; A comment." not in saved
    assert "viewport_width=333" in saved and "dash={" in saved and "Extra=" in saved
    assert "viewport_height" not in saved and "jump" not in saved


def test_plugins_start_and_stop_in_the_editor(game, editor):
    game.write("addons/p/plugin.cfg", PLUGIN)
    game.write("addons/p/plugin.gd", "@tool\nextends EditorPlugin\n")
    result = game.call("enable_editor_plugin", pluginPath="addons/p/plugin.cfg")
    assert result["activation"] == "applied_in_editor"
    assert editor.get('EditorInterface.is_plugin_enabled("p")')
    game.call(
        "disable_editor_plugin", pluginPath="addons/p/plugin.cfg", expectedHash=result["newHash"]
    )
    assert not editor.get('EditorInterface.is_plugin_enabled("p")')


def test_a_move_that_touches_unsaved_work_is_refused(game, editor):
    editor.edit_node("Coins", "z_index", 12)
    for source in ("main.tscn", "runner.tscn", "main.gd"):
        refusal = game.refuse("move_file", **{"from": source, "to": f"moved/{source}"})
        assert refusal.startswith("UNSAVED_WORK: res://main.tscn")

    game.write("kit/inner/part.gd", "extends Node\n")
    game.call("control_editor", action="open_script", scriptPath="kit/inner/part.gd")
    editor.run(TYPING)
    refusal = game.refuse("move_file", **{"from": "kit", "to": "tools"})
    assert refusal.startswith("UNSAVED_WORK: res://kit/inner/part.gd")


def test_the_editor_follows_a_move_and_saves_under_the_new_names(game, editor):
    for path, text in SHIP.items():
        game.write(path, text)
    game.write("ship/hull.png", png())
    game.write("ship/box.tres", BOX)
    game.call("load_sprite", scenePath="ship/ship.tscn", nodePath=".", texturePath="ship/hull.png")
    game.call("create_scene", scenePath="sea.tscn")
    instance = {"nodePath": ".", "instanceScenePath": "ship/ship.tscn", "newName": "S"}
    game.call("instance_scene", scenePath="sea.tscn", **instance)
    game.call("register_autoload", name="Dock", resourcePath="ship/dock.gd")
    game.call("control_editor", action="open_script", scriptPath="ship/ship.gd")
    for scene in ("ship/ship.tscn", "sea.tscn"):
        game.call("control_editor", action="open_scene", scenePath=scene)
    editor.run('EditorInterface.edit_resource(load("res://water.gdshader"))')
    log = game.server.home / "editor.log"
    logged = len(log.read_text())

    assert "warnings" not in game.call("move_file", **{"from": "ship", "to": "actors/boat"})
    state = status(game)
    assert "res://actors/boat/ship.tscn" in state["openScenes"] and state["unsaved"] == []
    assert "res://actors/boat/ship.gd" in state["openScripts"] and "res://ship" not in str(state)
    assert editor.node("S", "scene_file_path") == "res://actors/boat/ship.tscn"
    assert editor.node("S", "texture.resource_path") == "res://actors/boat/hull.png"
    classes = editor.get("ProjectSettings.get_global_class_list()")
    assert [c["path"] for c in classes if c["class"] == "Ship"] == ["res://actors/boat/ship.gd"]
    texts = editor.get(
        'probe.get_tree().root.find_children("*", "CodeEdit", true, false).map(func(e): return e.text)'
    )
    assert sum("res://actors/boat/" in text for text in texts) == 2
    assert not [text for text in texts if "res://ship/" in text]

    game.call("control_editor", action="open_script", scriptPath="actors/boat/ship.gd", line=1)
    editor.run(TYPING)
    editor.edit_node("S", "z_index", 1)
    game.call("control_editor", action="open_scene", scenePath="actors/boat/ship.tscn")
    editor.edit_node(".", "z_index", 2)
    editor.edit('load("res://actors/boat/box.tres").atlas', "size", "Vector2(6, 6)")
    editor.run("ProjectSettings.save()")
    assert game.call("control_editor", action="save")["unsaved"] == []
    editor.run(FOCUS)
    assert editor.get("probe.dialogs()") == []
    assert "ERROR" not in log.read_text()[logged:]
    assert not (game.root / "ship").exists()
    assert [path for path, content in game.files().items() if b"res://ship/" in content] == []
    assert "Vector2(6, 6)" in game.read("actors/boat/box.tres")
    assert game.read("actors/boat/ship.gd").startswith("# typed\n")
    assert game.stored("res://sea.tscn", "S", "z_index") == {"z_index": "1"}


def test_the_mailbox_is_private_and_comes_back_when_deleted(game):
    [mailbox] = mailboxes(game)
    (mailbox / "alive").unlink()
    mailbox.rmdir()
    wait_until(lambda: mailboxes(game))
    assert stat.S_IMODE(mailbox.stat().st_mode) == 0o700
    assert status(game)["currentScene"] == "res://main.tscn"


def test_only_the_fixed_actions_are_served(game):
    def text(value):
        return struct.pack("<II", 4, len(value)) + value + b"\0" * (-len(value) % 4)

    [mailbox] = mailboxes(game)
    (mailbox / "draft").write_bytes(struct.pack("<II", 27, 1) + text(b"op") + text(b"free"))
    (mailbox / "draft").rename(mailbox / "1.request")
    wait_until((mailbox / "1.reply").exists)
    assert b"the editor has no action 'free'" in (mailbox / "1.reply").read_bytes()


def test_an_edit_waits_for_a_busy_editor_and_can_be_cancelled(game):
    [mailbox] = mailboxes(game)
    before = game.read("main.tscn")
    game.editor.send_signal(signal.SIGSTOP)
    try:
        _, request = game.start("add_node", scenePath="main.tscn", nodeType="Node", nodeName="Late")
        wait_until(lambda: list(mailbox.glob("*.request")))
        game.server.notify("notifications/cancelled", requestId=request)
        wait_until(lambda: not list(mailbox.glob("*.request")))
    finally:
        game.editor.send_signal(signal.SIGCONT)
    assert game.read("main.tscn") == before


def test_a_second_editor_is_not_launched(game):
    result = game.call("launch_editor")
    assert (result["started"], result["loaded"]) == (False, True)


def test_removing_the_addon_stops_it_in_the_editor(shared):
    """Last, since it takes the mailbox away."""
    assert "warnings" not in shared.call("remove_annotation_addon")
    assert not (shared.root / ADDON).exists()
    wait_until(lambda: not mailboxes(shared))
    assert Probe(shared).get('probe.control("Canvas") == null')
    assert shared.call("get_annotation_status")["presences"] == []
    assert shared.refuse("control_editor", action="status").startswith("NOT_RUNNING")


def test_a_crashed_editors_mailbox_blocks_nothing_and_is_cleared(project):
    project.call("create_scene", scenePath="a.tscn")
    project.write(".godot/mcp-editors/aa/alive", struct.pack("<QQ", int(time.time()) - 3, 0))
    project.set("a.tscn", ".", {"z_index": 1})
    os.utime(project.root / ".godot/mcp-editors/aa", (0, 0))
    assert project.refuse("control_editor", action="status").startswith("NOT_RUNNING")
    assert not (project.root / ".godot/mcp-editors").exists()


def test_a_silent_editor_counts_for_as_long_as_its_process_lives(project):
    def sign(pid, age):
        project.write(
            ".godot/mcp-editors/aa/alive", struct.pack("<QQ", int(time.time() - age), pid)
        )

    # This process stands for an editor that is blocked.
    wait_until(lambda: time.time() - IMPORTED_AT > 7)
    sign(os.getpid(), time.time() - IMPORTED_AT)
    _, request = project.start("create_scene", scenePath="a.tscn")
    wait_until(lambda: list(project.root.glob(".godot/mcp-editors/aa/*.request")))
    project.server.notify("notifications/cancelled", requestId=request)
    assert not (project.root / "a.tscn").exists()

    # A process that is younger than the sign has merely been given the same id.
    sign(project.server.process.pid, 3600)
    assert project.call("create_scene", scenePath="a.tscn")["saved"]
