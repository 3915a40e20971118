"""Writes torch_attack.inc: Metattack by PyTorch's autograd on dense matrices, which attack_test.cpp must match."""

from pathlib import Path

import torch
from torch_losses import wave

NODES, HIDDEN, CLASSES, FLIPS = 20, 16, 3, 6
# Features, every how many nodes one trains, and steps. In the second the training nodes outnumber the features.
CASES = [(18, 4, 100), (3, 2, 100)]


def meta_gradient(adjacency, features, train, labels, guesses, steps, flip):
    changes = torch.zeros_like(adjacency, requires_grad=True)
    looped = adjacency + changes + changes.T + torch.eye(NODES)
    scales = looped.sum(1) ** -0.5
    means = scales[:, None] * looped * scales
    smoothed = means @ means @ features
    weights = [wave(features.shape[1], HIDDEN, flip + 1) / 2, wave(HIDDEN, CLASSES, flip + 2)]
    weights = [matrix.double().requires_grad_() for matrix in weights]
    velocities = [0, 0]
    for _ in range(steps):
        loss = torch.nn.functional.cross_entropy((smoothed @ weights[0] @ weights[1])[train], labels[train])
        gradients = torch.autograd.grad(loss, weights, create_graph=True)
        velocities = [0.9 * velocity + gradient for velocity, gradient in zip(velocities, gradients, strict=True)]
        weights = [matrix - 0.1 * velocity for matrix, velocity in zip(weights, velocities, strict=True)]
    loss = torch.nn.functional.cross_entropy((smoothed @ weights[0] @ weights[1])[~train], guesses[~train])
    return torch.autograd.grad(loss, changes)[0]


def case_line(columns, period, steps):
    nodes = torch.arange(NODES)
    adjacency = torch.zeros(NODES, NODES, dtype=torch.double)
    for targets in [(nodes * nodes + 1) % NODES, nodes // 3 * 3]:
        adjacency[nodes, targets] = adjacency[targets, nodes] = 1
    adjacency.fill_diagonal_(0)
    task = wave(NODES, columns, 0).double(), nodes % period == 0, nodes % CLASSES, nodes // 2 % CLASSES, steps
    first = meta_gradient(adjacency, *task, 0)
    flips = []
    for flip in range(FLIPS):
        gains = meta_gradient(adjacency, *task, flip) * (1 - 2 * adjacency)
        is_last = (adjacency.sum(1) == 1)[:, None] & (adjacency == 1)
        gains[is_last | is_last.T | (nodes[:, None] >= nodes)] = -torch.inf
        source, target = divmod(int(gains.argmax()), NODES)
        flips.append(f"{{{{{source}, {target}}}, {gains[source, target]:.7g}F}}")
        adjacency[source, target] = adjacency[target, source] = 1 - adjacency[source, target]
    pairs = ", ".join(f"{value:.7g}" for value in first[nodes[:, None] < nodes])
    return f"{{{columns}, {period}, {steps}, {{{', '.join(flips)}}}, {{{pairs}}}}},"


def main():
    lines = [f"// Written by torch_attack.py with torch {torch.__version__}."] + [case_line(*case) for case in CASES]
    Path(__file__).with_suffix(".inc").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
