#include "core/models/network.hpp"

#include "core/models/backbones.hpp"

namespace gda {

TrainingSettings TrainingSettings::of(Backbone backbone) {
  if (backbone == Backbone::kGat) return {.backbone = backbone, .heads = 8, .learning_rate = 0.005F, .dropout = 0.6F};
  if (backbone == Backbone::kRgcn)
    return {.backbone = backbone, .hidden = 16, .epochs = 50, .weight_decay = 0, .dropout = 0};
  if (backbone == Backbone::kElastic) return {.backbone = backbone, .hidden = 64, .epochs = 500};
  return {backbone};
}

Layers Network::record(Tape& tape, const Pass& pass, Value features) const {
  Layers result{features, features};
  for (std::size_t index = 0; index < layers.size(); ++index) {
    result.hidden = result.logits;
    if (pass.training && index == 0 && view != nullptr)
      result.hidden = drop_features(tape, *view, pass, features, drops_features);
    if (pass.training && index > 0 && drops_hidden) result.hidden = dropout(tape, result.logits);
    result.logits = layers[index](tape, pass, result.hidden);
  }
  if (layers.size() == 1) result.hidden = result.logits;
  return result;
}

Network make_network(const TrainingSettings& settings, const Task& task, const GraphView& view,
                     Parameters& parameters) {
  Blueprint blueprint{settings, task, view, parameters};
  for (int index = 0; index < settings.layers; ++index) {
    const bool is_last = index + 1 == settings.layers;
    blueprint.shapes.push_back({index, index == 0 ? column_count(task.features) : settings.hidden,
                                is_last ? task.classes : settings.hidden, is_last});
  }
  constexpr std::array kBuilders{gcn_layers, sage_layers, sage_mean_layers, gat_layers, rgcn_layers, elastic_layers};
  const bool drops_features = settings.backbone == Backbone::kGat || settings.backbone == Backbone::kElastic;
  return {kBuilders[static_cast<int>(settings.backbone)](blueprint), &view, settings.dropout > 0,
          settings.dropout > 0 && drops_features};
}

}  // namespace gda
