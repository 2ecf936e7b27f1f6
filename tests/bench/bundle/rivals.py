"""Times one loss and gradient of a residual on a complex network, in eager PyTorch or jitted JAX.

Each line of the output is a network, a precision and the median in milliseconds of the fastest
formulation. With --cases, which bench_kernel.py gives, it is JSON with every formulation.
This is one file, since it travels to machines that have only torch, jax and numpy.
"""

import argparse
import functools
import itertools
import json
import math
import operator
import os
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
Layers = list[tuple[Array, Array, Array]]  # Real and imaginary weights as [in][out], and the bias
Jet = dict[str, Array]  # From the coordinates of a derivative, such as "xxt", to [point][row]
Evaluate = Callable[[Array], tuple[Array, Any]]  # From [point][coordinate] to loss and gradient

PATIENCE = 0.5  # The seconds after which a formulation is not repeated
CHUNK = 20_000  # The most points in one call
TORCH_TILE, JAX_TILE = 2500, 250  # On a CPU, fewer points at a time may stay in its caches


@dataclass(frozen=True)
class Case:
    name: str
    precision: str
    hidden: list[int]
    activation: str
    points: int
    coordinates: str = "xt"
    rows: str = "u"  # Names for the last layer's real parts, and then for its imaginary ones
    outputs: int = 1
    residuals: tuple[str, ...] = ("u_t + u*u_x - 0.05*u_xx",)
    summed: tuple[tuple[str, float], ...] = (("t", 1), ("xx", -0.05))  # Read only in this sum
    file: str = ""  # What `scvbench probe evaluate` wrote; without it, everything is random

    @property
    def is_split(self) -> bool:
        return self.activation != "cardioid"

    @property
    def readings(self) -> dict[str, tuple[int, str]]:
        """The row and the derivative of each name in the residuals."""
        names = compile(",".join(self.residuals), self.name, "eval").co_names
        return {name: (self.rows.index(name[0]), name[2:]) for name in names}

    def squares(self, read: Callable[[int, str], Array]) -> Array:
        values = {name: read(*reading) for name, reading in self.readings.items()}
        return sum((eval(residual, values) ** 2).sum() for residual in self.residuals) / self.points

    def arrays(self) -> tuple[Layers, Array, Array]:
        """The layers, the points, and from a file scvhost's loss followed by its gradient."""
        sizes = list(itertools.pairwise([len(self.coordinates), *self.hidden, self.outputs]))
        counts = [count for n, m in sizes for count in (m * n, m * n, 2 * m)]
        counts.append(len(self.coordinates) * self.points)
        noise = np.random.default_rng(0).uniform(-0.2, 0.2, sum(counts))
        numbers = np.fromfile(self.file) if self.file else noise
        pieces = iter(np.split(numbers.astype(self.precision), np.cumsum(counts)))
        layers = [
            (next(pieces).reshape(m, n).T.copy(), next(pieces).reshape(m, n).T.copy(), next(pieces))
            for n, m in sizes
        ]
        return layers, next(pieces).reshape(-1, self.points).T.copy(), next(pieces)


STANDARD = [
    Case(f"{depth}x{width} {unit}", precision, [width] * depth, f"c{unit.lower()}", points)
    for depth, width, unit, points in [
        (8, 20, "tanh", 10_000),
        (4, 50, "tanh", 10_000),
        (3, 30, "GELU", 10_000),
        (4, 128, "GELU", 20_000),
    ]
    for precision in ["float32", "float64"]
]


def activation_of(name: str, xp: Any, gelu: Callable[[Array], Array]) -> Callable[..., Array]:
    """A split one takes any array. Another takes the real and imaginary parts, and joins them."""

    def cardioid(re: Array, im: Array) -> Array:
        gain = 0.5 + 0.5 * re / xp.sqrt(re * re + im * im)
        return xp.concatenate([gain * re, gain * im], -1)

    def snake(z: Array) -> Array:
        return z + xp.sin(z) ** 2

    functions: dict[str, Callable[..., Array]]
    functions = {"ctanh": xp.tanh, "cgelu": gelu, "snake": snake, "cardioid": cardioid}
    return functions[name]


