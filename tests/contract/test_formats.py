import subprocess

from support.paths import BUILD, PROJECTS


def assert_written_back(folder):
    files = [
        f
        for f in folder.rglob("*")
        if f.suffix in (".tscn", ".tres", ".godot", ".cfg") and f.is_file()
    ]
    ran = subprocess.run([BUILD / "tests/round-trip", *files], capture_output=True, text=True)
    assert files and ran.stdout + ran.stderr == f"{len(files)} of {len(files)}\n"


def test_our_own_files_are_written_back_byte_for_byte():
    assert_written_back(PROJECTS)


def test_the_demos_files_are_written_back_byte_for_byte(data):
    assert_written_back(data / "demo-files")
