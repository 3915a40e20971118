// The searchers of policies, behind one interface. A round of any of them makes the same number of fine-tunes.
#pragma once

#include <memory>
#include <optional>

#include "rl/augmentation_environment.hpp"
#include "rl/grid_searcher.hpp"

namespace gda {

// The magnitudes of a whole policy, and the validation score after fine-tuning with it.
struct EpisodeRecord {
  std::vector<Magnitudes> magnitudes;
  Magnitudes between;
  double val = 0;
};

struct Rollout {
  std::vector<EpisodeRecord> episodes;
  std::optional<double> entropy;  // of PPO's actions
  double mean_val() const;
};

class PolicySearcher {
 public:
  virtual ~PolicySearcher() = default;
  // One round: `width` fine-tunes side by side, once for each step of the space.
  virtual Rollout explore() = 0;
  // The policy that the searcher has come to favour, if it has a notion of that. It costs a fine-tune a step.
  virtual std::optional<Policy> likeliest() { return {}; }
};

// The tuner has the ranked view and the space's pooling matrix.
std::unique_ptr<PolicySearcher> make_searcher(SearcherKind kind, Device& device, FineTuner& tuner,
                                              const PolicySpace& space, int width, std::uint64_t seed,
                                              EpochCounter count);

}  // namespace gda
