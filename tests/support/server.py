"""Drives the real binary over stdio, and checks everything that it sends."""

import json
import os
import queue
import subprocess
import tempfile
import threading

from . import schemas
from .paths import BINARY, BUILD, godot
from .portability import process_table

META = "io.modelcontextprotocol/"
PATIENCE = 90


def environment(home, **overrides):
    """Keeps the engine out of the developer's own folders. A value of None unsets a variable."""
    variables = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "XDG_CACHE_HOME": str(BUILD / "test-cache"),
        "GODOT_PATH": godot(),
        "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
    } | overrides
    if os.name == "nt":
        folders = dict.fromkeys(["APPDATA", "LOCALAPPDATA", "USERPROFILE"], home)
        system = {name: os.environ[name] for name in ("COMSPEC", "PATHEXT", "SYSTEMROOT")}
        variables = system | folders | {"TMP": home / "tmp"} | variables
    (home / "tmp").mkdir(parents=True, exist_ok=True)
    return {name: str(value) for name, value in variables.items() if value is not None}


class ToolError(Exception):
    pass


class Server:
    def __init__(
        self, home, version="2025-11-25", cwd=None, preexec_fn=None, command=(BINARY,), **variables
    ):
        self.version = version
        self.home = home
        self.patience = PATIENCE
        self.notifications = []
        self._killed = False
        self._next_id = 0
        self._methods = {}
        self._early = {}
        self._lines = queue.Queue()
        self._reading = threading.Lock()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=cwd,
            preexec_fn=preexec_fn,
            env=environment(home, **variables),
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if version and version != schemas.STATELESS:
            client = {"name": "tests", "version": "1"}
            self.request("initialize", protocolVersion=version, capabilities={}, clientInfo=client)
            self.notify("notifications/initialized")

    def _read(self):
        for line in self.process.stdout:
            with self._reading:
                self._lines.put(line)
        self._lines.put(None)

    def not_reading(self):
        """For a `with` block, during which the server's output backs up."""
        return self._reading

    def write(self, line):
        self.process.stdin.write((line if isinstance(line, bytes) else line.encode()) + b"\n")
        self.process.stdin.flush()

    def receive_line(self, timeout=None):
        line = self._lines.get(timeout=timeout or self.patience)
        assert line is not None, f"the server has ended:\n{self.stderr()}"
        return line.decode()

    def receive(self, timeout=None):
        message = json.loads(self.receive_line(timeout))
        for part in message if isinstance(message, list) else [message]:
            schemas.check_message(self.version, self._methods.get(part.get("id"), "ping"), part)
        return message

    def notify(self, method, **params):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}))

    def send(self, method, **params):
        """Gives the request's id without waiting."""
        self._next_id += 1
        self._methods[self._next_id] = method
        if self.version == schemas.STATELESS:
            meta = {META + "protocolVersion": self.version, META + "clientCapabilities": {}}
            params["_meta"] = meta | params.get("_meta", {})
        message = {"jsonrpc": "2.0", "id": self._next_id, "method": method, "params": params}
        self.write(json.dumps(message))
        return self._next_id

    def response(self, request):
        while request not in self._early:
            message = self.receive()
            if "method" in message:
                self.notifications.append(message)
            else:
                self._early[message["id"]] = message
        return self._early.pop(request)

    def has_answered(self, request):
        return request in self._early

    def request(self, method, **params):
        return self.response(self.send(method, **params))

    def start(self, tool, /, **arguments):
        return tool, self.send("tools/call", name=tool, arguments=arguments)

    def finish(self, started):
        """The result's JSON. `last` keeps the whole MCP result."""
        tool, request = started
        self.last = self.response(request)["result"]
        result = schemas.check_tool_result(tool, self.last)
        if result is None:
            raise ToolError(self.last["content"][0]["text"].removeprefix("Error: "))
        return result

    def call(self, tool, /, **arguments):
        return self.finish(self.start(tool, **arguments))

    def refuse(self, tool, /, **arguments):
        """The text of the error that the call must end in, from its code on."""
        try:
            result = self.call(tool, **arguments)
        except ToolError as error:
            return str(error)
        raise AssertionError(f"{tool} succeeded: {result}")

    def stderr(self):
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def descendants(self):
        """The command line of each process below the server, by pid."""
        parents, commands = process_table()

        def is_below(pid):
            return pid in parents and (parents[pid] == self.process.pid or is_below(parents[pid]))

        return {
            pid: command
            for pid, command in commands.items()
            if is_below(pid) and "windows/wine.py" not in command
        }

    def workers(self):
        return [pid for pid, command in self.descendants().items() if "worker/main.gd" in command]

    def release(self):
        """Closes the files of one that was killed, for a test that kills many."""
        self.process.stdin.close()
        self._reader.join()
        self.process.stdout.close()
        self._errors.close()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._killed = True

    def close(self):
        """The server must end cleanly, say nothing on stderr and leave no temporary file."""
        if self._killed or (self.process.poll() or 0) < 0:
            return
        self.process.stdin.close()
        code = self.process.wait(timeout=PATIENCE)
        assert (code, self.stderr()) == (0, "")
        assert not list((self.home / "tmp").glob("godot-mcp-*"))
