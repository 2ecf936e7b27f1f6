"""Trains jinns on a problem for a time, in float64, with one of its second-order optimizers."""

import json
import sys
from dataclasses import dataclass, replace
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import jinns
import numpy as np
import optax
from jax.experimental import io_callback
from jinns.solver import GetJinnsVariableName
from jinns.validation import AbstractValidationModule
from problems import (
    BURGERS_VISCOSITY,
    CORNERS,
    KOVASZNAY_VISCOSITY,
    Array,
    helmholtz_source,
    kovasznay_solution,
)
from timeline import Timeline

MOST_STEPS = 200_000


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...]
    points: int
    activation: str
    ridge: float  # Of the natural gradient: a smaller one fails early on, and a larger one stalls
    weight: float = 1  # Of the conditions
    resample: int = 0  # The steps between rounds of RAR-D, or 0 for none
    optimizer: str = "natural gradient"  # Or "SSBroyden"


# The best of a few brief trials, in which SSBroyden was behind on all three. A JSON object after
# the seconds changes a recipe, as in {"optimizer": "SSBroyden"}.
RECIPES = {
    "burgers": Recipe((12, 12, 12, 12), 2000, "tanh", 1e-5, weight=10, resample=10),
    "helmholtz": Recipe((20, 20), 1500, "sin", 1e-6, weight=100),
    "kovasznay": Recipe((20, 20), 600, "tanh", 1e-8),
}


def derivatives(u: Any, params: Any, point: Array) -> tuple[Array, Array, Array]:
    """The fields, and their first and second derivatives as [coordinate][field]."""

    def along(direction: Array) -> Any:
        def first(at: Array) -> Any:
            return jax.jvp(lambda z: u(z, params), (at,), (direction,))

        (fields, slope), (_, curvature) = jax.jvp(first, (point,), (direction,))
        return fields, slope, curvature

    (fields, _), slopes, curvatures = zip(*map(along, jnp.eye(2)), strict=True)
    return fields, slopes, curvatures


class Burgers(jinns.loss.PDENonStatio):  # type: ignore[misc]
    def equation(self, point: Array, u: Any, params: Any) -> Array:
        value, (u_t, u_x), (_, u_xx) = derivatives(u, params, point)
        return u_t + value * u_x - BURGERS_VISCOSITY * u_xx


class Helmholtz(jinns.loss.PDEStatio):  # type: ignore[misc]
    def equation(self, point: Array, u: Any, params: Any) -> Array:
        value, _, curvatures = derivatives(u, params, point)
        return sum(curvatures) + value - helmholtz_source(point, jnp)


class Kovasznay(jinns.loss.PDEStatio):  # type: ignore[misc]
    def equation(self, point: Array, u: Any, params: Any) -> Array:
        value, (by_x, by_y), curvatures = derivatives(u, params, point)
        transport = value[0] * by_x + value[1] * by_y - KOVASZNAY_VISCOSITY * sum(curvatures)
        return jnp.stack([transport[0] + by_x[2], transport[1] + by_y[2], by_x[0] + by_y[1]])


class KovasznayFaces(jinns.loss.BoundaryConditionAbstract):  # type: ignore[misc]
    """Points come as [coordinate][face]. The pressure is given on the second face, x_max."""

    def equation_u(self, points: Array, u: Any, params: Any) -> tuple[Array, ...]:
        return tuple(u(point, params)[: 2 + (k == 1)] for k, point in enumerate(points.T))

    def equation_f(self, points: Array, params: Any, gridify: bool = False) -> tuple[Array, ...]:
        return self.equation_u(points, lambda point, _: kovasznay_solution(point, jnp), params)


