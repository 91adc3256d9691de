import os
import subprocess
from contextlib import contextmanager


@contextmanager
def private_display():
    """Gives the DISPLAY of a new X server."""
    reading, writing = os.pipe()
    options = f"-displayfd {writing} -screen 0 1600x1000x24 -nolisten tcp -noreset"
    xvfb = subprocess.Popen(
        ["Xvfb", *options.split()], pass_fds=[writing], stderr=subprocess.DEVNULL
    )
    os.close(writing)
    try:
        with os.fdopen(reading) as numbers:
            yield ":" + numbers.readline().strip()
    finally:
        xvfb.terminate()
        xvfb.wait()
