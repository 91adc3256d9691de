"""Our generated validators against an independent one, on cases derived from each schema."""

import json
import subprocess

import pytest
from jsonschema import Draft202012Validator
from support import schemas
from support.paths import BUILD

TOOLS = pytest.mark.parametrize("tool", schemas.tools(), ids=lambda tool: tool["name"])
OTHER_TYPES = [None, True, 0, 1.5, 2.0, "", "1", [], [1], {}, {"a": 1}]
TEXTS = [
    *[
        "a",
        "A_1",
        "1a",
        "_a",
        "é",
        "😀",
        "a b",
        "a\n",
        "a.b",
        "a:b",
        "a@b",
        'a"b',
        "%a",
        "a\\b",
        "a=b",
    ],
    *[
        ".",
        "..",
        "a/b",
        "/a",
        "a/",
        "a//b",
        "../a",
        "a/..",
        "a/../b",
        "a..b",
        "C:/a",
        "a/[b]",
        "**/*.gd",
    ],
    *["0" * 64, "0" * 63, "F" * 64, "0" * 64 + "\n", "0" * 32 + "-1", "0" * 32 + "-01"],
]


def sample(schema):
    """A plausible value, so that a boundary case is wrong in one way only."""
    schema = schema.get("anyOf", [schema])[0]
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "string":
            return next((t for t in TEXTS if Draft202012Validator(schema).is_valid(t)), "a")
        case "array":
            return [sample(schema["items"])] * schema.get("minItems", 0)
        case "object":
            return next(object_samples(schema))
        case "boolean":
            return True
    return schema.get("minimum", 1)


def object_samples(schema):
    """One for each case of a union, or else just one."""
    if "properties" not in schema:
        yield {"k": 1}
        return
    for case in schema.get("oneOf", [{}]):
        names = schema.get("required", []) + case.get("required", [])
        for choice in schema.get("allOf", []) + case.get("allOf", []):
            names += choice.get("oneOf", [{"required": []}])[0]["required"]
        narrowed = {k: v for k, v in case.get("properties", {}).items() if v}
        value = {
            name: sample(schema["properties"][name] | narrowed.get(name, {})) for name in names
        }
        yield value | {name: rule["const"] for name, rule in narrowed.items() if "const" in rule}


def around(schema, *keywords):
    return [schema[key] + step for key in keywords if key in schema for step in (-1, 0, 1)]


def boundary_cases(schema):
    yield from OTHER_TYPES
    schema = schema.get("anyOf", [schema])[0]
    yield from schema.get("enum", [])
    yield from around(schema, "minimum", "maximum")
    if schema.get("type") in ("integer", "number"):
        yield from [-1, 9, 10, 0.5]
    if "pattern" in schema:
        yield from TEXTS
    for length in around(schema, "minLength", "maxLength"):
        yield from ("é" * length, "a/" + "b" * (length - 2))
    if "items" in schema:
        yield from ([item] for item in boundary_cases(schema["items"]))
        for count in [2, *around(schema, "minItems", "maxItems")]:
            yield [sample(schema["items"])] * min(count, 1001)
    for count in around(schema, "minProperties", "maxProperties"):
        yield {f"k{i}": 1 for i in range(count)}
    if isinstance(schema.get("additionalProperties"), dict) and schema["additionalProperties"]:
        yield from ({"k": item} for item in boundary_cases(schema["additionalProperties"]))
    if "properties" in schema:
        yield from object_cases(schema)


def object_cases(schema):
    varied = set()
    for base in object_samples(schema):
        yield base
        yield base | {"unheardOf": 1}
        yield from ({k: v for k, v in base.items() if k != name} for name in base)
        for name, field in schema["properties"].items():
            yield base | {name: sample(field)}
            numeric = field.get("type") in ("integer", "number")
            fits = Draft202012Validator(schema).is_valid(base | {name: sample(field)})
            if (numeric and name in base) or (fits and name not in varied):
                varied.add(name)
                yield from (base | {name: value} for value in boundary_cases(field))


def our_verdicts(tool, cases):
    lines = "".join(f"{tool['name']} {json.dumps(case)}\n" for case in cases)
    ran = subprocess.run(
        [BUILD / "tests/validate"], input=lines, capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in ran.stdout.splitlines()]


@TOOLS
def test_the_schemas_and_examples_are_valid(tool):
    Draft202012Validator.check_schema(tool["inputSchema"])
    Draft202012Validator.check_schema(tool["outputSchema"])
    for example in tool["examples"]:
        schemas.tool_validator(tool["name"], "inputSchema").validate(example["arguments"])
        assert our_verdicts(tool, [example["arguments"]]) == ["valid"]
        if "result" in example:
            schemas.tool_validator(tool["name"], "outputSchema").validate(example["result"])


@TOOLS
def test_boundary_cases_get_the_same_verdict(tool):
    cases = list(boundary_cases(tool["inputSchema"]))
    verdicts = our_verdicts(tool, cases)
    validator = schemas.tool_validator(tool["name"], "inputSchema")
    for case, verdict in zip(cases, verdicts, strict=True):
        assert (verdict == "valid") == validator.is_valid(case), (str(case)[:400], verdict)
    assert "valid" in verdicts and len(set(verdicts)) > 1
