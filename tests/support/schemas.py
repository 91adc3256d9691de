"""Independent checks of what the server sends."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from .paths import BUILD, DATA

STATELESS = "2026-07-28"
RESULT_TYPES = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "ping": "EmptyResult",
}


@cache
def contract():
    exported = json.loads((BUILD / "generated" / "tools.json").read_text())
    return {tool["name"]: tool for tool in exported["tools"]} | {"": exported["errorCodes"]}


def tools():
    return [tool for name, tool in contract().items() if name]


@cache
def tool_validator(tool, key):
    return Draft202012Validator(contract()[tool][key])


@cache
def protocol_validator(version, definition):
    name = STATELESS if version == STATELESS else "2025-11-25"
    definitions = json.loads((DATA / f"mcp-{name}.schema.json").read_text())["$defs"]
    return Draft202012Validator({"$ref": f"#/$defs/{definition}", "$defs": definitions})


def check_message(version, method, message):
    """Without the protocol's schemas this does nothing, and test_protocol counts a skip."""
    if DATA is None:
        return
    if "method" in message:
        protocol_validator(version, "ServerNotification").validate(message)
    elif "error" in message:
        protocol_validator(version, "JSONRPCErrorResponse").validate(message)
    else:
        version = {"initialize": "2025-11-25", "server/discover": STATELESS}.get(method, version)
        protocol_validator(version, "JSONRPCResultResponse").validate(message)
        protocol_validator(version, RESULT_TYPES[method]).validate(message["result"])


def check_tool_result(tool, result):
    """Gives the result's JSON, or None for an error."""
    text = result["content"][0]["text"]
    assert len(text.encode()) < 40_000
    if text.startswith("Error: "):
        assert result["isError"] and len(result["content"]) == 1
        assert "structuredContent" not in result
        assert text.split(": ")[1] in contract()[""], text
        return None
    has_images = len(result["content"]) > 1
    assert ("structuredContent" in result) != has_images
    assert len(json.dumps(result)) < 1_000_000
    structured = json.loads(text) if has_images else result["structuredContent"]
    if tool not in ("get_godot_version", "list_projects"):
        assert json.loads(text) == structured
    tool_validator(tool, "outputSchema").validate(structured)
    return structured
