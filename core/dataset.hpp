#pragma once

#include <string>
#include <vector>

#include "core/graph.hpp"
#include "core/matrix.hpp"

namespace gda {

inline constexpr int kUnlabelled = -1;

// Disjoint, ascending lists of labelled nodes.
struct Split {
  std::vector<int> train;
  std::vector<int> val;
  std::vector<int> test;
  bool operator==(const Split&) const = default;
};

// A graph to classify the nodes of, as it was read: features are finite and not yet scaled.
struct Dataset {
  std::string name;
  Graph graph;
  Relations relations;
  Features features;
  std::vector<int> labels;  // per node: an index into class_names, or kUnlabelled
  std::vector<std::string> class_names;
  std::vector<std::string> node_ids;       // empty when nodes are known by their index
  std::vector<std::string> feature_names;  // empty when the format has none
  Split split;
  std::vector<std::string> notes;  // what reading merged, dropped or filled in

  std::string node_id(int node) const { return node_ids.empty() ? std::to_string(node) : node_ids[node]; }
};

}  // namespace gda
