#pragma once

#include <array>
#include <optional>

#include "core/dataset.hpp"

namespace gda {

// A row of values is labels, which are whole numbers, and then attributes. There may be none of either.
struct SmallGraph {
  Graph graph;
  Matrix node_values;
  Matrix edge_values;  // a row for each entry of the adjacency
  bool operator==(const SmallGraph&) const = default;
};

// The graph that gave all but a motif, and the one that gave the motif.
using Parents = std::array<int, 2>;

// Graphs to classify, as they were read. There is at least one, each has a node, and their values are finite.
struct Collection {
  std::string name;
  std::vector<SmallGraph> graphs;
  int node_label_columns = 0;
  int edge_label_columns = 0;
  std::vector<int> labels;  // per graph: an index into class_names, or kUnlabelled
  std::vector<std::string> class_names;
  std::vector<std::optional<Parents>> parents;  // per graph; none for an original. Parents are originals.
  std::optional<Split> split;                   // of originals, if the user gave one
  std::vector<std::string> notes;

  int size() const { return static_cast<int>(graphs.size()); }
  int node_attribute_columns() const { return graphs.front().node_values.columns - node_label_columns; }
  std::vector<int> originals() const {
    std::vector<int> found;
    for (int graph = 0; graph < size(); ++graph) {
      if (!parents[graph]) found.push_back(graph);
    }
    return found;
  }
};

}  // namespace gda
