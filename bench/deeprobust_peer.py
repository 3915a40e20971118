"""Times a flip of Metattack's Meta-Self in gdarun and in DeepRobust, on the same graph and threads.

Example: pip install --no-deps deeprobust==0.2.11 && pip install gensim numba scikit-learn seaborn
         python bench/deeprobust_peer.py cora
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest.mock import Mock

import numpy as np
import scipy.sparse
import torch


def our_attack(arguments: argparse.Namespace, out: Path) -> Any:
    command = [
        arguments.gdarun,
        "attack",
        arguments.data,
        "--method=metattack",
        f"--rate={arguments.rate}",
        f"--out={out}",
    ]
    command += [f"--threads={arguments.threads}", "--device=cpu", "--no-degree-test", "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def peer_seconds_per_flip(folder: Path, flips: int) -> float:
    # DeepRobust imports these for another attack, and torch_sparse would have to be compiled.
    sys.modules["torch_sparse"] = sys.modules["deeprobust.graph.defense_pyg"] = Mock()
    from deeprobust.graph.defense import GCN
    from deeprobust.graph.global_attack import Metattack

    arrays = np.load(folder / "graph.npz")

    def dense(prefix: str) -> torch.Tensor:
        parts = (arrays[f"{prefix}_{part}"] for part in ("data", "indices", "indptr"))
        return torch.tensor(scipy.sparse.csr_matrix(tuple(parts), arrays[f"{prefix}_shape"]).toarray())

    adjacency, features = dense("adj"), dense("attr")
    for source, target in json.loads((folder / "attack.json").read_text())["flips"]:
        adjacency[source, target] = adjacency[target, source] = 1 - adjacency[source, target]
    labels, train = torch.tensor(arrays["labels"]).long().clamp(min=0), arrays["idx_train"].astype(int)
    surrogate = GCN(features.shape[1], 16, int(labels.max()) + 1, with_relu=False, with_bias=False, device="cpu")
    surrogate.fit(features, adjacency, labels, train, train_iters=1)  # only the attack is timed
    attack = Metattack(surrogate, len(labels), features.shape, device="cpu", lambda_=0)
    sparse_features = scipy.sparse.csr_matrix(features.numpy())  # with dense ones it is many times slower
    start = time.perf_counter()
    attack.attack(sparse_features, adjacency, labels, train, np.setdiff1d(range(len(labels)), train), flips, False)
    return (time.perf_counter() - start) / flips


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", help="a graph with sparse features")
    parser.add_argument("--gdarun", default="build/gdarun")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rate", type=float, default=0.2, help="of gdarun's attack, all of which is timed")
    parser.add_argument("--peer-flips", type=int, default=2)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    with tempfile.TemporaryDirectory() as folder:
        report = our_attack(arguments, Path(folder))
        peer = peer_seconds_per_flip(Path(folder), arguments.peer_flips)
    ours = report["seconds"] / report["flips"]
    print(f"A flip takes {1e3 * peer:.0f} ms in DeepRobust and {1e3 * ours:.1f} ms in gda: {peer / ours:.0f} times.")


if __name__ == "__main__":
    main()