def parts_of(z: Array, case: Case) -> list[Array]:
    half = z.shape[-1] // 2
    return [z] if case.is_split else [z[..., :half], z[..., half:]]


def real_layers(layers: Layers, xp: Any) -> Iterator[tuple[Array, Array]]:
    """Each as one real matrix, whose columns give the real parts and then the imaginary ones."""
    for k, (re, im, bias) in enumerate(layers):
        upper = xp.concatenate([re, im], 1)
        yield (xp.concatenate([upper, xp.concatenate([-im, re], 1)]) if k else upper), bias


def network(case: Case, layers: Layers, z: Array, xp: Any, activate: Any) -> Array:
    for k, (matrix, bias) in enumerate(real_layers(layers, xp)):
        z = (activate(*parts_of(z, case)) if k else z) @ matrix + bias
    return z


def in_torch(case: Case, layers: Layers, device: str) -> Iterator[tuple[str, Evaluate]]:
    """Nested autograd: on complex tensors as the paper does it, and on real ones."""
    import torch

    activate = activation_of(case.activation, torch, torch.nn.functional.gelu)
    leaves = [torch.tensor(p, device=device, requires_grad=True) for ps in layers for p in ps]
    own = list(zip(leaves[::3], leaves[1::3], leaves[2::3], strict=True))

    def complex_network(points: Array) -> Array:
        z = points.to(points.dtype.to_complex())
        for k, (re, im, bias) in enumerate(own):
            if k and case.is_split:
                z = torch.view_as_complex(activate(torch.view_as_real(z)))
            elif k:
                z = torch.complex(*activate(z.real, z.imag).chunk(2, -1))
            z = torch.addmm(torch.complex(*bias.chunk(2)), z, torch.complex(re, im))
        return torch.cat([z.real, z.imag], 1)

    def evaluate(forward: Callable[[Array], Array], points: Array) -> tuple[Array, Any]:
        points = points.detach().requires_grad_()
        values = forward(points)
        slopes: dict[tuple[int, str], Array] = {}

        def read(row: int, along: str) -> Array:
            if not along:
                return values[:, row]
            if (lower := (row, along[:-1])) not in slopes:
                (slopes[lower],) = torch.autograd.grad(
                    read(*lower).sum(), points, create_graph=True
                )
            return slopes[lower][:, case.coordinates.index(along[-1])]

        loss = case.squares(read)
        return loss.detach(), torch.autograd.grad(loss, leaves, materialize_grads=True)

    real = functools.partial(evaluate, lambda z: network(case, own, z, torch, activate))

    def tiled(points: Array) -> tuple[Array, Any]:
        losses, gradients = zip(*map(real, points.split(TORCH_TILE)), strict=True)
        return sum(losses), [sum(parts) for parts in zip(*gradients, strict=True)]

    if device == "cpu":
        yield "real, tiled", tiled
    yield "real", real
    yield "complex", functools.partial(evaluate, complex_network)


def splits(along: str) -> Counter[tuple[str, str]]:
    """The terms of Leibniz's rule: each way to deal derivatives to two factors, and how often."""
    terms = Counter([("", "")])
    for k in along:
        terms = Counter(pair for a, b in terms.elements() for pair in [(a + k, b), (a, b + k)])
    return terms


