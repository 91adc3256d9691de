import pytest
from support.project import changed_lines

PLUGIN = '[plugin]\nname="Tidy"\ndescription="d"\nauthor="a"\nversion="1"\nscript="plugin.gd"\n'


def settings(game, *names):
    return game.judge(
        f"return {list(names)}.map(func(name): return var_to_str(ProjectSettings.get_setting(name)))"
    )


def test_settings_take_their_declared_types(game):
    cases = {
        "display/window/size/viewport_width": ("640", "640"),
        "display/window/size/mode": ("Fullscreen", "3"),
        "display/window/stretch/mode": ("canvas_items", '"canvas_items"'),
        "physics/2d/default_gravity": (500, "500.0"),
        "physics/2d/default_gravity_vector.mobile": ([1, 0], "Vector2(1, 0)"),
        "rendering/environment/defaults/default_clear_color": ("#ff0000", "Color(1, 0, 0, 1)"),
        "application/config/tags": (["a", "b"], 'PackedStringArray("a", "b")'),
        "application/config/version": ("1.0", '"1.0"'),
        "layer_names/2d_physics/layer_3": ('é "x"\n', '"é \\"x\\"\n"'),
        "game/enabled": (
            {"levels": [1, {"type": "Vector2i", "value": [2, 3]}]},
            '{\n"levels": [1, Vector2i(2, 3)]\n}',
        ),
    }
    original = game.read("project.godot")
    for name, (value, shown) in cases.items():
        assert game.call("set_project_setting", setting=name, value=value)["expression"] == shown
    assert not (game.root / ".godot").exists()
    assert settings(game, *cases) == [shown for _, shown in cases.values()]
    stored = game.call("get_project_setting", setting="game/enabled")
    assert not game.call("set_project_setting", setting="game/enabled", value=stored["value"])[
        "changed"
    ]

    for name in list(cases)[1:]:
        assert game.call("remove_project_setting", setting=name)["removed"]
    assert game.read("project.godot") == original.replace("=320", "=640")
    assert not game.call("get_project_setting", setting="game/enabled")["stored"]


@pytest.mark.parametrize(
    "name, value, complaint",
    [
        (
            "application/config/main_scene",
            "res://main.tscn",
            "did you mean 'application/run/main_scene'",
        ),
        (
            "display/window/size/viewport_widht",
            1,
            "did you mean 'display/window/size/viewport_width'",
        ),
        ("window/size/viewport_width", 1, "did you mean 'display/window/size/viewport_width'"),
        ("display/window/size/viewport_width", "wide", "is not a valid int"),
        ("display/window/size/viewport_width", -5, "out of range; give a number from 1"),
        ("display/window/stretch/mode", "2d", "give one of disabled, canvas_items, viewport"),
        ("application/run/main_scene", "res://mian.tscn", "did you mean 'res://main.tscn'"),
        ("application/run/main_scene", 3, "is not a valid String"),
        ("game/thing", None, "use remove_project_setting"),
        ("game/thing", {"type": "Curve", "properties": {}}, "cannot be stored here"),
        ("input/jump", {}, "use set_input_action"),
    ],
)
def test_a_bad_setting_is_refused(game, name, value, complaint):
    assert complaint in game.refuse("set_project_setting", setting=name, value=value)


def test_a_custom_setting_keeps_its_type_and_may_resemble_a_built_in_one(game):
    name = "application/config/names"
    game.call("set_project_setting", setting=name, value=[1, 2], custom=True)
    assert "is not a valid Array" in game.refuse("set_project_setting", setting=name, value=True)
    assert "did you mean 'config/name'" in game.refuse(
        "remove_project_setting", setting="application/config/nam"
    )


def test_a_value_that_godot_cannot_read_blocks_edits_until_it_is_replaced(game):
    game.write("project.godot", game.read("project.godot") + "[game]\nspot=Vector2(1)\n")
    assert "Godot cannot read Vector2(1)" in game.refuse("set_main_scene", scenePath="coin.tscn")
    game.call("set_project_setting", setting="game/spot", value=[1, 2])
    result = game.call("set_main_scene", scenePath="coin.tscn")
    assert changed_lines(result["diff"]) == [
        '-run/main_scene="res://main.tscn"',
        '+run/main_scene="res://coin.tscn"',
    ]


