import json
import subprocess

import pytest
from jsonschema import ValidationError
from support import schemas
from support.paths import BINARY
from support.server import META, environment

STATELESS = schemas.STATELESS
HELLO = {"capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}


def test_messages_are_checked_against_the_protocols_schema(data):
    with pytest.raises(ValidationError):
        schemas.check_message(
            STATELESS, "tools/list", {"jsonrpc": "2.0", "id": 1, "result": {"tools": []}}
        )


@pytest.mark.parametrize(
    "asked, given",
    [(v, v) for v in ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")]
    + [("2099-01-01", "2025-11-25"), (STATELESS, "2025-11-25")],
)
def test_the_handshake_settles_on_a_version(start_server, asked, given):
    server = start_server(version=None)
    result = server.request("initialize", protocolVersion=asked, **HELLO)["result"]
    assert (result["protocolVersion"], result["serverInfo"]["name"]) == (given, "godot-mcp")
    assert result["capabilities"] == {"tools": {}} and 0 < len(result["instructions"]) < 2000
    assert server.request("ping")["result"] == {}
    assert "resultType" not in server.request("tools/list")["result"]
    assert server.descendants() == {}


def test_discovery_needs_no_handshake_and_allows_one_afterwards(start_server):
    server = start_server(version=STATELESS)
    found = server.request("server/discover")["result"]
    assert found["supportedVersions"] == [STATELESS] and found["instructions"]
    assert found["_meta"][META + "serverInfo"]["name"] == "godot-mcp"
    assert {"resultType", "ttlMs", "cacheScope"} < set(server.request("tools/list")["result"])
    server.call("get_godot_version")
    assert server.last["resultType"] == "complete"
    assert server.request("ping")["error"]["code"] == -32601
    server.version = "2025-11-25"
    assert "result" in server.request("initialize", protocolVersion="2025-11-25", **HELLO)


@pytest.mark.parametrize("method", ["server/discover", "tools/list", "tools/call"])
def test_a_later_version_is_refused_with_the_supported_one(start_server, method):
    server = start_server(version=STATELESS)
    error = server.request(method, _meta={META + "protocolVersion": "2030-01-01"})["error"]
    assert (error["code"], error["data"]) == (
        -32022,
        {"supported": [STATELESS], "requested": "2030-01-01"},
    )
    assert (
        server.request(method, _meta={META + "clientCapabilities": None})["error"]["code"] == -32602
    )


@pytest.mark.parametrize(
    "line, code",
    [
        (b"not json", -32700),
        (b'{"jsonrpc":"2.0","id":9,"method":"ping",}', -32700),
        (b'{"jsonrpc":"2.0","id":9,"method":"\xff"}', -32700),
        (b"[" * 100_000, -32700),
        (b'"' + b"a" * (64 << 20) + b'"', -32700),
        (b"[]", -32600),
        (b"7", -32600),
        (b'{"id":9,"method":"ping"}', -32600),
        (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600),
        (b'{"jsonrpc":"2.0","id":9,"method":"ping","params":3}', -32600),
        (b'{"jsonrpc":"2.0","id":9,"method":"resources/list"}', -32601),
        (b'{"jsonrpc":"2.0","id":9,"method":"tools/call"}', -32602),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_line_gets_an_error_and_the_server_carries_on(server, line, code):
    server.write(line)
    assert server.receive()["error"]["code"] == code
    assert server.request("ping")["result"] == {}


def test_blank_lines_responses_and_unknown_notifications_get_no_answer(server):
    server.write(b'\r\n{"jsonrpc":"2.0","id":1,"result":{}}\n{"jsonrpc":"2.0","method":"x"}')
    server.write(b'{"jsonrpc":"2.0","id":"\\u00e9","method":"ping"}\r')
    assert server.receive() == {"jsonrpc": "2.0", "id": "é", "result": {}}


def test_a_batch_is_answered_as_one(start_server):
    server = start_server(version="2025-03-26")
    call = {"jsonrpc": "2.0", "id": "b", "method": "tools/call", "params": {"name": "stop_project"}}
    server.write(
        json.dumps(
            [
                {"jsonrpc": "2.0", "id": "a", "method": "ping"},
                {"jsonrpc": "2.0", "method": "x"},
                call,
            ]
        )
    )
    assert [response["id"] for response in server.receive()] == ["a", "b"]


def test_an_unknown_tool_gets_the_nearest_name(server):
    error = server.request("tools/call", name="add_nod")["error"]
    assert error["code"] == -32602 and "'add_node'" in error["message"]


def test_requests_in_a_file_are_all_answered(tmp_path):
    call = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "get_godot_version"}}
    (tmp_path / "requests").write_text("\n".join(json.dumps(call | {"id": i}) for i in range(200)))
    with (tmp_path / "requests").open() as requests:
        output = subprocess.check_output([BINARY], stdin=requests, env=environment(tmp_path))
    assert sorted(json.loads(line)["id"] for line in output.splitlines()) == list(range(200))


def test_arguments_are_taken_as_clients_send_them(game):
    result = game.server.call(
        "modify_scene",
        project_path=str(game.root / "project.godot"),
        scene_path="main.tscn",
        operations='[{"op":"move_node","node_path":"Hud","index":"0","newName":"","group":null}]',
        dry_run="true",
        expectedHash="",
        task_progress="- [x] step",
        wait_for_previous=True,
    )
    assert result["changed"] and not result["saved"]
    assert game.call("list_project_files", limit=2.0, pattern=None, type="")["total"] == 2


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        ({"dryrun": True}, "dryrun: unknown name; did you mean 'dryRun'?"),
        ({"nodeName": None}, "nodeName: missing"),
        ({"nodeName": "a/b"}, 'nodeName: expected a node name without . : / @ " % \\'),
        ({"nodeName": "a\0b"}, "nodeName: expected a string, got text with a NUL character"),
        (
            {"properties": {"text": ["\ud800"]}},
            "properties.text[0]: expected a value that Godot can hold",
        ),
        ({"properties": "[1]"}, "properties: expected an object, got [1]"),
    ],
)
def test_a_bad_argument_is_named_by_its_path(game, arguments, complaint):
    node = {"scenePath": "main.tscn", "nodeType": "Label", "nodeName": "A"}
    assert game.refuse("add_node", **node | arguments).startswith("INVALID_ARGUMENT: " + complaint)


def test_a_field_of_another_operation_is_refused(game):
    operations = [
        {"op": "remove_node", "nodePath": "Hud"},
        {"op": "rename_node", "nodePath": "Hud", "group": "x"},
    ]
    error = game.refuse("modify_scene", scenePath="main.tscn", operations=operations)
    assert error == "INVALID_ARGUMENT: operations[1].newName: missing; rename_node needs it"
