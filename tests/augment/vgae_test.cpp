#include "augment/vgae.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "core/random.hpp"
#include "cpu/device.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

TEST_CASE("the autoencoder ranks edges that it never saw above random pairs") {
  const auto device = open_cpu(2);
  const Dataset dataset = demo_graph(600);
  std::vector<Edge> edges = dataset.graph.edges();
  Random random(1);
  random.shuffle(edges);
  const auto held_out = std::span(edges).first(200);
  const Graph seen(600, std::span(edges).subspan(held_out.size()));
  std::vector<Edge> pairs(200);
  std::ranges::generate(pairs, [&] { return Edge{random.below(600), random.below(600)}; });

  const Matrix embeddings = embed_nodes(*device, seen, dataset.features, 0);
  const std::vector<float> negatives = link_logits(*device, embeddings, pairs);
  double wins = 0;
  for (const float positive : link_logits(*device, embeddings, held_out))
    wins += static_cast<double>(std::ranges::count_if(negatives, [&](float negative) { return negative < positive; }));
  // Chance is 0.5. Knowing the four regions and nothing else would give 0.875.
  CHECK(wins / 200 / 200 > 0.75);
}

TEST_CASE("a graph without edges has embeddings of zero") {
  const Matrix embeddings = embed_nodes(*open_cpu(1), Graph(40, {}), demo_graph(40).features, 0);
  CHECK((embeddings == Matrix::zeros(40, kChunk)));
}

}  // namespace
}  // namespace gda
