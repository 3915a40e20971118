// Searchers that know nothing of what they tune: a point has a whole number from 0 to below its size in each dimension.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/random.hpp"

namespace gda {

enum class SearcherKind { kPpo, kRandom, kTpe, kEs };
inline constexpr std::array<std::string_view, 4> kSearcherNames{"ppo", "random", "tpe", "es"};

using GridPoint = std::vector<int>;

class GridSearcher {
 public:
  virtual ~GridSearcher() = default;
  // Points to be tried side by side.
  virtual std::vector<GridPoint> ask(int count) = 0;
  // Higher is better.
  virtual void tell(const GridPoint& /*point*/, double /*score*/) {}
  // The point that it has come to favour, tried or not, if it has a notion of that.
  virtual std::optional<GridPoint> favourite() const { return {}; }
};

std::unique_ptr<GridSearcher> random_searcher(std::vector<int> sizes, Random random);
// The tree-structured Parzen estimator (Bergstra et al., 2011), with the defaults of Optuna 2.10.
std::unique_ptr<GridSearcher> tpe_searcher(std::vector<int> sizes, Random random);
// An evolution strategy with mirrored samples and ranked scores (Salimans et al., 2017), which starts in the middle.
// It must be told of the points in the order in which it gave them.
std::unique_ptr<GridSearcher> evolution_searcher(std::vector<int> sizes, Random random);
// Any but PPO, which runs its own loop.
std::unique_ptr<GridSearcher> grid_searcher(SearcherKind kind, std::vector<int> sizes, Random random);

}  // namespace gda
