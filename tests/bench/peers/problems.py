"""The problems of manifests/burgers.json, helmholtz.json and kovasznay.json, for any array library.

Points are [..., coordinate], with Burgers' coordinates as (x, t). The field that is scored is u.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np

Array = Any

BURGERS_VISCOSITY = 0.01 / math.pi
KOVASZNAY_VISCOSITY = 0.05
CORNERS = {
    "burgers": ((-1.0, 0.0), (1.0, 1.0)),
    "helmholtz": ((-1.0, -1.0), (1.0, 1.0)),
    "kovasznay": ((-0.5, -0.5), (1.0, 1.5)),
}


def helmholtz_solution(points: Array, xp: Any) -> Array:
    return xp.sin(math.pi * points[..., :1]) * xp.sin(4 * math.pi * points[..., 1:])


def helmholtz_source(points: Array, xp: Any) -> Array:
    """Of Δu + u = source."""
    return (1 - 17 * math.pi**2) * helmholtz_solution(points, xp)


def kovasznay_solution(points: Array, xp: Any) -> Array:
    """u, v and p."""
    half = 1 / (2 * KOVASZNAY_VISCOSITY)
    rate = half - math.hypot(half, 2 * math.pi)
    decay, phase = xp.exp(rate * points[..., :1]), 2 * math.pi * points[..., 1:]
    u, v = 1 - decay * xp.cos(phase), rate / (2 * math.pi) * decay * xp.sin(phase)
    return xp.concatenate([u, v, (1 - decay**2) / 2], -1)


def reference(problem: str) -> tuple[Array, Array]:
    """Points, and u at them."""
    if problem == "burgers":
        file = Path(__file__).resolve().parents[3] / "manifests/data/burgers.csv"
        t, x, u = np.loadtxt(file, delimiter=",", skiprows=1, unpack=True)
        return np.stack([x, t], 1), u
    points = np.random.default_rng(0).uniform(*CORNERS[problem], (10_000, 2))
    solution = helmholtz_solution if problem == "helmholtz" else kovasznay_solution
    return points, solution(points, np)[:, 0]
