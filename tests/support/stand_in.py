"""The test's end of windows/stand_in.c."""

import secrets
import socket
import struct
import threading

PATIENCE = 60


class StandIn:
    """One running copy."""

    def __init__(self, connection):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection = connection
        self.stdin = connection.makefile("rb")
        self._sending = threading.Lock()
        self.key, self.data, self.cache, self.folder, count = (self._text() for _ in range(5))
        self.words = [self._text() for _ in range(int(count or 0))]

    def _text(self):
        return b"".join(iter(lambda: self.stdin.read(1).strip(b"\0"), b"")).decode()

    def _order(self, order, content=b""):
        with self._sending:
            self.connection.sendall(struct.pack("<cH", order, len(content)) + content)

    def print(self, content, stream=1):
        """With the line ends that Godot writes on Windows."""
        self._order(str(stream).encode(), content.replace(b"\n", b"\r\n"))

    def exit(self, code):
        self._order(b"x", str(code).encode())

    def spawn_another(self):
        self._order(b"s")

    def hold_open(self, path):
        self._order(b"h", path.encode())
        assert self._text() == "held"

    def read(self, size):
        """From its stdin. Less than was asked for once it has ended."""
        try:
            return self.stdin.read(size)
        except ConnectionError:
            return b""

    def ends_within(self, seconds):
        self.connection.settimeout(seconds)
        try:
            return not self.connection.recv(1)
        except ConnectionError:
            return True
        except TimeoutError:
            return False


class StandIns:
    """Meets the copies that are started with `variables` in their environment."""

    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.variables = {
            "STAND_IN_PORT": str(self._listener.getsockname()[1]),
            "STAND_IN_KEY": secrets.token_hex(),
        }

    def next(self, timeout=PATIENCE):
        self._listener.settimeout(timeout)
        child = StandIn(self._listener.accept()[0])
        if child.key != self.variables["STAND_IN_KEY"]:
            raise ConnectionRefusedError("not one of ours")
        return child
