// Sparse and dense products, live degrees and the best pairs.
#include <algorithm>
#include <limits>
#include <numeric>

#include "tests/engine/rig.hpp"

namespace gda::test {
namespace {

constexpr int kSources = 530;

// Rows that are empty, that end inside and at a team's turn, and that lie on both sides of the limit for hubs.
Csr ragged_matrix() {
  std::vector<int> lengths{0, 1, kHubEntries + 1, 3, 4, 5, kHubEntries, 31, 32, 33, 0, kSources};
  for (int row = 0; row < 60; ++row) lengths.push_back(row % 7);
  Random random(6);
  std::vector<int> sources(kSources);
  std::iota(sources.begin(), sources.end(), 0);
  Csr matrix{static_cast<int>(lengths.size()), kSources};
  for (const int length : lengths) {
    random.shuffle(sources);
    matrix.indices.insert(matrix.indices.end(), sources.begin(), sources.begin() + length);
    matrix.offsets.push_back(static_cast<int>(matrix.indices.size()));
  }
  for (int entry = 0; entry < matrix.entries(); ++entry)
    matrix.values.push_back(entry % 9 == 8 ? 0 : static_cast<float>(random.normal()));
  return matrix;
}

std::vector<int> all_nodes(int count) {
  std::vector<int> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

// The kernels of one aggregation over a view's live edges, with masked inputs.
Kernels live_product(Rig& rig, const GraphView& view, Buffer<const GroupRule> rules, const Block& input,
                     const Block& output) {
  const SparseRows matrix = rig.population.share_pattern(view.matrix);
  const Liveness liveness{rig.population.share(view.tags), rules, view.random};
  const int* nodes = rig.population.share(all_nodes(matrix.rows));
  const Block scales = rig.list(matrix.rows), masked_scales = rig.list(matrix.rows);
  return {DegreeScales{matrix, liveness, nodes, rig.population.share(view.node_groups), scales, masked_scales},
          Spmm{matrix, input.width, input, output, {}, liveness, {nodes, scales}, {nodes, masked_scales}}};
}

// Five deviations of a binomial count: a fair draw strays further once in a million.
void check_rate(double hits, double tries, double rate) {
  CAPTURE(rate);
  CHECK(std::abs(hits - tries * rate) <= 5 * std::sqrt(tries * rate * (1 - rate)));
}

TEST_CASE("the sparse product with stored weights: plain, with an epilogue, and into Adam") {
  const Csr matrix = ragged_matrix();
  const Dense dense(to_dense(matrix));
  for_each_device([&](Device& device) {
    for (const int columns : {3, 16, 20, 40, 72, 128, 200}) {
      CAPTURE(columns);
      Rig rig(device);
      const Block input = rig.input(kSources, columns), bias = rig.input(1, columns);
      const Block sums = rig.output(matrix.rows, columns), finished = rig.output(matrix.rows, columns);
      const Block weights = rig.updated(matrix.rows, columns), means = rig.updated(matrix.rows, columns);
      const Block variances = rig.updated(matrix.rows, columns, [](int, int, int) { return 0.5; });
      const Spmm plain{
          rig.population.share_pattern(matrix), padded(columns), input, sums, {rig.population.share(matrix.values)}};
      Spmm with_epilogue = plain;
      with_epilogue.output = finished;
      with_epilogue.epilogue = {bias, Activation::kElu, rig.population.share(all_nodes(matrix.rows)), 3};
      Spmm into_adam = plain;
      into_adam.output = {};
      into_adam.adam = {weights, means, variances};

      rig.run({plain, with_epilogue, into_adam}, [&](int member) {
        const Dense product = dense * rig.before(input);
        const Dense factors = draws_of(member).dropout_factors(3, matrix.rows, columns, state_of(member).dropout);
        AdamState adam{rig.before(weights), rig.before(means), rig.before(variances)};
        adam.step(product, state_of(member), 1);
        CHECK(error(rig.after(sums), product) < kRounding);
        CHECK(error(rig.after(finished),
                    elementwise_product(activated(Activation::kElu, product + rig.before(bias)), factors)) < kRounding);
        CHECK(error(rig.after(weights), adam.weights) < kRounding);
        CHECK(error(rig.after(means), adam.means) < kRounding);
        CHECK(error(rig.after(variances), adam.variances) < kRounding);
      });
    }
  });
}

// The CPU takes an input this large, and this often read, a panel of columns at a time.
TEST_CASE("the sparse product of a large input") {
  constexpr int kInputRows = 2100, kColumns = 150, kRows = 40, kLength = 700;
  Random random(7);
  Csr matrix{kRows, kInputRows};
  for (int row = 0; row < kRows; ++row) {
    for (int entry = 0; entry < kLength; ++entry) {
      matrix.indices.push_back(3 * entry + random.below(3));
      matrix.values.push_back(static_cast<float>(random.normal()));
    }
    matrix.offsets.push_back(static_cast<int>(matrix.indices.size()));
  }
  for_each_device([&](Device& device) {
    Rig rig(device);
    const Block input = rig.input(kInputRows, kColumns), bias = rig.input(1, kColumns);
    const Block output = rig.output(kRows, kColumns);
    rig.run(
        {Spmm{.matrix = rig.population.share_pattern(matrix),
              .width = padded(kColumns),
              .input = input,
              .output = output,
              .weights = {rig.population.share(matrix.values)},
              .epilogue = {bias}}},
        [&](int) {
          CHECK(error(rig.after(output), Dense(to_dense(matrix)) * rig.before(input) + rig.before(bias)) < kRounding);
        });
  });
}

TEST_CASE("the sparse product over each member's live edges") {
  const TaggedGraph graph = sample_graph(300, kHubEntries + 20);
  GraphView view = tagged_view(graph.edges, graph.node_groups, kGroups);
  for_each_device([&](Device& device) {
    for (const auto& [columns, random] : {std::pair(3, true), {20, false}, {40, true}, {200, true}}) {
      INFO("columns ", columns);
      view.random = random;
      Rig rig(device);
      const Block input = rig.input(graph.nodes(), columns), output = rig.output(graph.nodes(), columns);
      rig.run(
          live_product(rig, view, rig.records(rules_of), input, output),
          [&](int member) {
            const Rules rules = rules_of(member);
            const Draws draws = draws_of(member, 2);
            const Dense expected = view.random
                                       ? graph.propagation(rules, draws) * graph.masked(rig.before(input), rules, draws)
                                       : graph.propagation(rules) * rig.before(input);
            CHECK(error(rig.after(output), expected) < kRounding);
          },
          2);
    }
  });
}

TEST_CASE("edges drop at their rate, in both directions at once") {
  constexpr int kNodes = 64;
  std::vector<TaggedEdge> edges;
  for (int source = 0; source < kNodes; ++source) {
    for (int target = 0; target < source; ++target)
      edges.push_back({{source, target}, {static_cast<std::uint32_t>(edges.size()), 1}});
  }
  const GraphView view = tagged_view(edges, std::vector<std::uint16_t>(kNodes, 1), 2);
  const auto rules = [](int member) { return Rules{{}, {.edge_drop = 0.1F + 0.4F * static_cast<float>(member)}}; };
  for_each_device([&](Device& device) {
    Rig rig(device);
    const Block identity = rig.input(kNodes, kNodes, [](int, int row, int column) { return row == column; });
    const Block output = rig.output(kNodes, kNodes);
    rig.run(live_product(rig, view, rig.records(rules), identity, output), [&](int member) {
      const Dense live = rig.after(output);
      CHECK(error(live, transposed(live)) == 0);
      check_rate(static_cast<double>(std::ranges::count(live.values, 0)) / 2, static_cast<double>(edges.size()),
                 rules(member)[1].edge_drop);
    });
  });
}

TEST_CASE("masks and dropout hit their rates, independently of each other") {
  constexpr int kNodes = 2048;
  const GraphView view = tagged_view({}, std::vector<std::uint16_t>(kNodes, 1), 2);
  const auto rules = [](int member) { return Rules{{}, {.node_mask = 0.1F + 0.4F * static_cast<float>(member)}}; };
  for_each_device([&](Device& device) {
    Rig rig(device);
    const Block ones = rig.input(kNodes, kChunk, [](int, int, int) { return 1; });
    const Block masked = rig.output(kNodes, kChunk), dropped = rig.output(kNodes, kChunk);
    const Epilogue dropout{.dropout_nodes = rig.population.share(all_nodes(kNodes)),
                           .dropout_stream = kFirstFreeStream};
    rig.run(live_product(rig, view, rig.records(rules), ones, masked) +
                Kernels{Activate{{kNodes}, masked, dropout, dropped}},
            [&](int member) {
              const auto zeros = [&](const Block& block) {
                return static_cast<double>(std::ranges::count(rig.after(block).values, 0));
              };
              check_rate(zeros(masked) / kChunk, kNodes, rules(member)[1].node_mask);
              check_rate(zeros(dropped) - zeros(masked), kNodes * kChunk - zeros(masked), state_of(member).dropout);
            });
  });
}

TEST_CASE("dense products in each transposition") {
  struct Shape {
    int nodes, inputs, outputs;
  };
  for_each_device([](Device& device) {
    for (const Shape shape : {Shape{1, 16, 16}, {53, 144, 48}, {203, 32, 208}, {29, 80, 128}, {2101, 48, 16}}) {
      INFO(shape.nodes, " x ", shape.inputs, " x ", shape.outputs);
      const auto [nodes, inputs, outputs] = shape;
      Rig rig(device);
      const Block input = rig.input(nodes, inputs), weights = rig.input(inputs, outputs),
                  upstream = rig.input(nodes, outputs);
      const Block output = rig.output(nodes, outputs), of_shared = rig.output(nodes, outputs);
      const Block weight_gradient = rig.output(inputs, outputs), input_gradient = rig.output(nodes, inputs);
      const Matrix shared = std::get<Matrix>(sample_task(nodes, inputs, 2, false).features);
      rig.run(
          {Gemm{nodes, outputs, inputs, input, weights, output},
           Gemm{nodes, outputs, inputs, {rig.population.share(shared.values)}, weights, of_shared},
           Gemm{inputs, outputs, nodes, input, upstream, weight_gradient, Transpose::kLeft},
           Gemm{nodes, inputs, outputs, upstream, weights, input_gradient, Transpose::kRight}},
          [&](int) {
            CHECK(error(rig.after(output), rig.before(input) * rig.before(weights)) < kRounding);
            CHECK(error(rig.after(of_shared), Dense(shared) * rig.before(weights)) < kRounding);
            CHECK(error(rig.after(weight_gradient), transposed(rig.before(input)) * rig.before(upstream)) < kRounding);
            CHECK(error(rig.after(input_gradient), rig.before(upstream) * transposed(rig.before(weights))) < kRounding);
          });
    }
  });
}

// The CPU cuts the deepest of them into parts.
TEST_CASE("dense products that add to their output") {
  for_each_device([](Device& device) {
    for (const auto& [nodes, outputs] : {std::pair(53, 144), {2101, 16}}) {
      constexpr int kInputs = 32;
      CAPTURE(nodes);
      Rig rig(device);
      const Block input = rig.input(nodes, kInputs), weights = rig.input(kInputs, outputs);
      const Block upstream = rig.input(nodes, outputs), output = rig.updated(nodes, outputs);
      const Block weight_gradient = rig.updated(kInputs, outputs), input_gradient = rig.updated(nodes, kInputs);
      const auto check_added = [&](const Block& total, const Dense& product) {
        CHECK(error(rig.after(total), rig.before(total) + product) < kRounding);
      };
      rig.run({Gemm{nodes, outputs, kInputs, input, weights, output, Transpose::kNeither, true},
               Gemm{kInputs, outputs, nodes, input, upstream, weight_gradient, Transpose::kLeft, true},
               Gemm{nodes, kInputs, outputs, upstream, weights, input_gradient, Transpose::kRight, true}},
              [&](int) {
                check_added(output, rig.before(input) * rig.before(weights));
                check_added(weight_gradient, transposed(rig.before(input)) * rig.before(upstream));
                check_added(input_gradient, rig.before(upstream) * transposed(rig.before(weights)));
              });
    }
  });
}

TEST_CASE("the best pairs are those of a full sort") {
  for (const int nodes : {0, 1, 2, 70, 300}) {
    CAPTURE(nodes);
    const Matrix embeddings = whole_embeddings(nodes);
    const Graph excluded = nodes > 2 ? untagged(sample_graph(nodes, nodes / 2)) : Graph(nodes, {});
    const std::vector<ScoredPair> all = all_pairs_best_first(embeddings, excluded);
    for_each_device([&](Device& device) {
      for (const int count : {0, 1, 500, std::numeric_limits<int>::max()}) {
        CAPTURE(count);
        CHECK(std::ranges::equal(device.top_pairs(embeddings, excluded.adjacency(), count),
                                 all | std::views::take(count)));
      }
    });
  }
}

}  // namespace
}  // namespace gda::test
