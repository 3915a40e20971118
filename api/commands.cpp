#include "api/commands.hpp"

#include <algorithm>

#include "api/devices.hpp"
#include "api/job.hpp"
#include "augment/collections/graph_policy.hpp"
#include "augment/vgae.hpp"
#include "datasets/input.hpp"

namespace gda {

TrainReport train(Device& device, const Dataset& dataset, const Policy& policy, const EvaluationSettings& settings,
                  Progress& progress) {
  const Job job(device, dataset, settings, progress);
  job.check_operations(operations_of(policy));
  PolicyTrainer trainer = job.trainer_for(policy);
  progress.begin(place(settings.seeds, plan_of(policy, trainer.basis()).training.epochs));
  progress.stage(augments(policy) ? "training augmented" : "training plain");
  Evaluation evaluation = changes_nothing(policy) ? job.train_on(plain_view(dataset.graph), Rules(1))
                                                  : job.train_with(trainer, policy, settings.seeds);
  return {job.summary(trainer, policy), std::move(evaluation), policy};
}

TrainReport train(Device& device, const Dataset& dataset, const MethodOptions& options, EvaluationSettings settings,
                  Progress& progress) {
  const Method& method = *options.method;
  if (std::ranges::count(graph_methods(), method.name, &Method::name) > 0)
    refuse(dataset.name, "is one graph, and --method {} is for a collection of graphs", method.name);
  if (method.backbone) {
    if (settings.training.backbone) refuse(method.name, "is a model of its own; leave out --model");
    settings.training.backbone = method.backbone;
  }
  const Tuner tuner(method, options.given, options.trials);
  if (method.make == nullptr) {
    TrainReport report = train(device, dataset, Policy::uniform(dataset.graph.node_count()), settings, progress);
    report.method = &method;
    return report;
  }
  const Job job(device, dataset, settings, progress);
  if (method.needs_features && !job.reads_features())
    refuse(method.name, "needs node features, which rgcn does not have; use dropedge or adaedge");
  progress.begin(job.final_epochs() + place(tuner.trainings(), job.setup.training.epochs));
  if (tuner.trainings() > 0) progress.stage(fmt::format("tuning {}", method.name));
  const auto baseline =
      method.make({device, dataset.graph, job.setup.task, job.setup.training, settings.seed, progress});
  const Tuned tuned = tuner.run(*baseline, settings.seed);

  progress.stage(fmt::format("training {}", method.name));
  Evaluation evaluation =
      evaluate(dataset, job.setup, settings, [&](std::span<const std::uint64_t> seeds, const Receiver& receive) {
        std::vector<Candidate> candidates;
        for (const std::uint64_t seed : seeds) candidates.push_back({seed, tuned.values});
        baseline->train(candidates, receive);
      });
  return {job.summary(), std::move(evaluation), baseline->policy(tuned.values), &method, tuned};
}

SearchReport search_as_paper(Device& device, const Dataset& dataset, const SearchOptions& options, Progress& progress) {
  const EvaluationSettings& settings = options.evaluation;
  const Job job(device, dataset, settings, progress);
  SearchReport report{.options = options};
  report.options.operations = job.operations_from(options.operations, paper_operations());
  const std::vector<Operation>& operations = report.options.operations;
  const SearcherKind searcher = options.searcher.value_or(SearcherKind::kPpo);
  report.options.searcher = searcher;
  const Policy none = job.find_start(options);
  report.modularity = modularity(dataset.graph, none.communities);

  const AutoGda autogda(dataset.graph, none, job.setup.training,
                        {options.budget, options.between_communities, settings.seed, searcher, operations,
                         default_fine_tunes(dataset.graph, job.setup.task.features)});
  const bool edits = std::ranges::any_of(operations, &Operation::edits_edges);
  progress.begin(2 * job.final_epochs() + (edits ? kVgaeEpochs : 0) + autogda.planned_epochs());
  progress.stage("training plain");
  report.plain = job.train_on(plain_view(dataset.graph), Rules(1));
  if (edits) progress.stage("scoring edges");
  GraphView view =
      ranked_view_for(operations, device, dataset.graph, job.setup.task.features, none, progress.counter());

  std::optional<TimeLimit> limit;
  if (options.seconds) limit = {*options.seconds - job.watch.seconds(), job.final_epochs()};
  report.search = autogda.run(device, job.setup.task, view, progress, limit);
  report.policy = report.search.finalists[report.search.winner].policy;
  report.augmented = report.plain;
  if (!changes_nothing(report.policy)) {
    progress.stage("training augmented");
    const Rules rules = rules_for(report.policy);
    view = specialised(view, rules);
    report.augmented = job.train_on(view, rules);
    report.augmented.best.edits = edits_between(dataset.graph, view);
  }
  report.run = job.summary();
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
