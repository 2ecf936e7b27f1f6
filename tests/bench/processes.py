"""Runs scvhost and its peers as child processes, which share the cores of this one."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build"
SCVHOST = BUILD / "bin/scvhost"
CORES = len(os.sched_getaffinity(0))

# scvhost keeps the memory that it frees, which spares page faults. Its peers may do so too.
PEER_SETTINGS = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**30)}


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    peak_mib: float  # Linux counts it as at least the size of this process

    @property
    def records(self) -> list[Any]:
        """The lines of the output that are JSON objects. Some peers print other things too."""
        return [json.loads(line) for line in self.output.splitlines() if line.startswith('{"')]


def run(
    *command: object, settings: Mapping[str, str] | None = None, good: tuple[int, ...] = (0,)
) -> Finished:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            words, stdout=output, stderr=errors, env={**os.environ, **(settings or {})}
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode not in good:
            raise Failure(f"{' '.join(words)} gave {child.returncode}:\n{errors.read()[-3000:]}")
        return Finished(output.read(), seconds, usage.ru_maxrss / 1024)


def probe(*arguments: object, settings: Mapping[str, str] | None = None) -> Finished:
    return run(BUILD / "bin/scvbench", "probe", *arguments, settings=settings)


def train(manifest: Path, out: Path, *changes: str) -> Finished:
    """A run on the CPU. One that is not trusted still has results."""
    options = [word for change in ["device=cpu", *changes] for word in ["--set", change]]
    return run(SCVHOST, "run", manifest, "--out", out, *options, good=(0, 1))


def predict(model: Path, points: Path, out: Path) -> Finished:
    """From a run that need not be trusted."""
    return run(SCVHOST, "predict", model, points, "--out", out, good=(0, 1))


def history_of(folder: Path, column: str, by: str = "seconds") -> list[tuple[float, float]]:
    """Seconds of training, or steps, each with the column's value."""
    with (folder / "history.csv").open() as file:
        return [(float(row[by]), float(row[column])) for row in csv.DictReader(file)]


def first_reached(history: list[tuple[float, float]], error: float) -> float | None:
    return next((seconds for seconds, found in history if found <= error), None)


def result_of(folder: Path) -> Any:
    return json.loads((folder / "result.json").read_text())


def write_json(path: Path, value: object) -> Path:
    path.write_text(json.dumps(value))
    return path


def peer_python() -> Path:
    """The Python of the peers' environment, which is first made to match requirements.txt."""
    folder = Path(os.environ.get("SCV_HOME", ROOT / ".scv")) / "peers"
    python, stamp = folder / "bin/python3", folder / "installed.txt"
    requirements = HERE / "requirements.txt"
    wanted = f"{sys.version}\n{requirements.read_text()}"
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"scv: installing the peers in {folder}", file=sys.stderr)
        run(sys.executable, "-m", "venv", "--clear", folder)
        run(python, "-m", "pip", "install", "--quiet", "--requirement", requirements)
        stamp.write_text(wanted)
    return python


def peer(script: str, *arguments: object, settings: Mapping[str, str] | None = None) -> Finished:
    everything = {**PEER_SETTINGS, **(settings or {})}
    return run(peer_python(), "-B", HERE / script, *arguments, settings=everything)


def versions(*packages: str) -> str:
    listing = json.loads(run(peer_python(), "-m", "pip", "list", "--format=json").output)
    found = {entry["name"].lower(): entry["version"] for entry in listing}
    return ", ".join(f"{package} {found[package]}" for package in packages)
