"""Runs the GPU tests and benchmarks of this bundle, and prints a short table.

What has finished is kept in the results folder, so the same command continues where time ran out.
"""

import argparse
import csv
import importlib.util
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from wheel_libraries import library_folders, torch_folder

BUNDLE = Path(__file__).resolve().parent
RECIPES = sorted(
    path.stem for path in BUNDLE.glob("manifests/paper/*.json") if "cono" not in path.stem
)
PARTS = ["parity", "kernel", "time-to-error", *RECIPES]
TARGET_ERROR = 1e-6
GRACE_SECONDS = 20  # For an interrupted run to write its checkpoint


class Trial:
    def __init__(self, out: Path, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.has_failed = False
        folders = [*library_folders(torch_folder(sys.executable)), BUNDLE / "lib/scvhost/runtime"]
        paths = filter(None, [*map(str, folders), os.environ.get("LD_LIBRARY_PATH")])
        self.environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(paths)}
        self.device = self.find_device()
        self.out = out / self.device
        self.out.mkdir(parents=True, exist_ok=True)

    def find_device(self) -> str:
        manifest = BUNDLE / "manifests/burgers.json"
        command: list[str | Path] = [BUNDLE / "bin/scvhost", "check", manifest]
        command += ["--set", "device=cuda", "--set", "network.hidden=[4]"]
        check = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, check=False
        )
        if "cannot use cuda" not in check.stderr:
            return "cuda"
        print(f"Found no usable card, so this runs on the CPU.\n{check.stderr}", flush=True)
        return "cpu"

    def run(self, name: str, *command: str | Path, good: tuple[int, ...] = (0,)) -> str:
        """Runs a command, unless it has finished before. Returns "done", or else why not."""
        log, mark = self.out / f"{name}.log", self.out / f"{name}.done"
        left = self.deadline - time.monotonic()
        if mark.exists():
            return "done"
        if left <= 0:
            return "out of time"
        print(f"running {name}", file=sys.stderr, flush=True)
        environment = None if command[0] == sys.executable else self.environment
        with log.open("w") as output:
            process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        try:
            process.wait(left)
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
            return "out of time"
        if process.returncode not in good:
            self.has_failed = True
            return f"FAILED with status {process.returncode}, see {log}"
        mark.touch()
        return "done"

    def log(self, name: str) -> str:
        path = self.out / f"{name}.log"
        return path.read_text(errors="replace") if path.exists() else ""

    def parity(self) -> list[str]:
        self.environment["SCV_TEST_ENGINES"] = f"torch on {self.device}"
        lines = []
        for name in ["engine", "nvrtc", "operator"]:
            state = self.run(name, BUNDLE / f"bin/test_{name}")
            counts = re.findall(r"assertions: .*? (\d+ passed)", self.log(name))
            lines.append(f"{name + ' tests':<24}{', '.join([state, *counts])}")
        return lines

    def kernel(self) -> list[str]:
        options = ["--device", self.device]
        options += ["--all", "--repeats", "21"] if self.device == "cuda" else ["--repeats", "1"]
        states = {"kernel": self.run("kernel", BUNDLE / "bin/scvbench", "engines", *options)}
        for rival in ["torch", "jax"]:
            states[rival] = "not installed"
            if importlib.util.find_spec(rival):
                script = BUNDLE / "rivals.py"
                states[rival] = self.run(rival, sys.executable, script, rival, *options)
        lines = [f"{'loss and gradient, ms':<30}{'scvhost':>8}{'PyTorch':>18}{'JAX':>18}"]
        rows = re.findall(r"(\d+x\d+ \w+) +\d+ +(float\d+) +(\w+) +([\d.]+)", self.log("kernel"))
        for network, precision, engine, own in rows:
            line = f"{f'{network} {precision} {engine}':<30}{own:>8}"
            for rival in ["torch", "jax"]:
                found = re.search(rf"{network} {precision} ([\d.]+)", self.log(rival))
                cell = f"{found[1]} ({float(found[1]) / float(own):.1f}x)" if found else "-"
                line += f"{cell:>18}"
            lines.append(line)
        return lines + [f"{name:<24}{state}" for name, state in states.items() if state != "done"]

    def train(self, name: str, manifest: str, *options: str) -> str:
        command: list[str | Path] = [BUNDLE / "bin/scvhost", "run", BUNDLE / "manifests" / manifest]
        command += ["--out", self.out / name, "--resume", "--set", f"device={self.device}"]
        return self.run(name, *command, *options, good=(0, 1))

    def time_to_error(self) -> list[str]:
        """In seconds of training. The history scores a sample, and the result every point."""
        state = self.train("time-to-error", "burgers.json", "--set", "stop.seconds=20")
        if state == "done":
            with (self.out / "time-to-error/history.csv").open() as file:
                rows = [(float(r["seconds"]), float(r["error.u"])) for r in csv.DictReader(file)]
            reached = [seconds for seconds, error in rows if error <= TARGET_ERROR]
            least = min(error for _, error in rows)
            missed = f"not reached: at best {least:.1e} in {rows[-1][0]:.1f} s"
            state = f"{reached[0]:.2f} s" if reached else missed
            state += f" on a sample; at the end {self.outcome('time-to-error')}"
        return [f"{f'Burgers to {TARGET_ERROR:.0e}':<24}{state}"]

    def outcome(self, name: str) -> str:
        result = json.loads((self.out / name / "result.json").read_text())
        errors = [f"{key} {value['relative_l2']:.1e}" for key, value in result["errors"].items()]
        return f"{result['status']}, {result['seconds']:.1f} s, errors: {', '.join(errors)}"

    def recipe(self, name: str) -> list[str]:
        state = self.train(name, f"paper/{name}.json")
        return [f"{name:<24}{self.outcome(name) if state == 'done' else state}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"by default all of: {', '.join(PARTS)}")
    parser.add_argument("--seconds", type=float, default=440, help="stop then; by default 440")
    parser.add_argument("--out", type=Path, default=BUNDLE / "results", help="the results folder")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}; there are {', '.join(PARTS)}")
    trial = Trial(arguments.out, arguments.seconds)
    special = {"parity": trial.parity, "kernel": trial.kernel, "time-to-error": trial.time_to_error}
    lines = [f"\nOn {trial.device}; logs and runs are in {trial.out}"]
    for part in arguments.parts or PARTS:
        lines += special[part]() if part in special else trial.recipe(part)
    if any(line.endswith("out of time") for line in lines):
        lines.append("The same command continues with what is out of time.")
    print("\n".join(lines))
    return int(trial.has_failed)


if __name__ == "__main__":
    sys.exit(main())
