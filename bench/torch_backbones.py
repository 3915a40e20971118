#!/usr/bin/env python3
"""Trains a backbone in PyTorch Geometric with the settings that gda uses, and prints one JSON line.

It is a cross-check of accuracy, and R-GCN's speed yardstick. An epoch is a training step plus validation.

Example: python bench/torch_backbones.py ../shared/datasets/aifb --model rgcn --seeds 5
"""

import argparse
import csv
import gzip
import json
import runpy
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout, elu
from torch_geometric.nn import FastRGCNConv, GATConv, RGCNConv

ROOT = Path(__file__).resolve().parent.parent
GAIN = 2**0.5


@dataclass
class Problem:
    labels: torch.Tensor
    split: list[torch.Tensor]
    edges: torch.Tensor
    features: torch.Tensor | None = None
    relations: torch.Tensor | None = None


@dataclass
class Network:
    parameters: list[torch.Tensor]
    forward: Callable[[bool], torch.Tensor]
    learning_rate: float = 0.01


def read_typed(folder: Path) -> Problem:
    nodes: dict[str, int] = {}
    relations: dict[str, int] = {}
    triples = []
    with gzip.open(next(folder.glob("*.nt.gz")), "rt") as file:
        for subject, relation, rest in (line.strip().split(" ", 2) for line in file if line.strip()):
            ends = [nodes.setdefault(term, len(nodes)) for term in (subject, rest[:-1].strip())]
            triples.append([*ends, relations.setdefault(relation, len(relations))])
    source, target, kind = torch.tensor(triples).T

    labels = torch.zeros(len(nodes), dtype=torch.long)
    classes: dict[str, int] = {}
    parts = []
    for name in ("trainingSet.tsv", "testSet.tsv"):
        with (folder / name).open() as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        label = next(key for key in rows[0] if key.startswith("label"))
        entity = next(key for key, value in rows[0].items() if key != label and f"<{value}>" in nodes)
        parts.append(torch.tensor([nodes[f"<{row[entity]}>"] for row in rows]))
        labels[parts[-1]] = torch.tensor([classes.setdefault(row[label], len(classes)) for row in rows])
    fifth = len(parts[0]) // 5
    edges = torch.stack([torch.cat([source, target]), torch.cat([target, source])])
    split = [parts[0][fifth:], parts[0][:fifth], parts[1]]
    return Problem(labels, split, edges, relations=torch.cat([kind, kind + len(relations)]))


def read_featured(path: Path, peer: Path, scaling: str) -> Problem:
    adjacency, sparse, labels, split = runpy.run_path(str(peer))["load"](path, scaling == "sum")
    features = torch.tensor(sparse.toarray(), dtype=torch.float32)
    if scaling == "gda":
        length = min(max(adjacency.nnz / adjacency.shape[0] / 12, 0.5), 8)
        features = length * torch.nn.functional.normalize(features / features.abs().amax(0).clamp(min=1e-30))
    parts = [torch.tensor(part).long() for part in split]
    return Problem(
        torch.tensor(labels).long(), parts, torch.tensor(np.vstack(adjacency.nonzero())).long(), features.to_sparse()
    )


