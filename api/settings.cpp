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
  if (!classifies_nodes(backbone))
    refuse(dataset.name, "is one graph, and --model {} classifies a collection of graphs; use --model gcn",
           kBackboneNames[static_cast<int>(backbone)]);
  const TrainingSettings settings = chosen_settings(TrainingSettings::of(backbone), choices);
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
  std::vector<int> known = classes_of(dataset.labels, all);
  if (known.size() < 2)
    refuse(dataset.name, "the training and validation nodes all have one class; training needs two or more");
  return known;
}

Scoring scoring_for(const Dataset& dataset, const Setup& setup, std::optional<Metric> chosen) {
  const Task& task = setup.task;
  std::vector<int> sizes = class_sizes(task.train, task.classes);
  const std::vector<int> val = class_sizes(task.val, task.classes);
  std::ranges::transform(sizes, val, sizes.begin(), std::plus());
  const Scoring scoring = choose_scoring(dataset.name, sizes, chosen);
  if (!can_score(scoring, task.val, task.classes)) {
    refuse(dataset.name,
           "no validation node is of the class {}, so {} has no meaning; add some, or use --metric accuracy",
           excerpt(dataset.class_names[setup.classes[val[0] == 0 ? 0 : 1]]),
           kMetricNames[static_cast<int>(scoring.metric)]);
  }
  return scoring;
}

}  // namespace

TrainingSettings chosen_settings(const TrainingSettings& usual, const TrainingChoices& choices) {
  if (choices.heads && usual.backbone != Backbone::kGat) refuse("--heads", "is for --model gat");
  if (choices.bases && usual.backbone != Backbone::kRgcn) refuse("--bases", "is for --model rgcn");
  return {usual.backbone,
          choices.layers.value_or(usual.layers),
          choices.hidden.value_or(usual.hidden),
          choices.heads.value_or(usual.heads),
          choices.bases.value_or(usual.bases),
          choices.epochs.value_or(usual.epochs),
          choices.learning_rate.value_or(usual.learning_rate),
          choices.weight_decay.value_or(usual.weight_decay),
          choices.dropout.value_or(usual.dropout)};
}

Scoring choose_scoring(std::string_view data, const std::vector<int>& sizes, std::optional<Metric> chosen) {
  Scoring scoring{chosen.value_or(Metric::kAccuracy)};
  if (sizes.size() != 2) {
    if (scoring.ranks()) {
      refuse(data, "--metric {} is for two classes, not {}; use accuracy or f1",
             kMetricNames[static_cast<int>(scoring.metric)], sizes.size());
    }
    return scoring;
  }
  scoring.positive = sizes[1] <= sizes[0] ? 1 : 0;
  if (!chosen && 2.0 * sizes[scoring.positive] < sizes[1 - scoring.positive]) scoring.metric = Metric::kAuc;
  return scoring;
}

std::string metric_note(const Scoring& scoring, std::string_view positive_class) {
  return fmt::format("metric: {}, with the rarer class, {}, as the positive one; the loss weighs both classes alike",
                     kMetricNames[static_cast<int>(scoring.metric)], excerpt(positive_class));
}

std::vector<int> classes_of(std::span<const int> labels, const std::vector<int>& nodes) {
  std::set<int> classes;
  for (const int node : nodes) classes.insert(labels[node]);
  return {classes.begin(), classes.end()};
}

LabelledNodes labelled(std::span<const int> labels, const std::vector<int>& classes, const std::vector<int>& nodes) {
  LabelledNodes result{nodes};
  for (const int node : nodes) {
    const auto found = std::ranges::equal_range(classes, labels[node]);
    result.labels.push_back(static_cast<int>((found.empty() ? classes.end() : found.begin()) - classes.begin()));
  }
  return result;
}

Setup make_setup(const Dataset& dataset, const EvaluationSettings& settings) {
  Setup setup{training_for(dataset, settings.training), fit_scaling(dataset.features, dataset.graph),
              known_classes(dataset)};
  setup.task = {scaled(dataset.features, setup.scaling),
                static_cast<int>(setup.classes.size()),
                labelled(dataset.labels, setup.classes, dataset.split.train),
                labelled(dataset.labels, setup.classes, dataset.split.val),
                {},
                dataset.relations};
  setup.task.scoring = scoring_for(dataset, setup, settings.metric);
  return setup;
}

}  // namespace gda
