"""The coupled and the standard network of Mir and Rajkumar (2023), trained as in their paper.

Both read a pair as the vector `e_i - e_j`, so their first layer is a look-up of two rows. A step
on eight comparisons is nearly all overhead, so networks of one shape are trained as one stack.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor

from pairrank.arrays import Floats, Ints
from pairrank.data.comparisons import Comparisons
from pairrank.errors import ConvergenceError, InputError

BATCH = 8
RATES = {"coupled": 0.045, "deep": 0.015}
ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh}
MOST_ITEMS = 2_000
MOST_SHOWN = 2_000_000

Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Settings:
    """What the paper leaves unstated. Weights start as those of `torch.nn.Linear` do.

    Attributes:
        width: The number of units in each hidden layer.
        activation: `"relu"` or `"tanh"`.
        lam_start: The first value of λ, in the coupled network.
        signs: Which item of a pair gets the +1: a `"random"` one, the `"first"`, or the `"winner"`.
        loss: Whether a batch's cross-entropies are combined by their `"mean"` or their `"sum"`.
        epochs: By default the median number of games a pair, kept between `2 ln n` and 200.
    """

    width: int = 32
    activation: str = "relu"
    lam_start: float = 1.0
    signs: str = "random"
    loss: str = "mean"
    epochs: int | None = None

    def __post_init__(self) -> None:
        choices = {
            "activation": tuple(ACTIVATIONS),
            "signs": ("random", "first", "winner"),
            "loss": ("mean", "sum"),
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}")
        if self.width < 1 or (self.epochs is not None and self.epochs < 1):
            raise InputError("width and epochs must be at least 1")


@dataclass(frozen=True, eq=False)
class Network:
    """A trained network. Arrays follow the order of the data's items.

    `logits = scores[i] - scores[j] + lam * decoy[i, j]`. The standard network has no BTL part:
    its `scores` are zero and its `lam` is 1. `history` has the network after each epoch, if kept.
    """

    weights: Weights
    settings: Settings
    history: tuple["Network", ...] = ()

    @property
    def scores(self) -> Floats:
        """The weights of the linear BTL part, centred."""
        scores = self.weights["table"][0, :, 0].double().numpy()
        return scores - scores.mean()

    @property
    def lam(self) -> float:
        """λ, the weight of the decoy network."""
        return float(self.weights["lam"])

    @cached_property
    def decoy(self) -> Floats:
        """The hidden layers' output for each pair, made antisymmetric.

        It is the mean of what the two signs of the input say, unless only one was ever shown.
        """
        rows = self.weights["table"][:, :, 1:]
        inputs = ((part[:, :, None] - rows[:, None]).flatten(1, 2) for part in rows.split(25, 1))
        outputs = [hidden_layers(self.weights, x, self.settings.activation) for x in inputs]
        raw = torch.cat(outputs, 1).view(rows.shape[1], -1).double().numpy()
        half = np.triu(raw, 1) if self.settings.signs == "first" else raw / 2
        return half - half.T

    @property
    def logits(self) -> Floats:
        """The log-odds that the row beats the column."""
        return np.subtract.outer(self.scores, self.scores) + self.lam * self.decoy

    @property
    def probabilities(self) -> Floats:
        """The probability that the row beats the column."""
        return expit(self.logits)


class Lessons(NamedTuple):
    """What a network is shown, a row an epoch: +1 at `plus`, -1 at `minus`, and who won."""

    plus: Ints
    minus: Ints
    target: Floats


def fit_network(
    data: Comparisons, method: str = "coupled", *, seed: Any = 0, settings: Settings | None = None
) -> Network:
    """Train the paper's `"coupled"` or standard `"deep"` network on one data set."""
    return train_networks([data], method, seed=seed, settings=settings)[0]


def train_networks(
    datasets: Sequence[Comparisons],
    method: str = "coupled",
    *,
    seed: Any = 0,
    settings: Settings | Sequence[Settings] | None = None,
    history: bool = False,
) -> list[Network]:
    """Train a network on each data set, with one `Settings` for all or one for each.

    Plain SGD on the cross-entropy, in batches of 8, at the paper's learning rate. An epoch shows
    one comparison of each compared pair (see `deal`). Training stops after the last epoch, not at
    convergence, so small data sets leave a network undertrained.

    Raises:
        InputError: Beyond 2,000 items, or 2,000,000 comparisons shown (pairs times epochs).
        ConvergenceError: If the steps diverge.
    """
    if method not in RATES:
        raise InputError(f"method must be one of {', '.join(RATES)}")
    each = settings if isinstance(settings, Sequence) else [settings or Settings()] * len(datasets)
    rngs = np.random.default_rng(seed).spawn(len(datasets))
    stacks = defaultdict(list)
    for place, (data, own, rng) in enumerate(zip(datasets, each, rngs, strict=True)):
        lessons = deal(data, own, rng)
        start = Network(initial_weights(len(data.items), method, own, rng), own)
        shape = (len(data.items), lessons.target.shape, own.width, own.activation)
        stacks[shape].append((place, start, lessons))
    trained: dict[int, Network] = {}
    for stack in stacks.values():
        places, starts, shown = zip(*stack, strict=True)
        trained.update(zip(places, descend(starts, shown, method, history), strict=True))
    return [trained[place] for place in range(len(datasets))]


