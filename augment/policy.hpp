// What AutoGDA searches for: how strongly to apply each of four operations to each community.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "augment/communities/communities.hpp"

namespace gda {

inline constexpr int kMagnitudes = 100;

// Percentages from 0 to 99.
struct Magnitudes {
  int drop_edge = 0;  // of the edges, redrawn for each training step
  int attr_mask = 0;  // of the nodes, whose features are zero for a training step
  int add = 0;        // of the original number of edges: the likeliest missing ones, for training and prediction
  int remove = 0;     // of the original edges: the least likely ones, for training and prediction
  bool operator==(const Magnitudes&) const = default;
};

struct Operation {
  const char* name;
  int Magnitudes::* magnitude;
  bool applies_between;  // to the edges that join communities
  bool edits_edges;      // by the autoencoder's ranking
};
inline constexpr std::array kOperations{Operation{"drop_edge", &Magnitudes::drop_edge, true, false},
                                        Operation{"attr_mask", &Magnitudes::attr_mask, false, false},
                                        Operation{"add", &Magnitudes::add, false, true},
                                        Operation{"remove", &Magnitudes::remove, true, true}};

struct Policy {
  Communities communities;
  std::vector<Magnitudes> magnitudes;  // one for each community
  Magnitudes between;                  // for the edges that join communities; only drop_edge and remove apply
  std::uint64_t edge_seed = 0;         // trains the autoencoder that says how likely an edge is

  // The policy that changes nothing.
  static Policy none(Communities communities, std::uint64_t edge_seed = 0) {
    const std::vector<Magnitudes> zeros(communities.count);
    return {std::move(communities), zeros, {}, edge_seed};
  }
  // One community of all the nodes.
  static Policy uniform(int nodes, const Magnitudes& magnitudes = {}) {
    Policy policy = none({1, std::vector<int>(nodes)});
    policy.magnitudes.front() = magnitudes;
    return policy;
  }
  bool operator==(const Policy&) const = default;
};

// Those that it uses anywhere.
inline std::vector<Operation> operations_of(const Policy& policy) {
  std::vector<Operation> used;
  for (const Operation& operation : kOperations) {
    if (policy.between.*operation.magnitude > 0 || std::ranges::any_of(policy.magnitudes, operation.magnitude))
      used.push_back(operation);
  }
  return used;
}

inline bool changes_nothing(const Policy& policy) {
  return policy == Policy::none(policy.communities, policy.edge_seed);
}

}  // namespace gda
