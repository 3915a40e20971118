#include "api/commands.hpp"

#include <fmt/core.h>

#include "api/devices.hpp"
#include "augment/vgae.hpp"
#include "core/stopwatch.hpp"

namespace gda {
namespace {

GraphView rank_edges(Device& device, const Graph& graph, const Task& task, const Policy& policy, Progress& progress) {
  progress.stage("scoring edges");
  const Matrix embeddings =
      embed_nodes(device, graph, task.features, policy.edge_seed, kVgaeEpochs, progress.counter());
  return ranked_view(device, graph, policy.communities, &embeddings);
}

TrainedPolicy train_plain(Device& device, const Dataset& dataset, const ScaledTask& scaled, const Policy& policy,
                          const EvaluationSettings& settings, Progress& progress) {
  progress.stage("training plain");
  return {policy,
          scaled.scaling,
          {},
          evaluate(device, dataset, scaled.task, plain_view(dataset.graph), Rules(1), settings, progress)};
}

TrainedPolicy train_augmented(Device& device, const Dataset& dataset, const ScaledTask& scaled, const Policy& policy,
                              GraphView view, const EvaluationSettings& settings, Progress& progress) {
  progress.stage("training augmented");
  const Rules rules = rules_for(policy);
  view = specialised(view, rules);
  return {policy, scaled.scaling, edits_between(dataset.graph, view),
          evaluate(device, dataset, scaled.task, view, rules, settings, progress)};
}

std::int64_t epochs_of(const EvaluationSettings& settings) { return place(settings.seeds, settings.training.epochs); }

}  // namespace

TrainReport train(Device& device, const Dataset& dataset, const Policy& policy, const EvaluationSettings& settings,
                  Progress& progress) {
  const Stopwatch watch;
  const ScaledTask scaled = make_task(dataset);
  progress.expect(epochs_of(settings) + (edits_edges(policy) ? kVgaeEpochs : 0));
  TrainReport report{.settings = settings, .device = device.name()};
  if (changes_nothing(policy)) {
    report.trained = train_plain(device, dataset, scaled, policy, settings, progress);
  } else {
    GraphView view = edits_edges(policy) ? rank_edges(device, dataset.graph, scaled.task, policy, progress)
                                         : ranked_view(device, dataset.graph, policy.communities, nullptr);
    report.trained = train_augmented(device, dataset, scaled, policy, std::move(view), settings, progress);
  }
  report.seconds = watch.seconds();
  return report;
}

SearchReport search(Device& device, const Dataset& dataset, const SearchOptions& options, Progress& progress) {
  const Stopwatch watch;
  const EvaluationSettings& settings = options.evaluation;
  const ScaledTask scaled = make_task(dataset);
  progress.stage("finding communities");
  const Policy none = Policy::none(
      find_communities(dataset.graph, options.partitioner, options.communities, settings.seed), settings.seed);
  progress.note(fmt::format("communities: {}, modularity {:.3f}", none.communities.count,
                            modularity(dataset.graph, none.communities)));

  const AutoGda autogda(dataset.graph, none, settings.training,
                        {options.budget, options.between_communities, settings.seed});
  progress.expect(2 * epochs_of(settings) + kVgaeEpochs + autogda.planned_epochs());
  TrainedPolicy plain = train_plain(device, dataset, scaled, none, settings, progress);
  GraphView view = rank_edges(device, dataset.graph, scaled.task, none, progress);

  std::optional<TimeLimit> limit;
  if (options.seconds) limit = {*options.seconds - watch.seconds(), epochs_of(settings)};
  SearchReport report{.options = options,
                      .search = autogda.run(device, scaled.task, view, progress, limit),
                      .plain = plain.evaluation,
                      .device = device.name()};
  const Policy& policy = report.search.finalists[report.search.winner].policy;
  report.augmented = changes_nothing(policy)
                         ? std::move(plain)
                         : train_augmented(device, dataset, scaled, policy, std::move(view), settings, progress);
  report.seconds = watch.seconds();
  return report;
}

Diagnosis doctor(int threads) {
  const std::unique_ptr<Device> cpu = open_device(DeviceChoice::kCpu, threads);
  Diagnosis diagnosis{cpu->name()};
  std::unique_ptr<Device> gpu;
  try {
    gpu = open_gpu();
  } catch (const InputError& cause) {
    diagnosis.gpu_absent = cause.what();
    return diagnosis;
  }
  diagnosis.gpu = gpu->name();
  diagnosis.gpu_difference = step_difference(*cpu, *gpu);
  diagnosis.healthy = diagnosis.gpu_difference <= kStepTolerance;
  return diagnosis;
}

}  // namespace gda
