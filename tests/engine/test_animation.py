"""set_animation and the reading of clips, judged by a fresh engine that plays them."""

import pytest
from support.project import changed_lines, op, png

SILENCE = {"type": "AudioStreamGenerator"}


def keys(*pairs):
    return [{"time": time, "value": value} for time, value in pairs]


SLIDE = {"path": "Sprite:position", "keys": keys((0, [0, 0]), (2, [10, 20]))}


def clip(project, name, node="Player", **arguments):
    return project.call("set_animation", scenePath="a.tscn", nodePath=node, name=name, **arguments)


def refuse(project, name, node="Player", **arguments):
    return project.refuse(
        "set_animation", scenePath="a.tscn", nodePath=node, name=name, **arguments
    )


def shown(project, node="Player", scene="a.tscn", **arguments):
    info = project.call("get_scene_info", scenePath=scene, nodePath=node, **arguments)
    return {each["name"]: each for each in info["nodes"][0].get("animations", [])}


def played(project, name, time, expression):
    return project.judge(f"""
        var scene = enter("a.tscn")
        var player = scene.get_node("Player")
        player.callback_mode_method = AnimationMixer.ANIMATION_CALLBACK_MODE_METHOD_IMMEDIATE
        player.play("{name}")
        player.advance(0)
        player.advance({time})
        return var_to_str({expression})
    """)


@pytest.fixture
def stage(project):
    project.write(
        "a.gd", "extends Node\nvar hits = []\nfunc hit(at: Vector2, n = 1): hits.append([at, n])\n"
    )
    project.call("create_scene", scenePath="a.tscn", rootNodeType="Node")
    project.call("create_resource", resourcePath="sound.tres", className="AudioStreamGenerator")
    project.call(
        "create_resource",
        resourcePath="sheet.tres",
        className="PlaceholderTexture2D",
        properties={"size": [32, 16]},
    )
    nodes = {"Player": "AnimationPlayer", "Body": "Node3D", "Sound": "AudioStreamPlayer"}
    nodes |= {"Sprite": "Sprite2D", "Hero": "AnimatedSprite2D", "Other": "AnimationPlayer"}
    project.modify(
        "a.tscn",
        op("attach_script", ".", scriptPath="a.gd"),
        *(op("add_node", ".", nodeType=kind, newName=name) for name, kind in nodes.items()),
        op("set_properties", "Sprite", properties={"position": [3, 4], "hframes": 4}),
    )
    return project


def test_a_clip_plays_and_reset_restores_what_the_scene_had(stage):
    frames = {"path": "Sprite:frame", "keys": keys((0, 0), (0.9, 1), (2, 3))}
    fade = {
        "path": "Sprite:modulate:a",
        "keys": [{"time": 0, "value": 0, "easing": 2}, *keys((2, 1))],
    }
    written = clip(stage, "go", tracks=[SLIDE, frames, fade], loop=True, autoplay=True)
    assert all(line[0] == "+" for line in changed_lines(written["diff"]))
    state = '["position", "frame", "modulate"].map(scene.get_node("Sprite").get)'
    assert played(stage, "go", 1, state) == "[Vector2(5, 10), 1, Color(1, 1, 1, 0.25)]"
    assert played(stage, "RESET", 0, state) == "[Vector2(3, 4), 0, Color(1, 1, 1, 1)]"
    assert stage.judge("""
        var player = open("a.tscn").get_node("Player")
        var go = player.get_animation("go")
        return [player.autoplay, go.length, go.loop_mode, player.get_animation("RESET").get_track_count()]
    """) == ["go", 2, 1, 3]


