"""Arguments that are derived from a tool's schema, so that a new tool cannot escape a test."""

import copy
import json
import re
from functools import cache

from . import schemas
from .paths import ROOT

ITEM = 0
# What names a file without being marked as a path is tried too.
FILE_NAMES = re.compile(r"(?<![Nn]ode)Path$|File$|^(scripts|directory|from|to)$")


@cache
def _load(file):
    return json.loads(file.read_text())


def _leaves(schema, file, pointer):
    if "$ref" in schema:
        name, _, definition = schema["$ref"].partition("#/$defs/")
        file = (file.parent / name).resolve() if name else file
        schema = _load(file)["$defs"][definition]
    for part in schema.get("allOf", []):
        yield from _leaves(part, file, pointer)
    for name, part in schema.get("properties", {}).items():
        yield from _leaves(part, file, (*pointer, name))
    if "items" in schema:
        yield from _leaves(schema["items"], file, (*pointer, ITEM))
    name = next((step for step in reversed(pointer) if step != ITEM), "")
    if "x-path" in schema or (schema.get("type") == "string" and FILE_NAMES.search(name)):
        yield pointer, schema.get("x-path", {"kind": "file"})


def path_arguments(tool):
    """By where it is in the arguments, the `x-path` of each path."""
    (file,) = ROOT.glob(f"schemas/tools/*/{tool}.json")
    return dict(_leaves(_load(file)["inputSchema"], file, ()))


def values_at(value, pointer):
    """Each container that has something at the pointer, with the key."""
    step, *rest = pointer
    keys = range(len(value)) if step == ITEM else [step] * (step in value)
    for key in keys:
        yield from values_at(value[key], rest) if rest else [(value, key)]


def _any_value(schema):
    kinds = {"string": "a", "boolean": True, "object": {}, "array": []}
    return schema.get("enum", [kinds.get(schema.get("type"), schema.get("minimum", 1))])[0]


def _candidates(schema, pointer, leaf, start):
    if not pointer:
        yield leaf
    elif pointer[0] == ITEM:
        yield from ([item] for item in _candidates(schema["items"], pointer[1:], leaf, {}))
    else:
        name, fields = pointer[0], schema["properties"]
        for inner in _candidates(fields[name], pointer[1:], leaf, {}):
            for case in schema.get("oneOf", [{}]):
                needed = schema.get("required", []) + case.get("required", [])
                tags = {
                    k: v["const"]
                    for k, v in case.get("properties", {}).items()
                    if v and "const" in v
                }
                filled = {key: _any_value(fields[key]) for key in needed}
                yield filled | start | tags | {name: inner}
                yield (
                    filled | {k: v for k, v in start.items() if k in needed} | tags | {name: inner}
                )


def example_with(tool, pointer, leaf="a"):
    """One of the tool's examples, changed as little as will do to have something at the pointer."""
    entry, validator = schemas.contract()[tool], schemas.tool_validator(tool, "inputSchema")
    return next(
        copy.deepcopy(arguments)
        for example in entry["examples"]
        for arguments in _candidates(entry["inputSchema"], pointer, leaf, example["arguments"])
        if validator.is_valid(arguments)
    )
