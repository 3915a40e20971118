#include <algorithm>
#include <deque>
#include <span>

#include "rl/grid_searcher.hpp"

namespace gda {
namespace {

class Evolution final : public GridSearcher {
 public:
  Evolution(std::vector<int> sizes, Random random) : sizes_(std::move(sizes)), random_(random) {
    for (const int size : sizes_) mean_.push_back((size - 1) / 2.0);
  }

  std::vector<GridPoint> ask(int count) override {
    constexpr double kSpread = 0.15;  // of a dimension's size
    std::vector<GridPoint> points;
    for (int index = 0; index < count; ++index) {
      mirrors_ = !mirrors_;
      step_.resize(sizes_.size());
      for (std::size_t at = 0; at < step_.size(); ++at)
        step_[at] = mirrors_ ? -step_[at] : kSpread * sizes_[at] * random_.normal();
      if (!mirrors_) untold_steps_.push_back(step_);
      points.push_back(nearest(step_));
    }
    return points;
  }

  // Each pair moves the mean towards its better half, by how far apart they rank among the latest scores.
  void tell(const GridPoint& /*point*/, double score) override {
    constexpr std::size_t kRanked = 32;
    constexpr double kRate = 0.7;
    scores_.push_back(std::isnan(score) ? -HUGE_VAL : score);
    if (scores_.size() % 2 == 1) return;
    const std::span latest = std::span(scores_).last(std::min(scores_.size(), kRanked));
    const auto rank = [&](double own) {
      return static_cast<double>(std::ranges::count_if(latest, [&](double other) { return other < own; })) /
             static_cast<double>(latest.size());
    };
    const double lead = rank(latest[latest.size() - 2]) - rank(latest.back());
    for (std::size_t at = 0; at < mean_.size(); ++at)
      mean_[at] = std::clamp<double>(mean_[at] + kRate * lead * untold_steps_.front()[at], 0, sizes_[at] - 1);
    untold_steps_.pop_front();
  }

  std::optional<GridPoint> favourite() const override { return nearest(std::vector<double>(mean_.size())); }

 private:
  GridPoint nearest(const std::vector<double>& step) const {
    GridPoint point;
    for (std::size_t at = 0; at < mean_.size(); ++at)
      point.push_back(std::clamp(static_cast<int>(std::lround(mean_[at] + step[at])), 0, sizes_[at] - 1));
    return point;
  }

  std::vector<int> sizes_;
  Random random_;
  std::vector<double> mean_;
  std::vector<double> step_;  // of the last point
  bool mirrors_ = true;       // whether that was the second of its pair
  std::deque<std::vector<double>> untold_steps_;
  std::vector<double> scores_;
};

}  // namespace

std::unique_ptr<GridSearcher> evolution_searcher(std::vector<int> sizes, Random random) {
  return std::make_unique<Evolution>(std::move(sizes), random);
}

}  // namespace gda
