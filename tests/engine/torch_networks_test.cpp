// Each backbone against PyTorch Geometric. torch_networks.py builds the same graph, features and weights.
#include "tests/engine/model.hpp"

namespace gda::test {
namespace {

constexpr int kNodes = 11, kFeatures = 3, kClasses = 3;

struct Golden {
  std::vector<double> logits;
  std::vector<std::vector<double>> gradients;
  std::vector<double> losses;
};

Task tiny_task() {
  Task task{.features = rounded(wave(kNodes, kFeatures, 0)), .classes = kClasses};
  task.relations = {
      {"first", "second"},
      {{0, 0, 1}, {0, 0, 2}, {0, 1, 1}, {3, 0, 1}, {3, 1, 3}, {4, 1, 2}, {5, 1, 2}, {6, 0, 4}, {7, 1, 0}, {8, 0, 9}}};
  for (int node = 0; node < kNodes; ++node) {
    LabelledNodes& part = node % 2 == 0 ? task.train : task.val;
    part.nodes.push_back(node);
    part.labels.push_back(node % kClasses);
  }
  return task;
}

Dense shaped_like(Dense matrix, const std::vector<double>& values) {
  REQUIRE(matrix.values.size() == values.size());
  matrix.values = values;
  return matrix;
}

void check_golden(Device& device, const TrainingSettings& settings, const Golden& golden) {
  const Task task = tiny_task();
  std::vector<Edge> edges{{5, 8}};
  for (const TypedEdge& edge : task.relations.edges) edges.push_back({edge.source, edge.target});
  const GraphView view = plain_view(Graph(kNodes, edges));

  Model model(device);
  const Network network = make_network(settings, task, view, model.parameters);
  model.parameters.place_in(model.population);
  REQUIRE(model.parameters.all().size() == golden.gradients.size());
  Matrices start, gradients;
  for (const Parameter& parameter : model.parameters.all()) {
    start.push_back(wave(parameter.rows, parameter.columns, parameter.index + 1));
    gradients.push_back(shaped_like(start.back(), golden.gradients[parameter.index]));
  }
  Workshop{model.population, model.parameters, task, network}.learn(model.tape,
                                                                    node_features(model.tape, task.features));
  Schedule schedule = model.tape.compile({.adam = false});
  Tape inference(model.population, model.parameters);
  const Output logits = keep(inference, network.record(inference, {}, node_features(inference, task.features)).logits);
  const Schedule labelling = inference.compile();
  schedule.backward = schedule.backward + labelling.setup + labelling.forward;
  model.allocate();
  model.adjust_weights = [&](int, Matrices& weights) { weights = start; };
  model.step(schedule, [&](const Step& step) {
    CHECK(error(model.read(logits, kNodes, kClasses, step.member), shaped_like({kNodes, kClasses}, golden.logits)) <
          kRounding);
    check_gradients(step, gradients);
  });

  FineTuner tuner(device, task, view, settings, named(start), identity(kNodes), 1);
  for (int steps = 1; steps <= std::ssize(golden.losses); ++steps) {
    CAPTURE(steps);
    CHECK(error(tuner.tune(std::vector<Trial>(1), steps)[0].last_loss, golden.losses[steps - 1]) < kRounding);
  }
}

TEST_CASE("each model's logits, gradients and first losses are PyG's from the same weights") {
  const std::vector<Golden> goldens{
#include "tests/engine/torch_networks.inc"
  };
  const std::vector<TrainingSettings> models{{Backbone::kGcn},      {Backbone::kSage},
                                             {Backbone::kSageMean}, {.backbone = Backbone::kGat, .heads = 2},
                                             {Backbone::kRgcn},     {.backbone = Backbone::kRgcn, .bases = 2}};
  REQUIRE(goldens.size() == models.size());
  for (std::size_t index = 0; index < models.size(); ++index) {
    TrainingSettings settings = models[index];
    settings.hidden = 4;
    settings.dropout = 0;
    INFO(kBackboneNames[static_cast<int>(settings.backbone)], ", bases ", settings.bases);
    for_each_device([&](Device& device) { check_golden(device, settings, goldens[index]); });
  }
}

}  // namespace
}  // namespace gda::test
