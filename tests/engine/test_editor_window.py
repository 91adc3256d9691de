"""A launched editor and its game on a display, used with a real mouse and keyboard."""

import pytest
from support.editor import STORE, Probe, SessionProbe, images, mailboxes, probed_game, size
from support.project import is_alive, wait_until


@pytest.fixture(scope="module")
def game(tmp_path_factory, display):
    with probed_game(tmp_path_factory.mktemp("window"), DISPLAY=display) as game:
        game.launch = game.call("launch_editor")
        try:
            Probe(game).run("""
                probe.get_window().mode = Window.MODE_WINDOWED
                probe.get_window().size = Vector2i(1360, 800)
                probe.get_window().position = Vector2i.ZERO
            """)
            yield game
        finally:
            game.server.call("quit_godot", force=True)


@pytest.fixture
def editor(game, display):
    probe = Probe(game, display=display)
    probe.focus()
    return probe


def add_green_box(game):
    box = {"offset_right": 200, "offset_bottom": 100, "color": "#00ff00"}
    if 'name="Box"' not in game.read("main.tscn"):
        game.call(
            "add_node", scenePath="main.tscn", nodeType="ColorRect", nodeName="Box", properties=box
        )


@pytest.fixture
def panel(game, editor):
    add_green_box(game)
    assert game.call("ensure_annotation_addon")["activation"] == "active"
    if not editor.get('probe.control("Canvas").is_visible_in_tree()'):
        editor.click(editor.get('probe.bottom_tab("Annotations")'))
    return editor


def submit(game, probe, source):
    """The annotations that this adds."""
    probe.click("Submit")
    wait_until(lambda: probe.status().startswith("Submitted"))
    listed = game.call("list_annotations")
    assert listed["errors"] == []
    return [entry for entry in listed["annotations"] if entry["source"] == source]


def region(entry):
    return pytest.approx(list(entry["region"].values()), abs=0.01)


def pixel(game, entry, name, x, y):
    file = game.root / STORE / entry["captureId"] / name
    return Probe(game).run(f"""
        var image = Image.load_from_file("{file}")
        return image.get_pixelv(Vector2({x}, {y}) * Vector2(image.get_size())).to_html(false)
    """)


def test_a_launch_returns_with_the_project_loaded_and_installs_nothing(game):
    assert game.launch["loaded"] and game.launch["counts"]["errors"] == 0
    state = game.server.call("control_editor", action="status")
    assert (state["currentScene"], state["projectPath"]) == ("res://main.tscn", str(game.root))
    assert not (game.root / "addons").exists() and not (game.root / ".godot-mcp").exists()


def test_an_edit_shows_and_a_dragged_node_is_not_lost(game, editor):
    add_green_box(game)
    shot = game.call("control_editor", action="screenshot", view="2d")
    [image] = images(game.server)
    assert size(image) == (shot["width"], shot["height"])
    game.write(".probe/view.png", image)
    assert "00ff00" in editor.run("""
        var image = Image.load_from_file(ProjectSettings.globalize_path("res://.probe/view.png"))
        return range(image.get_height()).map(func(y): return image.get_pixel(250, y).to_html(false))
    """)
    assert game.call("control_editor", action="screenshot", maxSize=340)["scale"] == 0.25
    game.call("control_editor", action="select", nodePaths=["Box"])
    area = editor.run("""
        var view = EditorInterface.get_editor_viewport_2d()
        return probe.on_screen(view.get_parent(), view.global_canvas_transform * Rect2(0, 0, 200, 100))
    """)
    editor.drag(area, (0.7, 0.7), (0.9, 0.9))
    moved = editor.node("Box", "position.x")
    assert moved > 0
    refusal = game.refuse("add_node", scenePath="main.tscn", nodeType="Node", nodeName="Late")
    assert refusal.startswith("UNSAVED_WORK: res://main.tscn has unsaved changes")
    assert "res://main.tscn" in game.server.refuse("quit_godot")
    assert game.refuse("launch_editor").startswith("UNSAVED_WORK")

    editor.xdotool("key", "ctrl+s")
    wait_until(lambda: not game.call("control_editor", action="status")["unsaved"])
    game.call("add_node", scenePath="main.tscn", nodeType="Node", nodeName="Late")
    assert editor.node("Late", "name") == "Late"
    assert float(
        game.stored("res://main.tscn", "Box", "offset_left")["offset_left"]
    ) == pytest.approx(moved)
    # A setting too must not make the editor ask anything when the person comes back to it.
    game.call("set_project_setting", setting="application/config/name", value="Renamed")
    editor.focus()
    assert editor.get("probe.dialogs()") == []


