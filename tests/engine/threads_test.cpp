#include "cpu/device.hpp"
#include "tests/engine/rig.hpp"

namespace gda::test {

// Large enough that a lone member's kernels are split by rows, and its weight gradients by depth.
TEST_CASE("the number of threads does not change a bit") {
  constexpr int kNodes = 6000;
  const TaggedGraph graph = sample_graph(kNodes, 3000);
  const GraphView view = tagged_view(graph.edges, graph.node_groups, kGroups);
  const std::vector<Trial> trials = sample_trials(3);
  const Matrix embeddings = std::get<Matrix>(sample_task(kNodes, kChunk, 2, false).features);
  for (const bool sparse : {false, true}) {
    CAPTURE(sparse);
    const Task task = sample_task(kNodes, 50, 5, sparse);
    const auto results = [&](int threads) {
      const auto device = open_cpu(threads);
      Trainer trainer(*device, task, view, {.hidden = 72, .epochs = 3}, 3);
      return std::pair(train_all(trainer, trials), device->top_pairs(embeddings, untagged(graph).adjacency(), 1000));
    };
    // For its choice of Highway target.
    for_each_device([&](Device&) {
      const auto alone = results(1);
      CHECK((results(2) == alone));
      CHECK((results(5) == alone));
    });
  }
}

}  // namespace gda::test
