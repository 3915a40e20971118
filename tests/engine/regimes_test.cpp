// Whole epochs of FLAG, GAugO and consistency training. Each is checked after an earlier one, of which nothing may be
// left.
#include "augment/baselines/flag.hpp"
#include "augment/baselines/gaugo.hpp"
#include "augment/operations/consistency.hpp"
#include "tests/engine/model.hpp"
#include "tests/engine/reference_networks.hpp"

namespace gda::test {
namespace {

constexpr int kNodes = 23, kFeatures = 5;

// Perturbations are large enough that a wrong one shows.
MemberState knobbed_state(int member) {
  constexpr Knobs kKnobs[]{{0.3F, 0.8F, 0.1F, 1.2F}, {0, 0, 2, 1}, {0.05F, 1, 0, 0.5F}};
  MemberState state = state_of(member);
  state.knobs = kKnobs[member];
  return state;
}

struct Fixture {
  Course plan(Model& model, Regime&& regime) {
    const Network network = make_network(settings, task, view, model.parameters);
    decaying = model.parameters.all().size();
    regime.add_parameters(model.parameters);
    model.parameters.place_in(model.population);
    rules = model.population.reserve<GroupRule>(kGroups);
    Course course = regime.plan({model.population, model.parameters, task, network, rules});
    model.allocate(knobbed_state);
    return course;
  }

  // An update may store no gradient, but Adam's first mean gives it away. Only the classifier's weights decay.
  Step with_adams_gradients(Model& model, Step step, int number) const {
    step.gradients = model.read(model.parameters.adam_target({}).means, step.member);
    for (std::size_t parameter = 0; parameter < step.weights.size(); ++parameter) {
      CAPTURE(parameter);
      MemberState state = state_of(step.member);
      if (parameter >= decaying) state.weight_decay = 0;
      AdamState adam{step.weights[parameter]};
      std::vector<double>& values = step.gradients[parameter].values;
      for (std::size_t at = 0; at < values.size(); ++at)
        values[at] = values[at] / 0.1 - state.weight_decay * adam.weights.values[at];
      adam.step(step.gradients[parameter], state, number);
      CHECK(error(step.updated[parameter], adam.weights) < kRounding);
    }
    return step;
  }

  double loss_of(const Matrices& weights, const Scene& scene) const {
    return mean_cross_entropy(network_logits(settings, {}, weights, scene), task.train);
  }
  double accuracy(const Matrices& weights) const {
    return accuracy_of(network_logits(settings, {}, weights, {adjacency, features_of(task)}), task.val);
  }

