"""The installed engine's reference, and the same for a project's classes."""

import re


def member(server, name, wanted, **options):
    return server.call("get_class_info", className=name, member=wanted, **options)["entries"][0]


def test_the_reference_is_made_once_and_then_needs_no_engine(start_server, tmp_path):
    cache = tmp_path / "cache"
    first = start_server(XDG_CACHE_HOME=cache).call("get_class_info", className="Timer")
    assert first["description"].startswith("A countdown timer.")
    assert len(list(cache.glob("godot-mcp/classes-*/Timer"))) == 1
    later = start_server(XDG_CACHE_HOME=cache, GODOT_READ_ONLY=1)
    assert later.call("get_class_info", className="Timer") == first
    assert later.workers() == []
    next(cache.glob("godot-mcp/classes-*/Timer")).unlink()
    assert start_server(XDG_CACHE_HOME=cache).call("get_class_info", className="Timer") == first


def test_members_have_signatures_defaults_and_plain_prose(server):
    wait_time = member(server, "Timer", "wait_time")
    assert (wait_time["signature"], wait_time["default"]) == ("wait_time: float = 1.0", 1.0)
    assert "`start()`" in wait_time["description"]
    assert member(server, "Timer", "start")["signature"] == "start(time_sec: float = -1) -> void"
    assert member(server, "Timer", "add_child")["declaredIn"] == "Node"
    assert member(server, "Timer", "_process")["signature"].startswith("_process(delta: float)")
    # A class's own default for an inherited property.
    assert [member(server, name, "mouse_filter")["default"] for name in ("Control", "Label")] == [
        0,
        2,
    ]
    assert member(server, "Label", "font_size")["signature"].startswith(
        "theme_override_font_sizes/"
    )
    refusal = server.refuse("get_class_info", className="Timer", member="wait_tim")
    assert "did you mean 'wait_time'" in refusal


def test_variant_types_and_global_functions_are_covered(server):
    signature = "move_toward(to: Vector2, delta: float) -> Vector2 const"
    assert member(server, "Vector2", "move_toward")["signature"] == signature
    constructors = server.call("get_class_info", className="Color", section="constructors")
    assert "Color(r: float, g: float, b: float)" in [
        e["signature"] for e in constructors["entries"]
    ]
    for name in ["lerp", "preload", "@export_range", "KEY_A"]:
        assert member(server, "@GlobalScope", name)["description"]


def test_no_markup_is_left_in_the_prose(server):
    for name in ["Node", "Control", "Tween", "String", "Input", "@GlobalScope"]:
        page = server.call("get_class_info", className=name, section="methods")
        prose = page["description"] + " ".join(e.get("description", "") for e in page["entries"])
        assert not re.search(
            r"\[/?(b|i|code\w*|url|method|member|param|constant)\b|\$DOCS", prose
        ), name


def test_a_projects_classes_are_read_from_their_text(game):
    game.write(
        "hero.gd",
        """
        class_name Hero
        extends Runner
        ## Runs and [b]fights[/b].

        signal hit(damage: int)
        ## Strikes once.
        func strike(target: Node,
                force := 2.0) -> bool:
            return does_not_compile
        """,
    )
    info = game.call("get_class_info", className="Hero", section="methods", includeInherited=False)
    assert (info["parentClass"], info["description"]) == ("Runner", "Runs and fights.")
    [strike] = info["entries"]
    assert strike["signature"] == "func strike(target: Node, force := 2.0) -> bool"
    assert (strike["description"], strike["line"]) == ("Strikes once.", 7)
    at = {"projectPath": str(game.root)}
    assert member(game.server, "Hero", "speed", **at)["default"] == 120.0
    assert member(game.server, "Hero", "velocity", **at)["declaredIn"] == "CharacterBody2D"
    assert (
        member(game.server, "Score", "changed", **at)["signature"] == "signal changed(total: int)"
    )
    assert "did you mean 'Hero'" in game.refuse("get_class_info", className="Her")
