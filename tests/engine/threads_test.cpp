#include "augment/baselines/flag.hpp"
#include "augment/baselines/gaugo.hpp"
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

// A lone trial, whose kernels the threads must share.
TEST_CASE("threads do not change a bit of the other backbones, a ranking score, FLAG or GAugO") {
  constexpr int kNodes = 2100;
  const TaggedGraph tagged = sample_graph(kNodes, 1000);
  const Graph graph = untagged(tagged);
  const GraphView ruled = tagged_view(tagged.edges, tagged.node_groups, kGroups), plain = plain_view(graph);
  Task task = sample_task(kNodes, 30, 2, true);
  task.relations = sample_relations(tagged);
  task.scoring = {Metric::kAp};
  const auto check = [&](TrainingSettings settings, const GraphView& view, const auto& regime) {
    INFO(kBackboneNames[static_cast<int>(settings.backbone)], ", groups ", view.groups);
    settings.hidden = 40;
    settings.epochs = 1;
    const Trial trial{1, view.ranked ? rules_of(0) : Rules(1), {.perturbation = 0.01F, .blend = 0.02F}};
    const auto results = [&](int threads) {
      const auto device = open_cpu(threads);
      Trainer trainer(*device, task, view, settings, 1, std::decay_t<decltype(regime)>(regime));
      return train_all(trainer, std::span(&trial, 1));
    };
    for_each_device([&](Device&) { CHECK((results(3) == results(1))); });
  };
  const TrainingSettings gat{.backbone = Backbone::kGat, .heads = 4};
  for (const TrainingSettings& settings :
       {gat, {Backbone::kSage}, {Backbone::kSageMean}, {Backbone::kRgcn}, {.backbone = Backbone::kRgcn, .bases = 3}})
    check(settings, ruled, Regime());
  check({}, plain, Flag(graph, task));
  check({}, plain, GaugO(graph, task));
  check(gat, plain, GaugO(graph, task));
}

}  // namespace gda::test
