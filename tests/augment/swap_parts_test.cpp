// Each step of motif swapping against an independent reference.
#include <doctest/doctest.h>

#include <Eigen/Core>
#include <map>

#include "augment/swap/auction.hpp"
#include "augment/swap/graft.hpp"
#include "augment/swap/heat_signatures.hpp"
#include "augment/swap/motifs.hpp"
#include "augment/swap/weisfeiler_lehman.hpp"
#include "core/hash.hpp"
#include "tests/support/collections.hpp"

namespace gda::test {
namespace {

struct GoldenCut {
  int nodes;
  int reach;
  double cut;
};
struct GoldenAuction {
  int bidders;
  int objects;
  int levels;
  double total;
};
#include "tests/augment/scipy_swap.inc"

int scrambled(std::uint32_t number) { return static_cast<int>(number * 2654435761U >> 8); }

Graph graph_of(int nodes, int reach) {
  std::vector<Edge> edges;
  for (int node = 1; node < nodes; ++node) {
    for (int turn = 0; turn < (reach > 0 ? 2 : 1); ++turn) {
      const int draw = scrambled(node * node + turn);
      edges.push_back({node, reach > 0 ? node - 1 - draw % std::min(node, reach) : draw % node / 3});
    }
  }
  return {nodes, edges};
}

double normalised_cut(const Graph& graph, const std::vector<std::vector<int>>& motifs) {
  double total = 0;
  for (const std::vector<int>& motif : motifs) {
    double volume = 0;
    for (const int node : motif) volume += graph.degree(node);
    total += 1 - 2 * graph.induced(motif).edge_count() / volume;
  }
  return total;
}

TEST_CASE("motifs cut a graph as well as scikit-learn's clusters do") {
  double ratios = 0;
  for (const GoldenCut& golden : kCuts) {
    INFO(golden.nodes, " nodes, reach ", golden.reach);
    const Graph graph = graph_of(golden.nodes, golden.reach);
    Random random(0);
    const auto motifs = find_motifs(graph, 5, random);
    CHECK(motifs.size() == 5);
    const double ratio = normalised_cut(graph, motifs) / golden.cut;
    CHECK(ratio < 1.15);  // k-means has local optima, and a repeated eigenvalue has many bases
    ratios += ratio;
  }
  CHECK(ratios / std::size(kCuts) < 1.01);
}

TEST_CASE("motifs share out the nodes of any graph, and cut nothing if it has enough components") {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const int count = 2 + round % 11;
    const Graph graph = awkward_graph(count + 1 + random.below(150), random);
    const auto motifs = find_motifs(graph, count, random);
    std::vector<int> all;
    for (const std::vector<int>& motif : motifs) {
      CHECK((!motif.empty() && std::ranges::is_sorted(motif)));
      all.insert(all.end(), motif.begin(), motif.end());
    }
    std::ranges::sort(all);
    CHECK((all == all_below(graph.node_count()) && std::ssize(motifs) == count));
  }
  for (const int paths : {4, 5, 40}) {
    std::vector<Edge> edges;
    for (int node = paths; node < 200; ++node) edges.push_back({node, node - paths});
    const Graph graph(200, edges);
    CHECK(normalised_cut(graph, find_motifs(graph, 5, random)) <
          (paths < 5 ? 0.042 : 1e-9));  // a path halved is 2 / 49
  }
}

// By scaling and squaring a Taylor series.
Eigen::MatrixXd heat_kernel(const Graph& graph, double time) {
  constexpr int kSquarings = 20;
  const Eigen::MatrixXd one = Eigen::MatrixXd::Identity(graph.node_count(), graph.node_count());
  Eigen::MatrixXd step = one;
  for (const auto [source, target] : graph.edges())
    step(source, target) = step(target, source) = -1 / std::sqrt(graph.degree(source) * graph.degree(target));
  step *= -time / (1 << kSquarings);
  Eigen::MatrixXd kernel = one + step + step.lazyProduct(step) / 2;
  for (int round = 0; round < kSquarings; ++round) kernel = kernel.lazyProduct(kernel).eval();
  return kernel;
}

TEST_CASE("heat signatures are the diagonal of the dense exponential") {
  Random random(2);
  for (int round = 0; round < 16; ++round) {
    const Graph graph = awkward_graph(1 + 3 * round, random);
    const Matrix signatures = heat_signatures(graph);
    for (const int index : {0, 7, 12, 15}) {
      const Eigen::MatrixXd kernel = heat_kernel(graph, std::pow(10, -1 + index / 5.0));
      for (int node = 0; node < graph.node_count(); ++node)
        CHECK(std::abs(signatures.row(node)[index] - kernel(node, node)) < 2e-5);
    }
  }
}

// As the method is published: sorted lists of labels, and one dictionary.
double subtree_kernel(const std::array<const Graph*, 2>& graphs) {
  std::map<std::vector<int>, int> dictionary;
  std::array<std::map<std::pair<int, int>, double>, 2> counts;
  for (const int side : {0, 1}) {
    const Graph& graph = *graphs[side];
    std::vector<int> labels;
    for (int node = 0; node < graph.node_count(); ++node) labels.push_back(node % 2);
    for (int round = 0; round <= 5; ++round) {
      std::vector<int> next;
      for (int node = 0; node < graph.node_count(); ++node) {
        ++counts[side][{round, labels[node]}];
        std::vector<int> word;
        for (const int neighbour : graph.neighbours(node)) word.push_back(labels[neighbour]);
        std::ranges::sort(word);
        word.insert(word.end(), {labels[node], round});
        next.push_back(dictionary.try_emplace(word, dictionary.size()).first->second);
      }
      labels = next;
    }
  }
  const auto dot = [&](int one, int other) {
    double sum = 0;
    for (const auto& [label, count] : counts[one])
      sum += counts[other].contains(label) ? count * counts[other][label] : 0;
    return sum;
  };
  return dot(0, 1) / std::sqrt(dot(0, 0) * dot(1, 1));
}

TEST_CASE("hashed relabelling gives the subtree kernel") {
  const auto counts_of = [](const Graph& graph) {
    Colours colours;
    for (int node = 0; node < graph.node_count(); ++node)
      colours.push_back(hash_of(std::array{static_cast<float>(node % 2)}));
    return SubtreeCounts(graph, colours);
  };
  Random random(3);
  for (int round = 0; round < 200; ++round) {
    const Graph one = awkward_graph(1 + random.below(20), random), other = awkward_graph(1 + random.below(20), random);
    CHECK(counts_of(one).similarity(counts_of(other)) ==
          doctest::Approx(subtree_kernel({&one, &other})).epsilon(1e-12));
  }
}

TEST_CASE("the auction's total is SciPy's best, and it takes no object more often than it must") {
  for (const GoldenAuction& golden : kAuctions) {
    Matrix benefits{golden.bidders, golden.objects};
    for (int at = 0; at < golden.bidders * golden.objects; ++at)
      benefits.values.push_back(scrambled(at * at) % golden.levels);
    const std::vector<int> objects = best_assignment(benefits);
    double total = 0;
    for (int bidder = 0; bidder < golden.bidders; ++bidder) {
      total += benefits.row(bidder)[objects[bidder]];
      CHECK(std::ranges::count(objects, objects[bidder]) <= (golden.bidders - 1) / golden.objects + 1);
    }
    REQUIRE(golden.bidders * golden.levels * kAuctionTolerance < 1);
    CHECK(total == golden.total);
  }
}

TEST_CASE("the auction matches a look at every assignment") {
  Random random(4);
  for (int round = 0; round < 300; ++round) {
    const int objects = 2 + random.below(5);
    Matrix benefits = Matrix::zeros(1 + random.below(objects), objects);
    for (float& value : benefits.values) value = random.below(1 + round % 30);
    const auto total_of = [&](const std::vector<int>& taken) {
      double total = 0;
      for (int bidder = 0; bidder < benefits.rows; ++bidder) total += benefits.row(bidder)[taken[bidder]];
      return total;
    };
    std::vector<int> order = all_below(objects);
    double best = total_of(order);
    while (std::ranges::next_permutation(order).found) best = std::max(best, total_of(order));
    CHECK(total_of(best_assignment(benefits)) == best);
  }
}

// A node's value is `first` plus its number, and an edge's is 1,000 times its source's plus its target's.
SmallGraph numbered(int first, int nodes, const std::vector<Edge>& edges) {
  SmallGraph small{Graph(nodes, edges), {nodes, 1}, {2 * static_cast<int>(edges.size()), 1}};
  for (int node = 0; node < nodes; ++node) {
    small.node_values.values.push_back(first + node);
    for (const int other : small.graph.neighbours(node))
      small.edge_values.values.push_back(1000 * (first + node) + first + other);
  }
  return small;
}

TEST_CASE("a graft stitches cut edges to the likest nodes, even too few, and values travel") {
  const SmallGraph host = numbered(10, 4, {{0, 1}, {1, 2}, {2, 3}, {0, 2}});
  const SmallGraph donor = numbered(20, 6, {{1, 4}, {0, 1}, {2, 4}, {3, 4}, {0, 5}});
  const std::vector removed{1, 3}, added{1, 4};
  // The donor's 0 is like the host's 2, and its 2 and 3 are like the host's 0.
  const SmallGraph child =
      graft({host, removed}, {donor, added}, [](std::span<const int> donors, std::span<const int> hosts) {
        CHECK((std::ranges::equal(donors, std::array{0, 2, 3}) && std::ranges::equal(hosts, std::array{0, 2})));
        return Matrix{3, 2, {0, 1, 1, 0, 1, 0}};
      });
  CHECK((child.graph == Graph(4, std::vector<Edge>{{0, 1}, {2, 3}, {1, 2}, {0, 3}})));
  CHECK((child.node_values == Matrix{4, 1, {10, 12, 21, 24}}));
  CHECK((child.edge_values == Matrix{8, 1, {10012, 22024, 12010, 20021, 21020, 21024, 24022, 24021}}));
}

}  // namespace
}  // namespace gda::test
