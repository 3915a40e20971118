// From what a user chose to what a training needs.
#pragma once

#include <optional>

#include "core/dataset.hpp"
#include "core/feature_scaling.hpp"
#include "core/models/network.hpp"

namespace gda {

inline constexpr int kMostLayers = 8;
inline constexpr int kWidestHidden = 4096;
inline constexpr int kMostBases = 1024;

// Whatever is left open is the backbone's default.
struct TrainingChoices {
  std::optional<Backbone> backbone;  // R-GCN for a graph with typed edges, else GCN
  std::optional<int> layers;
  std::optional<int> hidden;
  std::optional<int> heads;
  std::optional<int> bases;
  std::optional<int> epochs;
  std::optional<float> learning_rate;
  std::optional<float> weight_decay;
  std::optional<float> dropout;
};

struct EvaluationSettings {
  TrainingChoices training;
  std::uint64_t seed = 0;
  int seeds = 1;
  std::optional<Metric> metric;  // AUC for two classes of which one is rare, else accuracy
};

struct Setup {
  TrainingSettings training;
  FeatureScaling scaling;
  // The data set's classes that training or validation nodes have, which are all that a model knows. The task's labels
  // are places in this list, so that a class that only test nodes have changes nothing.
  std::vector<int> classes;
  Task task;
};

// Throws InputError if the data set cannot be trained on in this way.
Setup make_setup(const Dataset& dataset, const EvaluationSettings& settings = {});

// `usual`, but for what the user chose.
TrainingSettings chosen_settings(const TrainingSettings& usual, const TrainingChoices& choices);
// From the sizes of the classes. Throws InputError, which names `data`.
Scoring choose_scoring(std::string_view data, const std::vector<int>& sizes, std::optional<Metric> chosen);
std::string metric_note(const Scoring& scoring, std::string_view positive_class);

// Those that these nodes have, ascending.
std::vector<int> classes_of(std::span<const int> labels, const std::vector<int>& nodes);
// A class that is not among `classes` gets their number as its label.
LabelledNodes labelled(std::span<const int> labels, const std::vector<int>& classes, const std::vector<int>& nodes);

}  // namespace gda