def test_every_kind_of_track_plays_and_reads_back_in_the_form_that_it_is_given(stage):
    clip(stage, "inner", node="Other", tracks=[])
    tracks = [
        {"path": ".", "keys": keys((0.25, {"method": "hit", "args": [[1, 2]]}), (2, "queue_free"))},
        {
            "path": "Sound",
            "keys": keys((0, "res://sound.tres"), (1.5, {"stream": SILENCE, "startOffset": 0.5})),
        },
        {"path": "Body", "type": "position_3d", "keys": keys((0, [0, 0, 0]), (2, [2, 4, 6]))},
        {"path": "Body", "type": "rotation_3d", "keys": keys((0, [0, 0, 0, 1]), (2, [0, 2, 0]))},
        {
            "path": "Body",
            "type": "scale_3d",
            "interpolation": "nearest",
            "keys": keys((0, [2, 2, 2])),
        },
        {"path": "Sprite:skew", "type": "bezier", "keys": keys((0, 0.5), (2, [0.5, -1, 0, 1, 0]))},
        {"path": "Other", "type": "animation", "keys": keys((0, "inner"))},
        {"path": "Sprite:texture", "keys": keys((0, "res://sheet.tres"), (2, None))},
        {"path": "Sprite:z_index", "update": "continuous", "enabled": False, "keys": keys((0, 5))},
    ]
    clip(stage, "all", tracks=tracks, length=3, pingPong=True)
    body, sprite = 'scene.get_node("Body")', 'scene.get_node("Sprite")'
    state = (
        f"[scene.hits, {body}.position, roundi({body}.rotation.y * 100), {body}.scale.round(), "
        f"roundi({sprite}.skew * 100), {sprite}.texture.resource_path, {sprite}.z_index]"
    )
    assert played(stage, "all", 1, state) == (
        '[[[Vector2(1, 2), 1]], Vector3(1, 2, 3), 100, Vector3(2, 2, 2), 50, "res://sheet.tres", 0]'
    )
    again = shown(stage)["all"]
    assert [track["path"] for track in again["tracks"]] == [track["path"] for track in tracks]
    assert (again["length"], again["pingPong"]) == (3, True)
    # An embedded resource that is given again is a new one, so that key is left out.
    again["tracks"][1]["keys"].pop()
    clip(stage, **again)
    assert shown(stage)["all"] == again
    assert not clip(stage, **again)["changed"]


def test_changing_one_key_changes_one_line(stage):
    clip(stage, "go", tracks=[SLIDE])
    moved = SLIDE | {"keys": keys((0, [0, 0]), (2, [11, 20]))}
    assert changed_lines(clip(stage, "go", tracks=[moved])["diff"]) == [
        '-"values": [Vector2(0, 0), Vector2(10, 20)]',
        '+"values": [Vector2(0, 0), Vector2(11, 20)]',
    ]
    assert changed_lines(clip(stage, "go", loop=True)["diff"]) == ["+loop_mode = 1"]


def test_removing_a_clip_takes_its_autoplay_and_its_section(stage):
    clip(stage, "stay", tracks=[SLIDE])
    before = stage.read("a.tscn")
    clip(stage, "go", tracks=[SLIDE], autoplay=True)
    clip(stage, "go", remove=True)
    assert stage.read("a.tscn") == before


def test_paths_may_start_at_the_scene_root_or_be_unique_names(stage):
    stage.set("a.tscn", "Sprite", {"unique_name_in_owner": True})
    stage.modify("a.tscn", op("reparent_node", "Player", parentNodePath="Hero"))
    stage.set("a.tscn", "Hero/Player", {"root_node": ".."})
    skew = {"path": "%Sprite:skew", "keys": keys((0, 1))}
    clip(stage, "go", node="Hero/Player", tracks=[SLIDE, skew])
    paths = [track["path"] for track in shown(stage, "Hero/Player")["go"]["tracks"]]
    assert paths == ["../Sprite:position", "%Sprite:skew"]


@pytest.mark.parametrize("file", ["moves.tres", "moves.res"])
def test_a_library_that_is_a_file_is_changed_there(stage, file):
    stage.call("create_resource", resourcePath=file, className="AnimationLibrary")
    library = (
        f'[ext_resource type="AnimationLibrary" path="res://{file}" id="9"]\n\n[node name="root"'
    )
    text = stage.read("a.tscn").replace('[node name="root"', library)
    text = text.replace(
        '\n[node name="Body"', 'libraries/moves = ExtResource("9")\n\n[node name="Body"'
    )
    stage.write("a.tscn", text.encode())

    before = stage.files()
    dry = clip(stage, "moves/go", tracks=[SLIDE], autoplay=True, dryRun=True)
    assert (
        stage.files() == before and f"+++ b/{file}" in dry["diff"] and "+++ b/a.tscn" in dry["diff"]
    )
    assert clip(stage, "moves/go", tracks=[SLIDE], autoplay=True)["otherFiles"] == [f"res://{file}"]
    scene = stage.read("a.tscn")
    assert clip(stage, "moves/go", length=4)["changed"] and stage.read("a.tscn") == scene
    assert played(stage, "moves/go", 1, 'scene.get_node("Sprite").position') == "Vector2(5, 10)"
    in_scene = shown(stage)["moves/go"]
    (in_file,) = stage.call("get_resource_info", resourcePath=file)["animations"]
    assert in_scene == in_file | {"name": "moves/go", "autoplay": True} and in_file["length"] == 4
    clip(stage, "moves/go", remove=True)
    assert list(shown(stage)) == ["RESET"]


