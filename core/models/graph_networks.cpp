#include "core/models/graph_networks.hpp"

#include <fmt/core.h>

#include "core/tape/batch_ops.hpp"

namespace gda {
namespace {

using enum Activation;

std::string name_of(int layer, const char* part) { return fmt::format("layer{}_{}", layer + 1, part); }

// As PyTorch starts a linear layer.
float linear_bound(int inputs) { return 1 / std::sqrt(static_cast<float>(inputs)); }

Parameter add_linear(Parameters& parameters, std::string name, int inputs, int outputs) {
  return parameters.add_matrix(std::move(name), inputs, outputs, linear_bound(inputs));
}

// As PyTorch Geometric starts a GCN layer.
struct Convolution {
  Convolution(Parameters& parameters, int layer, int inputs, int outputs)
      : weights(parameters.add_matrix(name_of(layer, "weights"), inputs, outputs, glorot_bound(inputs, outputs))),
        bias(parameters.add_bias(name_of(layer, "bias"), outputs, 0)) {}
  Parameter weights;
  Parameter bias;
};

// GAMS's. The last layer has no ReLU, so its mean is the projection of a pool: see Weighting.
GraphNetwork::Encoder gcn(const GraphSettings& settings, int inputs, Parameters& parameters) {
  std::vector<Convolution> layers;
  for (int layer = 0; layer < settings.layers; ++layer)
    layers.emplace_back(parameters, layer, layer == 0 ? inputs : settings.hidden, settings.hidden);
  return [=](Tape& tape, const Batch& batch, bool /*training*/, Value nodes) {
    for (const auto& [weights, bias] : std::span(layers).first(layers.size() - 1))
      nodes = batch_convolution(tape, batch, nodes, weights, {bias, kRelu});
    return project(tape, pool(tape, batch, nodes), layers.back().weights, {layers.back().bias});
  };
}

// GIN-0 (Xu et al., 2019). The readout sums the inputs and every layer, so it can do without the edges.
GraphNetwork::Encoder gin(const GraphSettings& settings, int inputs, Parameters& parameters) {
  struct Layer {
    Parameter first;
    BatchNorm first_norm;
    Parameter second;
    BatchNorm second_norm;
    Parameter readout;
  };
  const int hidden = settings.hidden;
  std::vector<Layer> layers;
  for (int layer = 0; layer < settings.layers; ++layer) {
    layers.push_back({add_linear(parameters, name_of(layer, "weights"), layer == 0 ? inputs : hidden, hidden),
                      {parameters, name_of(layer, "norm"), hidden},
                      add_linear(parameters, name_of(layer, "second_weights"), hidden, hidden),
                      {parameters, name_of(layer, "second_norm"), hidden},
                      add_linear(parameters, name_of(layer, "readout"), hidden, hidden)});
  }
  const Parameter input_readout = add_linear(parameters, "input_readout", inputs, hidden);
  const BatchNorm readout_norm(parameters, "readout_norm", hidden);
  return [=](Tape& tape, const Batch& batch, bool training, Value nodes) {
    Value sum = project(tape, pool(tape, batch, nodes), input_readout);
    for (const Layer& layer : layers) {
      nodes = batch_norm(tape, batch, batch_convolution(tape, batch, nodes, layer.first), layer.first_norm, training,
                         kRelu);
      nodes = batch_norm(tape, batch, project(tape, nodes, layer.second), layer.second_norm, training, kRelu);
      sum = add(tape, sum, project(tape, pool(tape, batch, nodes), layer.readout));
    }
    return batch_norm(tape, batch, sum, readout_norm, training, kRelu);
  };
}

// GraphCL's, which its code calls ResGCN.
GraphNetwork::Encoder resgcn(const GraphSettings& settings, int inputs, Parameters& parameters) {
  const int hidden = settings.hidden;
  const BatchNorm input_norm(parameters, "input_norm", inputs);
  const Parameter input_weights = parameters.add_matrix("input_weights", inputs, hidden, glorot_bound(inputs, hidden));
  std::vector<std::pair<BatchNorm, Convolution>> layers;
  for (int layer = 0; layer < settings.layers; ++layer) {
    const BatchNorm norm(parameters, name_of(layer, "norm"), hidden);
    layers.emplace_back(norm, Convolution(parameters, layer, hidden, hidden));
  }
  const BatchNorm pool_norm(parameters, "pool_norm", hidden);
  const Parameter readout = add_linear(parameters, "readout_weights", hidden, hidden);
  const Parameter readout_bias = parameters.add_bias("readout_bias", hidden, linear_bound(hidden));
  const BatchNorm readout_norm(parameters, "readout_norm", hidden);
  return [=](Tape& tape, const Batch& batch, bool training, Value nodes) {
    nodes = project(tape, batch_norm(tape, batch, nodes, input_norm, training), input_weights, {.activation = kRelu});
    for (const auto& [norm, layer] : layers)
      nodes = batch_convolution(tape, batch, batch_norm(tape, batch, nodes, norm, training), layer.weights,
                                {layer.bias, kRelu});
    const Value pooled = batch_norm(tape, batch, pool(tape, batch, nodes), pool_norm, training);
    return batch_norm(tape, batch, project(tape, pooled, readout, {readout_bias, kRelu}), readout_norm, training);
  };
}

}  // namespace

GraphSettings GraphSettings::of(Backbone backbone) {
  if (backbone == Backbone::kGcn) return {{.backbone = backbone, .layers = 3, .hidden = 64, .weight_decay = 0}};
  if (backbone == Backbone::kResGcn) {
    return {
        {.backbone = backbone, .layers = 3, .epochs = 100, .learning_rate = 0.001F, .weight_decay = 0, .dropout = 0},
        128};
  }
  return {{.backbone = backbone, .layers = 3, .hidden = 32, .epochs = 60, .weight_decay = 0}, 64, true};
}

Value GraphNetwork::logits(Tape& tape, Value embedding, bool training) const {
  return project(tape, training && drops ? dropout(tape, embedding) : embedding, weights, {bias});
}

GraphNetwork make_graph_network(const GraphSettings& settings, int inputs, int classes, Parameters& parameters) {
  const Backbone backbone = settings.backbone;
  const auto encoder = backbone == Backbone::kGcn ? gcn : backbone == Backbone::kGin ? gin : resgcn;
  return {encoder(settings, inputs, parameters),
          {backbone != Backbone::kGin, backbone == Backbone::kGcn},
          add_linear(parameters, "classifier_weights", settings.hidden, classes),
          parameters.add_bias("classifier_bias", classes, linear_bound(settings.hidden)),
          settings.dropout > 0};
}

std::function<Value(Tape&, Value)> make_projection(int hidden, Parameters& parameters) {
  std::vector<std::pair<Parameter, Finish>> layers;
  for (const Activation activation : {kRelu, kNone}) {
    const Parameter weights = add_linear(parameters, "projection_weights", hidden, hidden);
    layers.emplace_back(weights,
                        Finish{parameters.add_bias("projection_bias", hidden, linear_bound(hidden)), activation});
  }
  return [=](Tape& tape, Value value) {
    for (const auto& [weights, finish] : layers) value = project(tape, value, weights, finish);
    return value;
  };
}

}  // namespace gda
