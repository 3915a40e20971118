// ElasticGNN against its paper's equations, on dense matrices.
#include "tests/engine/model.hpp"

namespace gda::test {
namespace {

constexpr int kNodes = 23, kFeatures = 5;
// Some edges are cut, all are, and none is.
constexpr double kLambdas[kMembers][2]{{0.05, 3}, {0, 1}, {50, 0}};

Dense times(double factor, Dense matrix) {
  for (double& value : matrix.values) value *= factor;
  return matrix;
}

Dense elastic_logits(const Graph& graph, const Dense& adjacency, const Dense& start, int member) {
  const auto [lambda1, lambda2] = kLambdas[member];
  const std::vector<Edge> edges = graph.edges();
  const Dense incidence(graph.edge_count(), kNodes, [&](int edge, int node) {
    return (node == edges[edge].source ? 1 : node == edges[edge].target ? -1 : 0) / std::sqrt(graph.degree(node) + 1);
  });
  const double gamma = 1 / (1 + lambda2);
  const Dense means = symmetric_mean(adjacency);
  const Dense pull = times(-gamma, transposed(incidence));
  Dense values = start;
  Dense duals(incidence.rows, start.columns);
  for (int round = 0; round < 10; ++round) {
    const Dense smoothed = times(gamma, start) + times(1 - gamma, means * values);
    const Dense moved = duals + times(1 / (2 * gamma), incidence * (smoothed + pull * duals));
    for (int edge = 0; edge < moved.rows; ++edge) {
      const double length = std::sqrt(dot(moved.row(edge), moved.row(edge)));
      for (int column = 0; column < moved.columns; ++column)
        duals(edge, column) = moved(edge, column) * (length > lambda1 ? lambda1 / length : 1);
    }
    values = smoothed + pull * duals;
  }
  return values;
}

TEST_CASE("ElasticGNN's validation, loss and gradients") {
  Task task = sample_task(kNodes, kFeatures, 3, true);
  TrainingSettings settings{.backbone = Backbone::kElastic, .hidden = 6};
  SUBCASE("sparse features") {}
  SUBCASE("dense ones, more classes than a chunk, and no dropout, so that the passes share their perceptron") {
    task = sample_task(kNodes, kFeatures, 20, false);
    settings.dropout = 0;
  }
  const TaggedGraph tagged = sample_graph(kNodes, 4);
  const Graph graph = untagged(tagged);
  const GraphView view = plain_view(graph);
  const auto logits_at = [&](const Matrices& at, int member, bool training) {
    const auto dropped = [&](const Dense& values, int layer) {
      const double rate = training && settings.dropout > 0 ? state_of(member).dropout : 0;
      return elementwise_product(
          values, draws_of(member).dropout_factors(kFirstFreeStream + layer, kNodes, values.columns, rate));
    };
    const Dense hidden = activated(Activation::kRelu, dropped(features_of(task), 0) * at[0] + at[1]);
    return elastic_logits(graph, tagged.adjacency(Rules(kGroups)), dropped(hidden, 1) * at[2] + at[3], member);
  };
  Slopes slopes;

  for_each_device([&](Device& device) {
    Model model(device);
    const Network network = make_network(settings, task, view, model.parameters);
    model.parameters.place_in(model.population);
    const Output validated =
        keep(model.tape, network.record(model.tape, {}, node_features(model.tape, task.features)).logits);
    Workshop{model.population, model.parameters, task, network}.learn(model.tape,
                                                                      node_features(model.tape, task.features));
    const Schedule schedule = model.tape.compile({.adam = false});
    model.allocate([](int member) {
      MemberState state = state_of(member);
      state.knobs = elastic_knobs(kLambdas[member][0], kLambdas[member][1]);
      return state;
    });
    model.step(schedule, [&](const Step& step) {
      const auto loss = [&](const Matrices& at) {
        return mean_cross_entropy(logits_at(at, step.member, true), task.train);
      };
      CHECK(error(model.read(validated, kNodes, task.classes, step.member),
                  logits_at(step.weights, step.member, false)) < kRounding);
      CHECK(error(step.loss, loss(step.weights)) < kRounding);
      slopes.check(step, loss);
    });
  });
}

}  // namespace
}  // namespace gda::test
