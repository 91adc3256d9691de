"""`wine.py WINE PROGRAM.exe ARGUMENTS` runs a Windows build so that the ordinary tests can drive it.

Debian has no Windows Godot. So the server starts the stand-in, and a relay connects that to the
Linux engine, translating paths one way and line ends the other.
"""

import contextlib
import os
import re
import select
import signal
import subprocess
import sys
import threading
from pathlib import Path

from support.stand_in import StandIns

# The same length, so that binary requests stay whole. Wine takes "/./tmp" for "Z:/tmp".
WINE_ROOT, LINUX_ROOT = b"Z:/", b"/./"


def to_linux(text):
    return text[2:].replace("\\", "/") if text.startswith("Z:") else text


def translated(request):
    return request.replace(WINE_ROOT, LINUX_ROOT)


def pass_on_requests(child, engine, words):
    while len(header := child.read(4)) == 4:
        length = int.from_bytes(header, "little")
        with contextlib.suppress(OSError):
            if not length:
                file = Path(words[words.index("--log-file") + 1]).with_name("request")
                file.write_bytes(translated(file.read_bytes()))
            engine.stdin.write(header + translated(child.read(length)))
    # The stand-in has ended, which for a Windows engine would be its own end.
    with contextlib.suppress(OSError):
        os.killpg(engine.pid, signal.SIGKILL)


def pass_on_output(child, engine):
    """What was printed before a reply goes first, as it does on Windows."""
    pipes = {engine.stdout: 1, engine.stderr: 2}
    while pipes:
        pipe = min(select.select(pipes, [], [])[0], key=pipes.get)
        if content := pipe.read(16384):
            child.print(re.sub(rb"(?<!\w)/\./", WINE_ROOT, content), pipes[pipe])
        else:
            del pipes[pipe]


def relay(child, program):
    words = [to_linux(word) for word in child.words[1:]]
    variables = {"DISPLAY": os.environ["ENGINE_DISPLAY"]} | os.environ
    for name, folder in (("XDG_DATA_HOME", child.data), ("XDG_CACHE_HOME", child.cache)):
        if folder.startswith("Z:"):
            variables[name] = to_linux(folder)
            with contextlib.suppress(OSError):
                Path(variables[name], "Godot").rename(Path(variables[name], "godot"))
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    engine = subprocess.Popen(
        [program, *words],
        cwd=to_linux(child.folder),
        env=variables,
        bufsize=0,
        start_new_session=True,
        **pipes,
    )
    threading.Thread(target=pass_on_requests, args=(child, engine, words)).start()
    with contextlib.suppress(OSError):
        pass_on_output(child, engine)
        child.exit(engine.wait() & 0xFF)


def serve(stand_ins, program, server):
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nothing, stream)
    while os.getppid() == server:
        with contextlib.suppress(OSError):
            threading.Thread(target=relay, args=(stand_ins.next(0.5), program)).start()


def share_wineserver():
    """Debian's Wine looks for its server in TMPDIR, of which every test has its own."""
    for shared in Path(os.environ["WINEPREFIX"]).glob("tmp/wine-*"):
        with contextlib.suppress(FileExistsError):
            Path(os.environ.setdefault("TMPDIR", str(shared.parent)), shared.name).symlink_to(
                shared
            )


def main():
    share_wineserver()
    program, server = os.environ.get("GODOT_PATH", ""), os.getpid()
    if Path(program).is_file() and not program.endswith(".exe"):
        stand_ins = StandIns()
        if not os.fork():
            return serve(stand_ins, program, server)
        os.environ.update(stand_ins.variables, GODOT_PATH=os.environ["STAND_IN"])
    if home := os.environ.get("HOME"):
        os.environ["APPDATA"] = f"Z:{home}/.local/share"
        os.environ["LOCALAPPDATA"] = "Z:" + os.environ.get("XDG_CACHE_HOME", f"{home}/.cache")
    if (roots := os.environ.get("GODOT_ALLOWED_ROOTS", "")).startswith("/"):
        os.environ["GODOT_ALLOWED_ROOTS"] = roots.replace(":", ";")
    os.execv(sys.argv[1], sys.argv[1:])
    return None


if __name__ == "__main__":
    main()
