#include "api/settings.hpp"

#include <set>

#include "datasets/input.hpp"

namespace gda {
namespace {

TrainingSettings training_for(const Dataset& dataset, const TrainingChoices& choices) {
  const bool typed = !dataset.relations.names.empty();
  const Backbone backbone = choices.backbone.value_or(typed ? Backbone::kRgcn : Backbone::kGcn);
  if (backbone == Backbone::kRgcn && !typed)
    refuse(dataset.name, "--model rgcn needs typed edges, as in an N-Triples file; use --model gcn");
  if (choices.heads && backbone != Backbone::kGat) refuse("--heads", "is for --model gat");
  if (choices.bases && backbone != Backbone::kRgcn) refuse("--bases", "is for --model rgcn");

  const TrainingSettings usual = TrainingSettings::of(backbone);
  const TrainingSettings settings{backbone,
                                  choices.layers.value_or(usual.layers),
                                  choices.hidden.value_or(usual.hidden),
                                  choices.heads.value_or(usual.heads),
                                  choices.bases.value_or(usual.bases),
                                  choices.epochs.value_or(usual.epochs),
                                  choices.learning_rate.value_or(usual.learning_rate),
                                  choices.weight_decay.value_or(usual.weight_decay),
                                  choices.dropout.value_or(usual.dropout)};
  if (settings.hidden % settings.heads != 0) {
    refuse("--hidden",
           "is the width of all heads together, and {} does not divide among {} heads; change it or --heads",
           settings.hidden, settings.heads);
  }
  return settings;
}

std::vector<int> known_classes(const Dataset& dataset) {
  std::vector<int> all;
  for (const auto& [part, nodes] : {std::pair{"training", &dataset.split.train}, {"validation", &dataset.split.val}}) {
    if (nodes->empty())
      refuse(dataset.name, "the split has no {} nodes; mark some, or leave the split out to have one made", part);
    all.insert(all.end(), nodes->begin(), nodes->end());
  }
  std::vector<int> known = classes_of(dataset, all);
  if (known.size() < 2)
    refuse(dataset.name, "the training and validation nodes all have one class; training needs two or more");
  return known;
}

Scoring scoring_for(const Dataset& dataset, const Setup& setup, std::optional<Metric> chosen) {
  const Task& task = setup.task;
  Scoring scoring{chosen.value_or(Metric::kAccuracy)};
  const std::string_view name = kMetricNames[static_cast<int>(scoring.metric)];
  if (task.classes != 2) {
    if (scoring.ranks())
      refuse(dataset.name, "--metric {} is for two classes, not {}; use accuracy or f1", name, task.classes);
    return scoring;
  }
  const std::vector<int> train = class_sizes(task.train, 2);
  const std::vector<int> val = class_sizes(task.val, 2);
  const std::array<double, 2> sizes{1.0 * train[0] + val[0], 1.0 * train[1] + val[1]};
  scoring.positive = sizes[1] <= sizes[0] ? 1 : 0;
  if (!chosen && 2 * sizes[scoring.positive] < sizes[1 - scoring.positive]) scoring.metric = Metric::kAuc;
  if (!can_score(scoring, task.val, 2)) {
    refuse(dataset.name,
           "no validation node is of the class {}, so {} has no meaning; add some, or use --metric accuracy",
           excerpt(dataset.class_names[setup.classes[val[0] == 0 ? 0 : 1]]),
           kMetricNames[static_cast<int>(scoring.metric)]);
  }
  return scoring;
}

}  // namespace

std::vector<int> classes_of(const Dataset& dataset, const std::vector<int>& nodes) {
  std::set<int> classes;
  for (const int node : nodes) classes.insert(dataset.labels[node]);
  return {classes.begin(), classes.end()};
}

LabelledNodes labelled(const Dataset& dataset, const std::vector<int>& classes, const std::vector<int>& nodes) {
  std::vector<int> places(dataset.class_names.size(), static_cast<int>(classes.size()));
  for (int index = 0; index < std::ssize(classes); ++index) places[classes[index]] = index;
  LabelledNodes result{nodes};
  for (const int node : nodes) result.labels.push_back(places[dataset.labels[node]]);
  return result;
}

Setup make_setup(const Dataset& dataset, const EvaluationSettings& settings) {
  Setup setup{training_for(dataset, settings.training), fit_scaling(dataset.features, dataset.graph),
              known_classes(dataset)};
  setup.task = {scaled(dataset.features, setup.scaling),
                static_cast<int>(setup.classes.size()),
                labelled(dataset, setup.classes, dataset.split.train),
                labelled(dataset, setup.classes, dataset.split.val),
                {},
                dataset.relations};
  setup.task.scoring = scoring_for(dataset, setup, settings.metric);
  return setup;
}

}  // namespace gda
