// Mini-batch training against PyTorch Geometric, and what must not change its results.
#include "core/batches/graph_trainer.hpp"

#include "tests/engine/model.hpp"
#include "tests/support/collections.hpp"

namespace gda::test {
namespace {

constexpr int kGraphs = 12, kClasses = 3, kLabels = 3, kAttributes = 2;
// Adam divides by the gradient's size, and so magnifies the rounding of small ones.
constexpr double kTrainedRounding = 5e-4;

// Of 1 to 61 nodes.
const std::vector<SmallGraph>& small_graphs() {
  static const std::vector<SmallGraph> graphs = [] {
    std::vector<SmallGraph> made;
    for (int index = 0; index < kGraphs; ++index) {
      const int nodes = 1 + index * index / 2;
      std::vector<Edge> edges;
      for (int node = 0; node < nodes; ++node) edges.push_back({node, (node * node + index) % nodes});
      const Dense attributes = wave(nodes, kAttributes, index);
      made.push_back({Graph(nodes, edges), rounded(Dense(nodes, 1 + kAttributes, [&](int node, int column) {
                        return column == 0 ? (node + index) % kLabels : attributes(node, column - 1);
                      }))});
    }
    return made;
  }();
  return graphs;
}

GraphProblem problem_for(Backbone backbone, int hidden) {
  GraphProblem problem{.classes = kClasses};
  problem.encoding = {false, {{0, 1, 2}}, {0, 0}, {1, 1}};
  problem.settings = {
      {.backbone = backbone, .layers = 3, .hidden = hidden, .epochs = 1, .weight_decay = 0.1F, .dropout = 0}, 4};
  for (const SmallGraph& graph : small_graphs()) problem.graphs.push_back(&graph);
  return problem;
}

LabelledNodes with_labels(const std::vector<int>& graphs) {
  LabelledNodes labelled{graphs};
  for (const int graph : graphs) labelled.labels.push_back(graph % kClasses);
  return labelled;
}

// Its first shuffle puts the graphs in order.
GraphTrial ordered_trial(std::uint64_t seed) {
  std::vector<int> order = all_below(kGraphs);
  Random(seed, Stream::kBatches).shuffle(order);
  std::vector<int> graphs(kGraphs);
  for (int graph = 0; graph < kGraphs; ++graph) graphs[order[graph]] = graph;
  return {.seed = seed, .train = with_labels(graphs), .predicted = all_below(kGraphs)};
}

Weights waves_for(const GraphProblem& problem) {
  Parameters parameters;
  make_graph_network(problem.settings, problem.encoding.columns(), kClasses, parameters);
  if (problem.contrasts) make_projection(problem.settings.hidden, parameters);
  Weights weights;
  for (const Parameter& shape : parameters.all()) {
    Matrix& matrix = weights.emplace_back("", rounded(wave(shape.rows, shape.columns, shape.index))).second;
    for (float& value : matrix.values) value = shape.centre + value / 2;
  }
  return weights;
}

View whole_and_half_in_turn(const Graph& graph, Random& /*random*/) {
  thread_local bool is_half = true;
  is_half = !is_half;
  const std::vector<int> nodes = all_below(is_half ? (graph.node_count() + 1) / 2 : graph.node_count());
  return {graph.induced(nodes), nodes};
}

TEST_CASE("after three mini-batches, each graph network's logits are PyTorch Geometric's") {
  struct Golden {
    std::string_view model;
    int hidden;
    bool contrasts;
    std::vector<double> logits;
  };
  const Golden goldens[]{
#include "tests/engine/torch_graphs.inc"
  };
  for_each_device([&](Device& device) {
    for (const Golden& golden : goldens) {
      INFO(golden.model, ", contrasts ", golden.contrasts);
      GraphProblem problem =
          problem_for(static_cast<Backbone>(std::ranges::find(kBackboneNames, golden.model) - kBackboneNames.begin()),
                      golden.hidden);
      problem.contrasts = golden.contrasts;
      if (golden.contrasts) problem.view = whole_and_half_in_turn;
      std::vector trials{ordered_trial(1), ordered_trial(2)};
      for (GraphTrial& trial : trials) trial.start = waves_for(problem);
      const Dense expected(kGraphs, kClasses,
                           [&](int graph, int label) { return golden.logits[graph * kClasses + label]; });
      for (const GraphOutcome& outcome : train_graphs(device, problem, trials))
        CHECK(error(Dense(outcome.logits), expected) < kTrainedRounding);
    }
  });
}

// The same graphs again, with an attribute that tells all nodes apart and is too small to matter.
TEST_CASE("twins that share a row train as they do with a row each") {
  std::vector<SmallGraph> alike = awkward_collection(kGraphs, kClasses, true).graphs;
  std::vector<SmallGraph> apart = alike;
  for (int graph = 0; graph < kGraphs; ++graph) {
    for (int node = 0; node < alike[graph].node_values.rows; ++node) {
      alike[graph].node_values.row(node)[1] = 0;
      apart[graph].node_values.row(node)[1] = 1e-20F * static_cast<float>(node);
    }
  }
  const auto problem_of = [](const std::vector<SmallGraph>& graphs, Backbone backbone, int variant) {
    GraphProblem problem = problem_for(backbone, 8);
    problem.encoding = {false, {{0, 1, 2}}, {0}, {1}};
    problem.settings.layers = 2;
    problem.ignores_edges = variant == 1;
    if (variant == 2) {
      problem.view = [](const Graph& graph, Random& random) {
        View view{graph, all_below(graph.node_count())};
        view.sources[random.below(graph.node_count())] = -1;
        return view;
      };
    }
    std::ranges::transform(graphs, problem.graphs.begin(), [](const SmallGraph& graph) { return &graph; });
    return problem;
  };
  const auto rows_in = [&](const std::vector<SmallGraph>& graphs) {
    EncodedNodes nodes;
    PackedGraphs packed;
    for (const SmallGraph& graph : graphs) {
      const auto first = static_cast<int>(nodes.hashes.size());
      nodes.add(graph, problem_of(graphs, Backbone::kGin, 0).encoding);
      packed.add(graph.graph, all_below(graph.graph.node_count()), first, nodes.hashes, {});
    }
    return packed.starts.back();
  };
  REQUIRE(rows_in(alike) < 0.8 * rows_in(apart));
  for_each_device([&](Device& device) {
    for (const auto& [backbone, variant] :
         {std::pair{Backbone::kGcn, 0}, {Backbone::kGin, 0}, {Backbone::kGin, 1}, {Backbone::kResGcn, 2}}) {
      INFO(kBackboneNames[static_cast<int>(backbone)], ", variant ", variant);
      const auto logits_of = [&, chosen = backbone, kind = variant](const std::vector<SmallGraph>& graphs) {
        return Dense(train_graphs(device, problem_of(graphs, chosen, kind), std::vector{ordered_trial(1)})[0].logits);
      };
      CHECK(error(logits_of(alike), logits_of(apart)) < kTrainedRounding);
    }
  });
}

TEST_CASE("a trial of graphs trains alike alone and among others of other lengths, even one that diverged") {
  GraphProblem problem = problem_for(Backbone::kGin, 8);
  problem.settings.layers = 1;
  problem.settings.epochs = 2;
  problem.settings.dropout = 0.3F;
  problem.settings.anneals = true;
  std::vector<GraphTrial> trials{
      {1, with_labels({7, 8, 9, 10, 11}), {}, {}, {11}, waves_for(problem)},
      {2, with_labels({0, 5, 6, 7, 8, 9, 10, 11, 1}), with_labels({2, 3}), {}, {1, 2}},
      {3, with_labels({1, 2, 3, 4, 5}), with_labels({6, 7, 8, 9, 10}), {}, all_below(kGraphs)},
      {4, with_labels({0, 1, 2, 3, 4, 5, 6}), with_labels({7}), {}, {9, 8}}};
  trials.front().start.front().second.values.front() = NAN;
  for_each_device([&](Device& device) {
    const std::vector<GraphOutcome> together = train_graphs(device, problem, trials);
    for (std::size_t index = 1; index < trials.size(); ++index) {
      const GraphOutcome alone = train_graphs(device, problem, {&trials[index], 1}).front();
      CHECK(error(Dense(together[index].logits), Dense(alone.logits)) < kRounding);
    }
  });
}

TEST_CASE("the model kept is that of the best validation epoch, and its weights predict the same again") {
  GraphProblem problem = problem_for(Backbone::kGcn, 8);
  problem.settings.epochs = 4;
  problem.settings.learning_rate = 0.3F;
  const GraphTrial trial{1, with_labels({0, 1, 2, 3}), with_labels({4, 5, 6, 7, 8}), {}, {4, 5, 6, 7, 8}};
  for_each_device([&](Device& device) {
    std::map<std::pair<int, double>, Matrix> by_merit;
    const auto observe = [&](int, int, const Matrix& logits) {
      const LabelledNodes rows{all_below(logits.rows), trial.val.labels};
      by_merit[{correct_count(Dense(logits), rows), -mean_cross_entropy(Dense(logits), rows)}] = logits;
    };
    const GraphOutcome outcome = train_graphs(device, problem, {&trial, 1}, {.observe = observe}).front();
    REQUIRE(by_merit.size() == 4);
    CHECK((outcome.logits == by_merit.rbegin()->second));

    GraphProblem settled = problem;
    settled.settings.epochs = 0;
    const GraphTrial again{.predicted = trial.predicted, .start = outcome.weights};
    CHECK(error(Dense(train_graphs(device, settled, {&again, 1}).front().logits), Dense(outcome.logits)) < kRounding);
  });
}

}  // namespace
}  // namespace gda::test