def in_jax(case: Case, layers: Layers, device: str) -> Iterator[tuple[str, Evaluate]]:
    """Three ways to the derivatives, each under one reverse sweep."""
    import jax
    import jax.numpy as jnp

    gelu = functools.partial(jax.nn.gelu, approximate=False)
    activate = activation_of(case.activation, jnp, gelu)
    wanted = sorted({along for _, along in case.readings.values()})
    axes = dict(
        zip(case.coordinates, np.eye(len(case.coordinates), dtype=case.precision), strict=True)
    )

    def slope(function: Any, direction: Any) -> Any:
        return lambda z: jax.jvp(function, (z,), (jnp.broadcast_to(direction, z.shape),))[1]

    def nested_jvp(layers: Layers, points: Array) -> Array:
        def derivative(along: str) -> Array:
            forward = functools.partial(network, case, layers, xp=jnp, activate=activate)
            return functools.reduce(slope, [axes[k] for k in along], forward)(points)

        jet = {along: derivative(along) for along in wanted}
        return case.squares(lambda row, along: jet[along][:, row])

    def grad_of_grad(layers: Layers, points: Array) -> Array:
        def read(row: int, along: str) -> Array:
            def function(*point: Array) -> Array:
                return network(case, layers, jnp.stack(point), jnp, activate)[row]

            positions = map(case.coordinates.index, along)
            return jax.vmap(functools.reduce(jax.grad, positions, function))(*points.T)

        return case.squares(read)

    shares = dict(case.summed)  # One channel carries their sum, under the first one's name
    blended = list(shares)[1:]

    def activated(z: Jet) -> Jet:
        """D^(α+k) f = Σ over the parts p of z, and β <= α, of binom(α, β) D^β f_p D^(α+k-β) z_p."""
        parts = {along: parts_of(value, case) for along, value in z.items()}
        count = len(parts[""])

        def partial(function: Any, p: int) -> Any:
            def along_part(*at: Array) -> Array:
                return slope(lambda v: function(*at[:p], v, *at[p + 1 :]), one)(at[p])

            return along_part

        @functools.cache
        def derivative(by_parts: tuple[int, ...], along: str) -> Array:
            if not along:
                return functools.reduce(partial, by_parts, activate)(*parts[""])
            return sum(
                times
                * derivative(tuple(sorted([*by_parts, p])), a)
                * jnp.tile(parts[b + along[-1]][p], count)
                for (a, b), times in splits(along[:-1]).items()
                for p in range(count)
                if b + along[-1] not in blended
            )

        one = np.ones((), case.precision)
        found = {along: derivative((), along) for along in z}
        for along in blended:
            found[next(iter(shares))] += shares[along] * derivative((), along)
        return found

    def stacked_channels(layers: Layers, points: Array) -> Array:
        channels = sorted({a for along in wanted for a, _ in splits(along)} - set(blended))
        (first, bias), *others = real_layers(layers, jnp)
        z = dict.fromkeys(channels, jnp.zeros_like(bias))
        z |= {k: axes[k] @ first for k in channels if len(k) == 1} | {"": points @ first + bias}
        for matrix, bias in others:
            z = dict(zip(channels, jnp.stack(list(activated(z).values())) @ matrix, strict=True))
            z[""] += bias
        return case.squares(lambda row, along: 0 if along in blended else z[along][:, row])

    def whole(loss: Any) -> Evaluate:
        return functools.partial(jax.jit(jax.value_and_grad(loss)), jax.device_put(layers))

    def tiled(loss: Any) -> Evaluate:
        """Each core sums the gradients of its own tiles."""

        def on_core(layers: Layers, tiles: Array) -> Any:
            def add(total: Any, tile: Array) -> Any:
                return jax.tree.map(jnp.add, total, jax.value_and_grad(loss)(layers, tile)), None

            zero = jax.tree.map(jnp.zeros_like, (tiles[0, 0, 0], layers))
            return jax.lax.psum(jax.lax.scan(add, zero, tiles)[0], "cores")

        size = math.gcd(JAX_TILE, min(case.points, CHUNK) // 2)
        cores = math.gcd(jax.device_count(), min(case.points, CHUNK) // size)
        mesh = jax.sharding.Mesh(jax.devices()[:cores], ["cores"])
        all_, shared = jax.P(), jax.P("cores")
        step = jax.shard_map(
            on_core, mesh=mesh, in_specs=(all_, shared), out_specs=all_, check_vma=False
        )
        jitted = jax.jit(lambda layers, z: step(layers, z.reshape(-1, size, z.shape[1])))
        return functools.partial(jitted, jax.device_put(layers, jax.NamedSharding(mesh, all_)))

    if device == "cpu":
        yield "stacked channels, tiled", tiled(stacked_channels)
    for loss in [stacked_channels, nested_jvp, grad_of_grad]:
        yield loss.__name__.replace("_", " "), whole(loss)


def measure(rival: str, case: Case, device: str, repeats: int) -> Iterator[dict[str, Any]]:
    """Each formulation's times, and its relative distance from scvhost or else from the first."""
    layers, points, expected = case.arrays()
    chunks = np.array_split(points, math.ceil(case.points / CHUNK))
    if rival == "torch":
        import torch

        chunks = [torch.tensor(chunk, device=device) for chunk in chunks]
        formulations = in_torch(case, layers, device)

        def fetch(found: Any) -> list[Array]:
            return [found[0].cpu(), *found[1]]
    else:
        import jax

        chunks = jax.device_put(chunks)
        formulations = in_jax(case, layers, device)

        def fetch(found: Any) -> list[Array]:
            return list(jax.block_until_ready(jax.tree.leaves(found)))

    def timed(evaluate: Evaluate, chunks: list[Array]) -> tuple[float, list[list[Array]]]:
        start = time.perf_counter()
        found = [fetch(evaluate(chunk)) for chunk in chunks]
        return time.perf_counter() - start, found

    for name, evaluate in formulations:
        warm_up, _ = timed(evaluate, chunks[:1])
        times: list[float] = []
        while not times or (len(times) < repeats and sum(times) < PATIENCE):
            seconds, found = timed(evaluate, chunks)
            times.append(seconds)
        sums = [
            np.array(sum(rest, first).tolist()).T.ravel()
            for first, *rest in zip(*found, strict=True)
        ]
        flat = np.concatenate(sums)
        expected = expected if len(expected) else flat
        distances = [
            np.linalg.norm(flat[part] - expected[part]) / np.linalg.norm(expected[part])
            for part in [slice(1), slice(1, None)]
        ]
        yield {
            "formulation": name,
            "seconds": statistics.median(times),
            "warm_up": warm_up,
            "distance": float(np.max(distances)),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rival", choices=["torch", "jax"])
    parser.add_argument("--device", choices=["cpu", "cuda"], required=True)
    parser.add_argument("--all", action="store_true", help="four networks instead of the first")
    parser.add_argument("--repeats", type=int, default=7, help="at most; fewer if they are slow")
    parser.add_argument("--cases", type=Path, help="a JSON list, in place of those networks")
    arguments = parser.parse_args()
    os.environ.update(
        JAX_PLATFORMS=arguments.device,
        JAX_ENABLE_X64="1",
        JAX_DEFAULT_MATMUL_PRECISION="highest",
        JAX_NUM_CPU_DEVICES=str(len(os.sched_getaffinity(0))),
    )
    cases = STANDARD if arguments.all else STANDARD[:2]
    if arguments.cases:
        cases = [Case(**entry) for entry in json.loads(arguments.cases.read_text())]
    for case in cases:
        found = list(measure(arguments.rival, case, arguments.device, arguments.repeats))
        best = min(found, key=operator.itemgetter("seconds"))
        if arguments.cases:
            print(json.dumps({"formulations": found}), flush=True)
        else:
            distance = max(each["distance"] for each in found)
            print(
                f"{case.name} {case.precision} {1000 * best['seconds']:.3f}",
                f"({best['formulation']}; all agree to {distance:.0e})",
                flush=True,
            )


if __name__ == "__main__":
    main()
