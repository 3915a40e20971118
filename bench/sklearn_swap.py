"""GAMS's steps in plain scikit-learn and SciPy, as a yardstick. compare_collections.py runs it."""

import itertools
import random
import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import linear_sum_assignment
from scipy.sparse import block_diag, coo_array, csgraph
from sklearn.cluster import spectral_clustering

MOTIFS, ROUNDS = 5, 5
TIMES = np.logspace(-1, 2, 16)


@dataclass
class SmallGraph:
    adjacency: Any
    node_labels: Any  # None if the set has none
    label: int


@dataclass
class Anatomy:
    graph: SmallGraph
    motifs: list[Any]
    subtrees: list[Counter[int]]
    signatures: Any
    whole: Counter[int]


def subtree_counts(adjacency: Any, labels: Any) -> Counter[int]:
    rows = [row.tolist() for row in np.split(adjacency.indices, adjacency.indptr[1:-1])]
    colours = [len(row) for row in rows] if labels is None else labels.tolist()
    counts = Counter(colours)
    for _ in range(ROUNDS):
        colours = [
            hash((own, *sorted(colours[other] for other in row))) for own, row in zip(colours, rows, strict=True)
        ]
        counts.update(colours)
    return counts


def similarity(one: Counter[int], other: Counter[int]) -> float:
    def dot(left: Counter[int], right: Counter[int]) -> int:
        return sum(count * right[label] for label, count in left.items())

    return float(dot(one, other) / (dot(one, one) * dot(other, other)) ** 0.5)


def labels_of(graph: SmallGraph, nodes: Any) -> Any:
    return None if graph.node_labels is None else graph.node_labels[nodes]


def dissect(graph: SmallGraph) -> Anatomy:
    adjacency = graph.adjacency
    with warnings.catch_warnings(action="ignore"):  # of graphs that are not connected
        clusters = spectral_clustering(adjacency, n_clusters=MOTIFS, random_state=0)
    motifs = [np.flatnonzero(clusters == cluster) for cluster in np.unique(clusters)]
    values, vectors = eigh(csgraph.laplacian(adjacency.toarray(), normed=True))
    signatures = vectors**2 @ np.exp(-np.outer(values, TIMES))
    return Anatomy(
        graph,
        motifs,
        [subtree_counts(adjacency[motif][:, motif], labels_of(graph, motif)) for motif in motifs],
        signatures / np.linalg.norm(signatures, axis=1, keepdims=True),
        subtree_counts(adjacency, graph.node_labels),
    )


def graft(host: Anatomy, removed: Any, donor: Anatomy, added: Any) -> SmallGraph:
    kept = np.setdiff1d(np.arange(len(host.signatures)), removed)
    rows = donor.graph.adjacency[added]
    ends = np.setdiff1d(rows.indices, added)
    likeness = np.tile(donor.signatures[ends] @ host.signatures[kept].T, max(1, -(-len(ends) // len(kept))))
    anchors = linear_sum_assignment(likeness, maximize=True)[1] % len(kept)
    parts = block_diag([host.graph.adjacency[kept][:, kept], rows[:, added]])
    cut = rows[:, ends].tocoo()
    stitches = coo_array((cut.data, (len(kept) + cut.row, anchors[cut.col])), shape=parts.shape)
    labels = labels_of(host.graph, kept)
    if labels is not None:
        labels = np.concatenate([labels, labels_of(donor.graph, added)])
    return SmallGraph((parts + stitches + stitches.T).tocsr().sign(), labels, host.graph.label)


def swap(one: Anatomy, other: Anatomy) -> list[SmallGraph]:
    """Of the most similar motifs whose swap does more than copy the parents."""
    pairs = itertools.product(range(len(one.motifs)), range(len(other.motifs)))
    for own, theirs in sorted(pairs, key=lambda pair: -similarity(one.subtrees[pair[0]], other.subtrees[pair[1]])):
        sides = [(one, one.motifs[own]), (other, other.motifs[theirs])]
        children = [graft(*sides[0], *sides[1]), graft(*sides[1], *sides[0])]
        parents = [one.whole, other.whole]
        if new := [child for child in children if subtree_counts(child.adjacency, child.node_labels) not in parents]:
            return new
    return []


def grow(graphs: list[SmallGraph], percent: int) -> list[SmallGraph]:
    classes: dict[int, list[Anatomy]] = {}
    for graph in graphs:
        if graph.adjacency.shape[0] > MOTIFS:
            classes.setdefault(graph.label, []).append(dissect(graph))
    parents = [anatomy for members in classes.values() if len(members) > 1 for anatomy in members]
    chooser = random.Random(0)
    children: list[SmallGraph] = []
    while len(children) < len(graphs) * percent // 100:
        children += swap(*chooser.sample(classes[chooser.choice(parents).graph.label], 2))
    return children
