#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "api/commands.hpp"
#include "api/devices.hpp"
#include "api/exit_status.hpp"
#include "augment/vgae.hpp"
#include "bench/kernels.hpp"
#include "datasets/load.hpp"

namespace gda::bench {
namespace {

constexpr int kWarmUpEpochs = 3;
constexpr int kLargePopulation = 64;

// A data set, with a middling policy for its communities.
struct Subject {
  Subject(Device& device, const std::string& data)
      : dataset(
            load_dataset({.data = data, .progress = [](std::string_view text) { fmt::print(stderr, "{}\n", text); }})),
        task(make_setup(dataset).task),
        policy(Policy::none(find_communities(dataset.graph, Partitioner::kLouvain, std::nullopt, 0))),
        embeddings(embed_nodes(device, dataset.graph, task.features, 0)),
        plain(plain_view(dataset.graph)),
        ranked(ranked_view(device, dataset.graph, policy.communities, &embeddings)) {
    std::ranges::fill(policy.magnitudes, Magnitudes{{"drop_edge", 20}, {"attr_mask", 20}, {"add", 50}, {"remove", 10}});
  }

  Dataset dataset;
  Task task;
  Policy policy;
  Matrix embeddings;
  GraphView plain;
  GraphView ranked;
};

// Fails unless every member learns: a fast wrong answer is no result.
void train_checked(Trainer& trainer, const Task& task, const Rules& rules, int members) {
  trainer.train(trials_of(rules, Random(0).seeds(members)), [&](const Outcome& outcome) {
    ensure(outcome.last_loss < std::log(task.classes), "a timed training does better than chance");
  });
}

void register_trainings(Device& device, const Task& task, const std::string& name, const GraphView& view,
                        const Rules& rules, int members, const TrainingSettings& settings = {}) {
  const auto time = [&device, &task, view, rules, members, settings](benchmark::State& state) {
    Trainer trainer(device, task, view, settings, members);
    train_checked(trainer, task, rules, 1);
    for ([[maybe_unused]] const auto iteration : state) train_checked(trainer, task, rules, members);
    state.counters["trainings_per_second"] = {static_cast<double>(members),
                                              benchmark::Counter::kIsIterationInvariantRate};
    state.counters["seconds_per_epoch"] = {static_cast<double>(members) * settings.epochs,
                                           benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  };
  benchmark::RegisterBenchmark(name.c_str(), time)->UseRealTime()->Unit(benchmark::kMillisecond);
}

void learn_made_up_examples(Device& device) {
  const PpoSettings settings;
  const int width = TrainingSettings().hidden;
  Random random(0);
  ActorCritic networks(device, width, {4, kMagnitudes}, settings, random);
  const auto uniform = static_cast<float>(-4 * std::log(kMagnitudes));
  std::vector<Example> batch(settings.minibatch,
                             {std::vector<float>(width), {0, 1, 2, 3}, {1.0F / settings.minibatch, uniform, 1, 1}});
  for (Example& example : batch) std::ranges::generate(example.observation, [&] { return random.normal(); });
  networks.learn(batch);
}

void register_all(Device& device, const Subject& subject, int members) {
  const Task& task = subject.task;
  const Graph& graph = subject.dataset.graph;
  const auto briefly = [&](const GraphView& view, const Rules& rules, TrainingSettings settings = {}) {
    settings.epochs = kWarmUpEpochs;
    return [&, rules, settings](Device& recorder) {
      Trainer(recorder, task, view, settings, members)
          .train(trials_of(rules, Random(0).seeds(members)), [](const Outcome&) {});
    };
  };
  register_kernels(device, "plain", briefly(subject.plain, Rules(1)));
  register_kernels(device, "policy", briefly(subject.ranked, rules_for(subject.policy)));
  const TrainingSettings gat = TrainingSettings::of(Backbone::kGat);
  register_kernels(device, "gat", briefly(subject.plain, Rules(1), gat));
  register_kernels(device, "vgae",
                   [&](Device& recorder) { embed_nodes(recorder, graph, task.features, 0, kWarmUpEpochs); });
  register_kernels(device, "ppo", learn_made_up_examples);
  benchmark::RegisterBenchmark("kernel/top_pairs",
                               [&](benchmark::State& state) {
                                 for ([[maybe_unused]] const auto iteration : state)
                                   device.top_pairs(subject.embeddings, graph.adjacency(), graph.edge_count());
                               })
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);

  const Policy drop_edge = Policy::uniform(graph.node_count(), {{"drop_edge", 50}});
  const GraphView dropping =
      specialised(ranked_view(device, graph, drop_edge.communities, nullptr), rules_for(drop_edge));
  register_trainings(device, task, "epoch/plain", subject.plain, Rules(1), 1);
  register_trainings(device, task, "epoch/dropedge", dropping, rules_for(drop_edge), 1);
  register_trainings(device, task, "epoch/policy", subject.ranked, rules_for(subject.policy), 1);
  register_trainings(device, task, "epoch/gat", subject.plain, Rules(1), 1, gat);
  register_trainings(device, task, "population/plain", subject.plain, Rules(1), kLargePopulation);

  benchmark::RegisterBenchmark("search",
                               [&](benchmark::State& state) {
                                 Progress quiet;
                                 for ([[maybe_unused]] const auto iteration : state)
                                   state.counters["trainings"] = search(device, subject.dataset, {}, quiet).trainings;
                               })
      ->UseRealTime()
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
}

int run(int argc, char** argv) {
  std::string filter = ".";
  std::string data = "demo";
  DeviceChoice choice = DeviceChoice::kAuto;
  int threads = 0;
  int members = 1;
  bool json = false;

  CLI::App app("Times gda's kernels, epochs and search. Options that start with --benchmark_ go to Google Benchmark.",
               "gdabench");
  app.footer("Example: gdabench 'epoch|kernel/plain' --data demo --threads 1");
  app.add_option("FILTER", filter,
                 "A regular expression for the names, which start with kernel, epoch, population or search");
  app.add_option("--data", data, "A data set, as gdarun takes it")->capture_default_str();
  const std::map<std::string, DeviceChoice> devices{
      {"auto", DeviceChoice::kAuto}, {"cpu", DeviceChoice::kCpu}, {"cuda", DeviceChoice::kCuda}};
  app.add_option_function<std::string>(
         "--device", [&](const std::string& name) { choice = devices.at(name); }, "[auto]")
      ->check(CLI::IsMember(devices));
  app.add_option("--threads", threads, "CPU threads [all cores]")->check(CLI::Range(1, 1024));
  app.add_option("--members", members, "The population in a kernel's launch")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  app.add_flag("--json", json, "Print Google Benchmark's JSON");

  // Google Benchmark would answer --help itself, so it sees only its own options.
  std::vector<char*> ours;
  std::vector<char*> theirs{argv[0]};
  for (char* argument : std::span(argv, argc))
    (std::string_view(argument).starts_with("--benchmark_") ? theirs : ours).push_back(argument);
  try {
    app.parse(static_cast<int>(ours.size()), ours.data());
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  std::string as_json = "--benchmark_format=json";
  if (json) theirs.push_back(as_json.data());
  int count = static_cast<int>(theirs.size());
  benchmark::Initialize(&count, theirs.data());
  if (benchmark::ReportUnrecognizedArguments(count, theirs.data())) return 2;

  const std::unique_ptr<Device> device = open_device(choice, threads);
  const Subject subject(*device, data);
  benchmark::AddCustomContext("device", device->name());
  benchmark::AddCustomContext("data", subject.dataset.name);
  // The benchmarks hold device memory, which must go before the device does.
  const std::shared_ptr<void> clear(nullptr, [](void*) { benchmark::ClearRegisteredBenchmarks(); });
  register_all(*device, subject, members);
  return benchmark::RunSpecifiedBenchmarks(filter) > 0 ? 0 : 2;
}

}  // namespace
}  // namespace gda::bench

int main(int argc, char** argv) {
  return gda::exit_status("gdabench", [&] { return gda::bench::run(argc, argv); });
}
