// The graph convolutional network of Kipf and Welling (2017).
#include "core/models/backbones.hpp"

namespace gda {

std::vector<Network::Layer> gcn_layers(const Blueprint& blueprint) {
  std::vector<Network::Layer> layers;
  for (const LayerShape& shape : blueprint.shapes) {
    const float bound = 1 / std::sqrt(static_cast<float>(shape.outputs));
    const Parameter weights =
        blueprint.parameters.add_matrix(shape.name("weights"), shape.inputs, shape.outputs, bound);
    const Finish finish{blueprint.parameters.add_bias(shape.name("bias"), shape.outputs, bound), shape.activation()};
    layers.emplace_back([=, &view = blueprint.view](Tape& tape, const Pass& pass, Value input) {
      return graph_convolution(tape, view, pass, input, weights, finish);
    });
  }
  return layers;
}

}  // namespace gda
