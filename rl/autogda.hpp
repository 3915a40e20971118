// AutoGDA's search (Algorithm 1): pretrain, let PPO, or another searcher, learn magnitudes by fine-tuning, and read off
// the policy.
//
// The paper does not say whether its final actions are the likeliest or are sampled, and a fine-tune is a weak judge
// of a whole training. So the likeliest policy, the best sampled ones and no augmentation at all are each trained from
// scratch a few times, and the best by validation score is the answer.
#pragma once

#include <optional>
#include <vector>

#include "core/progress.hpp"
#include "rl/policy_searcher.hpp"

namespace gda {

inline constexpr int kEpochsPerTraining = 200;
inline constexpr int kFewestFineTunes = 2048;
inline constexpr int kMostFineTunes = 8192;

// PPO is still learning after thousands of fine-tunes, so a graph gets more of them the cheaper they are.
int default_fine_tunes(const Graph& graph, const Features& features);

struct SearchSettings {
  std::optional<double> budget;  // in trainings; without it, the search makes `fine_tunes`
  bool between_communities = true;
  std::uint64_t seed = 0;
  SearcherKind searcher = SearcherKind::kPpo;
  std::vector<Operation> operations = paper_operations();
  int fine_tunes = kFewestFineTunes;
};

// The searcher stops early, to leave time for the rest of the search and for the caller's work after it.
struct TimeLimit {
  double seconds = 0;
  std::int64_t later_epochs = 0;
};

struct Finalist {
  enum class Kind { kNone, kLikeliest, kSampled };
  Kind kind = Kind::kNone;
  Policy policy;
  double val = 0;
};

struct SearchResult {
  std::vector<Rollout> rollouts;
  std::vector<Finalist> finalists;
  int winner = 0;
  int fine_tunes = 0;
  double trainings = 0;
};

// Plans a search within its budget, and runs it.
class AutoGda {
 public:
  // `start` is the policy that changes nothing.
  AutoGda(const Graph& graph, Policy start, const TrainingSettings& training, const SearchSettings& settings);

  std::int64_t planned_epochs() const;
  // `view` is the ranked view of the communities.
  SearchResult run(Device& device, const Task& task, const GraphView& view, Progress& progress,
                   std::optional<TimeLimit> limit = {}) const;

 private:
  std::int64_t race_epochs() const;
  std::int64_t rollout_epochs() const;
  void race(Device& device, const Task& task, const GraphView& view, SearchResult& result, Progress& progress) const;

  const Graph& graph_;
  PolicySpace space_;
  TrainingSettings training_;
  SearchSettings settings_;
  int width_ = PpoSettings().rollout_episodes;
  int rollouts_ = 1;
  int sampled_finalists_;
  int race_seeds_;
};

}  // namespace gda
