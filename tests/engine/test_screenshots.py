"""Captures, baselines and diff images."""

import pytest
from support.games import Picture, evaluate, frames
from support.project import png

RED, BLUE, MAGENTA = (255, 0, 0), (0, 0, 255), (255, 0, 255)
BOX = """
[node name="Back" type="ColorRect" parent="."]
offset_right = 320.0
offset_bottom = 180.0
color = Color(0, 0, 1, 1)
[node name="Box" type="ColorRect" parent="."]
offset_right = 10.0
offset_bottom = 10.0
color = Color(1, 0, 0, 1)
"""
MOVING = "func _process(_d): $Box.position.x += 10\n"


@pytest.fixture
def stage(stage):
    """Godot imports nothing from shots/."""
    stage.write("shots/.gdignore", "")
    return stage


def compare(path, **options):
    return {"op": "compare_screenshot", "baselinePath": "shots/" + path} | options


def test_a_frozen_game_shows_its_current_frame(stage):
    assert stage.build(MOVING, BOX).debug(headless=False)["privateDisplay"]

    def look(**options):
        result = stage.server.call("capture_screenshot", **options)
        return result, Picture(stage.images()[0])

    stage.step(4)
    result, picture = look()
    assert (result["width"], result["height"], result["scale"], result["frame"]) == (320, 180, 1, 5)
    assert [picture.at(x, 9) for x in (49, 50, 59, 60)] == [BLUE, RED, RED, BLUE]
    stage.value("$Box.color = Color.GREEN\nposition.y = 20")
    result, picture = look(maxSize=160, savePath="shots/a.png")
    assert (picture.width, picture.height, result["scale"], result["frame"]) == (160, 90, 0.5, 5)
    assert picture.at(27, 12) == (0, 255, 0)
    saved = (
        'var image = Image.load_from_file(ProjectSettings.globalize_path("res://shots/a.png"))\n'
    )
    assert stage.judge(saved + "return [image.get_width(), image.get_pixel(55, 25).g]") == [320, 1]
    assert "overwrite" in stage.server.refuse("capture_screenshot", savePath="shots/a.png")
    assert "INVALID_PATH" in stage.server.refuse("capture_screenshot", savePath="../a.png")
    monitors = stage.server.call("get_performance_monitors")["monitors"]
    assert all(monitor["available"] for monitor in monitors)
    stage.debug()
    assert stage.server.refuse("capture_screenshot").startswith("NO_DISPLAY")


def test_a_scene_is_captured_in_an_engine_of_its_own(stage):
    full_screen = "[display]\nwindow/size/mode=3"
    stage.build(MOVING + "func _ready(): push_error('oops')", BOX, full_screen).debug()
    before = stage.files()
    result = stage.call("capture_scene_screenshot", scenePath="main.tscn", frames=7)
    assert Picture(stage.images()[0]).at(75, 5) == RED and result["frames"] == 7
    assert [d["message"] for d in result["diagnostics"]] == ["oops"] and result["width"] == 320
    assert list((stage.root / ".godot/mcp-shader-cache").iterdir())
    assert stage.files() == before and stage.step()["frame"] == 2
    assert not [line for line in stage.server.descendants().values() if "Xvfb" in line]


def test_a_noisy_4k_scene_is_scaled_to_under_a_megabyte(stage):
    noise = """
        var texture
        func _draw():
            var bytes = Crypto.new().generate_random_bytes(960 * 540 * 3)
            var image = Image.create_from_data(960, 540, false, Image.FORMAT_RGB8, bytes)
            texture = ImageTexture.create_from_image(image)
            draw_texture_rect(texture, get_viewport_rect(), false)
        """
    size = "[display]\nwindow/size/viewport_width=3840\nwindow/size/viewport_height=2160"
    result = stage.build(noise, settings=size).call(
        "capture_scene_screenshot", scenePath="main.tscn", frames=1, maxSize=2000
    )
    [file] = stage.images()
    assert (result["width"], result["height"]) == (3840, 2160) and 300_000 < len(file) < 740_000
    assert Picture(file).width == round(3840 * result["scale"])


def test_a_baseline_passes_and_a_change_is_marked(stage):
    stage.build(MOVING, BOX)
    stage.write("shots/small.png", png())
    stage.passes(frames(2), {"op": "screenshot", "savePath": "shots/base.png"})
    result = stage.play(
        frames(2),
        compare("base.png"),
        evaluate("$Box.color.r8 = 250"),
        compare("base.png", pixelTolerance=5),
        frames(1),
        compare("base.png", maxChangedRatio=0.01),
        compare("base.png"),
        compare("small.png"),
    )
    same, tolerated, few, changed, resized = (s for s in result["steps"] if "passed" in s)
    assert [step["passed"] for step in (same, tolerated, few, changed)] == [True, True, True, False]
    assert (same["changedPixels"], tolerated["maxChannelDelta"]) == (0, 5)
    assert (changed["changedPixels"], changed["changedRect"]) == (200, [30, 0, 20, 10])
    diff = Picture(stage.images()[changed["diffImageIndex"]])
    assert [diff.at(x, 0) for x in (29, 30, 49, 50)] == [(42,) * 3, MAGENTA, MAGENTA, (42,) * 3]
    assert (resized["code"], resized["baselineWidth"]) == ("IMAGE_DIMENSION_MISMATCH", 4)


def test_a_game_that_reads_its_own_pixels_gets_them_at_full_size(stage):
    script = """
        var seen
        func _ready():
            await RenderingServer.frame_post_draw
            var texture = get_viewport().get_texture()
            var image = texture.get_image()
            seen = [image.get_width(), image.get_pixel(5, 5).r]
        """
    check = {"op": "assert", "property": "seen", "expected": [320, 1]}
    assert stage.build(script, BOX).passes(frames(2), check)["mode"] == "drawn"


def test_the_renderers_monitors_follow_the_frames(stage):
    stage.build(MOVING, BOX).debug(headless=False)
    sampled = stage.server.call("sample_performance", monitors=["renderedObjects"], samples=3)
    assert sampled["summaries"]["renderedObjects"]["min"] == 2
