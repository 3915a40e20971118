// Attention where no model takes it by chance: rows without a live entry, and scores whose exponentials overflow.
#include <numeric>

#include "tests/engine/model.hpp"
#include "tests/engine/reference_networks.hpp"

namespace gda::test {
namespace {

// Without loops, the isolated nodes have no entry and the rules leave others with only dead ones.
TEST_CASE("the attention kernel in both directions, on a hub and on rows without a live entry") {
  constexpr std::uint32_t kStream = 5;
  Heads heads{3, 3 * kChunk};
  int nodes = 40;
  double scale = 1;
  SUBCASE("a hub of more than one tile of columns") { nodes = kHubEntries + 14; }
  SUBCASE("scores near the end of a float's range") {
    heads = {2, kChunk};
    scale = 0x1p100;
  }
  const TaggedGraph graph = sample_graph(nodes, nodes - 8);
  const GraphView view = mean_view(tagged_view(graph.edges, graph.node_groups, kGroups), 0);
  std::vector<int> all_nodes(nodes);
  std::iota(all_nodes.begin(), all_nodes.end(), 0);
  const int width = heads.total_width();

  for_each_device([&](Device& device) {
    Rig rig(device);
    const Block input = rig.input(nodes, width), upstream = rig.input(nodes, width);
    const Block scores = rig.input(nodes, kScoreColumns, [&](int member, int node, int column) {
      return column % kChunk < heads.count ? scale * ((node * node + 3 * column + member) % 7 - 3) : 0;
    });
    const Block output = rig.output(nodes, width), input_gradient = rig.output(nodes, width);
    const Block sloped_sums = rig.output(nodes, width);
    const int* own_rows = rig.population.share(all_nodes);
    const Attend forward{.matrix = rig.population.share_pattern(view.matrix),
                         .liveness = {rig.population.share(view.tags), rig.records(rules_of), true},
                         .heads = heads,
                         .input = input,
                         .scores = scores,
                         .score_rows = own_rows,
                         .records = rig.output(nodes, kRecordColumns),
                         .row_nodes = own_rows,
                         .column_nodes = own_rows,
                         .dropout_stream = kStream,
                         .sums = rig.output(nodes, width),
                         .sloped_sums = sloped_sums,
                         .output = output};
    Attend backward = forward;  // the pattern is its own transpose
    backward.backward = true;
    backward.input = upstream;
    backward.sums = input_gradient;
    backward.sloped_sums = rig.output(nodes, width);
    backward.sloped_totals = rig.output(nodes, kChunk);

    const TargetGradients between{{nodes}, heads, upstream, forward.sums, sloped_sums, forward.records};
    rig.run({forward, between, backward}, [&](int member) {
      const Draws draws = draws_of(member);
      const Dense links = graph.adjacency(rules_of(member), draws);
      const Dense by_head = transposed(rig.before(scores));
      for (int head = 0; head < heads.count; ++head) {
        CAPTURE(head);
        const auto own = [&](const Dense& all) { return columns_of(all, head * heads.width, heads.width); };
        Dense weights = attention_matrix(links, by_head.row(kAsSource + head), by_head.row(kAsTarget + head));
        drop_attention(weights, draws, kStream, head, state_of(member).dropout);
        CHECK(error(own(rig.after(output)), weights * own(rig.before(input))) < kRounding);
        CHECK(error(own(rig.after(input_gradient)), transposed(weights) * own(rig.before(upstream))) < kRounding);
      }
      const Dense sloped = rig.after(sloped_sums);
      CHECK(std::isfinite(dot(sloped.values, sloped.values)));
    });
  });
}

// The first feature alone gives scores of 8,192 or 24,576, of either sign. The others decide among those that tie.
TEST_CASE("a GAT layer's gradients under huge scores") {
  constexpr int kNodes = 37, kClasses = 5;
  constexpr double kTolerance = 0x1p-9;  // the spacing of floats at such scores, and so the error of a weight
  const TaggedGraph graph = sample_graph(kNodes, 9);
  const GraphView view = plain_view(untagged(graph));
  Task task = sample_task(kNodes, 1, kClasses, false);
  task.features = one_hot_features(kNodes);
  const TrainingSettings settings{.backbone = Backbone::kGat, .layers = 1, .dropout = 0};
  const Scene scene{graph.adjacency(Rules(kGroups)), features_of(task)};
  const auto loss = [&](const Matrices& at) {
    return mean_cross_entropy(network_logits(settings, {}, at, scene), task.train);
  };
  Slopes slopes;

  for_each_device([&](Device& device) {
    Model model(device);
    const Network network = make_network(settings, task, view, model.parameters);
    model.parameters.place_in(model.population);
    Workshop{model.population, model.parameters, task, network}.learn(model.tape,
                                                                      node_features(model.tape, task.features));
    const Schedule schedule = model.tape.compile({.adam = false});
    model.allocate();
    model.adjust_weights = [](int member, Matrices& weights) {
      for (int node = 0; node < kNodes; ++node) weights[0](node, 0) = (node + member) % 3 == 0 ? 1 : -1;
      weights[1](0, 0) = 0x1p14;
      weights[1](1, 0) = 0x1p13;
    };
    model.step(schedule, [&](const Step& step) {
      CHECK(error(step.loss, loss(step.weights)) < kTolerance);
      slopes.check(step, loss, kTolerance);
    });
  });
}

}  // namespace
}  // namespace gda::test
