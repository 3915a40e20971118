#include "datasets/demo.hpp"

#include <algorithm>
#include <set>

#include "core/random.hpp"

namespace gda {
namespace {

constexpr int kRegions = 4;
constexpr int kClasses = 4;
constexpr int kWordsPerClass = 32;
constexpr int kWordsPerNode = 12;
constexpr int kEdgesPerNode = 4;
constexpr double kLeavesRegion = 0.01;

struct Region {
  double same_class_edges;  // the share that is made to join one class; the rest may by chance
  double telling_words;     // the share that is drawn from the class's own words
};
constexpr Region kTidy{0.6, 0.2};
constexpr Region kTangled{0, 0.55};

// Nodes take turns by region, then by class, so any range of them is balanced.
int region_of(int node) { return node % kRegions; }
int class_of(int node) { return node / kRegions % kClasses; }
Region kind_of(int node) { return region_of(node) % 2 == 0 ? kTidy : kTangled; }

int draw_neighbour(int node, int nodes, Random& random) {
  if (random.uniform() < kLeavesRegion) return random.below(nodes);
  const int period = random.uniform() < kind_of(node).same_class_edges ? kRegions * kClasses : kRegions;
  return node % period + period * random.below((nodes - 1 - node % period) / period + 1);
}

std::set<int> draw_words(int node, Random& random) {
  std::set<int> words;
  for (int word = 0; word < kWordsPerNode; ++word) {
    const int topic = random.uniform() < kind_of(node).telling_words ? class_of(node) : random.below(kClasses);
    words.insert(topic * kWordsPerClass + random.below(kWordsPerClass));
  }
  return words;
}

}  // namespace

Dataset demo_graph(int nodes) {
  Random random(0, Stream::kGenerator);
  Dataset dataset{.name = "demo", .class_names = {"amber", "blue", "coral", "dove"}};
  Csr features{.rows = nodes, .columns = kClasses * kWordsPerClass};
  std::vector<Edge> edges;
  for (int node = 0; node < nodes; ++node) {
    for (int edge = 0; edge < kEdgesPerNode; ++edge) edges.push_back({node, draw_neighbour(node, nodes, random)});
    std::ranges::copy(draw_words(node, random), std::back_inserter(features.indices));
    features.offsets.push_back(static_cast<int>(features.indices.size()));
    dataset.labels.push_back(class_of(node));
    (node < nodes / 5   ? dataset.split.train
     : node < nodes / 2 ? dataset.split.val
                        : dataset.split.test)
        .push_back(node);
  }
  features.values.assign(features.indices.size(), 1);
  dataset.features = std::move(features);
  dataset.graph = Graph(nodes, edges);
  return dataset;
}

}  // namespace gda
