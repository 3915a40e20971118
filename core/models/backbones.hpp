#pragma once

#include <cmath>
#include <string>

#include "core/models/network.hpp"

namespace gda {

struct LayerShape {
  int index = 0;
  int inputs = 0;
  int outputs = 0;
  bool is_last = false;

  std::string name(const char* part) const { return "layer" + std::to_string(index + 1) + "_" + part; }
  Activation activation(Activation hidden = Activation::kRelu) const { return is_last ? Activation::kNone : hidden; }
};

struct Blueprint {
  const TrainingSettings& settings;
  const Task& task;
  const GraphView& view;
  Parameters& parameters;
  std::vector<LayerShape> shapes;
};

std::vector<Network::Layer> gcn_layers(const Blueprint& blueprint);
std::vector<Network::Layer> sage_layers(const Blueprint& blueprint);
std::vector<Network::Layer> sage_mean_layers(const Blueprint& blueprint);
std::vector<Network::Layer> gat_layers(const Blueprint& blueprint);
std::vector<Network::Layer> rgcn_layers(const Blueprint& blueprint);
std::vector<Network::Layer> elastic_layers(const Blueprint& blueprint);

}  // namespace gda
