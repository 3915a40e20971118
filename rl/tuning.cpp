#include "rl/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rl/grid_searcher.hpp"

namespace gda {
namespace {

constexpr int kGeneration = 4;

void check_given(const Method& method, const std::string& name, double value) {
  const auto dial = std::ranges::find(method.dials, name, &Dial::name);
  if (dial == method.dials.end()) {
    std::vector<std::string_view> names(method.dials.size());
    std::ranges::transform(method.dials, names.begin(), &Dial::name);
    throw InputError(fmt::format("--method {} has no setting '{}'; it has {}{}", method.name, name,
                                 fmt::join(names, ", "), names.empty() ? "none" : ""));
  }
  if (!(value >= dial->least && value <= dial->most))
    throw InputError(
        fmt::format("{} of {} is from {} to {}, not {}", name, method.name, dial->least, dial->most, value));
  if (dial->step > 0 && std::abs(std::remainder(value, dial->step)) > 1e-6 * dial->step)
    throw InputError(fmt::format("{} of {} is a multiple of {}, and {} is not", name, method.name, dial->step, value));
}

// Every point in turn.
class Sweep final : public GridSearcher {
 public:
  explicit Sweep(std::vector<int> sizes) : sizes_(std::move(sizes)) {}
  std::vector<GridPoint> ask(int count) override {
    std::vector<GridPoint> points(count);
    for (GridPoint& point : points) {
      int rest = asked_++;
      for (const int size : sizes_) point.push_back(std::exchange(rest, rest / size) % size);
    }
    return points;
  }

 private:
  std::vector<int> sizes_;
  int asked_ = 0;
};

}  // namespace

Tuner::Tuner(const Method& method, const std::map<std::string, double>& given, std::optional<int> trials)
    : seeds_(method.tuning_seeds), trials_(trials.value_or(method.tuning_trials)) {
  for (const auto& [name, value] : given) check_given(method, name, value);
  double settings = 1;
  for (const Dial& dial : method.dials) {
    const auto fixed = given.find(std::string(dial.name));
    settings *= static_cast<double>(
        choices_.emplace_back(fixed == given.end() ? dial.tried : std::vector{fixed->second}).size());
  }
  tries_all_ = settings <= trials_ || settings == 1;
  if (tries_all_) trials_ = settings == 1 ? 0 : static_cast<int>(settings);
}

Tuned Tuner::run(Baseline& baseline, std::uint64_t seed) const {
  std::vector<int> sizes;
  for (const std::vector<double>& choices : choices_) sizes.push_back(static_cast<int>(choices.size()));
  const auto values_at = [&](const GridPoint& point) {
    std::vector<double> values;
    for (std::size_t dial = 0; dial < point.size(); ++dial) values.push_back(choices_[dial][point[dial]]);
    return values;
  };
  const std::unique_ptr<GridSearcher> searcher =
      tries_all_ ? std::make_unique<Sweep>(sizes) : tpe_searcher(sizes, Random(seed, Stream::kAgent));
  // Rivals share their seeds, which are not those of the final trainings.
  const std::vector<std::uint64_t> seeds = Random(seed, Stream::kTuningSeeds).seeds(seeds_);

  Tuned tuned{values_at(GridPoint(sizes.size()))};
  std::vector<TuningTrial>& trials = tuned.trials;
  while (std::ssize(trials) < trials_) {
    const auto first = static_cast<int>(trials.size());
    const std::vector<GridPoint> points = searcher->ask(std::min(kGeneration, trials_ - first));
    std::vector<Candidate> candidates;
    for (const GridPoint& point : points) {
      trials.push_back({values_at(point)});
      for (const std::uint64_t own : seeds) candidates.push_back({own, trials.back().values});
    }
    int received = 0;
    baseline.train(candidates, [&](const Trained& trained) {
      trials[first + received++ / seeds_].val += trained.outcome.val / seeds_;
    });
    for (std::size_t index = 0; index < points.size(); ++index)
      searcher->tell(points[index], trials[first + index].val);
  }
  if (!trials.empty()) tuned.values = std::ranges::max_element(trials, {}, &TuningTrial::val)->values;
  return tuned;
}

}  // namespace gda
