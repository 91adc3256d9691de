"""New projects, tiles and animation."""

from .harness import median

MAP = {"scenePath": "map.tscn", "nodePath": "Map"}


def furnish(client, project):
    def call(tool, **arguments):
        client.call(tool, projectPath=str(project), **arguments)

    art = {"className": "PlaceholderTexture2D", "properties": {"size": [256, 256]}}
    call("create_resource", resourcePath="art.tres", **art)
    tiles = [{"atlas": [n, 0], "terrain": "rock"} for n in range(16)]
    sides = ["left", "right", "top", "bottom"]
    for n, tile in enumerate(tiles):
        tile["connects"] = [side for bit, side in enumerate(sides) if n >> bit & 1]
    atlas = {"texturePath": "art.tres", "tiles": tiles, "terrains": [{"name": "rock"}]}
    call("set_tileset", resourcePath="set.tres", **atlas)
    call("create_scene", scenePath="map.tscn")
    layer = {"nodeType": "TileMapLayer", "properties": {"tile_set": "res://set.tres"}}
    call("add_node", scenePath="map.tscn", nodeName="Map", **layer)


def fill(project, size, run, **tile):
    tile = tile or {"atlas": [run % 2, 0]}
    return {"projectPath": str(project), "fills": [{"at": [0, 0], "size": size} | tile]} | MAP


def targets(bench):
    project = bench.project()
    with bench.ours() as client:
        furnish(client, project)

        def time(size, runs, **tile):
            def once(run):
                client.call("set_tiles", projectPath=str(project), clear=True, **MAP)
                return client.time("set_tiles", **fill(project, size, run, **tile))

            return median(once, runs)

        million, tenth = time([1000, 1000], 7), time([1000, 100], 21)
        bench.within("Paint a million cells", million, "a tenth as many", tenth, 10)
        many, tenth = (time([100, rows], 3, terrain="rock") for rows in (100, 10))
        bench.within("Paint 10,000 cells of a terrain", many, "a tenth as many", tenth, 10)


def tools(bench):
    for size, scene, node, cells, count in [
        ("small", bench.scene, bench.node, [30, 20], 10),
        ("large", "large.tscn", "G100/N50", [1000, 1000], 250),
    ]:
        project = bench.project(large=size == "large")
        at = {"projectPath": str(project)}
        with bench.ours() as client:
            furnish(client, project)
            client.call("add_node", **at, scenePath=scene, nodeType="AnimationPlayer", nodeName="P")
            client.call("set_tiles", **fill(project, cells, 1))

        def tile_set(run, at=at, count=count):
            tiles = [{"atlas": [n % 16, n // 16], "collision": "full"} for n in range(count)]
            return at | {
                "resourcePath": f"set{run}.tres",
                "texturePath": "art.tres",
                "tiles": tiles,
            }

        def clip(run, at=at, scene=scene, node=node, count=count):
            keys = [{"time": n, "value": [n, run]} for n in range(count)]
            tracks = [{"path": f"{node}:position", "keys": keys}]
            return at | {"scenePath": scene, "nodePath": "P", "name": "go", "tracks": tracks}

        new = bench.folder / f"new-{size}"
        cases = {
            "create_project": lambda run, new=new: {"projectPath": str(new / str(run))},
            "set_tileset": tile_set,
            "set_tiles": lambda run, project=project, cells=cells: fill(project, cells, run),
            "get_tiles": lambda _, at=at: at | MAP,
            "set_animation": clip,
        }
        for tool, case in cases.items():
            bench.time_tool(tool, size, case, runs=9)
