// Which rows of each value must be computed. With 140 labelled nodes, a two-layer step touches only their two-hop
// neighbourhood; skipping the rest is exact.
//
// Values joined by row-wise ops share one order of nodes, in which those that a loss depends on come first. Each value
// and each gradient is a prefix of that order, so buffers are compact and dense products need no gather.
#pragma once

#include <memory>
#include <vector>

#include "core/tape/tape.hpp"

namespace gda {

struct RowOrder {
  std::vector<int> nodes;
  std::vector<int> row_of;  // per node; -1 if it has no row
  int loss_rows = 0;
};

struct RowPlan {
  std::shared_ptr<RowOrder> order;
  int rows = 0;           // zero if nothing needs the op
  int gradient_rows = 0;  // zero if no loss depends on it
};

std::vector<RowPlan> plan_rows(const Tape& tape);

}  // namespace gda
