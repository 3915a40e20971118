#include "api/collections/job.hpp"

#include <numeric>

#include "core/labelling.hpp"
#include "datasets/input.hpp"
#include "datasets/split.hpp"

namespace gda {
namespace {

// Those that some fold trains or validates on.
std::vector<int> known_graphs(const Collection& collection) {
  if (!collection.split) return collection.originals();
  std::vector<int> graphs = collection.split->train;
  graphs.insert(graphs.end(), collection.split->val.begin(), collection.split->val.end());
  return graphs;
}

std::vector<int> with_children(const Collection& collection, std::vector<int> graphs) {
  std::vector<bool> trains(collection.size());
  for (const int graph : graphs) trains[graph] = true;
  for (int graph = 0; graph < collection.size(); ++graph) {
    const auto& parents = collection.parents[graph];
    if (parents && trains[(*parents)[0]] && trains[(*parents)[1]]) graphs.push_back(graph);
  }
  return graphs;
}

}  // namespace

GraphLabels labels_from(const Matrix& logits, const std::vector<std::string>& class_names) {
  Labelling labelling(logits, {});
  GraphLabels labels{{}, std::move(labelling.confidences)};
  for (const int label : labelling.classes) labels.classes.push_back(class_names[label]);
  return labels;
}

CollectionJob::CollectionJob(Device& device, const Collection& collection, const EvaluationSettings& settings,
                             const CollectionChoices& choices, Progress& progress, bool trains_on_children)
    : device_(device),
      collection_(collection),
      settings_(settings),
      choices_(choices),
      progress_(progress),
      splits_(make_splits()),
      classes_(classes_of(collection.labels, known_graphs(collection))),
      task_(make_task(trains_on_children)),
      trainer_(device, collection, task_, progress),
      seeds_(Random(settings.seed, Stream::kFinalSeeds).seeds(settings.seeds)) {
  if (!choices.last_epoch) require_validation();
  if (task_.encoding.is_blank())
    progress.note("The nodes' inputs are their degrees, as nothing else tells them apart.");
  if (collection.graphs.front().edge_values.columns > 0)
    progress.note("The models do not read the edges' labels or attributes.");
  if (task_.classes == 2 && task_.scoring.metric != Metric::kAccuracy)
    progress.note(metric_note(task_.scoring, collection.class_names[classes_[task_.scoring.positive]]));
}

std::vector<Split> CollectionJob::make_splits() const {
  if (collection_.class_names.empty()) refuse(collection_.name, "has no labels to train on; add NAME_graph_labels.txt");
  if (collection_.split) {
    if (choices_.folds || choices_.first_folds)
      refuse("--split", "gives the one fold; leave out --folds and --first-folds");
    return {*collection_.split};
  }
  const std::vector<int> originals = collection_.originals();
  const int folds = choices_.folds.value_or(kUsualFolds);
  if (std::ssize(originals) < folds)
    refuse(collection_.name, "has {} for {} folds; give fewer --folds", counted(std::ssize(originals), "graph"), folds);
  std::vector<Split> splits = stratified_folds(originals, collection_.labels, folds, settings_.seed);
  splits.resize(std::min(folds, choices_.first_folds.value_or(folds)));
  return splits;
}

GraphTask CollectionJob::make_task(bool trains_on_children) const {
  const Backbone backbone = settings_.training.backbone.value_or(Backbone::kGin);
  if (!classifies_graphs(backbone)) {
    refuse(collection_.name, "is a collection, and --model {} classifies nodes; use gin, gcn or resgcn",
           kBackboneNames[static_cast<int>(backbone)]);
  }
  if (classes_.size() < 2) refuse(collection_.name, "the graphs all have one class; training needs two or more");
  const GraphSettings usual = GraphSettings::of(backbone);
  GraphTask task{
      .classes = static_cast<int>(classes_.size()), .keeps_last_epoch = choices_.last_epoch, .seed = settings_.seed};
  task.settings = {chosen_settings(usual, settings_.training), choices_.batch_size.value_or(usual.batch_size),
                   usual.anneals};
  task.encoding = fit_encoding(collection_, !choices_.ignores_attributes, backbone == Backbone::kResGcn);
  task.scoring =
      choose_scoring(collection_.name, class_sizes(targets(known_graphs(collection_)), task.classes), settings_.metric);
  for (const Split& split : splits_) {
    if (split.train.size() < 2) refuse(collection_.name, "leaves fewer than two graphs to train on; add graphs");
    if (!collection_.split && !can_score(task.scoring, targets(split.test), task.classes)) {
      refuse(collection_.name,
             "has too few graphs of a class for {} in every fold; give fewer --folds, or --metric accuracy",
             kMetricNames[static_cast<int>(task.scoring.metric)]);
    }
    task.folds.push_back({targets(trains_on_children ? with_children(collection_, split.train) : split.train),
                          targets(split.val), split.test});
  }
  return task;
}

void CollectionJob::require_validation() const {
  for (const Fold& fold : task_.folds) {
    if (can_score(task_.scoring, fold.val, task_.classes)) continue;
    refuse(collection_.name, "has too few validation graphs to choose by {}; add graphs of each class{}",
           kMetricNames[static_cast<int>(task_.scoring.metric)],
           fold.val.nodes.empty() ? "" : ", or use --metric accuracy");
  }
}

std::vector<std::string> CollectionJob::fixed_settings() const {
  const TrainingChoices& given = settings_.training;
  std::vector<std::string> names;
  if (given.layers) names.emplace_back("layers");
  if (given.hidden) names.emplace_back("hidden");
  if (given.learning_rate) names.emplace_back("learning_rate");
  if (given.weight_decay) names.emplace_back("weight_decay");
  if (given.dropout) names.emplace_back("dropout");
  return names;
}

std::int64_t CollectionJob::final_epochs(const FoldPolicies& policies) const {
  std::int64_t epochs = 0;
  for (const GraphPolicy& policy : policies) epochs += place(settings_.seeds, cost_of(policy, task_.settings));
  return epochs;
}

// Returns the curve.
std::vector<double> CollectionJob::train_missing(const FoldPolicies& policies, bool follows_test) {
  std::vector<FoldOrder> orders;
  for (int fold = 0; fold < std::ssize(policies); ++fold) {
    for (const std::uint64_t seed : seeds_) {
      if (!finals_.contains({fold, seed, policies[fold]})) orders.push_back({fold, seed, policies[fold]});
    }
  }
  std::vector<double> curve(follows_test ? task_.settings.epochs : 0);
  FoldListener listener{.watches_test = follows_test, .predicts = true};
  if (follows_test) {
    listener.observe = [&](int order, int epoch, const Matrix& logits) {
      if (orders[order].fold > 0) return;
      const Fold& fold = task_.folds.front();
      LabelledNodes test = targets(fold.test);
      std::iota(test.nodes.begin(), test.nodes.end(), fold.val.nodes.size());
      curve[epoch] += Labelling(logits, task_.scoring).score(test) / settings_.seeds;
    };
  }
  std::vector<GraphOutcome> outcomes = trainer_.train(orders, listener);
  for (std::size_t index = 0; index < orders.size(); ++index) {
    if (!is_finite(outcomes[index].logits)) refuse(collection_.name, "training diverged; give a lower --learning-rate");
    finals_[orders[index]] = std::move(outcomes[index]);
  }
  return curve;
}

void CollectionJob::add_scores(Evaluation& evaluation, int fold, const Matrix& logits) const {
  const Labelling labelling(logits, task_.scoring);
  for (const auto& [score, graphs] :
       {std::pair{&evaluation.val, &splits_[fold].val}, {&evaluation.test, &splits_[fold].test}}) {
    const LabelledNodes part = targets(*graphs);
    if (can_score(task_.scoring, part, task_.classes)) score->runs.push_back(labelling.score(part));
  }
}

Evaluation CollectionJob::pool(const FoldPolicies& policies) const {
  std::vector<int> tested;
  for (const Split& split : splits_) tested.insert(tested.end(), split.test.begin(), split.test.end());
  const TestScorer scorer(targets(tested), task_.scoring, task_.classes);
  Evaluation pooled;
  for (const std::uint64_t seed : seeds_) {
    Matrix logits = Matrix::zeros(collection_.size(), task_.classes);
    for (int fold = 0; fold < std::ssize(splits_); ++fold) {
      const Matrix& own = finals_.at({fold, seed, policies[fold]}).logits;
      for (const int graph : splits_[fold].test) std::ranges::copy(own.row(graph), logits.row(graph).begin());
    }
    const Labelling labelling(logits, task_.scoring);
    scorer.add(pooled, labelling.classes, labelling.margins);
  }
  return pooled;
}

FoldEvaluation CollectionJob::evaluate(const FoldPolicies& policies, bool follows_test) {
  FoldEvaluation result{.policies = policies};
  const double seconds = trainer_.training_seconds();
  result.curve = train_missing(policies, follows_test);
  result.ms_per_epoch = 1e3 * (trainer_.training_seconds() - seconds) / static_cast<double>(policies.size()) /
                        settings_.seeds / task_.settings.epochs;
  result.pooled = pool(policies);

  std::pair<std::ptrdiff_t, double> best_mark;
  std::uint64_t best_seed = seeds_.front();
  for (int fold = 0; fold < std::ssize(policies); ++fold) {
    for (const std::uint64_t seed : seeds_) {
      add_scores(result, fold, finals_.at({fold, seed, policies[fold]}).logits);
      const std::pair mark(std::ranges::count(policies, policies[fold]),
                           result.val.runs.empty() ? 0 : result.val.runs.back());
      if (mark <= best_mark) continue;
      best_mark = mark;
      best_seed = seed;
      result.kept_fold = fold;
    }
  }
  const GraphOutcome& kept = finals_.at({result.kept_fold, best_seed, result.policy()});
  result.model = {settings_of(result.policy(), task_.settings),
                  amount_of(result.policy(), "remove_edges") > 0,
                  task_.encoding,
                  {},
                  kept.weights};
  for (const int label : classes_) result.model.class_names.push_back(collection_.class_names[label]);
  result.labels = labels_from(kept.logits, result.model.class_names);
  return result;
}

Evaluation CollectionJob::evaluate_majority() const {
  Evaluation evaluation;
  for (int fold = 0; fold < std::ssize(splits_); ++fold) {
    const std::vector<int> sizes = class_sizes(task_.folds[fold].train, task_.classes);
    Matrix logits{collection_.size(), task_.classes};
    for (int graph = 0; graph < logits.rows; ++graph)
      logits.values.insert(logits.values.end(), sizes.begin(), sizes.end());
    add_scores(evaluation, fold, logits);
  }
  return evaluation;
}

CollectionRun CollectionJob::summary(const GraphPolicy& policy, std::vector<GraphJournalEntry> journal) const {
  CollectionRun run{{settings_of(policy, task_.settings), task_.scoring.metric, settings_.seed, settings_.seeds},
                    choices_,
                    splits_,
                    trainer_.least_growth(),
                    std::move(journal)};
  run.summary.device = device_.name();
  run.summary.seconds = watch.seconds();
  run.choices.folds = collection_.split ? 1 : choices_.folds.value_or(kUsualFolds);
  run.choices.first_folds = static_cast<int>(splits_.size());
  run.choices.batch_size = task_.settings.batch_size;
  if (run.least_growth < 1)
    progress_.note(fmt::format("In one fold, swapping could make only {:.0f}% of the graphs asked for.",
                               std::floor(100 * run.least_growth)));
  return run;
}

}  // namespace gda
