// The relational GCN of Schlichtkrull et al. (2018) on a featureless graph, without self loops, as in DGL's example.
// A node sums, over the relations, the mean message of its neighbours under each.
#include "core/models/backbones.hpp"
#include "core/typed_view.hpp"

namespace gda {
namespace {

// What DGL's Glorot initialisation gives a stack of matrices.
float stack_bound(int matrices, int inputs, int outputs) {
  return kReluGain * glorot_bound(inputs, matrices) / std::sqrt(static_cast<float>(outputs));
}

using Sending = std::function<Value(Tape&, Value input)>;

// The input of the first layer is each node's one-hot id, so a message is a row of a matrix. Without bases only the
// rows that some edge reads are stored.
Sending add_sending(Parameters& parameters, const LayerShape& shape, const TypedView& typed, int bases) {
  const int matrices = bases > 0 ? bases : typed.relation_count;
  const int nodes = typed.senders.nodes.columns;
  const float bound = stack_bound(matrices, shape.index == 0 ? nodes : shape.inputs, shape.outputs);
  if (shape.index == 0 && bases == 0) {
    const auto senders = std::make_shared<Features>(identity(typed.senders.nodes.rows));
    const Parameter table =
        parameters.add_matrix(shape.name("weights"), typed.senders.nodes.rows, shape.outputs, bound);
    return [=](Tape& tape, Value) { return project(tape, node_features(tape, *senders), table); };
  }

  const int blocks = shape.index == 0 ? bases : shape.inputs;
  const Parameter weights = parameters.add(
      shape.name("weights"),
      {.rows = shape.index == 0 ? nodes : matrices, .columns = blocks * shape.outputs, .column_blocks = blocks}, bound);
  const Parameter coefficients = bases == 0
                                     ? Parameter{}
                                     : parameters.add_matrix(shape.name("coefficients"), typed.relation_count, bases,
                                                             kReluGain * glorot_bound(typed.relation_count, bases));
  return [=, &senders = typed.senders](Tape& tape, Value input) {
    return shape.index == 0 ? embed_by_bases(tape, senders, weights, coefficients)
                            : project_by_relation(tape, senders, input, weights, coefficients);
  };
}

}  // namespace

std::vector<Network::Layer> rgcn_layers(const Blueprint& blueprint) {
  const auto typed = std::make_shared<TypedView>(typed_view(blueprint.view, blueprint.task.relations));
  const int bases = blueprint.settings.bases < typed->relation_count ? blueprint.settings.bases : 0;
  std::vector<Network::Layer> layers;
  for (const LayerShape& shape : blueprint.shapes) {
    const Sending send = add_sending(blueprint.parameters, shape, *typed, bases);
    const Finish finish{blueprint.parameters.add_bias(shape.name("bias"), shape.outputs, 0), shape.activation()};
    layers.emplace_back([=](Tape& tape, const Pass& pass, Value input) {
      return multiply(tape, typed->inboxes_of_nodes, aggregate(tape, typed->inboxes, pass, send(tape, input)), finish);
    });
  }
  return layers;
}

}  // namespace gda
