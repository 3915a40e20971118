// Improves a policy for all communities alike: it tries each opening, lets a searcher look around the best, and races
// the finalists on seeds that none of them was chosen on.
#pragma once

#include "rl/best/judge.hpp"
#include "rl/best/space.hpp"
#include "rl/grid_searcher.hpp"

namespace gda {

struct Contest {
  Device& device;
  Judge& judge;
  SearcherKind searcher;
  std::uint64_t seed = 0;

  // Rivals share their seeds.
  std::vector<std::uint64_t> trial_seeds() const { return Random(seed, Stream::kTuningSeeds).seeds(1); }
  // The best finalist, or the first unless the best leads it by that many standard errors. It takes as many seeds as
  // it can afford, up to four, and if it can afford none it goes by what the judge recalls.
  Policy race(std::vector<Policy> finalists, double errors) const;
};

inline constexpr double kLeastEvidence = 1;  // in standard errors

// It ends when the judge has spent that share.
Policy climb(const Contest& contest, const Space& space, const Policy& start, double until);

}  // namespace gda
