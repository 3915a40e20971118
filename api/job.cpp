#include "api/job.hpp"

#include "datasets/input.hpp"

namespace gda {

Job::Job(Device& device, const Dataset& dataset, const EvaluationSettings& settings, Progress& progress)
    : setup(make_setup(dataset, settings)),
      device_(device),
      dataset_(dataset),
      settings_(settings),
      progress_(progress) {
  std::vector<std::string> unknown;
  for (int label = 0; label < std::ssize(dataset.class_names); ++label) {
    if (!std::ranges::binary_search(setup.classes, label)) unknown.push_back(dataset.class_names[label]);
  }
  if (!unknown.empty()) progress.note("never predicted, as no training or validation node has it: " + listed(unknown));
  const Scoring& scoring = setup.task.scoring;
  if (setup.task.classes == 2 && scoring.metric != Metric::kAccuracy)
    progress.note(metric_note(scoring, dataset.class_names[setup.classes[scoring.positive]]));
}

void Job::check_operations(std::span<const Operation> operations) const {
  for (const Operation& operation : operations) {
    if (!reads_features() && operation.needs_features)
      refuse(operation.name, "needs node features, which rgcn does not have");
  }
}

std::vector<Operation> Job::operations_from(const std::vector<Operation>& asked, std::vector<Operation> offered) const {
  check_operations(asked);
  for (const Operation& operation : asked) {
    if (std::ranges::count(offered, operation) == 0)
      refuse(operation.name, "is not one of the paper's operations; use --recipe best");
  }
  std::erase_if(offered, [&](const Operation& operation) {
    if (!asked.empty()) return std::ranges::count(asked, operation) == 0;
    return !operation.by_default || (!reads_features() && operation.needs_features);
  });
  return offered;
}

Policy Job::find_start(const SearchOptions& options) const {
  progress_.stage("finding communities");
  Policy none = Policy::none(find_communities(dataset_.graph, options.partitioner, options.communities, settings_.seed),
                             settings_.seed);
  progress_.note(fmt::format("communities: {}, modularity {:.3f}", none.communities.count,
                             modularity(dataset_.graph, none.communities)));
  return none;
}

PolicyTrainer Job::trainer_for(const Policy& start) const {
  Basis basis{setup.training};
  const TrainingChoices& chosen = settings_.training;
  if (chosen.epochs) basis.fixed.emplace("epoch_factor");
  if (chosen.learning_rate) basis.fixed.emplace("learning_rate");
  if (chosen.weight_decay) basis.fixed.emplace("weight_decay");
  if (chosen.dropout) basis.fixed.emplace("dropout");
  return {device_, dataset_.graph, dataset_.features, setup.task, std::move(basis), start};
}

Evaluation Job::train_with(PolicyTrainer& trainer, const Policy& policy, int seeds) const {
  EdgeEdits edits = edits_between(dataset_.graph, trainer.view_of(policy));
  Evaluation evaluation =
      evaluate(dataset_, setup, settings_, [&](std::span<const std::uint64_t> all, const Receiver& receive) {
        std::vector<Order> orders;
        for (const std::uint64_t seed : all.first(seeds)) orders.push_back({&policy, seed});
        const auto pass_on = [&](int, Outcome outcome) {
          progress_.advance(outcome.epochs);
          receive({std::move(outcome)});
        };
        trainer.train(orders, pass_on, [&] { return progress_.is_interrupted(); });
      });
  evaluation.best.edits = std::move(edits);
  return evaluation;
}

Evaluation Job::train_on(const GraphView& view, const Rules& rules) const {
  Trainer trainer(device_, setup.task, view, setup.training, settings_.seeds);
  return evaluate(dataset_, setup, settings_, [&](std::span<const std::uint64_t> seeds, const Receiver& receive) {
    trainer.train(
        trials_of(rules, seeds), [&](Outcome outcome) { receive({std::move(outcome)}); }, progress_.counter());
  });
}

RunSummary Job::summary() const {
  return {setup.training, setup.task.scoring.metric,
          settings_.seed, settings_.seeds,
          setup.scaling,  setup.classes,
          device_.name(), watch.seconds()};
}

RunSummary Job::summary(const PolicyTrainer& trainer, const Policy& policy) const {
  RunSummary run = summary();
  run.training = plan_of(policy, trainer.basis()).training;
  run.scaling = trainer.scaling_of(policy);
  return run;
}

}  // namespace gda
