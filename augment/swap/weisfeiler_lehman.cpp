#include "augment/swap/weisfeiler_lehman.hpp"

#include <cmath>
#include <numeric>

#include "core/hash.hpp"

namespace gda {
namespace {

constexpr int kRounds = 5;

Colours refined(const Graph& graph, const Colours& colours) {
  Colours next(colours.size());
  for (int node = 0; node < graph.node_count(); ++node) {
    std::uint64_t sum = mixed(~colours[node]);
    for (const int neighbour : graph.neighbours(node)) sum += colours[neighbour];
    next[node] = mixed(sum);
  }
  return next;
}

}  // namespace

SubtreeCounts::SubtreeCounts(const Graph& graph, Colours colours) {
  Colours all = colours;
  for (int round = 0; round < kRounds; ++round) {
    colours = refined(graph, colours);
    all.insert(all.end(), colours.begin(), colours.end());
  }
  std::ranges::sort(all);
  for (const std::uint64_t label : all) {
    if (counts_.empty() || counts_.back().first != label) counts_.emplace_back(label, 0);
    length_ += 2 * counts_.back().second++ + 1;
  }
  length_ = std::sqrt(length_);
}

double SubtreeCounts::similarity(const SubtreeCounts& other) const {
  std::int64_t dot = 0;
  for (auto own = counts_.begin(), others = other.counts_.begin();
       own != counts_.end() && others != other.counts_.end();) {
    if (own->first == others->first) dot += std::int64_t{own->second} * others->second;
    const bool own_moves = own->first <= others->first;
    others += static_cast<int>(others->first <= own->first);
    own += static_cast<int>(own_moves);
  }
  return static_cast<double>(dot) / (length_ * other.length_);
}

std::uint64_t fingerprint(const SmallGraph& graph, int node_columns) {
  node_columns = std::min(node_columns, graph.node_values.columns);
  const std::vector<int>& offsets = graph.graph.adjacency().offsets;
  Colours colours;
  for (int node = 0; node < graph.graph.node_count(); ++node) {
    std::uint64_t sum = mixed(hash_of(graph.node_values.row(node).first(node_columns)) + graph.graph.degree(node));
    for (int entry = offsets[node]; graph.edge_values.columns > 0 && entry < offsets[node + 1]; ++entry)
      sum += hash_of(graph.edge_values.row(entry));
    colours.push_back(mixed(sum));
  }
  for (int round = 1; round < kRounds; ++round) colours = refined(graph.graph, colours);
  return std::accumulate(colours.begin(), colours.end(), std::uint64_t{0});
}

}  // namespace gda
