"""Writes scipy_swap.inc: scikit-learn's normalised cuts and SciPy's best assignments, for swap_parts_test.cpp."""

from pathlib import Path

import numpy as np
import scipy
import sklearn
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import spectral_clustering

# Nodes, and how far a node's edges reach back. A reach of 0 makes a tree with hubs.
GRAPHS = [(nodes, reach) for nodes in [12, 30, 55, 90, 300, 900] for reach in [0, 3, 8, 25]]
# Bidders, objects, and how many different benefits there are.
AUCTIONS = [(1, 5, 97), (7, 7, 97), (20, 21, 3), (15, 60, 97), (40, 40, 2), (50, 70, 1009), (23, 5, 97)]


def scrambled(number):
    return (number * 2654435761 % 2**32) >> 8


def adjacency_of(nodes, reach):
    adjacency = np.zeros((nodes, nodes))
    for node in range(1, nodes):
        for draw in [scrambled(node * node), scrambled(node * node + 1)][: 2 if reach else 1]:
            other = node - 1 - draw % min(node, reach) if reach else draw % node // 3
            adjacency[node, other] = adjacency[other, node] = 1
    return adjacency


def normalised_cut(adjacency):
    clusters = spectral_clustering(adjacency, n_clusters=5, random_state=0)
    parts = [clusters == cluster for cluster in set(clusters)]
    return sum(adjacency[part][:, ~part].sum() / adjacency[part].sum() for part in parts)


def best_total(bidders, objects, levels):
    benefits = np.array([scrambled(at * at) % levels for at in range(bidders * objects)]).reshape(bidders, objects)
    benefits = np.tile(benefits, -(-bidders // objects))
    return benefits[linear_sum_assignment(benefits, maximize=True)].sum()


def main():
    cuts = ", ".join(
        f"{{{nodes}, {reach}, {normalised_cut(adjacency_of(nodes, reach)):.5g}}}" for nodes, reach in GRAPHS
    )
    totals = ", ".join(f"{{{case[0]}, {case[1]}, {case[2]}, {best_total(*case)}}}" for case in AUCTIONS)
    Path(__file__).with_suffix(".inc").write_text(
        f"// Written by scipy_swap.py with SciPy {scipy.__version__} and scikit-learn {sklearn.__version__}.\n"
        f"constexpr GoldenCut kCuts[]{{{cuts}}};\nconstexpr GoldenAuction kAuctions[]{{{totals}}};\n"
    )


if __name__ == "__main__":
    main()