def test_a_person_annotates_the_2d_view(game, panel):
    panel.click("Capture")
    wait_until(lambda: panel.status().startswith("Drag"))
    picture = panel.picture()
    panel.drag(picture, (0.6, 0.7), (0.2, 0.3))
    panel.type('Make this "bigger"', "shift+Return")
    panel.type("and red", "Tab")
    panel.type("Coins/Coin", "Return")
    panel.click(picture, 0.8, 0.2)
    panel.type("A mistake", "Return")
    panel.click("Undo")
    panel.click("Pin")
    panel.click(picture, 0.75, 0.5)
    panel.type("Add a coin here")
    panel.click("Submit")
    assert panel.status().startswith("Add or undo")
    panel.click("Add")
    panel.click("Capture")
    assert panel.status().startswith("Submit or clear")
    assert "not submitted" in game.server.refuse("quit_godot")
    assert "not submitted" in game.refuse("remove_annotation_addon")

    box, pin = submit(game, panel, "editor_2d")
    assert (box["kind"], box["comment"]) == ("rectangle", 'Make this "bigger"\nand red')
    assert (box["nodePath"], box["scenePath"]) == ("Coins/Coin", "res://main.tscn")
    assert region(box) == [0.2, 0.3, 0.4, 0.4] and region(pin) == [0.75, 0.5, 0, 0]
    assert (pin["kind"], pin["comment"]) == ("pin", "Add a coin here")
    edge = box["region"]["x"], 0.5
    assert (
        pixel(game, box, "marked.png", *edge) == "f5333f" != pixel(game, box, "original.png", *edge)
    )

    got = game.call("get_annotation", annotationId=box["annotationId"])
    assert got["comment"] == box["comment"]
    assert [size(image) for image in images(game.server)] == [(got["width"], got["height"])] * 2
    change = {"expectedRevision": got["revision"], "status": "resolved"}
    game.call("resolve_annotation", annotationId=box["annotationId"], **change)
    assert [a["comment"] for a in game.call("list_annotations")["annotations"]] == [pin["comment"]]


def test_a_person_annotates_the_3d_view_and_changes_their_mind(game, panel):
    panel.run('probe.control("View").select(1)')
    panel.click("Capture")
    wait_until(lambda: panel.status().startswith("Drag"))
    for x, comment in [(0.3, "first"), (0.6, "second")]:
        panel.click(panel.picture(), x, 0.5)
        panel.type(comment, "Return")
    panel.click("Clear")
    assert panel.get('probe.control("Submit").disabled')
    panel.click("Undo")
    panel.click(panel.area("Marks", "item.get_item_rect(0)"))
    panel.click("Delete")
    [entry] = submit(game, panel, "editor_3d")
    assert entry["comment"] == "second"
    assert pixel(game, entry, "original.png", 0.1, 0.1) != pixel(
        game, entry, "original.png", 0.1, 0.9
    )


def test_a_person_annotates_the_game_that_the_editor_runs(game, panel, display):
    game.set("runner.tscn", ".", {"process_mode": "PROCESS_MODE_DISABLED"})
    panel.run("EditorInterface.play_main_scene()")
    player = Probe(game, "game", display)
    wait_until(lambda: player.get('probe.control("Annotate") != null'))
    assert player.get("probe.get_tree().root.get_child(-1).name") == "Main"
    assert "runtime" in [p["kind"] for p in game.call("get_annotation_status")["presences"]]
    player.click("Annotate")
    assert player.get("probe.get_tree().paused")
    player.focus('probe.control("Canvas").get_window()')
    player.drag(player.picture(), (0.1, 0.1), (0.5, 0.5))
    player.type("Too green", "Return")

    # The draft outlives the panel, and the game's own pause is left as it was.
    player.xdotool("key", "Escape")
    assert not player.get("probe.get_tree().paused")
    player.run("probe.get_tree().paused = true")
    player.focus()
    player.xdotool("key", "ctrl+shift+a")
    [entry] = submit(game, player, "runtime")
    player.click("Resume")
    assert player.get('[probe.get_tree().paused, probe.control("Annotate").visible]') == [
        True,
        True,
    ]
    assert (entry["comment"], entry["scenePath"]) == ("Too green", "res://main.tscn")
    assert pixel(game, entry, "original.png", 0.5, 0.4) == "00ff00"
    corner = pixel(game, entry, "original.png", 0.95, 0.07)
    assert corner == pixel(game, entry, "original.png", 0.95, 0.6), "the button is in the picture"


def test_the_editor_quits_cleanly(game, editor):
    pid = editor.get("OS.get_process_id()")
    report = game.server.call("quit_godot")
    assert (report["exitCode"], report["counts"]["errors"]) == (0, 0), report["diagnostics"]
    assert not [line for line in report["errors"] if "leak" in line]
    assert not is_alive(pid) and not mailboxes(game)
    assert [p for p in game.call("get_annotation_status")["presences"] if p["pid"] == pid] == []


@pytest.mark.parametrize("frozen", [False, True])
def test_a_person_annotates_a_debug_session(tmp_path, display, frozen):
    with probed_game(tmp_path, DISPLAY=display) as game:
        game.set("runner.tscn", ".", {"process_mode": "PROCESS_MODE_DISABLED"})
        assert "headless" in game.refuse("start_debug_session", annotations=True, headless=True)
        started = game.call("start_debug_session", annotations=True, paused=frozen)
        player = SessionProbe(game, display)
        player.click("Annotate")
        wait_until(lambda: player.get("probe.get_tree().paused"))
        player.focus('probe.control("Canvas").get_window()')
        player.drag(player.picture(), (0.02, 0.6), (0.3, 0.9))
        player.type("Run faster", "Return")
        [entry] = submit(game, player, "runtime")
        player.click("Resume")
        wait_until(lambda: not player.get("probe.get_tree().paused"))

        assert entry["comment"] == "Run faster" and region(entry) == [0.02, 0.6, 0.28, 0.3]
        got = game.call("get_annotation", annotationId=entry["annotationId"])
        original, marked = images(game.server)
        assert (got["width"], got["height"]) == (320, 180) and original != marked
        if frozen:
            assert game.server.call("set_debug_pause", paused=True)["frame"] == started["frame"]
        assert game.server.call("get_debug_output")["counts"] == {"errors": 0, "warnings": 0}
        assert not (game.root / "addons").exists()
