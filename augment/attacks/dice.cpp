#include "augment/attacks/dice.hpp"

#include <set>

#include "core/random.hpp"

namespace gda {
namespace {

// Numbers the pairs of labelled nodes of different classes, so that a rare class costs no retries.
class CrossPairs {
 public:
  explicit CrossPairs(std::span<const int> labels) {
    for (int node = 0; node < std::ssize(labels); ++node) {
      if (labels[node] >= 0) nodes_.push_back(node);
    }
    const auto label_of = [&](int node) { return labels[node]; };
    std::ranges::stable_sort(nodes_, {}, label_of);
    // A node pairs with all those of earlier classes.
    for (const int node : nodes_)
      firsts_.push_back(firsts_.back() +
                        (std::ranges::lower_bound(nodes_, labels[node], {}, label_of) - nodes_.begin()));
  }

  std::int64_t size() const { return firsts_.back(); }
  Edge operator[](std::int64_t number) const {
    const auto own = std::ranges::upper_bound(firsts_, number) - firsts_.begin() - 1;
    const auto [low, high] = std::minmax(nodes_[own], nodes_[number - firsts_[own]]);
    return {low, high};
  }

 private:
  std::vector<int> nodes_;
  std::vector<std::int64_t> firsts_{0};
};

}  // namespace

std::vector<Edge> dice_flips(const Graph& graph, std::span<const int> labels, int count, std::uint64_t seed) {
  const CrossPairs pairs(labels);
  std::int64_t missing = pairs.size();
  std::vector<Edge> inner;
  for (const Edge edge : graph.edges()) {
    if (labels[edge.source] < 0 || labels[edge.target] < 0) continue;
    if (labels[edge.source] == labels[edge.target])
      inner.push_back(edge);
    else
      --missing;
  }
  Random random(seed, Stream::kAttack);
  random.shuffle(inner);

  std::vector<Edge> flips;
  std::set<Edge> added;
  while (std::ssize(flips) < count && (missing > 0 || !inner.empty())) {
    if (!inner.empty() && (missing == 0 || random.below(2) == 0)) {
      flips.push_back(inner.back());
      inner.pop_back();
      continue;
    }
    const auto draw = [&] { return pairs[static_cast<std::int64_t>(random.bits() % pairs.size())]; };
    Edge edge = draw();
    while (graph.has(edge) || !added.insert(edge).second) edge = draw();
    flips.push_back(edge);
    --missing;
  }
  return flips;
}

}  // namespace gda
