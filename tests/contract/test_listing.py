"""tools/list must suit the least capable client."""

import json

import pytest
from support import schemas

from codegen.listing import ANY_VALUE

PORTABLE = {"type", "description", "properties", "required", "items", "enum"}


def compact_size(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


def assert_portable(schema):
    if "anyOf" in schema:
        assert schema["anyOf"] == ANY_VALUE["anyOf"]
        return
    assert set(schema) <= PORTABLE and isinstance(schema["type"], str)
    assert ("items" in schema) == (schema["type"] == "array")
    assert "enum" not in schema or schema["type"] == "string"
    assert len(schema.get("description", "")) < 1024
    for inner in [
        *schema.get("properties", {}).values(),
        *([schema["items"]] if "items" in schema else []),
    ]:
        assert_portable(inner)


def test_every_entry_uses_only_portable_keywords(server):
    listed = server.request("tools/list")["result"]
    assert "nextCursor" not in listed and len(listed["tools"]) == len(schemas.tools()) < 80
    for tool in listed["tools"]:
        assert tool["inputSchema"]["type"] == "object" and "properties" in tool["inputSchema"]
        assert_portable(tool["inputSchema"])
        assert compact_size(tool["inputSchema"]) < 4000, tool["name"]
        assert set(tool["annotations"]) == {"readOnlyHint", "destructiveHint", "openWorldHint"}
        assert not (tool["annotations"]["readOnlyHint"] and tool["annotations"]["destructiveHint"])


@pytest.mark.parametrize(
    "toolsets, most_tools, most_bytes", [("all", 79, 55_000), ("core", 30, 20_000)]
)
def test_the_list_keeps_to_its_budget(start_server, toolsets, most_tools, most_bytes):
    tools = start_server(GODOT_TOOLSETS=toolsets).request("tools/list")["result"]["tools"]
    assert len(tools) <= most_tools
    assert (
        compact_size([[t["name"], t["description"], t["inputSchema"]] for t in tools]) <= most_bytes
    )


def test_whatever_can_overwrite_a_file_says_so():
    for tool in schemas.tools():
        if "overwrite" in tool["inputSchema"]["properties"]:
            assert tool["annotations"]["destructiveHint"], tool["name"]
