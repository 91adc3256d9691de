"""set_tileset, set_tiles and get_tiles, judged by a fresh engine."""

import json
import random

import pytest
from support.project import changed_lines, op, png

SIDES = ["left", "right", "top", "bottom"]
A, B = {"atlas": [0, 0]}, {"atlas": [1, 0]}


def sheet(columns=4, rows=4, blank=()):
    def pixel(x, y):
        return bytes(4) if (x // 8, y // 8) in blank else bytes([x * 7 % 256, y * 7 % 256, 9, 255])

    return png(8 * columns, 8 * rows, pixel)


def tileset(project, **arguments):
    return project.call("set_tileset", resourcePath="tiles.tres", **arguments)


def paint(project, **arguments):
    return project.call("set_tiles", scenePath="level.tscn", nodePath="Map", **arguments)


def read(project, **arguments):
    return project.call("get_tiles", scenePath="level.tscn", nodePath="Map", **arguments)


def cells(project):
    found = project.judge("""
        var map = open("level.tscn").get_node("Map")
        return map.get_used_cells().map(func(at): return [
            at.x, at.y, map.get_cell_source_id(at), map.get_cell_atlas_coords(at).x,
            map.get_cell_atlas_coords(at).y, map.get_cell_alternative_tile(at)])
    """)
    return {tuple(cell[:2]): tuple(cell[2:]) for cell in found}


@pytest.fixture
def level(project):
    """An empty layer. Its 16 tiles are one terrain, with each choice of sides."""
    # A texture that needs no import keeps these tests quick.
    gradient = {"width": 32, "height": 32, "gradient": {"type": "Gradient"}}
    project.call(
        "create_resource",
        resourcePath="art.tres",
        className="GradientTexture2D",
        properties=gradient,
    )
    tiles = [
        {
            "atlas": [n % 4, n // 4],
            "terrain": "rock",
            "connects": [side for bit, side in enumerate(SIDES) if n >> bit & 1],
        }
        for n in range(16)
    ]
    tileset(
        project, texturePath="art.tres", tileSize=[8, 8], tiles=tiles, terrains=[{"name": "rock"}]
    )
    project.call("create_scene", scenePath="level.tscn")
    properties = {"tile_set": "res://tiles.tres"}
    project.modify(
        "level.tscn",
        op("add_node", ".", nodeType="TileMapLayer", newName="Map", properties=properties),
    )
    return project


@pytest.fixture
def grid(project):
    box = {"type": "BoxMesh"}
    items = {"item/0/name": "Floor", "item/0/mesh": box, "item/7/name": "Wall", "item/7/mesh": box}
    library = {"mesh_library": {"type": "MeshLibrary", "properties": items}}
    project.call("create_scene", scenePath="level.tscn", rootNodeType="Node3D")
    project.modify(
        "level.tscn", op("add_node", ".", nodeType="GridMap", newName="Map", properties=library)
    )
    return project


def test_a_new_image_is_imported_and_cut_into_the_tiles_that_are_not_blank(project):
    project.write("tiles.png", sheet(3, 2, blank=[(1, 0), (2, 1)]))
    made = tileset(project, texturePath="tiles.png", tileSize=[8, 8])
    assert (made["source"], made["tileCount"]) == (0, 4)
    assert 'type="Texture2D" uid="uid://' in project.read("tiles.tres")
    assert not tileset(project, texturePath="tiles.png", tileSize=[8, 8])["changed"]
    assert project.judge("""
        var tiles = load("res://tiles.tres")
        var atlas = tiles.get_source(0)
        return [str(tiles.tile_size), range(4).map(func(i): return str(atlas.get_tile_id(i)))]
    """) == ["(8, 8)", ["(0, 0)", "(0, 1)", "(1, 1)", "(2, 0)"]]


def test_collision_one_way_and_custom_data_are_stored(level):
    ramp = [[-4, 4], [4, -4], [4, 4]]
    tileset(
        level,
        tiles=[
            A | {"collision": "full", "customData": {"damage": 3, "kind": "lava"}},
            B
            | {"collision": ramp, "oneWay": True, "customData": {"damage": 1}, "probability": 0.5},
        ],
    )
    assert level.judge("""
        var tiles = load("res://tiles.tres")
        var atlas = tiles.get_source(0)
        return [0, 1].map(func(x):
            var tile = atlas.get_tile_data(Vector2i(x, 0), 0)
            return [var_to_str(tile.get_collision_polygon_points(0, 0)), tile.probability,
                tile.is_collision_polygon_one_way(0, 0), tile.get_custom_data("damage"),
                tile.get_custom_data("kind")])
    """) == [
        ["PackedVector2Array(-4, -4, 4, -4, 4, 4, -4, 4)", 1, False, 3, "lava"],
        ["PackedVector2Array(-4, 4, 4, -4, 4, 4)", 0.5, True, 1, ""],
    ]
    cleared = tileset(level, tiles=[A | {"collision": "none"}])
    assert changed_lines(cleared["diff"]) == [
        "-0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-4, -4, 4, -4, 4, 4, -4, 4)"
    ]


def test_a_second_image_is_a_second_source_with_large_tiles_and_gaps(level):
    level.call(
        "create_resource",
        resourcePath="more.tres",
        className="PlaceholderTexture2D",
        properties={"size": [38, 38]},
    )
    big = {"atlas": [1, 1], "size": [2, 2], "collision": "full"}
    added = tileset(level, texturePath="more.tres", separation=[2, 2], tiles=[A, big])
    assert (added["source"], added["tileCount"]) == (1, 2)
    assert all(line[0] == "+" for line in changed_lines(added["diff"]))
    assert tileset(level, source=1, tiles=[A | {"remove": True}])["tileCount"] == 1
    paint(level, cells=[{"at": [0, 0], "source": 1, "atlas": [1, 1]}])
    assert level.judge("""
        var map = open("level.tscn").get_node("Map")
        return [str(map.tile_set.get_source(1).get_tile_texture_region(Vector2i(1, 1))),
            str(map.get_cell_tile_data(Vector2i.ZERO).get_collision_polygon_points(0, 0)[0])]
    """) == ["[P: (10, 10), S: (18, 18)]", "(-8.0, -8.0)"]


def test_a_bad_tile_set_is_refused_with_the_cause(level):
    for change, cause in [
        ({"tiles": [{"atlas": [4, 0]}]}, "tiles[0]: [4,0] is outside the image, which is 4 by 4"),
        ({"tiles": [A | {"size": [2, 1]}]}, "would overlap"),
        ({"tiles": [A | {"collision": "ful"}]}, "no simple polygon"),
        ({"tiles": [A | {"collision": [[0, 0], [1, 1]]}]}, "no simple polygon"),
        ({"tiles": [A | {"oneWay": True}]}, "give collision too"),
        ({"tiles": [A | {"terrain": "rok"}]}, "did you mean 'rock'"),
        ({"tiles": [A | {"connects": ["top_left"]}]}, "does not match on 'top_left'"),
        ({"tiles": [A | {"customData": {"n": 1}}, B | {"customData": {"n": "x"}}]}, "customData.n"),
        ({"tileSize": [16, 16]}, "would lie outside the image"),
        ({"source": 5, "tiles": [A]}, "no atlas with the id 5"),
        ({"texturePath": "level.tscn"}, "give a Texture2D"),
        ({"terrains": [{"name": "rock", "color": "rde"}]}, "not a valid Color"),
    ]:
        assert cause in level.refuse("set_tileset", resourcePath="tiles.tres", **change)
    assert "is a GradientTexture2D" in level.refuse("set_tileset", resourcePath="art.tres")


def test_fills_rows_and_cells_are_painted_in_that_order(level):
    painted = paint(
        level,
        fills=[{"at": [-2, -1], "size": [3, 2]} | A],
        rows=["é. ", " é"],
        legend={"é": B},
        origin=[-2, -1],
        cells=[{"at": [-32768, 32767]} | B, {"at": [0, 0], "erase": True}],
    )
    a, b = (0, 0, 0, 0), (0, 1, 0, 0)
    assert cells(level) == {(-2, -1): b, (0, -1): a, (-2, 0): a, (-1, 0): b, (-32768, 32767): b}
    assert (painted["changedCells"], painted["cellCount"]) == (5, 5)
    assert [line[:16] for line in changed_lines(painted["diff"])] == ["+tile_map_data ="]


def test_painting_nothing_new_and_a_dry_run_leave_the_file(level):
    empty = level.read("level.tscn")
    dry = paint(level, rows=["##"], legend={"#": A}, dryRun=True)
    assert level.read("level.tscn") == empty
    assert paint(level, rows=["##"], legend={"#": A})["newHash"] == dry["newHash"]
    assert not paint(level, rows=["##"], legend={"#": A}, clear=True)["changed"]
    assert paint(level, clear=True)["changedCells"] == 2
    assert level.read("level.tscn") == empty


def test_turns_and_flips_draw_as_their_names_say_and_read_back(level):
    turns = [{"rotate": r, "flipH": h} for r in (0, 90, 180, -90) for h in (False, True)]
    paint(level, cells=[{"at": [x, 0]} | A | turn for x, turn in enumerate(turns)])
    flip_h, flip_v, transpose = 4096, 8192, 16384
    # The flags of a quarter turn are those in TileSetAtlasSource's documentation.
    quarter = [0, transpose | flip_h, flip_h | flip_v, transpose | flip_v]
    assert [tile[3] for _, tile in sorted(cells(level).items())] == [
        flags ^ flip for flags in quarter for flip in (0, flip_h)
    ]
    shown = read(level)
    assert len(shown["legend"]) == 8
    assert not paint(level, **{k: shown[k] for k in ("rows", "legend", "origin")})["changed"]


def test_a_terrain_joins_what_is_painted_what_was_there_and_the_rim_of_a_hole(level):
    def check():
        found = cells(level)
        for (x, y), (_, column, row, _) in found.items():
            around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            assert column + 4 * row == sum(1 << bit for bit, at in enumerate(around) if at in found)
        return len(found)

    rock = {"terrain": "rock"}
    rows = ["###..#", "####..", ".#...."]
    paint(level, rows=rows, legend={"#": rock})
    assert check() == 9
    shown = read(level)
    assert shown["names"] == dict.fromkeys(shown["legend"], "rock")
    assert not paint(level, rows=rows, legend={"#": rock})["changed"]
    paint(level, fills=[{"at": [3, 0], "size": [2, 3]} | rock])
    assert check() == 14
    paint(level, cells=[{"at": [3, 1], "erase": True} | rock])
    assert check() == 13


def test_a_level_of_30_by_20_takes_under_a_kilobyte_and_reads_back(level):
    chance = random.Random(1)
    rows = ["#" + "".join(chance.choices(".#=", k=28)) + "#" for _ in range(20)]
    arguments = {"rows": rows, "legend": {"#": A, "=": B}}
    assert len(json.dumps(arguments | {"scenePath": "level.tscn", "nodePath": "Map"})) < 1000
    paint(level, **arguments)
    shown = read(level)
    assert (shown["rows"], shown["legend"], shown["bounds"]) == (
        rows,
        arguments["legend"],
        [0, 0, 30, 20],
    )
    part = read(level, region=[29, 19, 2, 2])
    assert (part["rows"], part["origin"]) == (["#.", ".."], [29, 19])


def test_a_large_map_is_painted_whole_and_read_in_parts(level):
    assert paint(level, fills=[{"at": [-250, 0], "size": [500, 300]} | B])["cellCount"] == 150_000
    shown = read(level)
    assert shown["truncated"] and shown["bounds"] == [-250, 0, 500, 300]
    assert set(shown["rows"]) == {"#" * 400}
    assert level.judge("""
        var map = open("level.tscn").get_node("Map")
        return [str(map.get_used_rect()), map.get_used_cells_by_id(0, Vector2i(1, 0)).size()]
    """) == ["[P: (-250, 0), S: (500, 300)]", 150_000]


def test_a_layer_inside_an_instance_is_painted_as_an_override(level):
    paint(level, rows=["##"], legend={"#": A})
    level.call("create_scene", scenePath="world.tscn")
    level.modify(
        "world.tscn", op("instance_scene", ".", instanceScenePath="level.tscn", newName="L")
    )
    base, where = level.read("level.tscn"), {"scenePath": "world.tscn", "nodePath": "L/Map"}
    count = 'return open("world.tscn").get_node("L/Map").get_used_cells().size()'
    level.call("set_tiles", **where, cells=[{"at": [2, 0]} | B])
    assert level.call("get_tiles", **where)["rows"] == ["##="]
    assert level.judge(count) == 3
    level.call("set_tiles", **where, clear=True)
    assert level.judge(count) == 0
    assert level.read("level.tscn") == base


def test_bad_painting_is_refused_with_the_cause(level):
    at = {"at": [0, 0]}
    for change, cause in [
        ({}, "nothing to paint"),
        (
            {"cells": [at | {"atlas": [9, 9]}]},
            "source 0 has no tile [9,9]; add it first, or give one of [0,0]",
        ),
        ({"cells": [at | A | {"source": 3}]}, "no source 3"),
        ({"cells": [at | A | {"alternative": 1}]}, "no alternative 1 of tile [0,0]"),
        ({"cells": [at | A | {"rotate": 45}]}, "multiple of 90"),
        ({"cells": [at | {"terrain": "rok"}]}, "did you mean 'rock'"),
        ({"cells": [at | {"item": 0}]}, "for a GridMap"),
        ({"cells": [at]}, "names no tile"),
        ({"cells": [{"at": [0, 0, 0]} | A]}, "cells[0]: the position does not fit"),
        ({"rows": ["#x"], "legend": {"#": A}}, "rows[0] has 'x'"),
        ({"rows": ["#"], "legend": {"##": A}}, "not one character"),
        ({"fills": [{"at": [32767, 0], "size": [2, 1]} | A]}, "only -32768 to 32767"),
        ({"fills": [at | A | {"size": [4096, 2049]}]}, "more than 8388608 cells"),
        ({"fills": [at | {"terrain": "rock", "size": [1000, 101]}]}, "more than 100000 cells"),
    ]:
        assert cause in level.refuse("set_tiles", scenePath="level.tscn", nodePath="Map", **change)
    assert "Node2D, which has no tiles" in level.refuse(
        "get_tiles", scenePath="level.tscn", nodePath="."
    )
    level.set("level.tscn", "Map", {"tile_set": None})
    error = level.refuse("set_tiles", scenePath="level.tscn", nodePath="Map", cells=[at | A])
    assert "has no tile_set; make one with set_tileset" in error


def test_damaged_cells_are_named_and_can_be_cleared(level):
    level.write(
        "level.tscn",
        (level.read("level.tscn") + "tile_map_data = PackedByteArray(0, 0, 1)\n").encode(),
    )
    assert "tile_map_data is damaged" in level.refuse(
        "get_tiles", scenePath="level.tscn", nodePath="Map"
    )
    paint(level, clear=True, cells=[{"at": [1, 2]} | A])
    assert cells(level) == {(1, 2): (0, 0, 0, 0)}


def test_a_grid_map_takes_boxes_rows_and_turns(grid):
    paint(
        grid,
        fills=[{"at": [-1, -1, -2], "size": [2, 1, 2], "item": "Floor"}],
        rows=["a.", ".b"],
        legend={"a": {"item": "Wall", "rotate": 90}, "b": {"item": 7, "orientation": 5}},
        origin=[-1, 3, -2],
    )
    found = grid.judge("""
        var map = open("level.tscn").get_node("Map")
        var found = {"facing": str(map.get_cell_item_basis(Vector3i(-1, 3, -2)) * Vector3.FORWARD)}
        for at in map.get_used_cells():
            found[str(at)] = [map.get_cell_item(at), map.get_cell_item_orientation(at)]
        return found
    """)
    floor = {f"({x}, -1, {z})": [0, 0] for x in (-1, 0) for z in (-2, -1)}
    # Turned clockwise as seen from above, forward becomes right.
    walls = {"(-1, 3, -2)": [7, 22], "(0, 3, -1)": [7, 5], "facing": "(1.0, 0.0, 0.0)"}
    assert found == floor | walls
    shown = read(grid, layer=3)
    assert (shown["layers"], shown["origin"], shown["rows"]) == ([-1, 3], [-1, 3, -2], ["#.", ".="])
    assert not paint(grid, **{k: shown[k] for k in ("rows", "legend", "origin")})["changed"]
    assert shown["names"] == {"#": "Wall", "=": "Wall"}
    assert read(grid)["rows"] == ["##", "##"]
    where = {"scenePath": "level.tscn", "nodePath": "Map"}
    assert "did you mean 'Wall'" in grid.refuse(
        "set_tiles", **where, cells=[{"at": [0, 0, 0], "item": "Wal"}]
    )
    assert "[x,y,z] in a GridMap" in grid.refuse(
        "set_tiles", **where, cells=[{"at": [0, 0], "item": 0}]
    )


def test_the_older_tile_map_is_read_but_not_painted(level, start_server):
    level.judge("""
        var map = TileMap.new()
        map.tile_set = load("res://tiles.tres")
        map.add_layer(1)
        map.set_cell(0, Vector2i(-1, -1), 0, Vector2i(1, 2))
        map.set_cell(1, Vector2i(3, 4), 0, Vector2i(2, 1), TileSetAtlasSource.TRANSFORM_FLIP_V)
        var scene = PackedScene.new()
        scene.pack(map)
        _opened.append(map)
        return ResourceSaver.save(scene, "res://old.tscn")
    """)
    reader = level.using(start_server(GODOT_READ_ONLY="true"))
    where = {"scenePath": "old.tscn", "nodePath": "."}
    first, second = (reader.call("get_tiles", **where, layer=n) for n in (0, 1))
    assert (first["origin"], first["legend"]) == ([-1, -1], {"#": {"atlas": [1, 2]}})
    assert (second["origin"], second["legend"]) == ([3, 4], {"#": {"atlas": [2, 1], "flipV": True}})
    assert "add a TileMapLayer" in level.refuse("set_tiles", **where, clear=True)


@pytest.mark.parametrize(
    "name, scene, node",
    [
        ("2d/platformer", "level/level.tscn", "TileMapLayer"),
        ("2d/hexagonal_map", "map.tscn", "TileMapLayer"),
        ("3d/platformer", "stage/grid_map.scn", "."),
    ],
)
def test_the_maps_of_the_demos_read_back_as_they_are_painted(demo, name, scene, node):
    project = demo(name)
    shown = project.call("get_tiles", scenePath=scene, nodePath=node)
    again = {key: shown[key] for key in ("rows", "legend", "origin")}
    assert shown["cellCount"] > 10
    assert not project.call("set_tiles", scenePath=scene, nodePath=node, **again)["changed"]
    erased = project.call("set_tiles", scenePath=scene, nodePath=node, clear=True)
    assert erased["changedCells"] >= shown["cellCount"]
    project.call("set_tiles", scenePath=scene, nodePath=node, **again)
    assert project.call("get_tiles", scenePath=scene, nodePath=node)["rows"] == shown["rows"]
