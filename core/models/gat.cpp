// The graph attention network of Veličković et al. (2018): hidden layers join their heads, and the last has one.
#include "core/models/backbones.hpp"

namespace gda {
namespace {

// DGL draws normal weights of deviation 2 / sqrt(fans). These are uniform, with the same deviation.
float bound_for(int fans) { return kReluGain * glorot_bound(fans, 0); }

}  // namespace

std::vector<Network::Layer> gat_layers(const Blueprint& blueprint) {
  const auto loops = std::make_shared<GraphView>(loops_view(blueprint.view));
  const bool drops = blueprint.settings.dropout > 0;
  std::vector<Network::Layer> layers;
  for (const LayerShape& shape : blueprint.shapes) {
    const int heads = shape.is_last ? 1 : blueprint.settings.heads;
    const Parameter weights = blueprint.parameters.add(shape.name("weights"),
                                                       {.rows = shape.inputs,
                                                        .columns = shape.outputs,
                                                        .row_blocks = shape.index == 0 ? 1 : blueprint.settings.heads,
                                                        .column_blocks = heads},
                                                       bound_for(shape.inputs + shape.outputs));
    const Parameter vectors =
        blueprint.parameters.add(shape.name("attention"), {.rows = 2, .columns = shape.outputs, .column_blocks = heads},
                                 bound_for(shape.outputs / heads * (heads + 1)));
    layers.emplace_back([=, &view = blueprint.view](Tape& tape, const Pass& pass, Value input) {
      Value projected = project(tape, input, weights);
      if (shape.index == 0) projected = mask_nodes(tape, *loops, pass, projected);
      return attend(tape, view, pass, projected, vectors, drops && pass.training,
                    {.activation = shape.activation(Activation::kElu)});
    });
  }
  return layers;
}

}  // namespace gda
