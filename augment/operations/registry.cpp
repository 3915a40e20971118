#include "augment/operations/operation.hpp"

namespace gda {

const std::vector<Operation>& operations() {
  static const std::vector all{consistency_operation(),
                               remove_unlike_operation(),
                               add_alike_operation(),
                               add_nearby_operation(),
                               drop_node_operation(),
                               mask_feature_operation(),
                               isolate_training_operation(),
                               remove_disagreeing_operation(),
                               add_agreeing_operation(),
                               drop_edge_operation(),
                               add_operation(),
                               remove_operation(),
                               attr_mask_operation()};
  return all;
}

const std::vector<Operation>& paper_operations() {
  static const std::vector four{drop_edge_operation(), attr_mask_operation(), add_operation(), remove_operation()};
  return four;
}

const Operation* find_operation(std::string_view name) {
  const auto found = std::ranges::find(operations(), name, &Operation::name);
  return found == operations().end() ? nullptr : &*found;
}

std::vector<Operation> operations_of(const Policy& policy) {
  std::vector<Operation> used = operations();
  std::erase_if(used, [&](const Operation& operation) { return !policy.uses(operation.name); });
  return used;
}

std::vector<Proposal> proposals_from(const Csr& best_first) {
  std::vector<Proposal> proposals;
  for (int node = 0; node < best_first.rows; ++node) {
    int magnitude = 0;
    for (const int other : best_first.row(node)) proposals.push_back({{node, other}, ++magnitude});
  }
  return proposals;
}

}  // namespace gda
