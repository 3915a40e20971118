#!/usr/bin/env python3
"""Trains GCN with a baseline in plain PyTorch, as a cross-check of gda's accuracy, and prints one JSON line.

The settings are those of gdarun's --set, in its order. GAugO holds dense N x N matrices, as its authors' code does.

Example: python bench/torch_baselines.py ../shared/datasets/citeseer dropedge 0.94 --seeds 5
"""

import argparse
import json
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout, normalize
from torch_backbones import ROOT, Problem, averaging, read_featured


@dataclass
class Result:
    val: float = -1.0
    test: float = 0.0
    chances: torch.Tensor | None = None


class Gcn:
    def __init__(self, problem: Problem) -> None:
        assert problem.features is not None
        self.problem, self.features, self.average = problem, problem.features, averaging(problem, loops=1)
        classes = int(problem.labels.max()) + 1
        shapes = [(self.features.shape[1], 128), (128,), (128, classes), (classes,)]
        self.weights = [((2 * torch.rand(shape) - 1) * shape[-1] ** -0.5).requires_grad_() for shape in shapes]

    def logits(self, average: torch.Tensor, features: torch.Tensor, training: bool) -> torch.Tensor:
        hidden = dropout((average @ (features @ self.weights[0]) + self.weights[1]).relu(), 0.5, training)
        return average @ (hidden @ self.weights[2]) + self.weights[3]

    def loss(self, average: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        nodes = self.problem.split[0]
        return cross_entropy(self.logits(average, features, True)[nodes], self.problem.labels[nodes])

    def plain_step(self) -> None:
        self.loss(self.average, self.features).backward()

    def fit(
        self, step: Callable[[], None], epochs: int = 200, others: tuple[torch.Tensor, ...] = (), patience: int = 200
    ) -> Result:
        """`step` leaves the gradients. Returns the first best epoch on the original graph."""
        adam = torch.optim.Adam([{"params": self.weights, "weight_decay": 5e-4}, {"params": others}], 0.01)
        best, best_epoch = Result(), 0
        for epoch in range(epochs):
            adam.zero_grad()
            step()
            adam.step()
            with torch.no_grad():
                chances = self.logits(self.average, self.features, False).softmax(1)
            right = (chances.argmax(1) == self.problem.labels).float()
            val, test = (right[part].mean().item() for part in self.problem.split[1:])
            if val > best.val:
                best, best_epoch = Result(val, test, chances), epoch
            if epoch - best_epoch >= patience:
                break
        return best


def both_ways(pairs: torch.Tensor) -> torch.Tensor:
    return torch.cat([pairs, pairs.flip(0)], 1)


def dense_adjacency(problem: Problem) -> torch.Tensor:
    nodes = len(problem.labels)
    return torch.zeros(nodes, nodes).index_put(tuple(problem.edges), torch.tensor(1.0))


def dropedge(problem: Problem, rate: float) -> Result:
    model, pairs = Gcn(problem), problem.edges[:, problem.edges[0] < problem.edges[1]]

    def step() -> None:
        kept = replace(problem, edges=both_ways(pairs[:, torch.rand(pairs.shape[1]) >= rate]))
        model.loss(averaging(kept, loops=1), model.features).backward()

    return model.fit(step)


def adaedge(problem: Problem, add: float, remove: float, confidence: float) -> Result:
    edges, best = problem.edges.shape[1] // 2, Result()
    for _ in range(5):
        model = Gcn(problem)
        result = model.fit(model.plain_step)
        if result.val <= best.val:
            break
        best = result
        assert result.chances is not None
        chance, label = result.chances.max(1)
        is_sure, is_alike = (chance >= confidence).float(), label == label[:, None]
        sure, upper = is_sure.outer(is_sure).triu(1).bool(), dense_adjacency(problem).triu(1).bool()
        added = (sure & is_alike & ~upper).nonzero()[: int(add * edges)]
        removed = (sure & ~is_alike & upper).nonzero()[: int(remove * edges)]
        upper[tuple(added.T)], upper[tuple(removed.T)] = True, False
        problem = replace(problem, edges=both_ways(upper.nonzero().T))
    return best


def flag(problem: Problem, size: float) -> Result:
    model = Gcn(problem)
    dense = model.features.to_dense()

    def step() -> None:
        moved = torch.empty_like(dense).uniform_(-size, size).add_(dense)
        for ascends in (True, True, False):
            (model.loss(model.average, moved.requires_grad_(ascends)) / 3).backward()
            if ascends:
                moved = moved.detach().add_(moved.grad.sign_(), alpha=size)

    return model.fit(step)


def gaugo(problem: Problem, alpha: float, beta: float, temperature: float, *pretraining: float) -> Result:
    model, loops = Gcn(problem), torch.eye(len(problem.labels))
    targets = dense_adjacency(problem) + loops
    inputs = (3 * normalize(model.features.to_dense())).to_sparse()
    shapes = [(inputs.shape[1], 128), (128, 32)]
    weights = tuple(torch.nn.init.xavier_uniform_(torch.empty(shape)).requires_grad_() for shape in shapes)
    density = targets.mean()

    def predict() -> tuple[torch.Tensor, torch.Tensor]:
        embeddings = (model.average @ (model.average @ (inputs @ weights[0] @ weights[1]))).relu()
        products = embeddings @ embeddings.T
        loss = binary_cross_entropy_with_logits(products, targets, pos_weight=1 / density - 1)
        return products, loss / (2 - 2 * density)

    def step() -> None:
        products, link_loss = predict()
        chances = alpha * products / products.max() + (1 - alpha) * targets
        soft = torch.distributions.RelaxedBernoulli(torch.tensor(temperature), chances, validate_args=False).rsample()
        upper = (soft + (soft.round() - soft).detach()).triu(1)
        sample = upper + upper.T + loops
        scales = sample.sum(1) ** -0.5
        (model.loss(scales[:, None] * sample * scales, model.features) + beta * link_loss).backward()

    model.fit(lambda: predict()[1].backward(), int(pretraining[0]), weights, patience=10**6)
    model.fit(model.plain_step, int(pretraining[1]), patience=10**6)
    return model.fit(step, others=weights, patience=100)


def main() -> None:
    methods: dict[str, Callable[..., Result]] = {"dropedge": dropedge, "adaedge": adaedge, "flag": flag, "gaugo": gaugo}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("method", choices=methods)
    parser.add_argument("settings", type=float, nargs="+")
    parser.add_argument(
        "--peer", type=Path, default=ROOT.parent / "shared/peers/torch_peer.py", help="the PyG yardstick"
    )
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)

    problem = read_featured(args.data, args.peer, "gda")
    results = [methods[args.method](problem, *args.settings) for _ in range(args.seeds)]
    test = [result.test for result in results]
    val = statistics.mean(result.val for result in results)
    print(json.dumps({"val": val, "test": statistics.mean(test), "test_std": statistics.pstdev(test)}))


if __name__ == "__main__":
    main()
