import json
import os
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GODOT_MCP_BUILD", ROOT / "build")).resolve()
BINARY = BUILD / "godot-mcp"
# Whether the server is a Windows program, here or under Wine.
WINDOWS = (BUILD / "godot-mcp.exe").exists()
WINE = WINDOWS and os.name != "nt"
PROJECTS = ROOT / "tests" / "projects"


def optional_folder(variable):
    return Path(os.environ[variable]).resolve() if os.environ.get(variable) else None


# The protocol's schemas, and demo-files/ with scenes as Godot saves them.
DATA = optional_folder("GODOT_MCP_TEST_DATA")
# A checkout of godotengine/godot-demo-projects.
DEMOS = optional_folder("GODOT_MCP_DEMOS")
DEMO_NAMES = (
    sorted(str(f.parent.relative_to(DEMOS)) for f in DEMOS.rglob("project.godot"))
    if DEMOS
    else [""]
)
# The addons/gut folder of GUT 9.
GUT = optional_folder("GODOT_MCP_GUT")


def as_served(path):
    """A path as the server writes it."""
    return ("Z:" if WINE else "") + Path(path).as_posix()


@cache
def godot():
    if WINE:
        return os.environ["GODOT_PATH"]
    found = subprocess.run([BINARY, "call", "get_godot_version"], capture_output=True, check=True)
    return json.loads(found.stdout)["path"]
