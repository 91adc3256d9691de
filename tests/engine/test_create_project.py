from support.project import Project

SETTINGS = """
    return ["application/config/name", "rendering/renderer/rendering_method",
        "display/window/size/viewport_width", "display/window/size/viewport_height"
    ].map(ProjectSettings.get_setting)
"""


def test_a_project_is_made_with_its_folders(tmp_path, server):
    project = Project(tmp_path / "a b" / "é", server)
    name = 'Say "hi"\\\n'
    project.call("create_project", name=name, renderer="gl_compatibility", width=320, height=180)
    assert list(project.files()) == ["project.godot"]
    assert project.judge(SETTINGS) == [name, "gl_compatibility", 320, 180]


def test_a_folder_keeps_its_files_and_gives_its_name(tmp_path, server):
    project = Project(tmp_path / "hop", server)
    project.write("notes.txt", "mine")
    project.call("create_project")
    assert project.read("notes.txt") == "mine"
    assert project.judge(SETTINGS) == ["hop", "forward_plus", 1152, 648]


def test_a_dry_run_makes_nothing(tmp_path, server):
    dry = Project(tmp_path / "new" / "hop", server).call("create_project", dryRun=True)
    assert "+config_version=5" in dry["diff"] and not (tmp_path / "new").exists()


def test_a_project_a_file_and_a_folder_outside_the_roots_are_refused(project, start_server):
    assert "is a project already" in project.refuse("create_project")
    project.write("notes.txt", "mine")
    assert "is a file" in Project(project.root / "notes.txt", project.server).refuse(
        "create_project"
    )
    confined = start_server(GODOT_ALLOWED_ROOTS=str(project.root))
    assert "OUTSIDE_ROOTS" in Project(project.root.parent / "other", confined).refuse(
        "create_project"
    )
    assert not (project.root.parent / "other").exists()
