"""The library's version, which ends in a checksum of its code and data.

pip keeps what it has installed unless the version differs.
"""

import hashlib
from pathlib import Path

RELEASE = "2.0.0"


def version(folder: Path = Path(__file__).parents[1]) -> str:
    checksum = hashlib.sha256()
    for path in sorted(folder.glob("lectures_lib/**/[!.]*")):
        if path.is_file() and "__pycache__" not in path.parts:
            checksum.update(path.relative_to(folder).as_posix().encode())
            checksum.update(path.read_bytes())
    return f"{RELEASE}+c{checksum.hexdigest()[:8]}"
