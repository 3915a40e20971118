// Trains graph classifiers in mini-batches, by the population. On a CPU a trial's result depends on that trial alone.
// On a GPU the dense products have the shape of the largest batch of any trial, which can change their rounding.
#pragma once

#include "core/batches/node_encoding.hpp"
#include "core/models/graph_networks.hpp"
#include "core/random.hpp"

namespace gda {

// A graph as one step sees it. It has no more nodes or edges than the graph has.
struct View {
  Graph graph;
  std::vector<int> sources;  // for each node, the one whose inputs it has, or below zero for zeros
};

struct GraphProblem {
  std::vector<const SmallGraph*> graphs;
  NodeEncoding encoding;
  int classes = 0;
  Scoring scoring;
  GraphSettings settings;
  bool ignores_edges = false;
  bool keeps_last_epoch = false;
  std::function<View(const Graph&, Random&)> view;  // if present, training sees a fresh one of each graph each time
  bool contrasts = false;                           // it trains on pairs of views, and reads no labels
};

// Graphs are places in the problem's list.
struct GraphTrial {
  std::uint64_t seed = 0;
  LabelledNodes train;
  LabelledNodes val;
  std::vector<int> watched;    // these are classified after each epoch, as are those for validation
  std::vector<int> predicted;  // and these by the model that is kept
  Weights start;               // empty for random ones
};

// The model after the epoch with the best validation score, and of those the least loss; or else after the last.
struct GraphOutcome {
  Weights weights;
  Matrix logits;
};

struct GraphListener {
  EpochCounter count;
  // The logits of the validation graphs and then the watched ones.
  std::function<void(int trial, int epoch, const Matrix& logits)> observe;
};

// With no epochs it only predicts.
std::vector<GraphOutcome> train_graphs(Device& device, const GraphProblem& problem, std::span<const GraphTrial> trials,
                                       const GraphListener& listener = {});

}  // namespace gda
