"""Writes torch_graphs.inc: logits after three mini-batches in PyTorch Geometric, for graph_trainer_test.cpp."""

import itertools
from pathlib import Path

import torch
import torch_geometric
from torch.nn import functional
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GCNConv, GINConv, global_add_pool, global_mean_pool
from torch_geometric.utils import remove_self_loops, subgraph, to_undirected
from torch_losses import wave

GRAPHS, BATCH, CLASSES, LABELS, ATTRIBUTES, LAYERS = 12, 4, 3, 3, 2, 3
# Model, width, and whether it contrasts views.
CASES = [("gcn", 70, False), ("gin", 20, False), ("resgcn", 20, False), ("resgcn", 20, True)]


def small_graph(index):
    nodes = torch.arange(1 + index * index // 2)
    ends = torch.stack([nodes, (nodes * nodes + index) % len(nodes)])
    edges, _ = remove_self_loops(to_undirected(ends))
    labels = functional.one_hot((nodes + index) % LABELS, LABELS)
    features = torch.cat([wave(len(nodes), ATTRIBUTES, index), labels], 1).double()
    return Data(features, edges, y=torch.tensor([index % CLASSES]))


def first_half(graph):
    kept = torch.arange((graph.num_nodes + 1) // 2)
    return Data(graph.x[kept], subgraph(kept, graph.edge_index, num_nodes=graph.num_nodes)[0], y=graph.y)


class Model(torch.nn.Module):
    """Makes its parameters in gda's order, each a wave whose phase is its place."""

    def __init__(self, kind, hidden):
        super().__init__()
        self.phases, self.parts, self.norms = itertools.count(), torch.nn.ModuleList(), []
        self.embed = getattr(self, kind)(LABELS + ATTRIBUTES, hidden)
        self.classifier = self.linear(hidden, CLASSES)
        self.projection = torch.nn.Sequential(self.linear(hidden, hidden), torch.nn.ReLU(), self.linear(hidden, hidden))

    def fill(self, module, weights, bias):
        weights.data = wave(*reversed(weights.shape), next(self.phases)).T.contiguous() / 2
        if bias is not None:
            bias.data = wave(1, len(bias), next(self.phases))[0] / 2
        self.parts.append(module)
        return module

    def linear(self, inputs, outputs, bias=True):
        module = torch.nn.Linear(inputs, outputs, bias)
        return self.fill(module, module.weight, module.bias)

    def convolution(self, inputs, outputs):
        module = GCNConv(inputs, outputs)
        return self.fill(module, module.lin.weight, module.bias)

    def norm(self, width):
        module = torch.nn.BatchNorm1d(width)
        for values in [module.weight, module.bias, module.running_mean, module.running_var]:
            values.data += wave(1, width, next(self.phases))[0] / 2
        self.parts.append(module)
        self.norms += module.parameters()
        return module

    def gcn(self, inputs, hidden):
        layers = [self.convolution(hidden if layer else inputs, hidden) for layer in range(LAYERS)]

        def embed(x, batch):
            for layer in layers[:-1]:
                x = layer(x, batch.edge_index).relu()
            return global_mean_pool(layers[-1](x, batch.edge_index), batch.batch)

        return embed

    def gin(self, inputs, hidden):
        layers = []
        for layer in range(LAYERS):
            layers.append(GINConv(torch.nn.Identity()))  # it would reset the weights of what it is given
            steps = [
                (self.linear(size, hidden, False), self.norm(hidden)) for size in [hidden if layer else inputs, hidden]
            ]
            layers[-1].nn = torch.nn.Sequential(*steps[0], torch.nn.ReLU(), *steps[1], torch.nn.ReLU())
            layers[-1].readout = self.linear(hidden, hidden, False)
        readout, norm = self.linear(inputs, hidden, False), self.norm(hidden)

        def embed(x, batch):
            total = readout(global_add_pool(x, batch.batch))
            for layer in layers:
                x = layer(x, batch.edge_index)
                total = total + layer.readout(global_add_pool(x, batch.batch))
            return norm(total).relu()

        return embed

    def resgcn(self, inputs, hidden):
        first = torch.nn.Sequential(self.norm(inputs), self.linear(inputs, hidden, False), torch.nn.ReLU())
        layers = [(self.norm(hidden), self.convolution(hidden, hidden)) for _ in range(LAYERS)]
        last = torch.nn.Sequential(self.norm(hidden), self.linear(hidden, hidden), torch.nn.ReLU(), self.norm(hidden))

        def embed(x, batch):
            x = first(x)
            for norm, layer in layers:
                x = layer(norm(x), batch.edge_index).relu()
            return last(global_add_pool(x, batch.batch))

        return embed


def contrastive_loss(embeddings):
    odds = (functional.cosine_similarity(embeddings[0::2, None], embeddings[1::2], dim=2) / 0.5).exp()
    return -(odds.diag() / (odds.sum(1) - odds.diag())).log().mean()


def logits_after_an_epoch(kind, hidden, contrasts):
    graphs = [small_graph(index) for index in range(GRAPHS)]
    model = Model(kind, hidden).double()
    others = [parameter for parameter in model.parameters() if all(parameter is not norm for norm in model.norms)]
    adam = torch.optim.Adam([{"params": others, "weight_decay": 0.1}, {"params": model.norms}], lr=0.01)
    for first in range(0, GRAPHS, BATCH):
        chosen = graphs[first : first + BATCH]
        batch = Batch.from_data_list(
            [view for one in chosen for view in [one, first_half(one)]] if contrasts else chosen
        )
        embeddings = model.embed(batch.x, batch)
        adam.zero_grad()
        if contrasts:
            contrastive_loss(model.projection(embeddings)).backward()
        else:
            functional.cross_entropy(model.classifier(embeddings), batch.y).backward()
        adam.step()
    batch = Batch.from_data_list(graphs)
    return model.eval().classifier(model.embed(batch.x, batch))


def main():
    lines = [f"// Written by torch_graphs.py with torch {torch.__version__} and PyG {torch_geometric.__version__}."]
    for kind, hidden, contrasts in CASES:
        logits = ", ".join(f"{value:.7g}" for value in logits_after_an_epoch(kind, hidden, contrasts).flatten())
        lines.append(f'{{"{kind}", {hidden}, {str(contrasts).lower()}, {{{logits}}}}},')
    Path(__file__).with_suffix(".inc").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