def test_an_inherited_library_is_left_alone_and_a_new_one_goes_beside_it(stage):
    clip(stage, "go", tracks=[SLIDE])
    stage.call("create_scene", scenePath="b.tscn", inherits="a.tscn")
    where = {"scenePath": "b.tscn", "nodePath": "Player"}
    skew = [{"path": "Sprite:skew", "keys": keys((0, 1))}]
    error = stage.refuse("set_animation", **where, name="lean", tracks=skew)
    assert "belongs to res://a.tscn" in error and "'own/lean'" in error
    written = stage.call("set_animation", **where, name="own/lean", tracks=skew)
    assert "RESET is unchanged" in written["warnings"][0]
    names = stage.judge('return Array(open("b.tscn").get_node("Player").get_animation_list())')
    assert sorted(names) == sorted(shown(stage, scene="b.tscn", expandInstances=True))
    assert sorted(names) == ["RESET", "go", "own/lean"]


def test_a_long_clip_is_named_among_the_others_and_shown_alone(stage):
    long = [{"path": "Sprite:skew", "keys": keys(*((n, n % 2) for n in range(500)))}]
    clip(stage, "long", tracks=long)
    assert shown(stage)["long"]["truncated"] and "tracks" in shown(stage)["RESET"]
    assert shown(stage, node=".", animation="long")["long"]["tracks"][0]["keys"] == long[0]["keys"]


def test_a_bad_clip_is_refused_with_the_cause(stage):
    def track(path, value, **more):
        return {"tracks": [SLIDE, {"path": path, "keys": keys((0, value))} | more]}

    for change, cause in [
        (track("Sprit:skew", 1), "tracks[1].path: "),
        (track("Sprite:positon", 1), "did you mean 'position'"),
        (track("Sprite:position:z", 1), "position is a Vector2, which has no 'z'"),
        (track("Sprite:material:blend_mode", 1), "material is empty"),
        (track("Sprite:position", 1), "tracks[1]: keys[0]: 1 is not a valid Vector2"),
        (track("Sprite", [1, 2]), 'give "Node:property"'),
        (track(".", "hti"), "did you mean 'hit'"),
        (track(".", "hit"), "hit cannot take 0 arguments; give args for (at, n)"),
        (track(".", {"method": "hit", "args": ["far"]}), "not a valid Vector2"),
        (track("Sound", "res://sheet.tres"), "give a AudioStream"),
        (track("Sprite", [0, 0, 0], type="position_3d"), "takes no position_3d track"),
        (track("Body", [0, 0, 0, 0], type="rotation_3d"), "no rotation"),
        (track("Other", "nope", type="animation"), "has no clip 'nope'"),
        (track("Sprite:position", 1, type="bezier"), "needs a number"),
        (
            {"tracks": [SLIDE | {"keys": keys((1, [0, 0]), (1, [1, 1]))}]},
            "another key is at time 1",
        ),
        ({"frames": {"textures": []}}, "does not apply to an AnimationPlayer"),
        ({"loop": True}, "there is no clip 'go'"),
        ({"remove": True}, "there is no clip 'go'"),
    ]:
        assert cause in refuse(stage, "go", **change)
    assert "cannot name a clip" in refuse(stage, "a:b", tracks=[])
    assert "a Sprite2D has no clips" in refuse(stage, "go", node="Sprite", tracks=[SLIDE])


