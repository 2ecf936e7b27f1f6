"""Times a peer's training, and scores it afterwards, so that scoring costs it nothing."""

import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from problems import Array, reference


class Timeline:
    """The clock starts after the first step, which includes compilation."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.created = time.perf_counter()
        self.started: float | None = None
        self.snapshots: list[tuple[float, Any]] = []

    @property
    def seconds(self) -> float:
        return 0 if self.started is None else time.perf_counter() - self.started

    def note(self, copy_parameters: Callable[[], Any]) -> bool:
        """After a step. Parameters are copied whenever 2% more time has passed. True means stop."""
        self.started = self.started or time.perf_counter()
        seconds = self.seconds
        due = min(1.02 * self.snapshots[-1][0] + 0.02, self.limit) if self.snapshots else 0
        if seconds >= due:
            self.snapshots.append((min(seconds, self.limit), copy_parameters()))
        return seconds >= self.limit

    def print_scores(self, problem: str, recipe: str, u_at: Callable[[Any, Array], Array]) -> None:
        assert self.started is not None
        points, u = reference(problem)
        history = [
            (seconds, float(np.linalg.norm(u_at(parameters, points) - u) / np.linalg.norm(u)))
            for seconds, parameters in self.snapshots
        ]
        warm_up = self.started - self.created
        print(json.dumps({"recipe": recipe, "warm_up": warm_up, "history": history}))
