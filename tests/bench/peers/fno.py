"""Trains neuraloperator's FNO for a time on the `dataset` block of a manifest, and prints JSON.

The clock covers training steps alone: not loading, one step of warm-up, validation or tests.
"""

import argparse
import copy
import json
import math
import time
from typing import Any

import h5py
import torch
from neuralop.models import FNO

Tensor = Any
Pair = tuple[Tensor, Tensor]  # Inputs and outputs, as [sample][channel][axis][axis]

BATCH, RATE, WEIGHT_DECAY = 8, 5e-3, 1e-4


def read_pair(block: dict[str, Any]) -> Pair:
    names = block["input"], block["output"]
    if block["file"].endswith(".h5"):
        with h5py.File(block["file"]) as file:
            x, y = (torch.from_numpy(file[name][:]).permute(0, 3, 1, 2) for name in names)
        return x.contiguous(), y.contiguous()
    arrays = torch.load(block["file"], weights_only=True)
    x, y = (arrays[name].float().unsqueeze(1) for name in names)
    if "frames" in block:
        # As in neuraloperator's own Burgers: time is an axis, along which the first frame repeats.
        y = y[:, :, 1 : 1 + block["frames"]["out"]]
        x = x[:, :, :1].expand_as(y).contiguous()
    return x, y


def read_sets(block: dict[str, Any]) -> dict[str, Pair]:
    x, y = (array[: sum(block["split"])].split(block["split"]) for array in read_pair(block))
    sets = dict(zip(["train", "validation", "test"], zip(x, y, strict=True), strict=True))
    sets |= {name: read_pair(block | test) for name, test in block.get("tests", {}).items()}
    return {name: pair for name, pair in sets.items() if len(pair[0])}


def relative_errors(found: Tensor, expected: Tensor) -> Tensor:
    return (found - expected).flatten(1).norm(dim=1) / expected.flatten(1).norm(dim=1)


class Learner:
    def __init__(self, training: Pair, modes: int, width: int) -> None:
        x, y = self.training = training
        self.moments = [torch.std_mean(array, dim=(0, 2, 3), keepdim=True) for array in training]
        self.model = FNO((modes, modes), x.shape[1], y.shape[1], width)
        self.optimizer = torch.optim.AdamW(self.model.parameters(), RATE, weight_decay=WEIGHT_DECAY)

    def predict(self, x: Tensor) -> Tensor:
        (x_deviation, x_mean), (y_deviation, y_mean) = self.moments
        return self.model((x - x_mean) / x_deviation) * y_deviation + y_mean

    def step(self, samples: Tensor, rate: float) -> float:
        """Returns its seconds."""
        start = time.perf_counter()
        x, y = self.training
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.zero_grad()
        relative_errors(self.predict(x[samples]), y[samples]).mean().backward()
        self.optimizer.step()
        return time.perf_counter() - start

    def error(self, pair: Pair) -> float:
        with torch.no_grad():
            found = torch.cat([self.predict(x) for x in pair[0].split(BATCH)])
        return float(relative_errors(found, pair[1]).mean())


def train(sets: dict[str, Pair], modes: int, width: int, seconds: float, epochs: int) -> Any:
    """One cosine cycle over the seconds. The model kept is the best of those that end an epoch."""
    learner = Learner(sets.pop("train"), modes, width)
    samples = len(learner.training[0])
    warm_up = learner.step(torch.arange(min(BATCH, samples)), 0)
    spent, seen, least, kept = 0.0, 0, math.inf, None
    while spent < seconds and seen < epochs * samples:
        for batch in torch.randperm(samples).split(BATCH):
            spent += learner.step(batch, RATE * (1 + math.cos(math.pi * spent / seconds)) / 2)
            seen += len(batch)
            if spent >= seconds:
                break
        if (error := learner.error(sets["validation"])) < least:
            least, kept = error, copy.deepcopy(learner.model.state_dict())
    learner.model.load_state_dict(kept)
    return {
        "errors": {name: learner.error(pair) for name, pair in sets.items()},
        "parameters": sum(p.numel() * (1 + p.is_complex()) for p in learner.model.parameters()),
        "epochs": seen / samples,
        "seconds": spent,
        "warm_up": warm_up,
    }


def infer(block: dict[str, Any], modes: int, width: int) -> Any:
    """The seconds of an untrained model on every sample, once they are in memory."""
    x, y = read_pair(block)
    learner = Learner((x, y), modes, width)
    learner.error((x[:BATCH], y[:BATCH]))
    start = time.perf_counter()
    learner.error((x, y))
    return {"seconds": time.perf_counter() - start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=json.loads, help="the block, with absolute paths")
    parser.add_argument("modes", type=int)
    parser.add_argument("width", type=int)
    parser.add_argument("--seconds", type=float, default=1e9)
    parser.add_argument("--epochs", type=int, default=10**9)
    parser.add_argument("--infer", action="store_true", help="time inference instead")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    block, size = arguments.dataset, (arguments.modes, arguments.width)
    if arguments.infer:
        found = infer(block, *size)
    else:
        found = train(read_sets(block), *size, arguments.seconds, arguments.epochs)
    print(json.dumps(found))


if __name__ == "__main__":
    main()
