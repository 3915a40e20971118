// GAugO's sampled graph, and the gradient that passes straight through it to the embeddings.
#include "core/tape/sample.hpp"

#include "tests/engine/model.hpp"
#include "tests/engine/reference_networks.hpp"

namespace gda::test {
namespace {

constexpr int kEmbedding = 20;
constexpr std::uint32_t kLinkStream = kFirstFreeStream, kSampleStream = kFirstFreeStream + 1;

// The link loss has little weight or none, so that it hides no fault in the sample's gradient.
MemberState sampling_state(int member) {
  constexpr Knobs kKnobs[]{{.blend = 0.7F, .link_weight = 0, .temperature = 0.5F},
                           {.blend = 1, .link_weight = 0.01F, .temperature = 1.4F},
                           {.blend = 0.1F, .link_weight = 0, .temperature = 1}};
  MemberState state = state_of(member);
  state.knobs = kKnobs[member];
  return state;
}

// Most rows are much shorter than the longest, so that the sample is sparse. One is empty after the ReLU, and is an
// isolated node's. The first member has two longest rows.
Dense table_of(int member, int nodes) {
  Dense table = draws_of(member).initial_weights(9, nodes, kEmbedding, 0.8);
  for (double& value : table.values) value += std::copysign(0.2, value);
  for (int column = 0; column < kEmbedding; ++column) {
    table(nodes - 1, column) = -1;
    table(nodes - 3, column) = column % 2 == 0 ? 3 : 1;
    if (member == 0) table(4, column) = column < kEmbedding / 2 ? 3 : 1;
  }
  return table;
}

// With its padding.
Dense read_sample(Model& model, const Sample& sample, int member) {
  const int side = sample.blocks * kChunk;
  const Dense words = model.read(Output::per_member(sample.words.offset), sample.blocks, side, member);
  return {side, side, [&](int row, int column) {
            return (static_cast<int>(words(row / 16, column / 16 * 16 + row % 16)) >> (column % 16)) & 1;
          }};
}

void check_sample(const TrainingSettings& settings, int nodes) {
  INFO(kBackboneNames[static_cast<int>(settings.backbone)], ": layers ", settings.layers, ", nodes ", nodes);
  const TaggedGraph tagged = sample_graph(nodes, nodes / 4);
  const Graph graph = untagged(tagged);
  const GraphView view = plain_view(graph);
  const Task task = sample_task(nodes, 7, 3, settings.layers != 3);
  const Features ids = one_hot_features(nodes);
  const Dense original = tagged.adjacency(Rules(kGroups)), features = features_of(task);
  Slopes slopes;

  for_each_device([&](Device& device) {
    Model model(device, nodes);
    const Network network = make_network(settings, task, view, model.parameters);
    const Parameter table = model.parameters.add_matrix("table", nodes, kEmbedding, 1);
    model.parameters.place_in(model.population);
    Tape& tape = model.tape;
    const Workshop workshop{model.population, model.parameters, task, network};
    const ScoreTerms accuracy = workshop.validate(tape);
    const Value embeddings = project(tape, node_features(tape, ids), table, {.activation = Activation::kRelu});
    link_loss(tape, embeddings, view.matrix);
    const Value sample = gda::sample_graph(tape, embeddings, graph);
    workshop.learn(tape, node_features(tape, task.features), sample);
    const Schedule schedule = tape.compile({.adam = false});

    model.allocate(sampling_state);
    model.adjust_weights = [&](int member, Matrices& weights) { weights.back() = table_of(member, nodes); };
    model.step(schedule, [&](const Step& step) {
      const MemberState state = sampling_state(step.member);
      const Draws draws = draws_of(step.member);
      const DrawnGraph drawn(activated(Activation::kRelu, step.weights.back()), original, state.knobs, draws,
                             kSampleStream);
      const Dense expected(padded(nodes), padded(nodes), [&](int row, int column) {
        return row < nodes && column < nodes ? drawn.edges()(row, column) : 0;
      });
      CHECK(error(read_sample(model, sample_of(tape, sample, 0), step.member), expected) == 0);
      CHECK(error(drawn.edges(), original) == 1);
      CHECK(model.read(accuracy, step.member) ==
            accuracy_of(network_logits(settings, {}, step.weights, {original, features}), task.val));

      const auto loss = [&](const Matrices& at) {
        const Dense moved = activated(Activation::kRelu, at.back());
        const bool passes = settings.backbone != Backbone::kGat && at.back().values != step.weights.back().values;
        const Scene scene{passes ? drawn.moved_to(moved) : drawn.edges(), features, draws, state.dropout,
                          kSampleStream + 1};
        return mean_cross_entropy(network_logits(settings, {}, at, scene), task.train) +
               state.knobs.link_weight * link_loss_of(moved, original, draws, kLinkStream);
      };
      CHECK(error(step.loss, loss(step.weights)) < kRounding);
      slopes.check(step, loss);
    });
  });
}

TEST_CASE("averages over a sample pass their gradient straight through it") {
  check_sample({.backbone = Backbone::kGcn, .layers = 3, .hidden = 20}, 37);
  check_sample({.backbone = Backbone::kSage, .hidden = 150}, 32);
  check_sample({.backbone = Backbone::kSageMean, .layers = 3, .hidden = 5}, 70);
}

TEST_CASE("a sample of more than one tile") {
  constexpr int kNodes = 277;
  check_sample({.backbone = Backbone::kGcn, .hidden = 5}, kNodes);
  check_sample({.backbone = Backbone::kSageMean, .layers = 1}, kNodes);
}

TEST_CASE("GAT attends over a sample, and passes it no gradient") {
  check_sample({.backbone = Backbone::kGat, .hidden = 15, .heads = 3}, 70);
}

}  // namespace
}  // namespace gda::test
