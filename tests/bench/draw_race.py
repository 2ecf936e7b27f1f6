"""Draws what bench_race.py found, as {problem: {solver: [[seconds, error], ...]}}."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

COLOURS = {"scvhost": "#0b62d6", "jinns": "#d9730d", "DeepXDE": "#777777"}
EARLIEST = 0.03  # Seconds


def main(races_file: str, picture: str) -> None:
    races = json.loads(Path(races_file).read_text())
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "race", "font.size": 10})
    figure, panels = plt.subplots(
        1, len(races), figsize=(3 * len(races), 3), sharex=True, sharey=True, squeeze=False
    )
    for panel, (problem, histories) in zip(panels[0], races.items(), strict=True):
        for solver, history in histories.items():
            seconds, errors = np.array([row for row in history if row[0] >= EARLIEST]).T
            least = np.minimum.accumulate(errors)
            panel.loglog(seconds, least, label=solver, color=COLOURS[solver])
        panel.set(title=problem.capitalize(), xlabel="Seconds of training")
        panel.minorticks_off()
        panel.grid(color="#e4e4e4")
    panels[0, 0].set_ylabel("Least relative L2 error so far")
    panels[0, 0].legend(frameon=False, loc="lower left", handlelength=1)
    figure.tight_layout()
    figure.savefig(picture, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
