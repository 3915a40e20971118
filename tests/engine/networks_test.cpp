// Each backbone against its definition, under each member's ranks, drops, masks and dropout.
#include <set>

#include "tests/engine/model.hpp"
#include "tests/engine/reference_networks.hpp"

namespace gda::test {
namespace {

constexpr int kFeatures = 19;

struct Shape {
  int layers = 2;
  int hidden = 0;
  int heads = 1;
  int bases = 0;
  int classes = 3;
  bool sparse = false;
  bool hub = false;
  bool plain = false;  // no rules and no dropout, so that training and validation share every op
};

// R-GCN's biases start at zero, which puts a node without messages on its ReLU's kink.
void fill_zero_biases(int member, Matrices& weights) {
  for (Dense& matrix : weights) {
    if (dot(matrix.values, matrix.values) == 0) matrix = wave(matrix.rows, matrix.columns, member + 1);
  }
}

void check_network(Backbone backbone, const Shape& shape) {
  INFO(kBackboneNames[static_cast<int>(backbone)], ": layers ", shape.layers, ", hidden ", shape.hidden, ", heads ",
       shape.heads, ", bases ", shape.bases, ", sparse ", shape.sparse, ", hub ", shape.hub);
  const TaggedGraph graph = shape.hub ? sample_graph(kHubEntries + 45, kHubEntries + 40) : sample_graph(37, 9);
  const GraphView view =
      shape.plain ? plain_view(untagged(graph)) : tagged_view(graph.edges, graph.node_groups, kGroups);
  const auto rules = [&](int member) { return shape.plain ? Rules(kGroups) : rules_of(member); };
  Task task = sample_task(graph.nodes(), kFeatures, shape.classes, shape.sparse);
  task.relations = sample_relations(graph);
  const Dense features = features_of(task);
  const TrainingSettings settings{.backbone = backbone,
                                  .layers = shape.layers,
                                  .hidden = shape.hidden,
                                  .heads = shape.heads,
                                  .bases = shape.bases,
                                  .dropout = shape.plain ? 0 : 0.5F};
  Slopes slopes;

  for_each_device([&](Device& device) {
    Model model(device, graph.nodes());
    const Network network = make_network(settings, task, view, model.parameters);
    model.parameters.place_in(model.population);
    const auto rule_buffer = model.population.reserve<GroupRule>(kGroups);
    const Workshop workshop{model.population, model.parameters, task, network, rule_buffer};
    const ScoreTerms accuracy = workshop.validate(model.tape);
    workshop.learn(model.tape, node_features(model.tape, task.features));
    Schedule schedule = model.tape.compile({.adam = false});
    Tape inference = workshop.new_tape();
    const Output logits =
        keep(inference, network.record(inference, {rule_buffer}, node_features(inference, task.features)).logits);
    const Schedule labelling = inference.compile();
    schedule.backward = schedule.backward + labelling.setup + labelling.forward;

    model.allocate();
    model.upload(rule_buffer, rules);
    model.adjust_weights = fill_zero_biases;
    model.step(schedule, [&](const Step& step) {
      const Rules own = rules(step.member);
      const Dense validation = network_logits(settings, task.relations, step.weights, {graph.adjacency(own), features});
      CHECK(error(model.read(logits, graph.nodes(), shape.classes, step.member), validation) < kRounding);
      CHECK(model.read(accuracy, step.member) == accuracy_of(validation, task.val));

      const Draws draws = draws_of(step.member);
      const Scene training{graph.adjacency(own, draws), graph.masked(features, own, draws), draws,
                           shape.plain ? 0 : state_of(step.member).dropout};
      const auto loss = [&](const Matrices& at) {
        return mean_cross_entropy(network_logits(settings, task.relations, at, training), task.train);
      };
      CHECK(error(step.loss, loss(step.weights)) < kRounding);
      slopes.check(step, loss);
    });
  });
}

TEST_CASE("a GCN of one layer or three") {
  check_network(Backbone::kGcn, {.layers = 1, .sparse = true});
  check_network(Backbone::kGcn, {.layers = 3, .hidden = 40});
}

// Between them, the shapes make a first and a later layer both aggregate first and project first.
TEST_CASE("both kinds of GraphSAGE") {
  for (const Backbone backbone : {Backbone::kSage, Backbone::kSageMean}) {
    for (const Shape& shape : {Shape{.layers = 1},
                               {.hidden = 8, .classes = 20, .sparse = true},
                               {.layers = 3, .hidden = 20, .sparse = true},
                               {.hidden = 136},
                               {.hidden = 20, .plain = true},
                               {.hidden = 6, .sparse = true, .hub = true}})
      check_network(backbone, shape);
  }
}

TEST_CASE("GAT") {
  for (const Shape& shape : {Shape{.layers = 1, .classes = 20, .sparse = true},
                             {.hidden = 7},
                             {.layers = 3, .hidden = 15, .heads = 3, .sparse = true},
                             {.hidden = 108, .heads = 3},
                             {.hidden = 2 * kMostHeads, .heads = kMostHeads, .sparse = true},
                             {.hidden = 32, .heads = 2, .plain = true},
                             {.hidden = 6, .heads = 2, .sparse = true, .hub = true}})
    check_network(Backbone::kGat, shape);
}

// There are 21 relations, so that many bases are none.
TEST_CASE("R-GCN") {
  for (const Shape& shape : {Shape{.layers = 1},
                             {.layers = 1, .bases = 2, .classes = 20},
                             {.layers = 3, .hidden = 5, .bases = 21},
                             {.layers = 3, .hidden = 20, .bases = 18},
                             {.hidden = 136, .bases = 2},
                             {.hidden = 16, .plain = true},
                             {.hidden = 4, .bases = 3, .hub = true}})
    check_network(Backbone::kRgcn, shape);
}

TEST_CASE("each block of a parameter is padded on its own, and starts with its own draws") {
  constexpr float kBound = 0.25F;
  for_each_device([&](Device& device) {
    Model model(device);
    model.parameters.add_bias("before", 3, 1);
    const Parameter blocks =
        model.parameters.add("blocks", {.rows = 6, .columns = 34, .row_blocks = 3, .column_blocks = 2}, kBound);
    model.parameters.place_in(model.population);
    model.allocate();
    model.step({}, [&](const Step& step) {
      const Dense& weights = step.weights[1];
      const Dense expected(48, 64, [&](int row, int column) {
        return row % 16 < 2 && column % 32 < 17 ? weights(row / 16 * 2 + row % 16, column / 32 * 17 + column % 32) : 0;
      });
      CHECK(error(model.read(model.parameters.weights(blocks), 48, 64, step.member), expected) == 0);
      const std::set distinct(weights.values.begin(), weights.values.end());
      CHECK(distinct.size() == weights.values.size());
      // 204 uniform draws miss a twentieth of their range once in 35,000 times.
      for (const double extreme : {-*distinct.begin(), *distinct.rbegin()}) {
        CHECK(extreme <= kBound);
        CHECK(extreme > 0.9 * kBound);
      }
    });
  });
}

}  // namespace
}  // namespace gda::test
