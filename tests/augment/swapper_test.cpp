// The properties of swapped graphs and of views, on generated graphs.
#include "augment/swap/swapper.hpp"

#include <doctest/doctest.h>

#include <set>

#include "augment/collections/views.hpp"
#include "core/components.hpp"
#include "cpu/device.hpp"
#include "tests/support/collections.hpp"

namespace gda::test {
namespace {

bool is_simple(const Graph& graph) { return graph == Graph(graph.node_count(), graph.edges()); }

Offspring grown(const Collection& collection, const std::vector<int>& graphs, const Growth& growth, int threads = 2) {
  LabelledNodes parents{graphs};
  for (const int graph : graphs) parents.labels.push_back(collection.labels[graph]);
  return Swapper(*open_cpu(threads), collection, kUsualMotifs, 0).grow(parents, growth);
}

// How many of the child's first nodes are that parent's, in order. Attributes are random, so they tell nodes apart.
int inherited(const SmallGraph& child, int first, const SmallGraph& parent) {
  std::vector<int> own, theirs;
  for (int node = 0; node < parent.graph.node_count() && first + std::ssize(own) < child.graph.node_count(); ++node) {
    const int next = first + static_cast<int>(own.size());
    if (!std::ranges::equal(child.node_values.row(next), parent.node_values.row(node))) continue;
    own.push_back(next);
    theirs.push_back(node);
  }
  CHECK((child.graph.induced(own) == parent.graph.induced(theirs)));
  return static_cast<int>(own.size());
}

TEST_CASE("children are simple, new, and parts of two given graphs of their class, whatever the threads") {
  for (const int kind : {0, 1, 2}) {
    const Collection collection = awkward_collection(90, 3, kind > 0, kind);
    const Growth growth{200, kind == 2};
    const Offspring offspring = grown(collection, all_below(60), growth);
    CHECK((offspring.wanted == 120 && offspring.children.size() == 120));
    std::set<std::uint64_t> prints;
    for (int graph = 0; graph < 60; ++graph) prints.insert(fingerprint(collection.graphs[graph]));
    for (const Child& child : offspring.children) {
      const auto [host, donor] = child.parents;
      CHECK((host != donor && std::max(host, donor) < 60));
      CHECK((collection.labels[host] == child.label && collection.labels[donor] == child.label));
      CHECK(is_simple(child.graph.graph));
      CHECK(child.graph.edge_values.values.size() == (kind > 0 ? child.graph.graph.adjacency().entries() : 0));
      CHECK(prints.insert(fingerprint(child.graph)).second);
      if (kind == 0) continue;
      const int kept = inherited(child.graph, 0, collection.graphs[host]);
      const int added = inherited(child.graph, kept, collection.graphs[donor]);
      CHECK((kept > 0 && added > 0 && kept + added == child.graph.graph.node_count()));
    }
    CHECK(std::ranges::equal(offspring.children, grown(collection, all_below(60), growth, 1).children, {},
                             &Child::graph, &Child::graph));
  }
}

TEST_CASE("a fingerprint ignores the order of nodes, and notices an edge or a value") {
  for (const SmallGraph& small : awkward_collection(40, 2, false).graphs) {
    const int nodes = small.graph.node_count();
    std::vector<int> order = all_below(nodes);
    Random(nodes).shuffle(order);
    std::vector<Edge> edges;
    for (const auto [source, target] : small.graph.edges()) edges.push_back({order[source], order[target]});
    SmallGraph other{Graph(nodes, edges), small.node_values, small.edge_values};
    CHECK(fingerprint(other) == fingerprint(small));
    if (nodes > 1) other.graph.flip({0, 1});
    CHECK((nodes == 1 || fingerprint(other) != fingerprint(small)));
  }
  for (const SmallGraph& small : awkward_collection(10, 2, true).graphs) {
    SmallGraph other = small;
    ++(other.edge_values.rows > 0 ? other.edge_values : other.node_values).values.front();
    CHECK(fingerprint(other) != fingerprint(small));
  }
}

TEST_CASE("growth falls short where a class has one graph, tiny ones, or too few pairs") {
  Collection collection = awkward_collection(8, 4, true);
  collection.labels = {0, 1, 1, 1, 2, 2, 3, 3};
  Random random(1);
  for (int graph = 0; graph < collection.size(); ++graph) {
    const int nodes = collection.labels[graph] == 2 ? 5 : 12;
    collection.graphs[graph] = {awkward_graph(nodes, random), Matrix::zeros(nodes, 2)};
    for (int node = 0; node < nodes; ++node) collection.graphs[graph].node_values.row(node)[1] = random.normal();
  }
  const Offspring offspring = grown(collection, all_below(8), {1000});
  CHECK(offspring.wanted == 80);
  std::vector<int> labels;
  for (const Child& child : offspring.children) labels.push_back(child.label);
  CHECK((labels == std::vector{1, 1, 1, 1, 1, 1, 3, 3}));
}

TEST_CASE("matching attributes stitches more edges to a node with the label that they had") {
  Collection collection = awkward_collection(60, 1, true);
  for (SmallGraph& small : collection.graphs) {
    const std::vector<int>& targets = small.graph.adjacency().indices;
    for (std::size_t entry = 0; entry < targets.size(); ++entry)
      small.edge_values.values[entry] = small.node_values.row(targets[entry])[0];
  }
  const auto misled = [&](bool matches_attributes) {
    int count = 0;
    for (const Child& child : grown(collection, all_below(60), {300, matches_attributes}).children) {
      const std::vector<int>& targets = child.graph.graph.adjacency().indices;
      for (std::size_t entry = 0; entry < targets.size(); ++entry)
        count +=
            static_cast<int>(child.graph.edge_values.values[entry] != child.graph.node_values.row(targets[entry])[0]);
    }
    return count;
  };
  CHECK(2 * misled(true) < misled(false));
}

TEST_CASE("each view changes its share of a graph, and nothing else") {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const Graph graph = awkward_graph(1 + random.below(60), random);
    const int nodes = graph.node_count(), percent = random.below(100), changed = nodes * percent / 100;
    for (const auto draw : {drop_nodes, take_subgraph}) {
      const View view = draw(graph, percent, random);
      CHECK(std::ssize(view.sources) == nodes - changed);
      CHECK((view.graph == graph.induced(view.sources)));
      if (draw == take_subgraph && components_of(graph).size() == 1) CHECK(components_of(view.graph).size() == 1);
    }
    const View masked = mask_attributes(graph, percent, random);
    CHECK((masked.graph == graph && std::ranges::count(masked.sources, -1) == changed));
    const Graph perturbed = perturb_edges(graph, percent, random).graph;
    const auto kept = std::ranges::count_if(perturbed.edges(), [&](Edge edge) { return graph.has(edge); });
    CHECK((kept >= graph.edge_count() - graph.edge_count() * percent / 100 &&
           perturbed.edge_count() <= graph.edge_count()));
    if (graph.edge_count() * percent >= 1000) CHECK(kept < graph.edge_count());
  }
}

TEST_CASE("nodes are encoded by their values, by their degrees if they have none, or as GraphCL does") {
  Collection collection{.node_label_columns = 1, .parents = {std::nullopt}};
  const SmallGraph& path = collection.graphs.emplace_back(
      SmallGraph{Graph(3, std::vector<Edge>{{0, 1}, {1, 2}}), {3, 2, {7, 1, -2, 4, 7, 1}}});
  const auto rows_of = [&](const NodeEncoding& encoding) {
    EncodedNodes nodes;
    nodes.add(path, encoding);
    std::vector<std::vector<float>> rows(3, std::vector<float>(encoding.columns()));
    for (int node = 0; node < 3; ++node) {
      std::copy_n(nodes.attributes.begin() + place(node, padded(encoding.dense_columns())), encoding.dense_columns(),
                  rows[node].begin());
      for (const int hot : std::span(nodes.hot).subspan(place(node, encoding.hot_count()), encoding.hot_count())) {
        if (hot >= 0) rows[node].at(hot) = 1;
      }
      for (float& value : rows[node]) value = std::round(100 * value);
    }
    return rows;
  };
  CHECK((rows_of(fit_encoding(collection, true))[1] == std::vector<float>{141, 100, 0}));
  CHECK((rows_of(fit_encoding(collection, false))[2] == std::vector<float>{0, 100}));
  CHECK((rows_of({.label_values = {{3, 7}}})[1] == std::vector<float>{0, 0}));
  CHECK(std::ranges::count(rows_of({})[1], 0) == 31);
  CHECK(rows_of({})[1][2] == 100);
  // The degree, three hops of the two labels, the labels, and the degree again.
  std::vector<float> expected{100, 71, 0, 0, 100, 71, 0, 0, 100, 0, 100};
  expected.resize(9 + 101);
  CHECK((rows_of(fit_encoding(collection, false, true))[0] == expected));
}

}  // namespace
}  // namespace gda::test