def test_autoloads(game):
    game.write("music.gd", "extends Node\nvar volume = 3\n")
    game.call("register_autoload", name="Music", resourcePath="music.gd")
    assert not game.call("register_autoload", name="Music", resourcePath="music.gd")["changed"]
    assert game.judge("return [_opened.map(func(node): return node.name), _opened[1].volume]") == [
        ["Score", "Music"],
        3,
    ]
    for name, complaint in [
        ("Score", "replace:true"),
        ("Input", "Godot's own"),
        ("Vector2", "Godot's own"),
        ("Runner", "class_name of res://runner.gd"),
    ]:
        assert complaint in game.refuse("register_autoload", name=name, resourcePath="music.gd")
    assert (
        game.call(
            "register_autoload",
            name="Music",
            resourcePath="coin.tscn",
            singleton=False,
            replace=True,
        )["expression"]
        == '"res://coin.tscn"'
    )
    game.call("unregister_autoload", name="Music")
    assert game.refuse("unregister_autoload", name="Music").startswith("SETTING_NOT_FOUND")


def test_input_actions_work_in_the_engine_and_read_back(game):
    events = [
        {"kind": "key", "key": "Left", "commandOrControl": True},
        {"kind": "key", "physicalKeycode": 65, "shift": True},
        {"kind": "mouse_button", "button": 2},
        {"kind": "joypad_button", "button": 0, "device": 1},
        {"kind": "joypad_motion", "axis": 0, "axisValue": -1},
    ]
    game.call("set_input_action", action="go left", events=events, deadzone=0.3)
    assert game.judge("""
        var events = InputMap.action_get_events("go left")
        return [events[0].as_text(), events[1].as_text_physical_keycode(), events[2].button_index, events[3].device, events[4].axis_value]
    """) == ["Ctrl+Left", "Shift+A", 2, 1, -1]
    jump, left = game.call("get_input_actions")["actions"]
    assert (jump["events"][0]["kind"], jump["events"][0]["physicalKeycode"], left["deadzone"]) == (
        "key",
        32,
        0.3,
    )
    assert not game.call("set_input_action", action="go left", events=left["events"])["changed"]

    for event, complaint in [
        ({"kind": "key", "key": "Spcae"}, "did you mean 'Space'"),
        ({"kind": "key", "key": "Ctrl+S"}, "modifiers as fields"),
        ({"kind": "key"}, "give exactly one of key, keycode, physicalKeycode"),
        ({"kind": "key", "key": "A", "ctrl": True, "commandOrControl": True}, "give only it"),
        ({"kind": "joypad_motion", "axis": 0, "axisValue": 0}, "give -1 or 1"),
    ]:
        assert complaint in game.refuse("set_input_action", action="x", events=[event])
    game.call("remove_input_action", action="go left")
    game.write("project.godot", game.read("project.godot").replace('"location":0', '"location":1'))
    [event] = game.call("get_input_actions", action="jump")["actions"][0]["events"]
    assert (event["kind"], event["unsupportedProperty"]) == ("unsupported", "location")


def test_editor_plugins(game):
    game.write("addons/tools/tidy/plugin.cfg", PLUGIN)
    game.write("addons/tools/tidy/plugin.gd", "@tool\nextends EditorPlugin\n")
    game.write("addons/lame/plugin.cfg", PLUGIN)
    path = "res://addons/tools/tidy/plugin.cfg"
    assert game.call("enable_editor_plugin", pluginPath=path.removeprefix("res://"))["changed"]
    assert not game.call("enable_editor_plugin", pluginPath=path)["changed"]
    assert settings(game, "editor_plugins/enabled") == [f'PackedStringArray("{path}")']
    assert "the plugin's script" in game.refuse(
        "enable_editor_plugin", pluginPath="addons/lame/plugin.cfg"
    )
    for bad in ("addons/plugin.cfg", "addons/../x/plugin.cfg", "x"):
        assert game.refuse("enable_editor_plugin", pluginPath=bad).startswith("INVALID_PATH")
    lame, tidy = game.call("get_editor_plugins")["plugins"]
    assert "error" in lame and (tidy["name"], tidy["configuredEnabled"]) == ("Tidy", True)

    (game.root / "addons/tools/tidy/plugin.cfg").unlink()
    assert "does not exist" in game.call("get_editor_plugins")["plugins"][1]["error"]
    game.call("disable_editor_plugin", pluginPath=path)
    assert settings(game, "editor_plugins/enabled") == ["PackedStringArray()"]


def test_keycodes_come_with_their_names(game):
    game.call("set_input_action", action="left", events=[{"kind": "key", "key": "Left"}])
    assert game.call("get_input_actions")["keyNames"] == {"32": "Space", "4194319": "Left"}
