import copy
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from support.paths import BUILD, ROOT

from codegen import source
from codegen.__main__ import generate

TREE = {
    "type": "object",
    "additionalProperties": False,
    "required": ["label"],
    "properties": {
        "label": {"type": ["string", "null"]},
        "weights": {"type": "object", "additionalProperties": {"type": "number", "minimum": 0}},
        "children": {"type": "array", "items": {"$ref": "#/$defs/tree"}},
        "next": {"$ref": "#/$defs/tree"},
    },
}
TOOL = {
    "name": "plant",
    "description": "Plants a tree.",
    "x-access": "read",
    "inputSchema": {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "tree": {"$ref": "#/$defs/tree"},
            "depth": {"type": "integer", "default": 3},
        },
    },
    "outputSchema": {"type": "object", "properties": {"tree": {"$ref": "#/$defs/tree"}}},
    "$defs": {"tree": TREE},
    "x-examples": [{"arguments": {}}],
}
ECHO = """
#include "generated/handlers.h"
#include "schema/tool.h"
#ifndef WITHOUT_HANDLER
bool tool_plant(Call *call, const PlantArgs *args, PlantResult *result)
{
    (void)call;
    result->tree = args->depth == 3 ? args->tree : NULL;
    return true;
}
#endif
int main(int count, char **words)
{
    static Arena arena;
    Decoder in = {.arena = &arena};
    void *args = tools[0].decode(&in, json_parse(&arena, span_of(words[count - 1]), NULL));
    puts(args ? json_serialise(&arena, tools[0].run(&(Call){.arena = &arena}, args)) : decode_failure(&in));
}
"""


def run_generator(folder, tool):
    schemas = folder / "schemas"
    (schemas / "tools/project").mkdir(parents=True)
    (folder / "generated").mkdir()
    shutil.copy(ROOT / "schemas/common.json", schemas)
    text = tool if isinstance(tool, str) else json.dumps(tool)
    (schemas / "tools/project/plant.json").write_text(text)
    generate(schemas, folder / "no scripts", folder / "generated")


def compile_echo(folder, *flags):
    (folder / "echo.c").write_text(ECHO)
    base = [
        "arena",
        "vec",
        "text",
        "utf8",
        "map",
        "path",
        "suggest",
        "json",
        "json_parse",
        "json_write",
    ]
    sources = [ROOT / f"src/base/{name}.c" for name in base] + list(ROOT.glob("src/schema/*.c"))
    sources += [folder / f"generated/{name}.c" for name in ("decode", "encode", "dispatch")]
    command = ["cc", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers", *flags]
    command += [
        f"-I{folder}",
        f"-I{ROOT}/src",
        *sources,
        folder / "echo.c",
        "-lm",
        "-o",
        folder / "echo",
    ]
    return subprocess.run(command, capture_output=True, text=True)


def test_recursion_maps_and_nulls_survive_the_generated_code(tmp_path):
    run_generator(tmp_path, TOOL)
    compiled = compile_echo(tmp_path)
    assert compiled.returncode == 0, compiled.stderr
    exported = json.loads((tmp_path / "generated/tools.json").read_text())["tools"][0]
    validator = Draft202012Validator(exported["inputSchema"])

    def echo(arguments):
        return subprocess.check_output(
            [tmp_path / "echo", json.dumps(arguments)], text=True
        ).strip()

    leaf = {"label": None, "weights": {"a": 0.5}, "children": []}
    good = {"tree": {"label": "é", "children": [leaf, {"label": "", "next": leaf}]}}
    assert json.loads(echo(good)) == good and validator.is_valid(good)
    bad = {
        "tree": {"label": "", "children": [{"label": "", "next": leaf | {"weights": {"b": -1}}}]}
    }
    assert echo(bad) == "tree.children[0].next.weights.b: expected a number from 0, got -1"
    assert not validator.is_valid(bad)


def test_a_schema_without_a_handler_fails_the_link(tmp_path):
    run_generator(tmp_path, TOOL)
    assert (
        "undefined reference to `tool_plant'" in compile_echo(tmp_path, "-DWITHOUT_HANDLER").stderr
    )


FIELD = "/inputSchema/properties/depth"


@pytest.mark.parametrize(
    "pointer, value, complaint",
    [
        (FIELD + "/multipleOf", 2, FIELD + "/multipleOf: unsupported keyword"),
        (FIELD + "/minLength", 2, FIELD + "/minLength: unsupported keyword"),
        (FIELD + "/default", "three", FIELD + "/default: a default must be"),
        (FIELD + "/minimum", 4, FIELD + "/default: a default must be"),
        (FIELD + "/type", ["integer", "string"], FIELD + "/type: expected one type"),
        (FIELD, {"type": "string", "pattern": "a"}, FIELD + ": pattern and x-check go together"),
        (FIELD, {"type": "array"}, FIELD + ": 'items' is missing"),
        (FIELD, {"$ref": "#/$defs/bush"}, FIELD + "/$ref: '#/$defs/bush' is not"),
        (FIELD, {}, FIELD + ": 'type' is missing"),
        (FIELD, {"type": "object", "properties": {}}, "/inputSchema: every object"),
        ("/inputSchema/oneOf", [], "/inputSchema/oneOf: unsupported keyword"),
        ("/inputSchema/required", ["height"], "/inputSchema/required/0: there is no property"),
        ("/inputSchema/x-tag", "depth", "/inputSchema/x-tag: the tag must be a required enum"),
        (
            "/$defs/tree/required",
            ["next"],
            "/$defs/tree/properties/next: a type can contain itself",
        ),
        ("/name", "Plant", "/name: expected the file's name"),
        ("/x-access", "anything", "/x-access: expected one of"),
        ("/x-examples", [], "/x-examples: expected an example"),
    ],
)
def test_a_bad_schema_is_refused_at_its_pointer(tmp_path, pointer, value, complaint):
    tool = holder = copy.deepcopy(TOOL)
    *steps, key = pointer.split("/")[1:]
    for step in steps:
        holder = holder[step]
    holder[key] = value
    with pytest.raises(source.SchemaError) as raised:
        run_generator(tmp_path, tool)
    assert f"plant.json#{complaint}" in str(raised.value)


def test_a_repeated_key_is_refused(tmp_path):
    with pytest.raises(source.SchemaError, match="repeated key 'name'"):
        run_generator(tmp_path, '{"name": "plant", "name": "plant"}')


@pytest.mark.parametrize("committed", ["generated/tools.json", "docs/tools.md"])
def test_the_committed_export_is_current(committed):
    built = BUILD / "generated" / Path(committed).name
    assert (ROOT / committed).read_text() == built.read_text(), "run scripts/regenerate"


def test_the_build_reruns_the_generator_for_any_new_or_changed_schema():
    listed = subprocess.check_output(
        ["ninja", "-C", BUILD, "-t", "deps", "generated/types.h"], text=True
    )
    depfile = BUILD / "generated/schemas.d"
    inputs = (listed + (depfile.read_text() if depfile.exists() else "")).split()
    inputs = {(BUILD / path).resolve() for path in inputs}
    assert {ROOT / "schemas", *(ROOT / "schemas").rglob("*")} <= inputs