def deal(data: Comparisons, settings: Settings, rng: np.random.Generator) -> Lessons:
    """Deal each pair's results out over the epochs, one an epoch, and shuffle each epoch.

    With as many games as epochs, each game is shown exactly once. Otherwise a pair's results are
    thinned or repeated in proportion. A tie has the target one half.
    """
    pairs, n = data.pairs, len(data.items)
    epochs = settings.epochs or int(np.ceil(np.clip(np.median(pairs.games), 2 * np.log(n), 200)))
    shape = (epochs, len(pairs.games))
    if n > MOST_ITEMS or np.prod(shape) > MOST_SHOWN:
        raise InputError(
            f"the paper's networks take up to {MOST_ITEMS:,} items and {MOST_SHOWN:,} pairs times "
            f"epochs, not {n:,} items and {shape[1]:,} pairs for {epochs} epochs"
        )
    turn = rng.random(shape).argsort(axis=0)
    game = (turn + rng.random(shape[1])) * pairs.games / epochs
    target = 0.5 * (game < pairs.wins_a) + 0.5 * (game < pairs.wins_a + pairs.ties)
    swap: dict[str, Any] = {
        "random": rng.random(shape) < 0.5,
        "first": False,
        "winner": target < 0.5,
    }
    swapped, a, b = swap[settings.signs], pairs.graph.a, pairs.graph.b
    columns = np.where(swapped, b, a), np.where(swapped, a, b), np.abs(swapped - target)
    order = rng.random(shape).argsort(axis=1)
    return Lessons(*(np.take_along_axis(np.broadcast_to(c, shape), order, 1) for c in columns))


def initial_weights(n: int, method: str, settings: Settings, rng: np.random.Generator) -> Weights:
    """A stack of one. Column 0 of `table` is the BTL part, and the rest the first hidden layer."""

    def uniform(inputs: int, *shape: int) -> Tensor:
        return torch.from_numpy(rng.uniform(-1, 1, (1, *shape)) / np.sqrt(inputs)).float()

    width, coupled = settings.width, method == "coupled"
    weights = {"table": uniform(n, n, 1 + width), "bias0": uniform(n, 1, width)}
    weights["table"][:, :, 0] *= coupled
    weights["lam"] = torch.full((1, 1), float(settings.lam_start) if coupled else 1.0)
    for layer, (inputs, outputs) in enumerate(pairwise([width] * (1 if coupled else 2) + [1]), 1):
        weights[f"matrix{layer}"] = uniform(inputs, inputs, outputs)
        weights[f"bias{layer}"] = uniform(inputs, 1, outputs)
    return weights


def hidden_layers(weights: Weights, gaps: Tensor, activation: str) -> Tensor:
    """From differences of first-layer rows (network, pair, unit) to outputs (network, pair)."""
    x = gaps + weights["bias0"]
    for layer in (1, 2) if "matrix2" in weights else (1,):
        x, matrix = ACTIVATIONS[activation](x), weights[f"matrix{layer}"]
        x = torch.baddbmm(weights[f"bias{layer}"], x, matrix)
    return x.squeeze(2)


def descend(
    starts: Sequence[Network], lessons: Sequence[Lessons], method: str, history: bool
) -> list[Network]:
    """Run SGD on networks of one shape at once. Their losses add, so their gradients stay apart."""
    weights = {name: torch.cat([s.weights[name] for s in starts]) for name in starts[0].weights}
    count, n, columns = weights["table"].shape
    table = weights["table"].view(-1, columns)
    coupled, activation = method == "coupled", starts[0].settings.activation
    fixed = ("table",) if coupled else ("table", "lam")
    dense = [tensor.requires_grad_() for name, tensor in weights.items() if name not in fixed]
    averaged = torch.tensor([[start.settings.loss == "mean"] for start in starts])
    plus, minus, target = (torch.from_numpy(np.stack(c, 1)) for c in zip(*lessons, strict=True))
    offset = n * torch.arange(count)[:, None]

    def step(i: Tensor, j: Tensor, won: Tensor) -> None:
        i, j = i.flatten(), j.flatten()
        gaps = (table.index_select(0, i) - table.index_select(0, j)).view(count, -1, columns)
        btl, rest = gaps.requires_grad_().split([1, columns - 1], 2)
        logits = weights["lam"] * hidden_layers(weights, rest, activation)
        logits = logits + btl.squeeze(2) if coupled else logits
        # The cross-entropy's slope in the logit is the prediction less the outcome.
        slope = (logits.detach().sigmoid() - won) / torch.where(averaged, won.shape[1], 1)
        rows, *moves = torch.autograd.grad(logits, [gaps, *dense], -RATES[method] * slope)
        rows = rows.view(-1, columns)
        table.index_add_(0, i, rows).index_add_(0, j, -rows)
        for tensor, move in zip(dense, moves, strict=True):
            tensor.detach().add_(move)

    snapshots = []
    for epoch in range(len(target)):
        shown = plus[epoch] + offset, minus[epoch] + offset, target[epoch].float()
        for batch in zip(*(column.split(BATCH, 1) for column in shown), strict=True):
            step(*batch)
        if history or epoch == len(target) - 1:
            snapshots.append({name: tensor.detach().clone() for name, tensor in weights.items()})
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise ConvergenceError("the network diverged: use loss='mean', or a smaller lam_start")
    networks = []
    for place, start in enumerate(starts):
        own = [{name: w[place : place + 1] for name, w in each.items()} for each in snapshots]
        past = tuple(Network(each, start.settings) for each in own) if history else ()
        networks.append(Network(own[-1], start.settings, past))
    return networks