def edit_by_gaugm(problem: Problem, add: float, remove: float) -> None:
    """GAug's autoencoder, with its loss over all pairs and its one sampled embedding."""
    assert problem.features is not None
    nodes, entries = len(problem.labels), problem.edges.shape[1]
    features = torch.nn.functional.normalize(problem.features.to_dense(), p=1).to_sparse()
    average = averaging(problem, loops=1)
    upper = torch.sparse_coo_tensor(problem.edges, torch.ones(entries), (nodes, nodes)).to_dense().triu(1)
    targets, rarity = upper + torch.eye(nodes), torch.tensor(nodes**2 / entries - 1)
    shapes = [(features.shape[1], 32), (32, 16), (32, 16)]
    weights = [torch.nn.init.xavier_uniform_(torch.empty(shape)).requires_grad_() for shape in shapes]
    adam = torch.optim.Adam(weights, 0.01)
    for _ in range(200):
        adam.zero_grad()
        hidden = elu(average @ (features @ weights[0]))
        mean, log_deviation = (average @ (hidden @ matrix) for matrix in weights[1:])
        sample = mean + log_deviation.exp() * torch.randn_like(mean)
        logits = sample @ sample.T
        links = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, pos_weight=rarity)
        divergence = (mean**2 + (2 * log_deviation).exp() - 1 - 2 * log_deviation).sum(1).mean()
        (links / (1 - entries / nodes**2) + divergence / nodes).div(2).backward()
        adam.step()

    scores, is_edge = logits.detach().flatten(), upper.flatten() > 0
    is_missing = torch.ones(nodes, nodes).triu(1).flatten().bool() & ~is_edge
    kept = scores.where(is_edge, -torch.inf).topk(entries // 2 - int(remove * entries / 2)).indices
    pairs = torch.cat([kept, scores.where(is_missing, -torch.inf).topk(int(add * entries / 2)).indices])
    ends = torch.stack([pairs // nodes, pairs % nodes])
    problem.edges = torch.cat([ends, ends.flip(0)], 1)


def averaging(problem: Problem, loops: int) -> torch.Tensor:
    """GCN's symmetric weights for one self loop, and GraphSAGE's mean for two."""
    pairs = torch.cat([problem.edges, torch.arange(len(problem.labels)).repeat(2, loops)], 1)
    degrees = pairs[0].bincount()[pairs]
    return torch.sparse_coo_tensor(pairs, degrees.prod(0) ** -0.5 if loops == 1 else 1 / degrees[0]).coalesce()


def convolutional(problem: Problem, classes: int, args: argparse.Namespace) -> Network:
    assert problem.features is not None
    product = runpy.run_path(str(args.peer))["SparseProduct"].apply
    features, mean = (
        (matrix.to_sparse_csr(), matrix.t().coalesce().to_sparse_csr())
        for matrix in (problem.features, averaging(problem, 1 if args.model == "gcn" else 2))
    )
    weights, biases = [], []
    for inputs, outputs in [(problem.features.shape[1], 128), (128, classes)]:
        bounds = [outputs**-0.5] * 2 if args.model == "gcn" else [(12 / (inputs + outputs)) ** 0.5, inputs**-0.5]
        weights.append(torch.empty(inputs, outputs).uniform_(-bounds[0], bounds[0]).requires_grad_())
        biases.append(torch.empty(outputs).uniform_(-bounds[1], bounds[1]).requires_grad_())

    def forward(training: bool) -> torch.Tensor:
        hidden = dropout((product(*mean, product(*features, weights[0])) + biases[0]).relu(), 0.5, training)
        return product(*mean, hidden @ weights[1]) + biases[1]

    return Network(weights + biases, forward)


def gat(problem: Problem, classes: int, _args: argparse.Namespace) -> Network:
    assert problem.features is not None
    features = problem.features
    layers = [
        GATConv(features.shape[1], 16, 8, dropout=0.6, bias=False),
        GATConv(128, classes, dropout=0.6, bias=False),
    ]
    for layer in layers:
        for weights in layer.parameters():
            torch.nn.init.xavier_normal_(weights, GAIN)

    def forward(training: bool) -> torch.Tensor:
        first, second = (layer.train(training) for layer in layers)
        kept = torch.sparse_coo_tensor(features.indices(), dropout(features.values(), 0.6, training), features.shape)
        return second(dropout(elu(first(kept, problem.edges)), 0.6, training), problem.edges)

    return Network([weights for layer in layers for weights in layer.parameters()], forward, 0.005)


def rgcn(problem: Problem, classes: int, args: argparse.Namespace) -> Network:
    assert problem.relations is not None
    count = int(problem.relations.max()) + 1
    kind = RGCNConv if args.looped else FastRGCNConv
    layers = [
        kind(*shape, count, args.bases or None, root_weight=False)
        for shape in [(len(problem.labels), 16), (16, classes)]
    ]
    parameters = [weights for layer in layers for weights in layer.parameters()]
    for weights in parameters:
        if weights.dim() > 1:
            torch.nn.init.xavier_uniform_(weights, GAIN)

    def forward(_training: bool) -> torch.Tensor:
        hidden = layers[0](None, problem.edges, problem.relations).relu()
        return layers[1](hidden, problem.edges, problem.relations)

    return Network(parameters, forward)


def train(problem: Problem, args: argparse.Namespace, seconds: list[float]) -> tuple[float, float]:
    """Returns the validation and test accuracy of the first best epoch, or of R-GCN's last."""
    network = {"gat": gat, "rgcn": rgcn}.get(args.model, convolutional)(problem, int(problem.labels.max()) + 1, args)
    typed = args.model == "rgcn"
    decay = args.weight_decay if args.weight_decay is not None else 0 if typed else 5e-4
    adam = torch.optim.Adam(network.parameters, network.learning_rate, weight_decay=decay, fused=True)
    training, val, test = problem.split
    best = (-1.0, 0.0)
    for _ in range(args.epochs or (50 if typed else 200)):
        start = time.perf_counter()
        adam.zero_grad()
        cross_entropy(network.forward(True)[training], problem.labels[training]).backward()
        adam.step()
        with torch.no_grad():
            right = (network.forward(False).argmax(1) == problem.labels).float()
        scores = (right[val].mean().item(), right[test].mean().item())
        seconds.append(time.perf_counter() - start)
        if typed or scores[0] > best[0]:
            best = scores
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", choices=["gcn", "sage", "gat", "rgcn"], required=True)
    parser.add_argument(
        "--peer", type=Path, default=ROOT.parent / "shared/peers/torch_peer.py", help="the PyG yardstick"
    )
    parser.add_argument("--scaling", choices=["gda", "sum", "none"], default="gda", help="of the feature rows")
    parser.add_argument("--gaugm", type=float, nargs=2, metavar=("ADD", "REMOVE"), help="shares of the edges")
    parser.add_argument("--looped", action="store_true", help="RGCNConv, in place of the faster FastRGCNConv")
    parser.add_argument("--bases", type=int, default=0)
    parser.add_argument("--weight-decay", type=float)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)

    problem = read_typed(args.data) if args.model == "rgcn" else read_featured(args.data, args.peer, args.scaling)
    if args.gaugm:
        edit_by_gaugm(problem, *args.gaugm)
    seconds: list[float] = []
    val, test = zip(*(train(problem, args, seconds) for _ in range(args.seeds)), strict=True)
    report = {"val": statistics.mean(val), "test": statistics.mean(test), "test_std": statistics.pstdev(test)}
    print(json.dumps({**report, "ms_per_epoch": 1e3 * statistics.median(seconds)}))


if __name__ == "__main__":
    main()
