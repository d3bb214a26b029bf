"""Kill a command in the middle of its work."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil


def kill_once(started, folder, *arguments):
    """Kill it when the file `started` appears, and require that nothing outlives it."""
    command = [sys.executable, "-m", "publishing", *map(str, arguments)]
    process = subprocess.Popen(command, cwd=folder)
    while not started.exists():
        assert process.poll() is None
        time.sleep(0.05)
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    for _ in range(300):
        if not (left := list(filter(is_alive, children))):
            break
        time.sleep(0.1)
    for child in left:
        child.kill()
    assert len(children) >= 2 and left == []


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
