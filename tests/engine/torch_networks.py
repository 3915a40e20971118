"""Writes torch_networks.inc: each backbone's logits, gradients and first losses in PyTorch Geometric.

Parameters have the engine's order and shapes. Each layer rearranges them for PyG, and autograd undoes that.
torch_networks_test.cpp builds the same graph, features and weights.
"""

import textwrap
from pathlib import Path

import torch
import torch_geometric
from torch.func import functional_call
from torch_geometric.nn import GATConv, GCNConv, RGCNConv, SAGEConv
from torch_geometric.utils import add_self_loops, remove_self_loops, to_undirected
from torch_losses import wave

NODES, FEATURES, HIDDEN, CLASSES, HEADS, BASES, STEPS = 11, 3, 4, 3, 2, 2, 6
NAMED, RELATIONS = 2, 5

# The last node is isolated, and one triple is a loop. The first edge has two relations, and the last has none.
TRIPLES = [(0, 0, 1), (0, 0, 2), (0, 1, 1), (3, 0, 1), (3, 1, 3), (4, 1, 2), (5, 1, 2), (6, 0, 4), (7, 1, 0), (8, 0, 9)]
UNTYPED = (5, 8)
TYPED = [
    *TRIPLES,
    *((target, NAMED + relation, source) for source, relation, target in TRIPLES),
    (UNTYPED[0], 2 * NAMED, UNTYPED[1]),
    (UNTYPED[1], 2 * NAMED, UNTYPED[0]),
]
TYPED_ENDS, TYPES = torch.tensor(TYPED).T[::2], torch.tensor(TYPED).T[1]
EDGES = remove_self_loops(to_undirected(TYPED_ENDS))[0]
SENDERS = sorted({(source, relation) for source, relation, _ in TYPED} | {(node, 2 * NAMED) for node in range(NODES)})


# A layer takes its input, its width, and `take`, which gives the next parameter of a shape.
def gcn(x, width, take):
    state = {"lin.weight": take(x.shape[1], width).T, "bias": take(1, width)[0]}
    return functional_call(GCNConv(x.shape[1], width), state, (x, EDGES))


def sage(x, width, take):
    state = {"lin_l.weight": take(x.shape[1], width).T, "lin_l.bias": take(1, width)[0]}
    twice_looped = add_self_loops(add_self_loops(EDGES, num_nodes=NODES)[0], num_nodes=NODES)[0]
    return functional_call(SAGEConv(x.shape[1], width, root_weight=False), state, (x, twice_looped))


def sage_mean(x, width, take):
    state = {name: take(x.shape[1], width).T for name in ("lin_l.weight", "lin_r.weight")}
    return functional_call(SAGEConv(x.shape[1], width), state | {"lin_l.bias": take(1, width)[0]}, (x, EDGES))


def gat(x, width, take):
    heads = HEADS if width == HIDDEN else 1
    weights, vectors = take(x.shape[1], width), take(2, width).view(2, 1, heads, -1)
    state = {"lin.weight": weights.T, "att_src": vectors[0], "att_dst": vectors[1]}
    return functional_call(GATConv(x.shape[1], width // heads, heads, bias=False), state, (x, EDGES))


def relational(x, width, take, state, bases):
    first = width == HIDDEN
    convolution = RGCNConv(NODES if first else HIDDEN, width, RELATIONS, bases, root_weight=False)
    return functional_call(convolution, state | {"bias": take(1, width)[0]}, (None if first else x, TYPED_ENDS, TYPES))


def rgcn(x, width, take):
    if width == HIDDEN:
        nodes, relations = torch.tensor(SENDERS).T
        weights = torch.zeros(RELATIONS, NODES, width).index_put((relations, nodes), take(len(SENDERS), width))
    else:
        weights = take(RELATIONS, HIDDEN * width).view(RELATIONS, HIDDEN, width)
    return relational(x, width, take, {"weight": weights}, None)


def rgcn_bases(x, width, take):
    if width == HIDDEN:
        weights = take(NODES, BASES * width).view(NODES, BASES, width).transpose(0, 1).contiguous()
    else:
        weights = take(BASES, HIDDEN * width).view(BASES, HIDDEN, width)
    return relational(x, width, take, {"weight": weights, "comp": take(RELATIONS, BASES)}, BASES)


def logits_of(layer, parameters):
    """Adds to `parameters` those that it lacks."""
    taken = 0

    def take(rows, columns):
        nonlocal taken
        taken += 1
        if taken > len(parameters):
            parameters.append(wave(rows, columns, taken).double().requires_grad_())
        return parameters[taken - 1]

    activation = torch.nn.functional.elu if layer is gat else torch.relu
    return layer(activation(layer(wave(NODES, FEATURES, 0).double(), HIDDEN, take)), CLASSES, take)


def braced(tensor):
    return "{" + ", ".join(f"{value:.7g}" for value in tensor.flatten().tolist()) + "}"


def golden(layer):
    parameters, losses, train = [], [], torch.arange(0, NODES, 2)
    logits = logits_of(layer, parameters)
    adam = torch.optim.Adam(parameters, lr=0.01, weight_decay=5e-4)
    for step in range(STEPS):
        adam.zero_grad()
        loss = torch.nn.functional.cross_entropy(logits_of(layer, parameters)[train], train % CLASSES)
        loss.backward()
        if step == 0:
            gradients = ", ".join(braced(parameter.grad) for parameter in parameters)
        adam.step()
        losses.append(loss.item())
    parts = [f"{{{braced(logits)},", f"{{{gradients}}},", f"{braced(torch.tensor(losses))}}},"]
    return [f"// {layer.__name__}", *(textwrap.fill(part, 120, break_on_hyphens=False) for part in parts)]


def main():
    torch.set_default_dtype(torch.float64)
    lines = [f"// Written by torch_networks.py with torch {torch.__version__} and PyG {torch_geometric.__version__}."]
    for layer in (gcn, sage, sage_mean, gat, rgcn, rgcn_bases):
        lines += golden(layer)
    Path(__file__).with_suffix(".inc").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
