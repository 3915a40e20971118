#!/usr/bin/env python3
"""Times gdarun on collections beside its peers, on one thread: swapping, or an epoch of GAMS's GCN.

An epoch trains on one fold's 81% in batches of 64, and scores its 9% for validation. PyTorch Geometric reads the set as
`gdarun swap` wrote it. Swapping is timed without reading or writing, on a sample of the graphs that both sides get.

Example: python bench/compare_collections.py epoch MUTAG PROTEINS NCI1 DD COLLAB
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import sklearn_swap
import torch
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits
from torch.nn import functional
from torch_geometric.datasets import TUDataset
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GCNConv, global_mean_pool

HIDDEN, BATCH, DEGREES = 64, 64, 32


def gdarun(args: argparse.Namespace, *words: object) -> Any:
    command = [str(word) for word in [args.gdarun, *words, "--threads=1", "--json"]]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def originals(args: argparse.Namespace, data: str, folder: Path) -> list[Any]:
    made = gdarun(args, "swap", data, "--grow=1", "--out", folder / "set")["made"]
    graphs = list(TUDataset(str(folder), "set"))[:-made]
    return [graphs[index] for index in np.random.default_rng(0).permutation(len(graphs))]


def peer_epoch_seconds(graphs: list[Any], epochs: int) -> float:
    for graph in graphs:
        if graph.x is None or graph.x.shape[1] == 1:
            degrees = torch.bincount(graph.edge_index[0], minlength=graph.num_nodes)
            graph.x = functional.one_hot(degrees.clamp(max=DEGREES - 1), DEGREES).float()
    layers = torch.nn.ModuleList(GCNConv(inputs, HIDDEN) for inputs in [graphs[0].x.shape[1], HIDDEN, HIDDEN])
    classifier = torch.nn.Linear(HIDDEN, max(int(graph.y) for graph in graphs) + 1)
    adam = torch.optim.Adam([*layers.parameters(), *classifier.parameters()], lr=0.01, fused=True)

    def logits(batch: Any, training: bool) -> Any:
        x = batch.x
        for layer in layers[:-1]:
            x = layer(x, batch.edge_index).relu()
        pooled = global_mean_pool(layers[-1](x, batch.edge_index), batch.batch, batch.num_graphs)
        return classifier(functional.dropout(pooled, 0.5, training))

    train = DataLoader(graphs[: len(graphs) * 81 // 100], BATCH, shuffle=True)
    val = list(DataLoader(graphs[len(graphs) * 91 // 100 :], BATCH))
    times = []
    for _ in range(epochs):
        start = time.perf_counter()
        for batch in train:
            adam.zero_grad()
            functional.cross_entropy(logits(batch, True), batch.y).backward()
            adam.step()
        with torch.no_grad():
            sum(int((logits(batch, False).argmax(1) == batch.y).sum()) for batch in val)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare_epoch(args: argparse.Namespace, data: str, folder: Path) -> tuple[float, float]:
    peer = peer_epoch_seconds(originals(args, data, folder), args.peer_epochs)
    ours = gdarun(
        args, "train", data, "--model=gcn", "--no-attributes", "--first-folds=1", "--epochs=40", "--device=cpu"
    )
    return peer, ours["ms_per_epoch"] / 1000


def compare_swap(args: argparse.Namespace, data: str, folder: Path) -> tuple[float, float]:
    graphs, lines = [], []
    for graph in originals(args, data, folder)[: args.graphs]:
        ends = graph.edge_index.int().numpy()
        adjacency = csr_array((np.ones(ends.shape[1]), tuple(ends)), shape=(graph.num_nodes,) * 2)
        labels = None if graph.x is None or graph.x.shape[1] == 1 else graph.x.argmax(1).numpy()
        graphs.append(sklearn_swap.SmallGraph(adjacency, labels, int(graph.y)))
        lines.append(f"{graph.num_nodes} {int(graph.y)}")
        for node, row in enumerate(np.split(adjacency.indices, adjacency.indptr[1:-1])):
            lines.append(" ".join(map(str, [0 if labels is None else labels[node], len(row), *row])))
    (folder / "sample.txt").write_text("\n".join([str(len(graphs)), *lines]))
    start = time.perf_counter()
    sklearn_swap.grow(graphs, args.grow)
    peer = time.perf_counter() - start
    return peer, gdarun(args, "swap", folder / "sample.txt", f"--grow={args.grow}", "--out", folder / "out")[
        "swap_seconds"
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["epoch", "swap"])
    parser.add_argument("data", nargs="+")
    parser.add_argument("--gdarun", type=Path, default=Path(__file__).resolve().parent.parent / "build/gdarun")
    parser.add_argument("--peer-epochs", type=int, default=3, help="of which the median counts")
    parser.add_argument("--graphs", type=int, default=300, help="in the sample that is swapped")
    parser.add_argument("--grow", type=int, default=100)
    args = parser.parse_args()
    torch.set_num_threads(1)
    threadpool_limits(1)

    print(f"{'data':<16}{'peer ms':>10}{'gda ms':>10}{'ratio':>8}")
    ratios = []
    for data in args.data:
        with tempfile.TemporaryDirectory() as folder:
            peer, ours = (compare_epoch if args.job == "epoch" else compare_swap)(args, data, Path(folder))
        ratios.append(peer / ours)
        print(f"{Path(data).name:<16}{1000 * peer:>10.1f}{1000 * ours:>10.2f}{ratios[-1]:>8.1f}", flush=True)
    print(f"{'geometric mean':<36}{statistics.geometric_mean(ratios):>8.1f}")


if __name__ == "__main__":
    main()
