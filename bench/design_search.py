"""The two studies behind the default search's design: its searchers compared, and its operations taken out.

No public test label is read. Scores are on generated graphs, and on labelled nodes outside the public test splits.
Finished runs are kept in --out, so the same command goes on after a kill.
"""

import argparse
import csv
import json
import random
import statistics
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SEARCHERS = ("es", "tpe", "ppo")
SEEDS = (0, 1, 2)
OPTIONS = ("--hidden", "32", "--seeds", "6", "--threads", "1", "--json")
OPERATIONS = (
    "consistency,remove_unlike,add_alike,add_nearby,drop_node,mask_feature,isolate_training,remove_disagreeing,"
    "add_agreeing,drop_edge,add,remove,attr_mask"
)
NODES, CLASSES, WORDS_PER_CLASS, WORDS_PER_NODE = 2000, 4, 32, 12


@dataclass(frozen=True)
class Recipe:
    edges_per_node: int
    same_class_edges: float
    telling_words: float
    training_nodes: int
    poison_per_training_node: int = 0


GENERATED = {
    "faint": Recipe(edges_per_node=2, same_class_edges=0.8, telling_words=0.15, training_nodes=40),
    "tangled": Recipe(edges_per_node=5, same_class_edges=0.2, telling_words=0.35, training_nodes=160),
    "poisoned": Recipe(3, same_class_edges=0.65, telling_words=0.2, training_nodes=200, poison_per_training_node=5),
}


def generate(folder: Path, recipe: Recipe) -> None:
    chance = random.Random(0)

    def node_of_class(label: int) -> int:
        return label % CLASSES + CLASSES * chance.randrange(NODES // CLASSES)

    def class_near(node: int, share: float) -> int:
        return node % CLASSES if chance.random() < share else chance.randrange(CLASSES)

    folder.mkdir(exist_ok=True)
    columns = range(CLASSES * WORDS_PER_CLASS)
    with (folder / "nodes.csv").open("w") as nodes_file, (folder / "edges.csv").open("w") as edges_file:
        nodes, edges = csv.writer(nodes_file), csv.writer(edges_file)
        nodes.writerow(["id", "label", "split", *(f"f{column}" for column in columns)])
        edges.writerow(["source", "target"])
        for node in range(NODES):
            words = {
                class_near(node, recipe.telling_words) * WORDS_PER_CLASS + chance.randrange(WORDS_PER_CLASS)
                for _ in range(WORDS_PER_NODE)
            }
            place = node - recipe.training_nodes
            split = "train" if place < 0 else "val" if place < 500 else "test"
            nodes.writerow([node, node % CLASSES, split, *(int(column in words) for column in columns)])
            for _ in range(recipe.edges_per_node):
                edges.writerow([node, node_of_class(class_near(node, recipe.same_class_edges))])
            for _ in range(recipe.poison_per_training_node if split == "train" else 0):
                edges.writerow([node, node_of_class(node + 1)])


@dataclass(frozen=True)
class Study:
    gdarun: str
    out: Path

    def run(self, name: str, *arguments: str) -> Any:
        result = self.out / f"{name}.json"
        if not result.exists():
            done = subprocess.run([self.gdarun, *arguments, *OPTIONS], check=True, capture_output=True, text=True)
            result.write_text(done.stdout)
        return json.loads(result.read_text())

    def data(self, graph: str) -> list[str]:
        if graph in GENERATED:
            return [str(self.out / graph)]
        return [graph] if graph == "demo" else [graph, "--split", str(self.out / f"{graph}-spare.json")]

    def prepare(self, graph: str) -> None:
        """A public graph is scored on the nodes that its split leaves out, or else on half its validation nodes."""
        if graph in GENERATED:
            generate(self.out / graph, GENERATED[graph])
        elif graph != "demo":
            folder = self.out / f"{graph}-public"
            command = [self.gdarun, "train", graph, "--epochs", "1", "--overwrite", "--out", str(folder)]
            subprocess.run(command, check=True, capture_output=True)
            split = json.loads((folder / "split.json").read_text())
            train, val = split["idx_train"], split["idx_val"]
            spare = sorted(set(range(min(split["idx_test"]))) - {*train, *val})
            split |= {"idx_test": spare} if spare else {"idx_val": val[::2], "idx_test": val[1::2]}
            (self.out / f"{graph}-spare.json").write_text(json.dumps(split))

    def search(self, graph: str, searcher: str, seed: int) -> float:
        name = f"{graph}-{searcher}-{seed}"
        options = ["--searcher", searcher, "--seed", str(seed), "--overwrite", "--out", str(self.out / name)]
        options += ["--operations", OPERATIONS]
        return 100 * float(self.run(name, "search", *self.data(graph), *options)["augmented"]["test"]["mean"])

    def losses(self, graph: str, searcher: str, seed: int) -> dict[str, float]:
        """What the found policy loses without each of its operations."""
        whole = self.search(graph, searcher, seed)
        folder = self.out / f"{graph}-{searcher}-{seed}"
        policy = json.loads((folder / "policy.json").read_text())
        losses = {}
        for operation in {key for own in policy["communities"] for key in own} - {"nodes"}:
            rest = json.loads(json.dumps(policy))
            for own in [rest["between"], *rest["communities"]]:
                own.pop(operation, None)
            file = folder / f"without-{operation}.json"
            file.write_text(json.dumps(rest))
            arguments = ["train", *self.data(graph), "--policy", str(file), "--seed", str(seed)]
            losses[operation] = whole - 100 * self.run(f"{folder.name}-no-{operation}", *arguments)["test"]["mean"]
        return losses


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(row), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gdarun", default="build/gdarun")
    parser.add_argument("--out", type=Path, default=Path("runs/design"))
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    study = Study(arguments.gdarun, arguments.out)

    compared = ["demo", *GENERATED, "cora", "citeseer"]
    graphs = [*compared, "pubmed", "flickr"]
    for graph in graphs:
        study.prepare(graph)
    runs = [(graph, searcher, seed) for seed in SEEDS for searcher in SEARCHERS for graph in compared]
    ablated = [run for run in runs if run[1] == SEARCHERS[0]] + [(graph, SEARCHERS[0], 0) for graph in graphs[-2:]]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        losses = list(pool.map(lambda run: study.losses(*run), ablated))
        scores = dict(zip(runs, pool.map(lambda run: study.search(*run), runs), strict=True))

    rows = []
    for searcher in SEARCHERS:
        means = [statistics.mean(scores[graph, searcher, seed] for seed in SEEDS) for graph in compared]
        gaps = [
            scores[graph, searcher, seed] - scores[graph, SEARCHERS[0], seed] for graph in compared for seed in SEEDS
        ]
        gap = f"{statistics.mean(gaps):+.2f} ± {statistics.stdev(gaps) / len(gaps) ** 0.5:.2f}"
        rows.append([f"`{searcher}`", *(f"{mean:.1f}" for mean in means), gap if any(gaps) else ""])
    print_table(["Searcher", *compared, f"Against `{SEARCHERS[0]}`"], rows)

    by_operation: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for (graph, _, _), own in zip(ablated, losses, strict=True):
        for operation, loss in own.items():
            by_operation[operation][graph].append(loss)
    rows = [
        [
            f"`{name}`",
            *(f"{statistics.mean(own[graph]):.1f} ({len(own[graph])})" if own[graph] else "" for graph in graphs),
        ]
        for name, own in sorted(by_operation.items())
    ]
    print_table(["Without", *graphs], rows)


if __name__ == "__main__":
    main()
