#include "api/collections/commands.hpp"

#include "api/collections/job.hpp"
#include "datasets/input.hpp"

namespace gda {
namespace {

// Every combination of the values that the user left open.
std::vector<GraphPolicy> candidates_of(const Collection& collection, const MethodOptions& options) {
  const Method& method = *options.method;
  if (method.make != nullptr)
    refuse(collection.name, "is a collection, and --method {} is for one graph; use gams or graphcl", method.name);
  if (options.trials)
    refuse("--trials", "is for one graph; on a collection, every value that --set leaves open is tried");
  const Tuner tuner(method, options.given, {});
  std::vector<GraphPolicy> candidates(1);
  for (std::size_t dial = 0; dial < method.dials.size(); ++dial) {
    for (const GraphPolicy& partial : std::exchange(candidates, {})) {
      for (const double value : tuner.choices()[dial])
        candidates.push_back(merged(partial, {{std::string(method.dials[dial].name), value}}));
    }
  }
  return candidates;
}

}  // namespace

const std::vector<Method>& all_methods() {
  static const std::vector<Method> all = [] {
    std::vector<Method> both = methods();
    both.insert(both.end(), graph_methods().begin(), graph_methods().end());
    return both;
  }();
  return all;
}

CollectionTrainReport train(Device& device, const Collection& collection, CollectionTrainOptions options,
                            Progress& progress) {
  std::optional<Backbone>& backbone = options.evaluation.training.backbone;
  if (!backbone) backbone = options.method.method->backbone;
  std::vector<GraphPolicy> candidates =
      options.policy ? std::vector{*options.policy} : candidates_of(collection, options.method);
  CollectionJob job(device, collection, options.evaluation, options.choices, progress);
  for (const std::string& name : job.fixed_settings()) candidates.front().erase(name);

  const std::size_t folds = job.task().folds.size();
  std::int64_t epochs = job.final_epochs(FoldPolicies(folds, candidates.front()));
  if (candidates.size() > 1) {
    job.require_validation();
    for (const GraphPolicy& policy : candidates)
      epochs += place(static_cast<int>(folds), cost_of(policy, job.task().settings));
  }
  progress.begin(epochs);
  GraphSearch tuning(job.trainer(), {}, progress);
  const FoldPolicies policies = tuning.best_of("tuning", candidates);
  progress.expect(job.final_epochs(policies));
  progress.stage("training");
  CollectionTrainReport report{.method = options.policy ? "" : std::string(options.method.method->name)};
  report.evaluation = job.evaluate(policies, options.follows_test);
  report.run = job.summary(report.evaluation.policy(), tuning.journal());
  return report;
}

CollectionSearchReport search(Device& device, const Collection& collection, const SearchOptions& options,
                              const CollectionChoices& choices, Progress& progress) {
  CollectionJob job(device, collection, options.evaluation, choices, progress, false);
  if (std::ssize(collection.originals()) < collection.size())
    progress.note("The search starts from the originals alone, and does its own swapping.");
  job.require_validation();
  const GraphTask& task = job.task();
  const FoldPolicies plain(task.folds.size());
  GraphLimits limits{options.budget ? *options.budget * kEpochsPerTraining : default_graph_budget(collection, task)};
  constexpr int kLikelyFinals = 3;  // after the plain one, and as long each
  progress.begin(std::llround(limits.epochs) + (1 + kLikelyFinals) * job.final_epochs(plain));
  progress.accept_interrupt();

  CollectionSearchReport report;
  progress.stage("training plain");
  report.plain = job.evaluate(plain);
  if (options.seconds) limits.seconds = *options.seconds - (1 + kLikelyFinals) * job.watch.seconds();
  GraphSearch searcher(job.trainer(), limits, progress);
  const FoldPolicies tuned = searcher.tune(job.fixed_settings());
  const FoldPolicies augmented = searcher.augment(tuned, !task.encoding.is_blank());
  report.trainings = searcher.epochs_run() / kEpochsPerTraining;
  report.search_seconds = job.watch.seconds();
  if (searcher.skipped_moves())
    progress.note("The search could not try everything; a larger --budget or --time lets it.");

  FoldPolicies edgeless;
  for (const GraphPolicy& policy : tuned) edgeless.push_back(merged(policy, {{"remove_edges", 1}}));
  progress.expect(job.final_epochs(augmented) + 2 * job.final_epochs(tuned));
  progress.stage("final trainings");
  report.augmented = job.evaluate(augmented);
  report.tuned = job.evaluate(tuned);
  report.edgeless = job.evaluate(edgeless);
  report.majority = job.evaluate_majority();
  report.gain = test_gain(report.augmented.pooled, report.tuned.pooled);
  report.interrupted = progress.is_interrupted();
  report.run = job.summary(report.augmented.policy(), searcher.journal());
  return report;
}

GraphLabels predict(Device& device, const GraphModel& model, const Collection& collection, Progress& progress) {
  NodeEncoding encoding = model.encoding;
  if (encoding.own_columns() == std::ssize(encoding.centres))
    encoding.label_values.resize(collection.node_label_columns);
  const auto attributes = std::ssize(encoding.centres);
  if (collection.node_label_columns != std::ssize(encoding.label_values) ||
      (attributes > 0 && collection.node_attribute_columns() != attributes)) {
    refuse(collection.name, "has nodes with {} and {}, and the model needs {} and {}",
           counted(collection.node_label_columns, "label"), counted(collection.node_attribute_columns(), "attribute"),
           encoding.label_values.size(), attributes);
  }
  GraphProblem problem{.encoding = encoding,
                       .classes = static_cast<int>(model.class_names.size()),
                       .settings = model.settings,
                       .ignores_edges = model.ignores_edges};
  problem.settings.epochs = 0;
  std::int64_t unseen = 0;
  for (const SmallGraph& graph : collection.graphs) {
    problem.graphs.push_back(&graph);
    for (int label = 0; label < collection.node_label_columns; ++label) {
      const std::vector<float>& known = encoding.label_values[label];
      for (int node = 0; node < graph.node_values.rows && !known.empty(); ++node)
        unseen += static_cast<int>(!std::ranges::binary_search(known, graph.node_values.row(node)[label]));
    }
  }
  if (unseen > 0) progress.note(fmt::format("Left out {} that the model has not seen.", counted(unseen, "node label")));
  const GraphTrial trial{.predicted = all_below(collection.size()), .start = model.weights};
  return labels_from(train_graphs(device, problem, {&trial, 1}).front().logits, model.class_names);
}

}  // namespace gda
