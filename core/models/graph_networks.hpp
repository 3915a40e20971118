// The backbones that classify whole graphs.
#pragma once

#include "core/batches/packed_graphs.hpp"
#include "core/models/network.hpp"

namespace gda {

struct GraphSettings : TrainingSettings {
  int batch_size = 64;
  bool anneals = false;  // the learning rate falls to zero along a cosine

  static GraphSettings of(Backbone backbone);
  bool operator==(const GraphSettings&) const = default;
};

struct GraphNetwork {
  using Encoder = std::function<Value(Tape&, const Batch&, bool training, Value inputs)>;

  Value logits(Tape& tape, Value embedding, bool training) const;

  Encoder embed;  // a row for each graph, of the hidden width
  Weighting weighting;
  Parameter weights;
  Parameter bias;
  bool drops = false;
};

GraphNetwork make_graph_network(const GraphSettings& settings, int inputs, int classes, Parameters& parameters);

// GraphCL's head, which takes an embedding to where views are contrasted.
std::function<Value(Tape&, Value)> make_projection(int hidden, Parameters& parameters);

}  // namespace gda
