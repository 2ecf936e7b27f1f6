"""Trains DeepXDE on a problem for a time, in float64, with Adam and then L-BFGS.

It follows the examples Burgers.py, Helmholtz_Dirichlet_2d.py and Kovasznay_flow.py, with changes
that bring the error down sooner: the last two have smaller networks (not 3x150 and 4x50) and
Kovasznay fewer points, and L-BFGS takes over early and runs to the end.
The backend is PyTorch, since that for JAX has no L-BFGS.
"""

import copy
import sys
from collections.abc import Callable
from typing import Any

import deepxde as dde
import numpy as np
import torch
from problems import (
    BURGERS_VISCOSITY,
    CORNERS,
    KOVASZNAY_VISCOSITY,
    Array,
    helmholtz_source,
    kovasznay_solution,
)
from timeline import Timeline

ADAM_SHARE = 0.1

slope, curvature = dde.grad.jacobian, dde.grad.hessian


def laplacian(fields: Array, points: Array, component: int) -> Array:
    return sum(curvature(fields, points, component=component, i=k, j=k) for k in range(2))


def anywhere(_point: Array, is_on_face: bool) -> bool:
    return is_on_face


def burgers() -> Any:
    def residual(points: Array, u: Array) -> Array:
        diffusion = BURGERS_VISCOSITY * curvature(u, points, i=0, j=0)
        return slope(u, points, j=1) + u * slope(u, points, j=0) - diffusion

    domain = dde.geometry.GeometryXTime(dde.geometry.Interval(-1, 1), dde.geometry.TimeDomain(0, 1))
    conditions = [
        dde.icbc.DirichletBC(domain, lambda _: 0, anywhere),
        dde.icbc.IC(domain, lambda points: -np.sin(np.pi * points[:, :1]), anywhere),
    ]
    data = dde.data.TimePDE(domain, residual, conditions, 2540, 80, 160)
    return dde.Model(data, dde.nn.FNN([2, 20, 20, 20, 1], "tanh", "Glorot normal"))


def helmholtz() -> Any:
    """With the example's ten points to a wavelength, and its boundary values built in."""

    def residual(points: Array, u: Array) -> Array:
        return laplacian(u, points, 0) + u - helmholtz_source(points, torch)

    data = dde.data.PDE(dde.geometry.Rectangle(*CORNERS["helmholtz"]), residual, [], 40**2)
    network = dde.nn.FNN([2, 30, 30, 30, 1], "sin", "Glorot uniform")
    network.apply_output_transform(lambda points, u: (1 - points**2).prod(1, keepdim=True) * u)
    return dde.Model(data, network)


def kovasznay() -> Any:
    def residuals(points: Array, fields: Array) -> list[Array]:
        momentum = [
            sum(fields[:, k : k + 1] * slope(fields, points, i=c, j=k) for k in range(2))
            + slope(fields, points, i=2, j=c)
            - KOVASZNAY_VISCOSITY * laplacian(fields, points, c)
            for c in range(2)
        ]
        return [*momentum, sum(slope(fields, points, i=k, j=k) for k in range(2))]

    def exact(c: int) -> Callable[[Array], Array]:
        return lambda points: kovasznay_solution(points, np)[:, c : c + 1]

    domain = dde.geometry.Rectangle(*CORNERS["kovasznay"])
    places = [anywhere, anywhere, lambda point, is_on_face: is_on_face and np.isclose(point[0], 1)]
    conditions = [dde.icbc.DirichletBC(domain, exact(c), on, c) for c, on in enumerate(places)]
    data = dde.data.PDE(domain, residuals, conditions, 600, 200)
    return dde.Model(data, dde.nn.FNN([2, 20, 20, 20, 3], "tanh", "Glorot normal"))


def train(model: Any, timeline: Timeline, until: float) -> None:
    def after_step() -> None:
        timeline.note(lambda: copy.deepcopy(model.net.state_dict()))
        model.stop_training = timeline.seconds >= until

    callback = dde.callbacks.Callback()
    callback.on_epoch_end = after_step
    model.train(iterations=10**9, display_every=10**9, callbacks=[callback], verbose=0)


def main(problem: str, seconds: float) -> None:
    dde.config.set_default_float("float64")
    dde.config.set_random_seed(0)
    timeline = Timeline(seconds)
    model = {"burgers": burgers, "helmholtz": helmholtz, "kovasznay": kovasznay}[problem]()
    model.compile("adam", lr=1e-3, verbose=0)
    train(model, timeline, ADAM_SHARE * seconds)
    dde.optimizers.set_LBFGS_options(gtol=0, maxiter=10**9)
    dde.optimizers.LBFGS_options.update(iter_per_step=50, fun_per_step=500)  # Between callbacks
    model.compile("L-BFGS", verbose=0)
    train(model, timeline, seconds)

    def u_at(parameters: Any, points: Array) -> Array:
        model.net.load_state_dict(parameters)
        return model.predict(points)[:, 0]

    timeline.print_scores(problem, "Adam, L-BFGS", u_at)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
