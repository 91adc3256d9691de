"""The official MCP client, with the calling methods of a Server."""

import json
import subprocess

from . import schemas
from .paths import BINARY, ROOT
from .server import ToolError, environment

CLIENT = ROOT / "tests" / "client"


class OfficialClient:
    def __init__(self, home, era, **variables):
        self.home = home
        self._process = subprocess.Popen(
            ["node", CLIENT / "relay.js", BINARY, era],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment(home, **variables),
        )
        self.greeting = json.loads(self._process.stdout.readline())

    def call(self, tool, /, **arguments):
        print(
            json.dumps({"name": tool, "arguments": arguments}), file=self._process.stdin, flush=True
        )
        self.last = json.loads(self._process.stdout.readline())
        result = schemas.check_tool_result(tool, self.last)
        if result is None:
            raise ToolError(self.last["content"][0]["text"])
        return result

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.stdin.close()
        assert self._process.wait(timeout=30) == 0
