import json

from support.paths import as_served
from support.project import png


def test_projects_are_listed_to_the_depth_that_is_asked(server, tmp_path):
    for folder in ("top/a", "top/a/nested", "top/deep/er/b", "top/.hidden/c", "elsewhere"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "project.godot").touch()
    (tmp_path / "top/link").symlink_to(tmp_path / "elsewhere")
    top = str(tmp_path / "top")

    server.call("list_projects", directory=top)
    assert json.loads(server.last["content"][0]["text"]) == [{"path": top + "/a", "name": "a"}]
    found = server.call("list_projects", directory=top, recursive=True)["projects"]
    assert [project["name"] for project in found] == ["a", "b"]
    found = server.call("list_projects", directory=top + "/a")["projects"]
    assert [project["name"] for project in found] == ["a", "nested"]
    assert server.refuse("list_projects", directory=top + "/../top").startswith("INVALID_PATH")
    assert server.refuse("list_projects", directory=top + "/absent").startswith("FILE_NOT_FOUND")


def test_project_info_counts_files(game):
    game.write("art/a.PNG", png())
    info = game.call("get_project_info")
    assert (info["name"], info["path"]) == ("Coin Run", as_served(game.root))
    assert info["structure"] == {"scenes": 3, "scripts": 4, "assets": 1, "other": 5}


def test_files_are_filtered_and_links_left_out(game):
    game.write("levels/one/A.TSCN", "")
    game.write("levels/glow.gdshader", "")
    (game.root / "alias.gd").symlink_to(game.root / "main.gd")
    (game.root / "levels/loop").symlink_to(game.root)
    files = game.call("list_project_files", pattern="./levels/**")
    assert (files["scenes"], files["resources"]) == (
        ["levels/one/A.TSCN"],
        ["levels/glow.gdshader"],
    )
    assert game.call("list_project_files", type="script")["scripts"] == [
        "coin.gd",
        "main.gd",
        "runner.gd",
        "score.gd",
    ]


def test_a_long_list_comes_in_pages_that_miss_nothing(project):
    names = [f"{'long' * 20}/{i:04}.gd" for i in range(1500)]
    for name in names:
        project.write(name, "")
    listed, page = [], {"nextOffset": 0}
    while "nextOffset" in page:
        page = project.call("list_project_files", limit=10000, offset=page["nextOffset"])
        assert page["truncated"] == ("nextOffset" in page)
        listed += page["scripts"]
    assert listed == names
    assert project.call("get_project_overview", limit=500)["truncated"]


def test_the_overview_starts_no_engine(game):
    overview = game.call("get_project_overview")
    assert overview["mainScene"] == '"res://main.tscn"'
    assert overview["autoloads"] == [{"name": "Score", "expression": '"*res://score.gd"'}]
    assert [action["name"] for action in overview["inputActions"]] == ["jump"]
    assert overview["customClasses"] == [
        {"name": "Runner", "baseClass": "CharacterBody2D", "path": "res://runner.gd"}
    ]
    assert overview["dependencies"][0] == {
        "path": "res://coin.tscn",
        "references": ["uid://bq7s3k1wcoin", "res://coin.gd"],
        "incomplete": False,
    }
    assert not overview["truncated"] and game.server.descendants() == {}


def test_class_info_comes_from_the_engine(server):
    def entries(name, **options):
        return {
            e["name"]: e
            for e in server.call("get_class_info", className=name, **options)["entries"]
        }

    assert entries("Sprite2D", filter="FLIP")["flip_h"]["type"] == 1
    assert "position" in entries("Sprite2D") and "position" not in entries(
        "Sprite2D", includeInherited=False
    )
    assert entries("Node", section="enums")["ProcessMode"]["values"]["PROCESS_MODE_ALWAYS"] == 3
    assert entries("Area2D", section="signals")["body_entered"]["args"][0]["class_name"] == "Node2D"
    white = {"type": "Color", "value": [1, 1, 1, 1]}
    assert entries("CanvasItem", section="methods", filter="draw_texture")["draw_texture"][
        "default_args"
    ] == [white]
    assert "did you mean 'Sprite2D'" in server.refuse("get_class_info", className="Sprit2D")


def test_every_method_of_a_large_class_can_be_paged_through(server):
    names, page = [], {"nextOffset": 0}
    while "nextOffset" in page:
        page = server.call(
            "get_class_info",
            className="RenderingServer",
            section="methods",
            limit=500,
            offset=page["nextOffset"],
        )
        names += [entry["name"] for entry in page["entries"]]
    assert len(names) == len(set(names)) > 500
