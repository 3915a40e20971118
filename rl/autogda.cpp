#include "rl/autogda.hpp"

#include <algorithm>
#include <cmath>

#include "augment/ranked_graph.hpp"
#include "core/stopwatch.hpp"

namespace gda {
namespace {

constexpr int kSampledFinalists = 4;
constexpr int kRaceSeeds = 4;
constexpr double kRaceShare = 0.25;  // of a budget, at most, unless even the smallest race takes more

// The best episodes whose policies differ from each other's and from the earlier finalists'.
void add_sampled_finalists(const Policy& start, int count, SearchResult& result) {
  std::vector<const EpisodeRecord*> episodes;
  for (const Rollout& rollout : result.rollouts) {
    for (const EpisodeRecord& episode : rollout.episodes) episodes.push_back(&episode);
  }
  std::ranges::stable_sort(episodes, std::greater(), &EpisodeRecord::val);
  for (const EpisodeRecord* episode : episodes) {
    if (count == 0) return;
    Policy policy{start.communities, episode->magnitudes, episode->between, start.edge_seed};
    if (std::ranges::count(result.finalists, policy, &Finalist::policy) > 0) continue;
    result.finalists.push_back({Finalist::Kind::kSampled, std::move(policy)});
    --count;
  }
}

}  // namespace

int default_fine_tunes(const Graph& graph, const Features& features) {
  constexpr double kWork = 1e9;  // about half a minute on two cores
  const double size = static_cast<double>(value_count(features)) + graph.adjacency().entries() + graph.node_count();
  return static_cast<int>(std::clamp<double>(kWork / size, kFewestFineTunes, kMostFineTunes));
}

AutoGda::AutoGda(const Graph& graph, Policy start, const TrainingSettings& training, const SearchSettings& settings)
    : graph_(graph),
      space_(graph, std::move(start), settings.operations, settings.between_communities),
      training_(training),
      settings_(settings),
      sampled_finalists_(kSampledFinalists),
      race_seeds_(kRaceSeeds) {
  if (!settings.budget) {
    rollouts_ = ceil_div(settings.fine_tunes, width_ * space_.steps());
    return;
  }
  // A small budget shrinks the race, then the one rollout that is left. A search never does less than that.
  const double epochs = *settings.budget * kEpochsPerTraining;
  const auto race_is_dear = [&] { return static_cast<double>(race_epochs()) > kRaceShare * epochs; };
  while (race_is_dear() && race_seeds_ > 1) --race_seeds_;
  while (race_is_dear() && sampled_finalists_ > 0) --sampled_finalists_;
  rollouts_ = 0;
  const double episodes =
      std::max(1.0, std::floor((epochs - static_cast<double>(planned_epochs())) / (space_.steps() * kFineTuneEpochs)));
  width_ = static_cast<int>(std::min<double>(episodes, width_));
  rollouts_ = static_cast<int>(episodes / width_);
}

std::int64_t AutoGda::race_epochs() const { return place((2 + sampled_finalists_) * race_seeds_, training_.epochs); }

std::int64_t AutoGda::rollout_epochs() const { return place(width_ * space_.steps(), kFineTuneEpochs); }

std::int64_t AutoGda::planned_epochs() const {
  return training_.epochs + rollouts_ * rollout_epochs() + place(space_.steps(), kFineTuneEpochs) + race_epochs();
}

SearchResult AutoGda::run(Device& device, const Task& task, const GraphView& view, Progress& progress,
                          std::optional<TimeLimit> limit) const {
  const Stopwatch watch;
  progress.stage("pretraining");
  Weights pretrained;
  Trainer(device, task, plain_view(graph_), training_, 1)
      .train(
          std::vector{Trial{Random(settings_.seed, Stream::kPretrainingSeed).bits()}},
          [&](const Outcome& outcome) { pretrained = outcome.weights(); }, progress.counter());

  progress.stage("searching");
  SearchResult result;
  {
    FineTuner tuner(device, task, view, training_, pretrained, space_.pooling(), width_);
    const auto searcher =
        make_searcher(settings_.searcher, device, tuner, space_, width_, settings_.seed, [&](int epochs) {
          result.fine_tunes += epochs / kFineTuneEpochs;
          progress.advance(epochs);
        });

    const Stopwatch searching;
    for (int done = 1; done <= rollouts_; ++done) {
      result.rollouts.push_back(searcher->explore());
      if (!limit) continue;
      // What follows the searcher is reckoned at a fine-tune's pace.
      const double rollout_seconds = searching.seconds() / done;
      const std::int64_t closing_epochs = race_epochs() + limit->later_epochs + rollout_epochs() / width_;
      const double spare = (limit->seconds - watch.seconds()) / rollout_seconds -
                           static_cast<double>(closing_epochs) / static_cast<double>(rollout_epochs());
      const auto left = static_cast<int>(std::clamp<double>(spare, 0, rollouts_ - done));
      progress.expect(left * rollout_epochs() + closing_epochs);
      if (left == 0) break;
    }
    result.finalists = {{Finalist::Kind::kNone, space_.start()}};
    if (auto policy = searcher->likeliest())
      result.finalists.push_back({Finalist::Kind::kLikeliest, std::move(*policy)});
  }

  progress.stage("racing finalists");
  add_sampled_finalists(space_.start(), 2 + sampled_finalists_ - static_cast<int>(result.finalists.size()), result);
  race(device, task, view, result, progress);
  const auto full_trainings = 1 + std::ssize(result.finalists) * race_seeds_;
  result.trainings =
      static_cast<double>(full_trainings * training_.epochs + place(result.fine_tunes, kFineTuneEpochs)) /
      kEpochsPerTraining;
  return result;
}

// Rivals share their seeds. A tie goes to the earlier, so to no augmentation first.
void AutoGda::race(Device& device, const Task& task, const GraphView& view, SearchResult& result,
                   Progress& progress) const {
  const std::vector<std::uint64_t> seeds = Random(settings_.seed, Stream::kRaceSeeds).seeds(race_seeds_);
  std::vector<Trial> trials;
  for (const Finalist& finalist : result.finalists)
    std::ranges::move(trials_of(rules_for(finalist.policy), seeds), std::back_inserter(trials));
  int received = 0;
  Trainer(device, task, view, training_, static_cast<int>(trials.size()))
      .train(
          trials,
          [&](const Outcome& outcome) { result.finalists[received++ / race_seeds_].val += outcome.val / race_seeds_; },
          progress.counter());
  result.winner =
      static_cast<int>(std::ranges::max_element(result.finalists, {}, &Finalist::val) - result.finalists.begin());
}

}  // namespace gda
