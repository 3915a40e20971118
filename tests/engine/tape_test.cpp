// Models through the tape. The reference computes every row, so agreement also shows that pruning rows is exact.
#include "tests/engine/model.hpp"

namespace gda::test {
namespace {

struct GcnShape {
  bool sparse;
  int features, hidden, classes;
};

// `rules` are what the reference applies to the graph, and what the members are given.
void check_gcn(Device& device, const TaggedGraph& graph, const GraphView& view, GcnShape shape,
               const std::function<Rules(int)>& rules) {
  INFO("features ", shape.features, ", hidden ", shape.hidden);
  const Task task = sample_task(graph.nodes(), shape.features, shape.classes, shape.sparse);
  Model model(device);
  const Network gcn = make_network({.hidden = shape.hidden}, task, view, model.parameters);
  model.parameters.place_in(model.population);
  const auto rule_buffer = model.population.reserve<GroupRule>(kGroups);

  const Output correct =
      score(model.tape, gcn.record(model.tape, {rule_buffer}, node_features(model.tape, task.features)).logits,
            task.val)
          .chunk;
  cross_entropy(model.tape,
                gcn.record(model.tape, {rule_buffer, true}, node_features(model.tape, task.features)).logits,
                task.train);
  Schedule schedule = model.tape.compile({.adam = false});
  Tape inference(model.population, model.parameters);
  const Output logits =
      keep(inference, gcn.record(inference, {rule_buffer}, node_features(inference, task.features)).logits);
  const Schedule labelling = inference.compile();
  schedule.backward = schedule.backward + labelling.setup + labelling.forward;

  model.allocate();
  model.upload(rule_buffer, rules);
  model.step(schedule, [&](const Step& step) {
    const Rules own = rules(step.member);
    const Draws draws = draws_of(step.member);
    const GcnPass validation(step.weights, graph.propagation(own), features_of(task));
    const GcnPass training(
        step.weights, graph.propagation(own, draws), graph.masked(validation.features, own, draws),
        draws.dropout_factors(kFirstFreeStream, graph.nodes(), shape.hidden, state_of(step.member).dropout));
    CHECK(error(model.read(logits, graph.nodes(), shape.classes, step.member), validation.logits) < kRounding);
    CHECK(column_sums(transposed(model.read(correct, 1, kChunk, step.member)))(0, 0) ==
          correct_count(validation.logits, task.val));
    CHECK(error(step.loss, mean_cross_entropy(training.logits, task.train)) < kRounding);
    check_gradients(step, training.gradients(task.train));
  });
}

TEST_CASE("a GCN's outputs and gradients on each kind of view") {
  const TaggedGraph graph = sample_graph(340, kHubEntries + 4);
  GraphView view = tagged_view(graph.edges, graph.node_groups, kGroups);
  std::function<Rules(int)> rules = rules_of;
  const auto ranks_of = [](int member) {
    Rules ranks = rules_of(member);
    for (GroupRule& rule : ranks) rule = {rule.min_rank};
    return ranks;
  };
  SUBCASE("random") {}
  SUBCASE("ranked") {
    view.random = false;
    rules = ranks_of;
  }
  SUBCASE("plain") {
    view = plain_view(untagged(graph));
    rules = [](int) { return Rules(kGroups); };
  }
  SUBCASE("specialised to chances") {
    rules = [](int) { return rules_of(0); };
    view = specialised(view, rules(0));
  }
  SUBCASE("specialised to ranks") {
    rules = [&](int) { return ranks_of(0); };
    view = specialised(view, rules(0));
  }
  // Between them, each layer both aggregates first and projects first.
  for_each_device([&](Device& device) {
    for (const GcnShape shape : {GcnShape{true, 37, 40, 3}, {false, 7, 24, 3}, {false, 37, 8, 20}})
      check_gcn(device, graph, view, shape, rules);
  });
}

TEST_CASE("the reference GCN's gradients are its finite differences") {
  const TaggedGraph graph = sample_graph(24, 8);
  const Task task = sample_task(24, 6, 3, false);
  const Draws draws = draws_of(0);
  const auto pass = [&](const Matrices& weights) {
    return GcnPass(weights, graph.propagation(rules_of(0), draws), features_of(task),
                   draws.dropout_factors(9, 24, 5, 0.5));
  };
  const Matrices weights{draws.initial_weights(0, 6, 5, 1), draws.initial_weights(1, 1, 5, 1),
                         draws.initial_weights(2, 5, 3, 1), draws.initial_weights(3, 1, 3, 1)};
  check_gradients(
      {.gradients = pass(weights).gradients(task.train)},
      finite_differences([&](const Matrices& at) { return mean_cross_entropy(pass(at).logits, task.train); }, weights));
}

// Dropout cannot fuse into `hidden`, which has other readers. Both matrices and a bias are each read twice.
TEST_CASE("shared values and parameters add up their gradients, with Adam or without") {
  constexpr int kNodes = 30, kFeatures = 6, kHidden = 5;
  const TaggedGraph graph = sample_graph(kNodes, 8);
  const GraphView view = tagged_view(graph.edges, graph.node_groups, kGroups);
  bool sparse = false;
  Optimiser optimiser{.adam = false};
  SUBCASE("dense") {}
  SUBCASE("sparse") { sparse = true; }
  SUBCASE("sparse, with Adam") {
    sparse = true;
    optimiser.adam = true;
  }
  const Task task = sample_task(kNodes, kFeatures, kHidden, sparse);
  const Dense features = features_of(task);

  for_each_device([&](Device& device) {
    Model model(device);
    const Parameter first = model.parameters.add_matrix("first", kFeatures, kHidden, 1);
    const Parameter bias = model.parameters.add_bias("bias", kHidden, 1);
    const Parameter second = model.parameters.add_matrix("second", kHidden, kHidden, 1);
    model.parameters.place_in(model.population);
    const auto rules = model.population.reserve<GroupRule>(kGroups);
    Tape& tape = model.tape;
    const Pass pass{rules, true};
    const Value input = node_features(tape, task.features);
    const Value hidden = graph_convolution(tape, view, pass, input, first, {bias, Activation::kElu});
    cross_entropy(tape, graph_convolution(tape, view, pass, dropout(tape, hidden), second), task.train);
    cross_entropy(tape, project(tape, hidden, second, {bias, Activation::kTanh}), task.val);
    cross_entropy(tape, dropout(tape, project(tape, input, first, {{}, Activation::kTanh})), task.val);
    const Schedule schedule = tape.compile(optimiser);

    model.allocate();
    model.upload(rules, rules_of);
    model.step(schedule, [&](const Step& step) {
      const Draws draws = draws_of(step.member);
      const Dense propagation = graph.propagation(rules_of(step.member), draws);
      const Dense masked = graph.masked(features, rules_of(step.member), draws);
      const auto dropped = [&](const Dense& values, std::uint32_t stream) {
        return elementwise_product(values,
                                   draws.dropout_factors(stream, kNodes, kHidden, state_of(step.member).dropout));
      };
      check_against(step, [&](const Matrices& at) {
        const Dense layer = activated(Activation::kElu, propagation * masked * at[0] + at[1]);
        return mean_cross_entropy(propagation * dropped(layer, kFirstFreeStream) * at[2], task.train) +
               mean_cross_entropy(activated(Activation::kTanh, layer * at[2] + at[1]), task.val) +
               mean_cross_entropy(dropped(activated(Activation::kTanh, features * at[0]), kFirstFreeStream + 1),
                                  task.val);
      });
    });
  });
}

TEST_CASE("a variational graph autoencoder") {
  constexpr int kNodes = 12, kFeatures = 5;
  const TaggedGraph tagged = sample_graph(kNodes, 4);
  const Graph graph = untagged(tagged);
  const GraphView view = plain_view(graph);
  const Task task = sample_task(kNodes, kFeatures, 2, true);
  const Dense aggregated = tagged.propagation(Rules(kGroups)) * features_of(task);

  for_each_device([&](Device& device) {
    Model model(device);
    const Parameter weights = model.parameters.add_matrix("weights", kFeatures, 2 * kChunk, 0.3F);
    model.parameters.place_in(model.population);
    Tape& tape = model.tape;
    const Value moments = graph_convolution(tape, view, {}, node_features(tape, task.features), weights);
    link_loss(tape, sample_gaussian(tape, moments, 0.125F), graph.adjacency());
    const Schedule schedule = tape.compile({.adam = false});

    model.allocate();
    model.step(schedule, [&](const Step& step) {
      const Draws draws = draws_of(step.member);
      const Dense noise = draws.gaussian_noise(kFirstFreeStream, kNodes);
      check_against(step, [&](const Matrices& at) {
        const Dense expected_moments = aggregated * at[0];
        const Dense samples = gaussian_samples(expected_moments, noise);
        double loss = 0;
        for (int node = 0; node < kNodes; ++node) {
          loss += 0.125 * divergence(expected_moments.row(node));
          loss += 0.5 * negative_links(samples, node, draws, kFirstFreeStream + 1) / (16 * kNodes);
        }
        for (const auto [source, target] : graph.edges())
          loss += 0.5 * softplus(-dot(samples.row(source), samples.row(target))) / graph.edge_count();
        return loss;
      });
    });
  });
}

TEST_CASE("an actor and a critic on one hidden layer, with the gradient's norm clipped") {
  constexpr int kRows = 9, kHidden = 4;
  constexpr ActionSpace kSpace{2, 3};
  constexpr float kMaxNorm = 0.01F;
  const auto states_of = [](int member) {
    return std::get<Matrix>(sample_task(kRows, kChunk, 2 + member, false).features);
  };
  const auto actions_of = [](int member) {
    std::vector<int> actions(place(kRows, 2));
    for (std::size_t index = 0; index < actions.size(); ++index)
      actions[index] = static_cast<int>(index * index + member) % 3;
    return actions;
  };
  std::vector<PpoSample> samples(kRows);
  for (int row = 0; row < kRows; ++row) samples[row] = {1.0F / kRows, -2.2F, static_cast<float>(row - 4), 1};

  for_each_device([&](Device& device) {
    Model model(device);
    const Parameter trunk = model.parameters.add_matrix("trunk", kChunk, kHidden, 0.3F);
    const Parameter actor = model.parameters.add_matrix("actor", kHidden, 2 * kChunk, 0.5F);
    const Parameter critic = model.parameters.add_matrix("critic", kHidden, 1, 1);
    model.parameters.place_in(model.population);
    const auto states = model.population.reserve<float>(place(kRows, kChunk));
    const auto actions = model.population.reserve<int>(place(kRows, kSpace.heads));
    const Buffer<const PpoSample> shared_samples{model.population.share(samples)};
    Tape& tape = model.tape;
    const Value hidden = project(tape, host_input(tape, states, kRows, kChunk), trunk, {{}, Activation::kTanh});
    ppo_policy_loss(tape, project(tape, hidden, actor), kSpace, actions, shared_samples, 0.25F);
    ppo_value_loss(tape, project(tape, hidden, critic), shared_samples, 0.5F);
    const Schedule schedule = tape.compile({.max_norm = kMaxNorm});

    model.allocate();
    model.upload(states, [&](int member) { return states_of(member).values; });
    model.upload(actions, actions_of);
    model.step(schedule, [&](const Step& step) {
      const Dense inputs(states_of(step.member));
      const std::vector<int> taken = actions_of(step.member);
      check_against(step, [&](const Matrices& at) {
        const Dense layer = activated(Activation::kTanh, inputs * at[0]);
        const Dense logits = layer * at[1], values = layer * at[2];
        double loss = 0;
        for (int row = 0; row < kRows; ++row) {
          loss += clipped_surrogate(logits.row(row), kSpace, &taken[place(row, kSpace.heads)], samples[row], 0.25);
          loss += 0.5 * samples[row].weight * std::pow(values(row, 0) - samples[row].value_target, 2);
        }
        return loss;
      });

      double squares = 0;
      for (const Dense& gradient : step.gradients) squares += dot(gradient.values, gradient.values);
      const float scale = model.population.download(kState, 1, 1, step.member)[0].gradient_scale;
      CHECK(error(scale, kMaxNorm / (std::sqrt(squares) + 1e-6)) < kRounding);
      for (std::size_t parameter = 0; parameter < step.weights.size(); ++parameter) {
        Dense clipped = step.gradients[parameter];
        for (double& value : clipped.values) value *= scale;
        AdamState adam{step.weights[parameter]};
        adam.step(clipped, state_of(step.member), 1);
        CHECK(error(step.updated[parameter], adam.weights) < kRounding);
      }
    });
  });
}

}  // namespace
}  // namespace gda::test
