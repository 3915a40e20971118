// ElasticGNN (Liu et al., 2021): a perceptron, whose logits are smoothed over the graph but may jump across a few
// edges.
#include "core/models/backbones.hpp"

namespace gda {

std::vector<Network::Layer> elastic_layers(const Blueprint& blueprint) {
  constexpr int kRounds = 10;
  std::vector<Network::Layer> layers;
  for (const LayerShape& shape : blueprint.shapes) {
    const float bound = 1 / std::sqrt(static_cast<float>(shape.inputs));
    const Parameter weights =
        blueprint.parameters.add_matrix(shape.name("weights"), shape.inputs, shape.outputs, bound);
    const Finish finish{blueprint.parameters.add_bias(shape.name("bias"), shape.outputs, bound), shape.activation()};
    layers.emplace_back([=, &view = blueprint.view](Tape& tape, const Pass& pass, Value input) {
      const Value output = project(tape, input, weights, finish);
      return shape.is_last ? pass_elastically(tape, view, pass, output, kRounds) : output;
    });
  }
  return layers;
}

}  // namespace gda