  TaggedGraph tagged = sample_graph(kNodes, 4);
  Graph graph = untagged(tagged);
  GraphView view = plain_view(graph);
  Dense adjacency = tagged.adjacency(Rules(kGroups));
  Task task = sample_task(kNodes, kFeatures, 3, true);
  TrainingSettings settings{.hidden = 6};
  std::size_t decaying = 0;
  Buffer<GroupRule> rules;
};

// What each of FLAG's passes sees in the second epoch.
std::vector<Scene> flag_passes(const Fixture& fixture, const Step& step) {
  const MemberState state = knobbed_state(step.member);
  const double size = state.knobs.perturbation;
  Dense features =
      features_of(fixture.task) + Draws(state.seed, 2, 1).initial_weights(kFirstFreeStream, kNodes, kFeatures, size);
  std::vector<Scene> passes;
  for (int pass = 1; pass <= 3; ++pass) {
    Scene scene{fixture.adjacency, features, Draws(state.seed, 2, pass), state.dropout, kFirstFreeStream + 1};
    passes.push_back(scene);
    const auto loss_at = [&](const Dense& at) {
      scene.features = at;
      return fixture.loss_of(step.weights, scene);
    };
    Dense ascent = gradient_of(loss_at, features);
    for (double& value : ascent.values) value = value == 0 ? 0 : std::copysign(size, value);
    features = features + ascent;
  }
  return passes;
}

TEST_CASE_FIXTURE(Fixture, "an epoch of FLAG") {
  SUBCASE("GCN") { settings.hidden = 20; }
  SUBCASE("GraphSAGE, whose two matrices both read the features") {
    settings.backbone = Backbone::kSageMean;
    task = sample_task(kNodes, kFeatures, 3, false);
  }
  SUBCASE("GAT, which drops some of them") { settings = {.backbone = Backbone::kGat, .hidden = 6, .heads = 2}; }
  std::vector<Scene> passes[kMembers];
  Slopes slopes;
  for_each_device([&](Device& device) {
    Model model(device);
    const Course course = plan(model, Flag(graph, task));
    model.step(course.epoch, [](const Step&) {});
    model.step(course.epoch, [&](const Step& step) {
      std::vector<Scene>& own = passes[step.member];
      if (own.empty()) own = flag_passes(*this, step);
      CHECK(model.read(course.score, step.member) == accuracy(step.weights));
      CHECK(error(step.loss, loss_of(step.weights, own.back())) < kRounding);
      slopes.check(with_adams_gradients(model, step, 2), [&](const Matrices& at) {
        return (loss_of(at, own[0]) + loss_of(at, own[1]) + loss_of(at, own[2])) / 3;
      });
    });
  });
}

TEST_CASE_FIXTURE(Fixture, "GAugO's two warm-ups each train one network, and its epoch trains both") {
  const Dense features = features_of(task);
  const Dense inputs(kNodes, kFeatures, [&](int node, int column) {
    const double value = features(node, column);
    return value == 0 ? 0 : 3 * value / std::sqrt(dot(features.row(node), features.row(node)));
  });
  const Dense smoothed = symmetric_mean(adjacency) * symmetric_mean(adjacency) * inputs;
  const auto embed = [&](const Matrices& at) { return activated(Activation::kRelu, smoothed * at[4] * at[5]); };
  const auto link_term = [&](const Matrices& at, int member, int number) {
    return knobbed_state(member).knobs.link_weight *
           link_loss_of(embed(at), adjacency, draws_of(member, number), kFirstFreeStream);
  };
  Slopes slopes;

  for_each_device([&](Device& device) {
    Model model(device);
    const Course course = plan(model, GaugO(graph, task));
    REQUIRE(course.warm_ups.size() == 2);
    CHECK((course.warm_ups[0].epochs == &Knobs::predictor_epochs));
    CHECK((course.warm_ups[1].epochs == &Knobs::classifier_epochs));
    const auto check_moves = [](const Step& step, bool classifier, bool predictor) {
      for (std::size_t index = 0; index < step.weights.size(); ++index)
        CHECK((error(step.updated[index], step.weights[index]) > 0) == (index < 4 ? classifier : predictor));
    };
    model.step(course.warm_ups[0].epoch, [&](const Step& step) {
      CHECK(error(step.loss, link_term(step.weights, step.member, 1)) < kRounding);
      check_moves(step, false, knobbed_state(step.member).knobs.link_weight > 0);
    });
    model.step(course.warm_ups[1].epoch, [&](const Step& step) {
      const Scene scene{adjacency, features, draws_of(step.member, 2), state_of(step.member).dropout};
      CHECK(error(step.loss, loss_of(step.weights, scene)) < kRounding);
      check_moves(step, true, false);
    });
    model.step(course.epoch, [](const Step&) {});
    model.step(course.epoch, [&](const Step& step) {
      const MemberState state = knobbed_state(step.member);
      const Draws draws = draws_of(step.member, 4);
      const DrawnGraph drawn(embed(step.weights), adjacency, state.knobs, draws, kFirstFreeStream + 1);
      const auto loss = [&](const Matrices& at) {
        return loss_of(at, {drawn.moved_to(embed(at)), features, draws, state.dropout, kFirstFreeStream + 2}) +
               link_term(at, step.member, 4);
      };
      CHECK(model.read(course.score, step.member) == accuracy(step.weights));
      CHECK(error(step.loss, loss(step.weights)) < kRounding);
      slopes.check(with_adams_gradients(model, step, 4), loss);
    });
  });
}

TEST_CASE_FIXTURE(Fixture, "a trial of GAugO does not depend on the warm-ups of its batch") {
  settings.epochs = 2;
  const std::vector<Trial> trials{{.seed = 1, .knobs = {.blend = 0.5F, .predictor_epochs = 1, .classifier_epochs = 2}},
                                  {.seed = 1, .knobs = {.blend = 0.5F, .predictor_epochs = 2, .classifier_epochs = 0}},
                                  {.seed = 1, .knobs = {.blend = 0.5F, .predictor_epochs = 0, .classifier_epochs = 2}}};
  for_each_device([&](Device& device) {
    Trainer trainer(device, task, view, settings, kMembers, GaugO(graph, task));
    const auto together = train_all(trainer, trials);
    REQUIRE(together.size() == trials.size());
    CHECK((together[0] != together[2]));
    for (std::size_t index = 0; index < trials.size(); ++index)
      CHECK((train_all(trainer, std::span(trials).subspan(index, 1))[0] == together[index]));
  });
}

Rules consistent_rules(int member) {
  Rules rules = rules_of(member);
  for (int group = 1; group < kGroups; ++group) {
    rules[group].node_scale = 1 + static_cast<float>(group) / 4;
    rules[group].feature_mask = static_cast<float>((group + member) % 3) / 5;
    rules[group].consistency = static_cast<float>(3 * ((group + member) % 3));
  }
  return rules;
}

Dense chances_of(const Dense& logits) {
  return {logits.rows, logits.columns,
          [&](int node, int label) { return std::exp(log_softmax(logits.row(node), label)); }};
}

TEST_CASE_FIXTURE(Fixture, "an epoch of consistency training, on rescaled nodes and masked features") {
  SUBCASE("GCN") {}
  SUBCASE("dense features, and more classes than a chunk") { task = sample_task(kNodes, kFeatures, 20, false); }
  SUBCASE("GraphSAGE") { settings.backbone = Backbone::kSageMean; }
  SUBCASE("GAT, which has dropout on them too") { settings = {.backbone = Backbone::kGat, .hidden = 6, .heads = 2}; }
  view = tagged_view(tagged.edges, tagged.node_groups, kGroups);
  view.masks_features = true;
  const auto logits_at = [&](const Matrices& weights, int member, int number) {
    const Draws draws = draws_of(member, number);
    const Rules own = consistent_rules(member);
    const bool is_gat = settings.backbone == Backbone::kGat;
    const Dense uniform = draws.uniform(kFirstFreeStream, kNodes, kFeatures);
    const Dense kept(kNodes, kFeatures, [&](int node, int column) {
      const double chance =
          (1 - own[tagged.node_groups[node]].feature_mask) * (is_gat ? 1 - state_of(member).dropout : 1);
      // GAT's reference applies its dropout, with the same draws.
      return uniform(node, column) < 1 - chance ? 0 : 1 / (1 - own[tagged.node_groups[node]].feature_mask);
    });
    const Dense features = tagged.masked(elementwise_product(features_of(task), kept), own, draws);
    return network_logits(
        settings, {}, weights,
        {tagged.adjacency(own, draws), features, draws, state_of(member).dropout, kFirstFreeStream + (is_gat ? 0 : 1)});
  };
  Slopes slopes;

  for_each_device([&](Device& device) {
    Model model(device);
    const Course course =
        plan(model, ConsistencyTraining(view, 20));  // so the second step has two fifths of the weight
    model.upload(rules, consistent_rules);
    model.step(course.epoch, [](const Step&) {});
    model.step(course.epoch, [&](const Step& step) {
      const Dense first = chances_of(logits_at(step.weights, step.member, 1));
      const Dense second = chances_of(logits_at(step.weights, step.member, 2));
      const Dense targets(kNodes, task.classes, [&](int node, int label) {
        return std::pow(0.8 * first(node, label) + 0.2 * second(node, label),
                        1 / knobbed_state(step.member).knobs.temperature);
      });
      const Rules own = consistent_rules(step.member);
      const auto loss = [&](const Matrices& at) {
        const Dense logits = logits_at(at, step.member, 2);
        const Dense chances = chances_of(logits);
        double sum = 0;
        for (int node = 0; node < kNodes; ++node) {
          for (int label = 0; label < task.classes && std::ranges::count(task.train.nodes, node) == 0; ++label) {
            sum += own[tagged.node_groups[node]].consistency *
                   std::pow(chances(node, label) - targets(node, label) / total(targets.row(node)), 2);
          }
        }
        return mean_cross_entropy(logits, task.train) +
               0.4 * sum / static_cast<double>(kNodes - task.train.nodes.size());
      };
      CHECK(error(step.loss, loss(step.weights)) < kRounding);
      slopes.check(with_adams_gradients(model, step, 2), loss);
    });
  });
}

TEST_CASE_FIXTURE(Fixture, "a trial may have its own rates, and one that falls at its hurdle leaves the others alone") {
  settings.epochs = 6;
  TrainingSettings own = settings;
  own.learning_rate = 0.1F;
  own.weight_decay = 0;
  own.dropout = 0.2F;
  const std::vector<Trial> trials{{.seed = 1, .hurdle = 1.1}, {.seed = 1, .settings = own, .hurdle = -1}};
  for_each_device([&](Device& device) {
    std::vector<Outcome> outcomes;
    const auto keep = [&](Outcome outcome) { outcomes.push_back(std::move(outcome)); };
    Trainer trainer(device, task, view, settings, 2);
    trainer.train(trials, keep);
    trainer.train(std::span(trials).first(1), keep);
    Trainer(device, task, view, own, 1).train(std::vector{Trial{1}}, keep);
    CHECK((std::vector{outcomes[0].epochs, outcomes[1].epochs, outcomes[2].epochs} == std::vector{2, 6, 2}));
    CHECK(outcomes[0].val == outcomes[2].val);
    CHECK(outcomes[0].early_val == outcomes[0].val);
    CHECK(outcomes[1].early_val > 0);
    CHECK((outcomes[1].confidences == outcomes[3].confidences));
  });
}

}  // namespace
}  // namespace gda::test
