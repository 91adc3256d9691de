"""Reads the schemas folder: common.json, tools/<toolset>/ and engine/<peer>/."""

import re
from pathlib import Path

from . import names
from .model import Array, Contract, Map, Message, Struct, Tool, Type
from .read_types import TypeReader
from .source import Node, load

ACCESS = ("read", "inspect", "cleanup", "execute", "write")
SESSION_USE = ("start", "use", "close")
# Clients drop tools with longer names and cut longer descriptions.
TOOL_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
LONGEST_DESCRIPTION = 1000


def read_contract(folder: Path) -> Contract:
    common = load(folder.resolve() / "common.json")
    common.allow_only(("description", "x-toolsets", "x-errors", "$defs"))
    toolsets = {name: node.expect(str) for name, node in common.members("x-toolsets")}
    errors = {name: node.expect(str) for name, node in common.members("x-errors")}
    reader = TypeReader()
    tools = [_tool(reader, node, common) for node in _files(common, "tools")]
    tools.sort(key=lambda tool: list(toolsets).index(tool.toolset))
    messages = [_message(reader, node) for node in _files(common, "engine")]
    return Contract(errors, toolsets, reader.types, tools, messages)


def _files(common: Node, folder: str) -> list[Node]:
    return [load(file) for file in sorted(common.file.parent.glob(f"{folder}/*/*.json"))]


def _name(node: Node) -> str:
    name = node["name"].expect(str)
    if name != node.file.stem or not TOOL_NAME.fullmatch(name):
        node["name"].fail("expected the file's name: up to 32 of a-z, 0-9 and _")
    return name


def _tool(reader: TypeReader, node: Node, common: Node) -> Tool:
    flags = ("x-access", "x-session", "x-core", "x-destructive", "x-images", "x-examples")
    node.allow_only(("name", "description", "inputSchema", "outputSchema", "$defs", *flags))
    name = _name(node)
    tool = Tool(
        name=name,
        description=node["description"].expect(str),
        toolset=node.file.parent.name,
        access=node.choice("x-access", ACCESS),
        session=node.choice("x-session", SESSION_USE) if "x-session" in node else "none",
        core=node.optional("x-core", bool) or False,
        destructive=node.optional("x-destructive", bool) or False,
        images=node.optional("x-images", bool) or False,
        arguments=reader.struct(node["inputSchema"], names.pascal(name) + "Args"),
        result=reader.struct(node["outputSchema"], names.pascal(name) + "Result"),
        examples=[example.expect(dict) for example in node.elements("x-examples")],
    )
    if tool.toolset not in common["x-toolsets"]:
        node.fail(f"the folder '{tool.toolset}' is not one of x-toolsets in common.json")
    if len(tool.description) > LONGEST_DESCRIPTION:
        node["description"].fail(f"longer than {LONGEST_DESCRIPTION} characters")
    if not _is_closed(tool.arguments, set()):
        node["inputSchema"].fail("every object in the arguments needs additionalProperties: false")
    if not node["x-examples"].value:
        node["x-examples"].fail("expected an example")
    for example in node.elements("x-examples"):
        example.allow_only(("arguments", "result"))
        example["arguments"].expect(dict)
    if tool.session != "none":
        if "$ref" in node["outputSchema"]:
            node["outputSchema"].fail("a session tool's result gains sessionId; share it by allOf")
        handle = common["$defs"]["sessionId"]
        tool.arguments.fields.append(reader.field(handle, "sessionId", "", tool.session == "close"))
        tool.result.fields.append(reader.field(handle, "sessionId", "", required=False))
    return tool


def _is_closed(kind: Type, seen: set[Struct]) -> bool:
    if isinstance(kind, Array | Map):
        return _is_closed(kind.item, seen)
    if not isinstance(kind, Struct) or kind in seen:
        return True
    return kind.closed and all(_is_closed(field.type, seen | {kind}) for field in kind.fields)


def _message(reader: TypeReader, node: Node) -> Message:
    node.allow_only(("name", "description", "request", "reply", "$defs"))
    name = _name(node)
    return Message(
        name=name,
        description=node["description"].expect(str),
        link="mailbox" if node.file.parent.name == "editor" else "channel",
        request=reader.struct(node["request"], names.pascal(name) + "Request"),
        reply=reader.struct(node["reply"], names.pascal(name) + "Reply"),
    )