def set_up(problem: str, recipe: Recipe) -> tuple[Any, Any, Any]:
    """The parameters, the points and the loss. Time is jinns' first coordinate."""
    weights_key, points_key = jax.random.split(jax.random.key(0))
    widths = [2, *recipe.hidden, 3 if problem == "kovasznay" else 1]
    layers: list[Any] = []
    for inputs, outputs in zip(widths, widths[1:], strict=False):
        layers += [(eqx.nn.Linear, inputs, outputs), (getattr(jnp, recipe.activation),)]
    kind = "PDENonStatio" if problem == "burgers" else "PDEStatio"
    u, weights = jinns.nn.PINN_MLP.create(key=weights_key, eqx_list=layers[:-1], eq_type=kind)
    params = jinns.parameters.Params(nn_params=weights, eq_params={})

    sampling = {"key": points_key, "n": recipe.points, "nb": 200}
    if recipe.resample:
        sampling["rar_parameters"] = jinns.data.RARParameters(
            update_every=recipe.resample, novelty_proportion=0.25, method="D", k=0.5, c=0.02
        )
    terms = {"u": u, "params": params, "boundary_condition": jinns.loss.Dirichlet()}
    factors = {"dyn_loss": 1.0, "boundary_loss": float(recipe.weight)}
    if problem == "burgers":
        data = jinns.data.CubicMeshPDENonStatio(
            0.0, 1.0, ni=200, dim=1, min_pts=(-1.0,), max_pts=(1.0,), **sampling
        )
        loss = jinns.loss.LossPDENonStatio(
            dynamic_loss=Burgers(),
            initial_condition_fun=lambda x: -jnp.sin(jnp.pi * x),
            loss_weights=jinns.loss.LossWeightsPDENonStatio(
                initial_condition=float(recipe.weight), **factors
            ),
            **terms,
        )
        return params, data, loss
    least, most = CORNERS[problem]
    data = jinns.data.CubicMeshPDEStatio(dim=2, min_pts=least, max_pts=most, **sampling)
    terms |= {"dynamic_loss": Helmholtz()}
    if problem == "kovasznay":
        terms |= {"dynamic_loss": Kovasznay(), "boundary_condition": KovasznayFaces()}
    loss = jinns.loss.LossPDEStatio(
        loss_weights=jinns.loss.LossWeightsPDEStatio(**factors), **terms
    )
    return params, data, loss


# jinns tells these apart by the start of their names.
def callback_value(params: Any, batch: Any, loss: Any) -> Array:
    return loss.evaluate(params, batch)[0]


def callback_gradient(params: Any, batch: Any, loss: Any) -> Any:
    return jax.grad(callback_value)(params, batch, loss)


def optimizer_of(recipe: Recipe) -> dict[str, Any]:
    if recipe.optimizer == "natural gradient":
        # With jinns' default search, which gives up sooner, a small ridge diverges.
        search = optax.scale_by_backtracking_linesearch(30, decrease_factor=0.5, increase_factor=2)
        return {"optimizer": jinns.optimizers.vanilla_ngd(gram_reg=recipe.ridge, linesearch=search)}
    variables = {"value": "train_loss_value", "grad_pt": "grads", "batch": "batch", "loss": "loss"}
    extras = {key: GetJinnsVariableName(name) for key, name in variables.items()}
    extras |= {"value_fn": callback_value, "grad_fn": callback_gradient}
    optimizer = jinns.optimizers.scale_by_SSBroyden_family()
    return {"optimizer": optimizer, "extra_optax_args_and_kwargs": extras}


def main(problem: str, seconds: float, changes: dict[str, Any]) -> None:
    jax.config.update("jax_enable_x64", True)
    recipe = replace(RECIPES[problem], **changes)
    timeline = Timeline(seconds)
    params, data, loss = set_up(problem, recipe)

    def note(params: Any) -> bool:
        return timeline.note(lambda: jax.tree.map(np.array, params))

    class Watch(AbstractValidationModule):  # type: ignore[misc]
        """The way to be called from inside jinns' compiled loop, and to end it."""

        call_every: int = eqx.field(static=True, default=1)

        def __call__(self, params: Any) -> Any:
            stop = io_callback(note, jax.ShapeDtypeStruct((), bool), params)
            return self, stop, jnp.zeros(()), False

    jinns.solve(
        n_iter=MOST_STEPS,
        init_params=params,
        data=data,
        loss=loss,
        validation=Watch(1 if recipe.optimizer == "natural gradient" else 10),
        key=jax.random.key(1),
        verbose=False,
        **optimizer_of(recipe),
    )
    fields_at = jax.jit(jax.vmap(loss.u, (0, None)))

    def u_at(params: Any, points: Array) -> Array:
        return fields_at(points[:, ::-1] if problem == "burgers" else points, params)[:, 0]

    timeline.print_scores(problem, recipe.optimizer, u_at)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), json.loads(sys.argv[3]) if sys.argv[3:] else {})
