// Metattack against PyTorch's autograd, and its scan against a look at every pair.
#include "augment/attacks/metattack.hpp"
#include "tests/engine/model.hpp"

namespace gda::test {
namespace {

// A hundred steps forward and back in single precision.
constexpr double kUnrolledRounding = 2e-4;

Dense adjacency_of(const Graph& graph) {
  return {graph.node_count(), graph.node_count(),
          [&](int node, int other) { return graph.has({node, other}) ? 1 : 0; }};
}

// Of every pair, from the factors, by the chain rule through A A and the normalisation.
Dense whole_gradient(Device& device, const AttackTask& task, const Graph& graph, const SurrogateWeights& start) {
  const int nodes = graph.node_count();
  Population population(device);
  MetaGradient gradient(population, task);
  population.allocate_one();
  const Factors factors = gradient.compute(population.share_matrix(plain_view(graph).matrix), start);
  const auto read = [&](Input factor) {
    return Dense(Matrix{nodes, factors.width,
                        population.download(Output::per_member(factor.offset), place(nodes, factors.width))});
  };
  const Dense by_square = read(factors.left[0]) * transposed(read(factors.right[0]));
  const Dense means = symmetric_mean(adjacency_of(graph));
  const Dense by_means = by_square * means + means * by_square;
  const Dense both = by_means + transposed(by_means);
  const Dense through_degrees = both * means;
  const auto shift = [&](int node) { return through_degrees(node, node) / (2 * (graph.degree(node) + 1)); };
  return {nodes, nodes, [&](int node, int other) {
            return both(node, other) / std::sqrt((graph.degree(node) + 1) * (graph.degree(other) + 1)) - shift(node) -
                   shift(other);
          }};
}

struct Golden {
  int features;
  int period;
  int steps;
  std::vector<Flip> flips;
  std::vector<double> gradient;  // above the diagonal
};

void check_golden(Device& device, const Golden& golden, int flips) {
  constexpr int kNodes = 20, kClasses = 3;
  AttackTask task{
      .features = to_sparse(rounded(wave(kNodes, golden.features, 0))), .classes = kClasses, .steps = golden.steps};
  std::vector<Edge> edges;
  for (int node = 0; node < kNodes; ++node) {
    edges.insert(edges.end(), {{node, (node * node + 1) % kNodes}, {node, node / 3 * 3}});
    task.guesses.push_back(node / 2 % kClasses);
    if (node % golden.period != 0) continue;
    task.train.nodes.push_back(node);
    task.train.labels.push_back(node % kClasses);
  }
  Graph graph(kNodes, edges);
  const auto start = [&](int flip) {
    SurrogateWeights weights{rounded(wave(golden.features, kSurrogateHidden, flip + 1)),
                             rounded(wave(kSurrogateHidden, kClasses, flip + 2))};
    for (float& value : weights.first.values) value /= 2;
    return weights;
  };

  const Dense whole = whole_gradient(device, task, graph, start(0));
  Dense pairs(1, kNodes * (kNodes - 1) / 2);
  Dense expected = pairs;
  expected.values = golden.gradient;
  auto pair = pairs.values.begin();
  for (int node = 0; node < kNodes; ++node) pair = std::ranges::copy(whole.row(node).subspan(node + 1), pair).out;
  CHECK(error(pairs, expected) < kUnrolledRounding);

  const Graph original = graph;
  Metattack attack(device, task, original, false);
  for (int flip = 0; flip < flips; ++flip) {
    CAPTURE(flip);
    const Flip found = attack.best_flip(graph, start(flip)).value_or(Flip{});
    REQUIRE((found.ends == golden.flips[flip].ends));
    CHECK(error(found.gain, golden.flips[flip].gain) < kUnrolledRounding);
    graph.flip(found.ends);
  }
}

TEST_CASE("the meta-gradient and the first flips are those of PyTorch's autograd") {
  const std::vector<Golden> goldens{
#include "tests/engine/torch_attack.inc"
  };
  for (const Golden& golden : goldens) {
    CAPTURE(golden.features);
    // The emulator takes a second for each flip.
    for_each_device([&](Device& device) { check_golden(device, golden, device.name().starts_with("cpu") ? 6 : 1); });
  }
}

double degree_ratio(const Graph& original, const Graph& changed) {
  const auto likelihood = [](std::initializer_list<const Graph*> graphs) {
    std::vector<double> degrees;
    for (const Graph* graph : graphs) {
      for (int node = 0; node < graph->node_count(); ++node) {
        if (graph->degree(node) >= 2) degrees.push_back(graph->degree(node));
      }
    }
    double logs = 0;
    for (const double degree : degrees) logs += std::log(degree / 1.5);
    const double exponent = 1 + static_cast<double>(degrees.size()) / logs;
    double sum = 0;
    for (const double degree : degrees)
      sum += std::log(exponent * std::pow(2, exponent) / std::pow(degree, exponent + 1));
    return sum;
  };
  return 2 * (likelihood({&original}) + likelihood({&changed}) - likelihood({&original, &changed}));
}

// The best that the constraints allow. `barred` counts the steeper ones.
Flip best_by_brute_force(const Dense& gradient, const Graph& original, const Graph& graph, bool tests_degrees,
                         int& barred) {
  std::vector<Flip> flips;
  for (int node = 0; node < gradient.rows; ++node) {
    for (int other = node + 1; other < gradient.rows; ++other)
      flips.push_back({{node, other}, static_cast<float>(gradient(node, other) * (graph.has({node, other}) ? -1 : 1))});
  }
  std::ranges::sort(flips, std::greater(), &Flip::gain);
  for (const Flip& flip : flips) {
    Graph changed = graph;
    changed.flip(flip.ends);
    const bool isolates = changed.degree(flip.ends.source) == 0 || changed.degree(flip.ends.target) == 0;
    const bool undoes = changed.has(flip.ends) == original.has(flip.ends);
    if (!isolates && !undoes && (!tests_degrees || degree_ratio(original, changed) < 0.004)) return flip;
    ++barred;
  }
  return {};
}

TEST_CASE("the scan finds the best flip that the constraints allow") {
  constexpr int kNodes = 90;
  const Graph original = untagged(sample_graph(kNodes, 20));
  Task source;
  SUBCASE("fewer training nodes than features") { source = sample_task(kNodes, 50, 3, true); }
  SUBCASE("more, and more classes than a chunk") { source = sample_task(kNodes, 5, 18, false); }
  AttackTask task{sparse_copy(source.features), source.classes, source.train, {}, 3};
  for (int node = 0; node < kNodes; ++node) task.guesses.push_back(node % task.classes);

  for_each_device([&](Device& device) {
    int barred = 0;
    const bool is_quick = device.name().starts_with("cpu");
    for (const bool tests_degrees : {false, true}) {
      Metattack attack(device, task, original, tests_degrees);
      Graph graph = original;
      for (int flip = 0; flip < (is_quick ? 12 : 2); ++flip) {
        CAPTURE(flip);
        const SurrogateWeights start = surrogate_start(task, flip);
        const Flip expected =
            best_by_brute_force(whole_gradient(device, task, graph, start), original, graph, tests_degrees, barred);
        const Flip found = attack.best_flip(graph, start).value_or(Flip{});
        REQUIRE((found.ends == expected.ends));
        CHECK(error(found.gain, expected.gain) < kRounding);
        graph.flip(found.ends);
      }
    }
    if (is_quick) CHECK(barred > 0);
  });
}

TEST_CASE("a scan of several panels finds the best flip") {
  constexpr int kNodes = 600;
  const Graph original = untagged(sample_graph(kNodes, 20));
  const Task source = sample_task(kNodes, 400, 3, true);
  AttackTask task{sparse_copy(source.features), source.classes, source.train, {}, 3};
  for (int node = 0; node < kNodes; ++node) task.guesses.push_back(node % task.classes);
  const SurrogateWeights start = surrogate_start(task, 0);
  for_each_device([&](Device& device) {
    if (device.name().find("emulat") != std::string::npos) return;  // it would take a minute
    const Dense gradient = whole_gradient(device, task, original, start);
    Graph barring = original;  // has the steepest pairs, so that the scan must find ever less obvious ones
    for (int round = 0; round < 8; ++round) {
      int barred = 0;
      const Flip expected = best_by_brute_force(gradient, barring, original, false, barred);
      REQUIRE(
          (Metattack(device, task, barring, false).best_flip(original, start).value_or(Flip{}).ends == expected.ends));
      barring.flip(expected.ends);
    }
  });
}

TEST_CASE("no pair is flipped back, though that gains most") {
  constexpr int kNodes = 9;
  std::vector<Edge> edges;
  for (int node = 0; node < kNodes; ++node) {
    for (int step = 1; step <= 2; ++step) edges.push_back({node, (node + step) % kNodes});
  }
  const Graph graph(kNodes, edges);
  const AttackTask task{
      to_sparse(rounded(wave(kNodes, 4, 0))), 2, {{0, 1, 2}, {0, 1, 1}}, {0, 1, 1, 0, 1, 0, 0, 0, 1}, 3};
  const SurrogateWeights start = surrogate_start(task, 0);
  for_each_device([&](Device& device) {
    const Dense gradient = whole_gradient(device, task, graph, start);
    Graph original = graph;  // with each best flip in turn, so that making it would undo one
    int removals = 0;
    int additions = 0;
    while (removals == 0 || additions == 0) {
      int barred = 0;
      const Edge best = best_by_brute_force(gradient, original, graph, false, barred).ends;
      REQUIRE((Metattack(device, task, original, false).best_flip(graph, start).value_or(Flip{}).ends == best));
      original.flip(best);
      ++(graph.has(best) ? removals : additions);
    }
    int barred = 0;
    CHECK((Metattack(device, task, original, false).best_flip(graph, start).value_or(Flip{}).ends ==
           best_by_brute_force(gradient, original, graph, false, barred).ends));
  });
}

TEST_CASE("a complete graph loses its steepest edge") {
  constexpr int kNodes = 9;
  std::vector<Edge> edges;
  for (int pair = 0; pair < kNodes * kNodes; ++pair) edges.push_back({pair / kNodes, pair % kNodes});
  const Graph graph(kNodes, edges);
  const AttackTask task{
      to_sparse(rounded(wave(kNodes, 4, 0))), 2, {{0, 1, 2}, {0, 1, 1}}, {0, 1, 1, 0, 1, 0, 0, 0, 1}, 3};
  for_each_device([&](Device& device) {
    int barred = 0;
    const SurrogateWeights start = surrogate_start(task, 0);
    const Flip expected = best_by_brute_force(whole_gradient(device, task, graph, start), graph, graph, false, barred);
    CHECK((Metattack(device, task, graph, false).best_flip(graph, start).value_or(Flip{}).ends == expected.ends));
  });
}

TEST_CASE("a graph whose one edge is its nodes' last has no flip") {
  const Graph graph(2, std::vector<Edge>{{0, 1}});
  const AttackTask task{identity(2), 2, {{0}, {0}}, {0, 1}, 2};
  for_each_device([&](Device& device) {
    CHECK(!Metattack(device, task, graph, false).best_flip(graph, surrogate_start(task, 0)));
  });
}

}  // namespace
}  // namespace gda::test
