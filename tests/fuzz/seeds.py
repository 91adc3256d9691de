"""seeds.py FOLDER: writes each fuzz target's first inputs, from what the project has."""

import json
import os
import struct
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TREES = [ROOT / "tests", ROOT / "gdscript"]
if data := os.environ.get("GODOT_MCP_TEST_DATA"):
    TREES.append(Path(data))
LOG = b"""SCRIPT ERROR: Parse Error: Expected "(".
          at: GDScript::reload (res://a.gd:3)
          GDScript backtrace (most recent call first):
              [0] _ready (res://a.gd:9)
\x1b[1;33mWARNING:\x1b[0m ObjectDB instances leaked at exit
"""
MARKUP = b"A [b]node[/b], see [method Node.free].[codeblocks][gdscript]a[/gdscript][/codeblocks]"
MAPS = b"""[gd_scene format=4]
[node name="A" type="TileMapLayer"]
tile_map_data = PackedByteArray("AAABAAIAAAADAAQAAFA=")
[node name="B" type="GridMap" parent="."]
data = {"cells": PackedInt32Array(1, 2, 655363)}
[node name="C" type="TileMap" parent="."]
format = 2
layer_1/tile_data = PackedInt32Array(-1, 65536, 2)
"""


def files(*suffixes):
    found = (file for tree in TREES for file in sorted(tree.rglob("*")) if file.suffix in suffixes)
    return [file.read_bytes() for file in found if file.stat().st_size < 6000][:150]


def variant(value):
    if isinstance(value, str):
        return struct.pack("<II", 4, len(value)) + value.encode() + bytes(-len(value) % 4)
    if isinstance(value, dict):
        members = (variant(key) + variant(item) for key, item in value.items())
        return struct.pack("<II", 27, len(value)) + b"".join(members)
    if isinstance(value, list):
        return struct.pack("<II", 28, len(value)) + b"".join(map(variant, value))
    return struct.pack("<If", 3, value)


def examples():
    for file in sorted(ROOT.glob("schemas/tools/*/*.json")):
        for example in json.loads(file.read_text())["x-examples"]:
            yield f"{file.stem} {json.dumps(example['arguments'])}".encode()


reply = {"ok": {"sections": [{"id": "", "changes": [], "order": ["a"]}], "externals": [], "n": 0.5}}
seeds = {
    "requests": examples(),
    "documents": [MAPS, *files(".tscn", ".tres", ".godot", ".cfg")],
    "engine": [LOG, MARKUP, variant(reply), b'Loaded("A", "", {"a": [Vector2(1, 2), #fff]})'],
    "sources": [b"a/**/?*.gd\na/b/c.gd", *files(".gd", ".gdshader", ".import", ".uid"), MAPS],
}
for target, inputs in seeds.items():
    folder = Path(sys.argv[1]) / target
    folder.mkdir(parents=True, exist_ok=True)
    for number, content in enumerate(inputs):
        (folder / f"seed{number}").write_bytes(content)
