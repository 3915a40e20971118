#include "augment/neighbours.hpp"

#include <algorithm>
#include <numeric>

#include "core/random.hpp"

namespace gda {
namespace {

// A finder appends the rows from `first` to below `last`.
using Finder = std::function<void(int first, int last, Csr& rows)>;

void append_rows(Csr& rows, const Csr& more) {
  const int before = rows.entries();
  rows.indices.insert(rows.indices.end(), more.indices.begin(), more.indices.end());
  for (const int end : std::span(more.offsets).subspan(1)) rows.offsets.push_back(before + end);
}

Csr find_in_parts(Device& device, int nodes, const Finder& find) {
  constexpr int kParts = 64;
  std::vector<Csr> parts(kParts);
  device.for_each_job(kParts, place(nodes + 1, kChunk), [&](int part) {
    find(static_cast<int>(place(part, nodes) / kParts), static_cast<int>(place(part + 1, nodes) / kParts), parts[part]);
  });
  Csr rows{nodes, nodes};
  for (const Csr& part : parts) append_rows(rows, part);
  return rows;
}

// dots += value * a column
void add_column(const Csr& columns, int column, float value, std::vector<float>& dots) {
  const float* values = columns.values.data() + columns.offsets[column];
  const std::span<const int> rows = columns.row(column);
  if (rows.size() == dots.size()) {
    for (std::size_t at = 0; at < rows.size(); ++at) dots[at] += value * values[at];
  } else {
    for (std::size_t at = 0; at < rows.size(); ++at) dots[rows[at]] += value * values[at];
  }
}

Csr most_alike_of_all(Device& device, const Csr& features) {
  const Csr columns = transposed(features);
  return find_in_parts(device, features.rows, [&](int first, int last, Csr& rows) {
    std::vector<float> dots(features.rows);
    for (int node = first; node < last; ++node) {
      for (int entry = features.offsets[node]; entry < features.offsets[node + 1]; ++entry)
        add_column(columns, features.indices[entry], features.values[entry], dots);
      dots[node] = 0;
      // Nodes often have equal features. Each looks at those after it first, or all would choose the same few.
      std::vector<Scored> best;
      for (int step = 0, other = node; step < features.rows;
           ++step, other = other + 1 < features.rows ? other + 1 : 0) {
        const float dot = std::exchange(dots[other], 0);
        if (dot <= (best.size() < kMostNeighbours ? 0 : best.back().score)) continue;
        if (best.size() == kMostNeighbours) best.pop_back();
        best.insert(std::ranges::upper_bound(best, dot, std::greater(), &Scored::score), {other, dot});
      }
      for (const Scored& found : best) rows.indices.push_back(found.node);
      rows.offsets.push_back(static_cast<int>(rows.indices.size()));
    }
  });
}

// The push method of Andersen, Chung and Lang (2006), whose work for a node does not grow with the graph.
class PageRank {
 public:
  explicit PageRank(const Graph& graph) : graph_(graph), received_(graph.node_count()), waiting_(graph.node_count()) {}

  std::vector<Scored> from(int source) {
    std::vector<int> reached{source};
    std::vector<int> queue{source};
    received_[source] = waiting_[source] = 1;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const int node = queue[next];
      const float share =
          (1 - kRestart) * std::exchange(waiting_[node], 0) / static_cast<float>(std::max(1, graph_.degree(node)));
      for (const int other : graph_.neighbours(node)) {
        const float least = kLeastPerEdge * static_cast<float>(graph_.degree(other));
        if (received_[other] == 0) reached.push_back(other);
        if (waiting_[other] < least && waiting_[other] + share >= least) queue.push_back(other);
        received_[other] += share;
        waiting_[other] += share;
      }
    }
    std::vector<Scored> visited;
    for (const int node : reached) {
      if (node != source && !std::ranges::binary_search(graph_.neighbours(source), node))
        visited.push_back({node, received_[node] / std::sqrt(static_cast<float>(graph_.degree(node)))});
      received_[node] = waiting_[node] = 0;
    }
    return visited;
  }

 private:
  static constexpr float kRestart = 0.15F;
  static constexpr float kLeastPerEdge = 3e-4F;

  const Graph& graph_;
  std::vector<float> received_;
  std::vector<float> waiting_;
};

}  // namespace

void append_best(Csr& rows, std::vector<Scored>& candidates) {
  std::ranges::sort(candidates, {}, [](const Scored& one) { return std::pair(-one.score, one.node); });
  const auto distinct = std::ranges::unique(candidates, {}, &Scored::node).begin() - candidates.begin();
  for (const Scored& one : std::span(candidates).first(std::min<std::size_t>(distinct, kMostNeighbours)))
    rows.indices.push_back(one.node);
  rows.offsets.push_back(static_cast<int>(rows.indices.size()));
}

std::vector<float> edge_dots(const Graph& graph, const Csr& features) {
  std::vector<float> dots;
  std::vector<float> own(features.columns);
  for (int node = 0; node < features.rows; ++node) {
    for (int entry = features.offsets[node]; entry < features.offsets[node + 1]; ++entry)
      own[features.indices[entry]] = features.values[entry];
    for (const int other : graph.neighbours(node)) {
      if (other < node) continue;
      double dot = 0;
      for (int entry = features.offsets[other]; entry < features.offsets[other + 1]; ++entry)
        dot += own[features.indices[entry]] * features.values[entry];
      dots.push_back(static_cast<float>(dot));
    }
    for (const int column : features.row(node)) own[column] = 0;
  }
  return dots;
}

Csr most_alike(Device& device, const Csr& features, std::uint64_t seed, double most_work) {
  constexpr int kSmallestBlock = 1024;
  const int nodes = features.rows;
  std::vector<double> sizes(features.columns);
  for (const int column : features.indices) ++sizes[column];
  const double work = std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), std::pow(nodes, 2));
  const auto blocks =
      static_cast<int>(std::clamp<double>(std::ceil(work / most_work), 1, std::max(1, nodes / kSmallestBlock)));

  std::vector<int> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  Random(seed, Stream::kNeighbourBlocks).shuffle(order);
  Csr in_order{nodes, nodes};
  for (int block = 0; block < blocks; ++block) {
    const std::span own(order.begin() + place(block, nodes) / blocks, order.begin() + place(block + 1, nodes) / blocks);
    Csr found = most_alike_of_all(device, select_rows(features, own));
    for (int& other : found.indices) other = own[other];
    append_rows(in_order, found);
  }
  std::vector<int> place_of(nodes);
  for (int index = 0; index < nodes; ++index) place_of[order[index]] = index;
  return select_rows(in_order, place_of);
}

Csr most_visited(Device& device, const Graph& graph) {
  return find_in_parts(device, graph.node_count(), [&](int first, int last, Csr& rows) {
    PageRank rank(graph);
    for (int node = first; node < last; ++node) {
      std::vector<Scored> visited = rank.from(node);
      append_best(rows, visited);
    }
  });
}

}  // namespace gda
