"""Results of peers that take minutes, kept so that a later run need only repeat our side."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from processes import CORES, write_json

KEEP_HELP = "keep the peers' results in this folder, and reuse those that are there"


def kept(folder: Path | None, name: str, measure: Callable[[], Any]) -> tuple[Any, str]:
    """The result, and a remark that marks one from an earlier run."""
    if folder is None:
        return measure(), ""
    file = folder / f"{name}, {CORES} cores.json"
    if file.exists():
        date, result = json.loads(file.read_text())
        return result, f"  FROM AN EARLIER RUN, {date}"
    folder.mkdir(parents=True, exist_ok=True)
    result = measure()
    write_json(file, [time.strftime("%Y-%m-%d %H:%M"), result])
    return result, ""
