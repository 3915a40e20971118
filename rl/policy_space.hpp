// The policies that a search may choose from. It decides one region at a step: each community, then perhaps the edges
// between them.
#pragma once

#include <span>
#include <vector>

#include "augment/operations/operation.hpp"

namespace gda {

class PolicySpace {
 public:
  // `start` is the policy that changes nothing.
  PolicySpace(const Graph& graph, Policy start, std::vector<Operation> operations, bool between_communities);

  const Policy& start() const { return start_; }
  int steps() const { return pooling_.rows; }
  const std::vector<Operation>& operations() const { return operations_; }
  // A row for each step, which averages its region's nodes. Those of the edges between communities are their ends.
  const Csr& pooling() const { return pooling_; }

  // The places in `policy` of that step's magnitudes, one for each operation; null where an operation has no meaning.
  std::vector<int*> magnitudes(Policy& policy, int step) const;
  // Those of all steps, without the nulls.
  std::vector<int*> magnitudes(Policy& policy) const;

 private:
  Policy start_;
  std::vector<Operation> operations_;
  Csr pooling_;
};

}  // namespace gda