def sprite_frames(project):
    return project.judge("""
        var hero = open("a.tscn").get_node("Hero")
        var frames = hero.sprite_frames
        var found = {"node": [hero.animation, hero.autoplay]}
        for name in frames.get_animation_names():
            found[name] = [frames.get_animation_speed(name), frames.get_animation_loop(name)]
            for i in frames.get_frame_count(name):
                var texture = frames.get_frame_texture(name, i)
                var what = str(Rect2i(texture.region).position) if texture is AtlasTexture else texture.resource_path
                found[name].append([what, frames.get_frame_duration(name, i)])
        return found
    """)


def test_frames_are_cut_from_a_sheet_and_read_back(stage):
    sheet = {"texturePath": "res://sheet.tres", "frameSize": [8, 8]}
    run = sheet | {"cells": [[1, 1], [2, 1], [1, 1]], "fps": 12, "durations": [1, 2, 1]}
    still = {"textures": ["res://sheet.tres"], "fps": 5}
    clip(stage, "run", node="Hero", frames=run, autoplay=True)
    clip(stage, "idle", node="Hero", frames=still, loop=False)
    assert sprite_frames(stage) == {
        "node": ["run", "run"],
        "run": [12, True, ["(8, 8)", 1], ["(16, 8)", 2], ["(8, 8)", 1]],
        "idle": [5, False, ["res://sheet.tres", 1]],
    }
    again = shown(stage, "Hero")
    assert again == {
        "run": {"name": "run", "loop": True, "autoplay": True, "frames": run},
        "idle": {"name": "idle", "loop": False, "frames": still},
    }
    assert not any(clip(stage, node="Hero", **each)["changed"] for each in again.values())
    clip(stage, "run", node="Hero", remove=True)
    assert sprite_frames(stage)["node"] == ["idle", ""] and "AtlasTexture" not in stage.read(
        "a.tscn"
    )

    for frames, cause in [
        (sheet | {"cells": [[4, 0]]}, "4 by 2 frames, and has no frame [4,0]"),
        ({"texturePath": "sheet.tres"}, "needs its frameSize"),
        (still | {"durations": [1, 1]}, "2 durations for 1 frames"),
    ]:
        assert cause in refuse(stage, "run", node="Hero", frames=frames)


def test_frames_that_are_a_file_get_the_cells_that_are_not_blank(stage):
    stage.write("hero.png", png(24, 8, lambda x, _: bytes(4) if 8 <= x < 16 else b"\xff" * 4))
    stage.call("create_resource", resourcePath="hero.tres", className="SpriteFrames")
    stage.set("a.tscn", "Hero", {"sprite_frames": "res://hero.tres"})
    frames = {"texturePath": "hero.png", "frameSize": [8, 8]}
    assert clip(stage, "run", node="Hero", frames=frames)["otherFiles"] == ["res://hero.tres"]
    assert sprite_frames(stage) == {
        "node": ["run", ""],
        "default": [5, True],
        "run": [5, True, ["(0, 0)", 1], ["(16, 0)", 1]],
    }


def test_a_lost_frame_is_not_dropped_by_a_change_to_another_clip(stage):
    clip(stage, "idle", node="Hero", frames={"textures": ["res://sheet.tres"]})
    (stage.root / "sheet.tres").unlink()
    assert "res://sheet.tres does not load" in refuse(
        stage, "run", node="Hero", frames={"textures": []}
    )


@pytest.mark.parametrize(
    "name, scene, node",
    [
        ("2d/platformer", "player/player.tscn", "AnimationPlayer"),
        ("2d/platformer", "level/coin.tscn", "AnimationPlayer"),
        ("2d/dodge_the_creeps", "mob.tscn", "AnimatedSprite2D"),
        ("3d/squash_the_creeps", "Player.tscn", "AnimationPlayer"),
    ],
)
def test_the_clips_of_the_demos_are_taken_back_as_they_are_shown(demo, name, scene, node):
    project = demo(name)
    names = list(shown(project, node, scene))
    assert names
    for each in names:
        before = shown(project, node, scene, animation=each)[each]
        project.call("set_animation", scenePath=scene, nodePath=node, **before)
        assert shown(project, node, scene, animation=each)[each] == before
