#include "api/commands.hpp"

#include <algorithm>

#include "api/devices.hpp"
#include "augment/vgae.hpp"
#include "core/stopwatch.hpp"
#include "datasets/input.hpp"

namespace gda {
namespace {

// What all of a command's trainings share.
class Job {
 public:
  Job(Device& device, const Dataset& dataset, const EvaluationSettings& settings, Progress& progress)
      : setup(make_setup(dataset, settings)),
        device_(device),
        dataset_(dataset),
        settings_(settings),
        progress_(progress) {
    std::vector<std::string> unknown;
    for (int label = 0; label < std::ssize(dataset.class_names); ++label) {
      if (!std::ranges::binary_search(setup.classes, label)) unknown.push_back(dataset.class_names[label]);
    }
    if (!unknown.empty())
      progress.note("never predicted, as no training or validation node has it: " + listed(unknown));
    const Scoring& scoring = setup.task.scoring;
    if (setup.task.classes == 2 && scoring.metric != Metric::kAccuracy) {
      progress.note(
          fmt::format("metric: {}, with the rarer class, {}, as the positive one; the loss weighs both classes alike",
                      kMetricNames[static_cast<int>(scoring.metric)],
                      excerpt(dataset.class_names[setup.classes[scoring.positive]])));
    }
  }

  std::int64_t final_epochs() const { return place(settings_.seeds, setup.training.epochs); }
  bool reads_features() const { return setup.training.backbone != Backbone::kRgcn; }

  void check_operations(std::span<const Operation> operations) const {
    for (const Operation& operation : operations) {
      if (!reads_features() && operation.magnitude != &Magnitudes::drop_edge)
        refuse(operation.name, "needs node features, which rgcn does not have; only drop_edge applies");
    }
  }

  GraphView view_for(const Policy& policy, std::span<const Operation> operations) const {
    check_operations(operations);
    const bool edits = std::ranges::any_of(operations, &Operation::edits_edges);
    if (edits) progress_.stage("scoring edges");
    GraphView view = edits ? scored_view(device_, dataset_.graph, setup.task.features, policy, progress_.counter())
                           : ranked_view(device_, dataset_.graph, policy.communities, nullptr);
    narrow_to(view, operations);
    return view;
  }

  Evaluation train_plain() const {
    progress_.stage("training plain");
    return train_on(plain_view(dataset_.graph), Rules(1));
  }

  Evaluation train_augmented(const Policy& policy, GraphView view) const {
    progress_.stage("training augmented");
    const Rules rules = rules_for(policy);
    view = specialised(view, rules);
    Evaluation evaluation = train_on(view, rules);
    evaluation.best.edits = edits_between(dataset_.graph, view);
    return evaluation;
  }

  RunSummary summary() const {
    return {setup.training, setup.task.scoring.metric,
            settings_.seed, settings_.seeds,
            setup.scaling,  setup.classes,
            device_.name(), watch.seconds()};
  }

  const Stopwatch watch;
  const Setup setup;

 private:
  Evaluation train_on(const GraphView& view, const Rules& rules) const {
    Trainer trainer(device_, setup.task, view, setup.training, settings_.seeds);
    return evaluate(dataset_, setup, settings_, [&](std::span<const std::uint64_t> seeds, const Receiver& receive) {
      trainer.train(
          trials_of(rules, seeds), [&](Outcome outcome) { receive({std::move(outcome)}); }, progress_.counter());
    });
  }

  Device& device_;
  const Dataset& dataset_;
  const EvaluationSettings& settings_;
  Progress& progress_;
};

int scoring_epochs(std::span<const Operation> operations) {
  return std::ranges::any_of(operations, &Operation::edits_edges) ? kVgaeEpochs : 0;
}

}  // namespace

TrainReport train(Device& device, const Dataset& dataset, const Policy& policy, const EvaluationSettings& settings,
                  Progress& progress) {
  const Job job(device, dataset, settings, progress);
  const std::vector<Operation> operations = operations_of(policy);
  progress.begin(job.final_epochs() + scoring_epochs(operations));
  Evaluation evaluation =
      operations.empty() ? job.train_plain() : job.train_augmented(policy, job.view_for(policy, operations));
  return {job.summary(), std::move(evaluation), policy};
}

TrainReport train(Device& device, const Dataset& dataset, const MethodOptions& options,
                  const EvaluationSettings& settings, Progress& progress) {
  const Method& method = *options.method;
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

SearchReport search(Device& device, const Dataset& dataset, const SearchOptions& options, Progress& progress) {
  const EvaluationSettings& settings = options.evaluation;
  const Job job(device, dataset, settings, progress);
  SearchReport report{.options = options};
  std::vector<Operation>& operations = report.options.operations;
  if (operations.empty())
    operations.assign(kOperations.begin(), job.reads_features() ? kOperations.end() : kOperations.begin() + 1);
  job.check_operations(operations);

  progress.stage("finding communities");
  const Policy none = Policy::none(
      find_communities(dataset.graph, options.partitioner, options.communities, settings.seed), settings.seed);
  report.modularity = modularity(dataset.graph, none.communities);
  progress.note(fmt::format("communities: {}, modularity {:.3f}", none.communities.count, report.modularity));

  const AutoGda autogda(dataset.graph, none, job.setup.training,
                        {options.budget, options.between_communities, settings.seed, options.searcher, operations,
                         default_fine_tunes(dataset.graph, job.setup.task.features)});
  progress.begin(2 * job.final_epochs() + scoring_epochs(operations) + autogda.planned_epochs());
  report.plain = job.train_plain();
  GraphView view = job.view_for(none, operations);

  std::optional<TimeLimit> limit;
  if (options.seconds) limit = {*options.seconds - job.watch.seconds(), job.final_epochs()};
  report.search = autogda.run(device, job.setup.task, view, progress, limit);
  report.policy = report.search.finalists[report.search.winner].policy;
  report.augmented =
      changes_nothing(report.policy) ? report.plain : job.train_augmented(report.policy, std::move(view));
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
