"""Open JupyterLab on plain notebooks."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

# These turn off the author's MyST extension, which would number equations a second
# time and leave the mathematics of a folded solution as TeX.
SETTINGS = {"JUPYTER_CONFIG_PATH": str(Path(__file__).with_name("jupyter"))}


def open_lab(folder: Path, *options: str) -> None:
    """Serve the folder until Ctrl-C."""
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=os.environ | SETTINGS) as server:
        while server.returncode is None:
            with suppress(KeyboardInterrupt):  # JupyterLab asks whether to stop
                server.wait()
    sys.exit(server.returncode)
