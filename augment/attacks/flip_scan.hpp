// Takes the nodes by falling bound, a tile at a time, each against those with which it could still beat the best flip
// so far. The answer is that of looking at every pair. See core/kernels/flips.hpp.
#pragma once

#include <optional>

#include "core/graph.hpp"
#include "core/population.hpp"

namespace gda {

struct Flip {
  Edge ends;  // the lower first
  float gain = 0;
};

class FlipScan {
 public:
  FlipScan(Population& population, int nodes, int factor_width);

  // None if no flip is allowed.
  std::optional<Flip> best(const Factors& factors, const SparseRows& graph, const DegreeTest& test) const;

 private:
  std::vector<float> bounds_of(const Factors& factors) const;

  Population& population_;
  int nodes_;
  int width_;                   // of a packed row
  std::vector<Output> ranges_;  // each level has a row for some rows of the one before
  Buffer<std::uint32_t> order_;
  Output shifts_;
  Output bounds_;
  Output packed_;
  Output tile_;
  Output products_;
  Output gains_;
  Buffer<int> partners_;
};

}  // namespace gda
