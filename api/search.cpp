// The best recipe as a command: its search, and then the trainings that its verdict rests on.
#include "api/job.hpp"

namespace gda {
namespace {

// In plain trainings for each seed. The tuned and augmented models may train for twice as long.
constexpr int kLikelyFinalTrainings = 5;

int seeds_in_time(const Job& job, const SearchOptions& options, double seconds_per_seed) {
  const int seeds = options.evaluation.seeds;
  if (!options.seconds) return seeds;
  return static_cast<int>(std::clamp<double>((*options.seconds - job.watch.seconds()) / seconds_per_seed, 1, seeds));
}

// The answer is trained first, so that an interrupt costs it least.
void train_finals(const Job& job, PolicyTrainer& trainer, const Policy& start, BestReport& report, Progress& progress) {
  const Findings& findings = report.findings;
  struct Row {
    const char* stage;
    const Policy& policy;
    Evaluation& evaluation;
  };
  std::vector<Row> rows{{"training augmented", findings.chosen, report.augmented},
                        {"training tuned", findings.tuned, report.tuned},
                        {"training plain", start, report.plain}};
  if (findings.edgeless) rows.push_back({"training edgeless", *findings.edgeless, report.edgeless.emplace()});
  const auto first_like = [&](const Row& row) {
    return &*std::ranges::find(rows, row.policy, [](const Row& one) -> const Policy& { return one.policy; });
  };

  int epochs = 0;
  for (const Row& row : rows)
    epochs += first_like(row) == &row ? plan_of(row.policy, trainer.basis()).training.epochs : 0;
  const int seeds = seeds_in_time(job, report.options, findings.seconds_per_epoch * epochs);
  progress.expect(place(seeds, epochs));
  for (const Row& row : rows) {
    if (first_like(row) == &row) progress.stage(row.stage);
    row.evaluation = first_like(row) == &row ? job.train_with(trainer, row.policy, seeds) : first_like(row)->evaluation;
  }
  // An interrupt may have cut some rows short.
  auto common = static_cast<std::size_t>(seeds);
  for (const Row& row : rows) common = std::min(common, row.evaluation.val.runs.size());
  for (const Row& row : rows) row.evaluation.keep_first(common);
}

}  // namespace

BestReport search(Device& device, const Dataset& dataset, const SearchOptions& options, Progress& progress) {
  const Job job(device, dataset, options.evaluation, progress);
  const Task& task = job.setup.task;
  BestReport report{options};
  RecipeSettings settings{job.operations_from(options.operations, operations()), options.between_communities};
  settings.searcher = options.searcher.value_or(settings.searcher);
  report.options.operations = settings.operations;
  report.options.searcher = settings.searcher;
  const Policy start = job.find_start(options);

  Limits& limits = settings.limits;
  limits = {options.budget.value_or(default_budget(dataset.graph, task.features)) * kEpochsPerTraining, options.seconds,
            kLikelyFinalTrainings * job.final_epochs()};
  if (limits.seconds) *limits.seconds -= job.watch.seconds();
  progress.begin(std::llround(limits.epochs) + limits.later_epochs);
  progress.accept_interrupt();
  PolicyTrainer trainer = job.trainer_for(start);
  report.findings = find_best(device, trainer, dataset.features, task, start, settings, progress);
  report.trainings = static_cast<double>(trainer.epochs_run()) / kEpochsPerTraining;
  report.search_seconds = job.watch.seconds();

  train_finals(job, trainer, start, report, progress);
  report.majority = evaluate_majority(dataset, job.setup);
  report.gain = test_gain(report.augmented, report.tuned);
  report.interrupted = progress.is_interrupted();
  report.run = job.summary(trainer, report.findings.chosen);
  report.run.seeds = static_cast<int>(report.augmented.val.runs.size());
  return report;
}

}  // namespace gda
