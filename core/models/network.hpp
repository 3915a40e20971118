// The backbones. Each is a function that adds its parameters and returns its layers.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "core/tape/ops.hpp"

namespace gda {

// All that training and searching may know of a data set. Test labels are not part of it.
struct Task {
  Features features;
  int classes = 0;
  LabelledNodes train;
  LabelledNodes val;
  Scoring scoring;
  Relations relations;
};

enum class Backbone { kGcn, kSage, kSageMean, kGat, kRgcn, kElastic, kGin, kResGcn };
inline constexpr std::array<std::string_view, 8> kBackboneNames{"gcn",  "sage",    "sage-mean", "gat",
                                                                "rgcn", "elastic", "gin",       "resgcn"};
inline bool classifies_nodes(Backbone backbone) { return backbone <= Backbone::kElastic; }
inline bool classifies_graphs(Backbone backbone) { return backbone == Backbone::kGcn || !classifies_nodes(backbone); }

struct TrainingSettings {
  Backbone backbone = Backbone::kGcn;
  int layers = 2;
  int hidden = 128;  // all heads together
  int heads = 1;     // of GAT's hidden layers
  int bases = 0;     // of R-GCN; zero for a matrix per relation
  int epochs = 200;
  float learning_rate = 0.01F;
  float weight_decay = 5e-4F;
  float dropout = 0.5F;

  // As AutoGDA's sources train it.
  static TrainingSettings of(Backbone backbone);
  // R-GCN's data sets have too few validation nodes to choose an epoch by.
  bool keeps_last_epoch() const { return backbone == Backbone::kRgcn; }
  bool operator==(const TrainingSettings&) const = default;
};

struct Layers {
  Value hidden;  // the last layer's input, or its output if it is the only one
  Value logits;
};

// It refers to the view that it was made for.
struct Network {
  using Layer = std::function<Value(Tape&, const Pass&, Value input)>;

  Layers record(Tape& tape, const Pass& pass, Value features) const;

  std::vector<Layer> layers;
  const GraphView* view = nullptr;
  bool drops_hidden = false;
  bool drops_features = false;
};

Network make_network(const TrainingSettings& settings, const Task& task, const GraphView& view, Parameters& parameters);

}  // namespace gda
