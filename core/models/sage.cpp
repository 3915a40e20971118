// GraphSAGE (Hamilton et al., 2017), without sampling.
#include "core/models/backbones.hpp"

namespace gda {
namespace {

Parameter add_weights(Parameters& parameters, const LayerShape& shape, const char* part) {
  return parameters.add_matrix(shape.name(part), shape.inputs, shape.outputs,
                               kReluGain * glorot_bound(shape.inputs, shape.outputs));
}

Finish add_finish(Parameters& parameters, const LayerShape& shape) {
  return {parameters.add_bias(shape.name("bias"), shape.outputs, 1 / std::sqrt(static_cast<float>(shape.inputs))),
          shape.activation()};
}

}  // namespace

// DGL's "gcn" aggregator on a graph that already has self loops, as AutoGDA ran it: a node counts twice in its own
// mean.
std::vector<Network::Layer> sage_layers(const Blueprint& blueprint) {
  const auto view = std::make_shared<GraphView>(mean_view(blueprint.view, 2));
  std::vector<Network::Layer> layers;
  for (const LayerShape& shape : blueprint.shapes) {
    const Parameter weights = add_weights(blueprint.parameters, shape, "weights");
    const Finish finish = add_finish(blueprint.parameters, shape);
    layers.emplace_back([=](Tape& tape, const Pass& pass, Value input) {
      return graph_convolution(tape, *view, pass, input, weights, finish);
    });
  }
  return layers;
}

// The neighbours' mean and the node itself have a matrix each.
std::vector<Network::Layer> sage_mean_layers(const Blueprint& blueprint) {
  const auto neighbours = std::make_shared<GraphView>(mean_view(blueprint.view, 0));
  const auto loops = std::make_shared<GraphView>(loops_view(blueprint.view));
  std::vector<Network::Layer> layers;
  for (const LayerShape& shape : blueprint.shapes) {
    const Parameter weights = add_weights(blueprint.parameters, shape, "weights");
    const Parameter self_weights = add_weights(blueprint.parameters, shape, "self_weights");
    const Finish finish = add_finish(blueprint.parameters, shape);
    layers.emplace_back([=](Tape& tape, const Pass& pass, Value input) {
      const Value mean = graph_convolution(tape, *neighbours, pass, input, weights);
      const Value own = project(tape, input, self_weights);
      return add(tape, mean, shape.index == 0 ? mask_nodes(tape, *loops, pass, own) : own, finish);
    });
  }
  return layers;
}

}  // namespace gda
