#include "rl/grid_searcher.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gda {
namespace {

class RandomSearcher : public GridSearcher {
 public:
  RandomSearcher(std::vector<int> sizes, Random random) : sizes_(std::move(sizes)), random_(random) {}

  std::vector<GridPoint> ask(int count) override {
    std::vector<GridPoint> points(count);
    for (GridPoint& point : points) {
      for (const int size : sizes_) point.push_back(random_.below(size));
    }
    return points;
  }

 protected:
  std::vector<int> sizes_;
  Random random_;
};

// The trials of a group that have one value. Only the oldest and the newest have a gap to a sorted neighbour.
struct Pile {
  double centre = 0;
  int count = 0;
  double oldest = 0;  // weights
  double between = 0;
  double newest = 0;
};

// Adds a normal distribution, cut off at the grid's ends and rounded to whole numbers.
void add_normal(std::vector<double>& chances, double centre, double deviation, double weight) {
  if (weight == 0) return;
  constexpr double kReach = 6;
  const auto below = [&](double value) { return std::erf((value - centre) / deviation / std::numbers::sqrt2); };
  const auto size = static_cast<int>(chances.size());
  const double scale = weight / (below(size - 0.5) - below(-0.5));
  const int first = std::max(0, static_cast<int>(centre - kReach * deviation));
  const int last = std::min(size - 1, static_cast<int>(centre + kReach * deviation) + 1);
  double lower = below(first - 0.5);
  for (int value = first; value <= last; ++value) {
    const double upper = below(value + 0.5);
    chances[value] += scale * (upper - std::exchange(lower, upper));
  }
}

// The newest trials weigh 1, and older ones ramp up to that.
double age_weight(int index, int count) {
  constexpr int kNewest = 25;
  const int ramp = count - kNewest;
  if (index >= ramp) return 1;
  return 1.0 / count + (ramp > 1 ? (1 - 1.0 / count) * index / (ramp - 1) : 0);
}

// A chance for each value, up to a factor: a normal for each of `values`, oldest first, and a wide one as the prior.
std::vector<double> parzen_estimate(const std::vector<int>& values, int size) {
  const auto count = static_cast<int>(values.size());
  std::vector<Pile> piles(size);
  for (int index = 0; index < count; ++index) {
    Pile& pile = piles[values[index]];
    pile.centre = values[index];
    pile.between += pile.newest;
    (pile.count++ == 0 ? pile.oldest : pile.newest) = age_weight(index, count);
  }
  std::erase_if(piles, [](const Pile& pile) { return pile.count == 0; });
  const double middle = (size - 1) / 2.0;
  piles.insert(std::ranges::lower_bound(piles, middle, {}, &Pile::centre), Pile{middle});

  std::vector<double> chances(size);
  add_normal(chances, middle, size, 1);
  const double narrowest = static_cast<double>(size) / std::min(100, 2 + count);
  for (std::size_t index = 0; index < piles.size(); ++index) {
    const Pile& pile = piles[index];
    const double left = index == 0 ? 0 : pile.centre - piles[index - 1].centre;
    const double right = index + 1 == piles.size() ? 0 : piles[index + 1].centre - pile.centre;
    add_normal(chances, pile.centre, std::max({narrowest, left, pile.count == 1 ? right : 0}), pile.oldest);
    add_normal(chances, pile.centre, narrowest, pile.between);
    add_normal(chances, pile.centre, std::max(narrowest, right), pile.newest);
  }
  return chances;
}

class Tpe final : public RandomSearcher {
 public:
  using RandomSearcher::RandomSearcher;

  std::vector<GridPoint> ask(int count) override {
    constexpr int kRandomTrials = 10;
    if (std::ssize(scores_) < kRandomTrials) return RandomSearcher::ask(count);
    const std::vector<bool> is_good = good_trials();
    std::vector<GridPoint> points(count);
    for (std::size_t dimension = 0; dimension < sizes_.size(); ++dimension) {
      std::vector<int> good;
      std::vector<int> bad;
      for (std::size_t trial = 0; trial < scores_.size(); ++trial)
        (is_good[trial] ? good : bad).push_back(values_[dimension][trial]);
      const std::vector<double> if_good = parzen_estimate(good, sizes_[dimension]);
      const std::vector<double> if_bad = parzen_estimate(bad, sizes_[dimension]);
      for (GridPoint& point : points) point.push_back(most_promising(if_good, if_bad));
    }
    return points;
  }

  void tell(const GridPoint& point, double score) override {
    values_.resize(sizes_.size());
    for (std::size_t dimension = 0; dimension < point.size(); ++dimension)
      values_[dimension].push_back(point[dimension]);
    scores_.push_back(std::isnan(score) ? -HUGE_VAL : score);
  }

 private:
  std::vector<bool> good_trials() const {
    constexpr std::size_t kMostGood = 25;
    std::vector<int> order(scores_.size());
    std::iota(order.begin(), order.end(), 0);
    const auto last = order.begin() + static_cast<int>(std::min((order.size() + 9) / 10, kMostGood));
    std::ranges::nth_element(order, last, {}, [&](int trial) { return std::pair(-scores_[trial], trial); });
    std::vector<bool> is_good(order.size());
    std::for_each(order.begin(), last, [&](int trial) { is_good[trial] = true; });
    return is_good;
  }

  int most_promising(const std::vector<double>& if_good, const std::vector<double>& if_bad) {
    constexpr int kCandidates = 24;
    std::vector<double> cumulative(if_good.size());
    std::partial_sum(if_good.begin(), if_good.end(), cumulative.begin());
    int best = -1;
    for (int candidate = 0; candidate < kCandidates; ++candidate) {
      const auto drawn =
          std::upper_bound(cumulative.begin(), cumulative.end() - 1, random_.uniform() * cumulative.back());
      const auto value = static_cast<int>(drawn - cumulative.begin());
      if (best < 0 || if_good[value] / if_bad[value] > if_good[best] / if_bad[best]) best = value;
    }
    return best;
  }

  std::vector<std::vector<int>> values_;  // by dimension, then trial
  std::vector<double> scores_;
};

}  // namespace

std::unique_ptr<GridSearcher> random_searcher(std::vector<int> sizes, Random random) {
  return std::make_unique<RandomSearcher>(std::move(sizes), random);
}

std::unique_ptr<GridSearcher> tpe_searcher(std::vector<int> sizes, Random random) {
  return std::make_unique<Tpe>(std::move(sizes), random);
}

std::unique_ptr<GridSearcher> grid_searcher(SearcherKind kind, std::vector<int> sizes, Random random) {
  const auto make = kind == SearcherKind::kTpe  ? tpe_searcher
                    : kind == SearcherKind::kEs ? evolution_searcher
                                                : random_searcher;
  return make(std::move(sizes), random);
}

}  // namespace gda
