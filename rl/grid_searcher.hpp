// Searchers that know nothing of what they tune: a point has a whole number from 0 to below its size in each dimension.
#pragma once

#include <memory>
#include <vector>

#include "core/random.hpp"

namespace gda {

using GridPoint = std::vector<int>;

class GridSearcher {
 public:
  virtual ~GridSearcher() = default;
  // Points to be tried side by side.
  virtual std::vector<GridPoint> ask(int count) = 0;
  // Higher is better.
  virtual void tell(const GridPoint& /*point*/, double /*score*/) {}
};

std::unique_ptr<GridSearcher> random_searcher(std::vector<int> sizes, Random random);
// The tree-structured Parzen estimator (Bergstra et al., 2011), with the defaults of Optuna 2.10.
std::unique_ptr<GridSearcher> tpe_searcher(std::vector<int> sizes, Random random);

}  // namespace gda
