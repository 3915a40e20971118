"""Writes torch_losses.inc: the first ten losses of a GCN in PyTorch Geometric, which trainer_test.cpp must match."""

from pathlib import Path

import torch
import torch_geometric
from torch_geometric.nn import GCNConv
from torch_geometric.utils import remove_self_loops, to_undirected

NODES, FEATURES, HIDDEN, CLASSES = 60, 12, 20, 3


def wave(rows, columns, phase):
    row, column = torch.arange(rows)[:, None], torch.arange(columns)
    return (0.5 * torch.sin((phase + 3 * row + 7 * column + row * column).double())).float()


def layer(inputs, outputs, phase):
    convolution = GCNConv(inputs, outputs)
    convolution.lin.weight.data = wave(inputs, outputs, phase).T.contiguous()
    convolution.bias.data = wave(1, outputs, phase + 1)[0]
    return convolution


def main():
    nodes = torch.arange(NODES)
    edges, _ = remove_self_loops(to_undirected(torch.stack([nodes, (nodes * nodes + 1) % NODES])))
    features, train = wave(NODES, FEATURES, 0), nodes[::4]
    first, second = layer(FEATURES, HIDDEN, 1), layer(HIDDEN, CLASSES, 3)
    adam = torch.optim.Adam([*first.parameters(), *second.parameters()], lr=0.01, weight_decay=5e-4)

    lines = [f"// Written by torch_losses.py with torch {torch.__version__} and PyG {torch_geometric.__version__}."]
    for _ in range(10):
        adam.zero_grad()
        logits = second(first(features, edges).relu(), edges)
        loss = torch.nn.functional.cross_entropy(logits[train], train % CLASSES)
        loss.backward()
        adam.step()
        lines.append(f"{loss.item():.9g},")
    Path(__file__).with_suffix(".inc").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
