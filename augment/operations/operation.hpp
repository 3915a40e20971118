// The augmentations that a policy can apply to a community. Each is defined in a file here and listed in registry.cpp.
#pragma once

#include <span>
#include <string_view>

#include "augment/operations/evidence.hpp"
#include "augment/policy.hpp"

namespace gda {

// A missing edge, which is added once the magnitude in its source's community reaches this one.
struct Proposal {
  Edge ends;
  int magnitude = 0;
};

struct Operation {
  std::string_view name;
  int most = kMagnitudes - 1;
  std::vector<int> tried;  // what the best recipe chooses from, ascending from zero
  // What that recipe tries first: a magnitude, with the other operations and settings that it needs to be of use.
  std::vector<NamedValues> openings;
  bool by_default = true;        // or else a search has it only if asked: see the ablation in docs/search-results.md
  bool applies_between = false;  // to the edges that join communities
  bool needs_features = true;
  bool needs_edges = false;    // for one that acts in each step
  bool needs_teacher = false;  // see Evidence::beliefs
  bool spares_some = false;    // whether it gives some edges an infinite score, which keeps them out of the share

  // It has one of these three.
  void (*set_rule)(GroupRule&, float share) = nullptr;
  std::vector<float> (*score_edges)(Evidence&) = nullptr;  // of Graph::edges; the magnitude removes the lowest share
  std::vector<Proposal> (*propose_edges)(Evidence&) = nullptr;

  bool edits_edges() const { return set_rule == nullptr; }
  bool operator==(const Operation& other) const { return name == other.name; }
};

// The likeliest to help come first.
const std::vector<Operation>& operations();
// AutoGDA's four, in its order.
const std::vector<Operation>& paper_operations();
// Null if there is none.
const Operation* find_operation(std::string_view name);
// Those that it uses anywhere.
std::vector<Operation> operations_of(const Policy& policy);

// A magnitude of k joins each node to the first k of its row.
std::vector<Proposal> proposals_from(const Csr& best_first);

Operation drop_edge_operation();
Operation attr_mask_operation();
Operation drop_node_operation();
Operation mask_feature_operation();
Operation consistency_operation();
Operation add_operation();
Operation remove_operation();
Operation add_alike_operation();
Operation remove_unlike_operation();
Operation isolate_training_operation();
Operation add_agreeing_operation();
Operation remove_disagreeing_operation();
Operation add_nearby_operation();

}  // namespace gda
